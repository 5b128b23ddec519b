/* An older name for <unistd.h>. */
#include <unistd.h>
