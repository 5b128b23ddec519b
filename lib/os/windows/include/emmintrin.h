/* MinGW's <windows.h> includes this for its fences. */
#include <x86intrin.h>
