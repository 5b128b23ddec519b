/* An older name. */
#include <signal.h>
