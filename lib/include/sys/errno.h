/* An older name for <errno.h>. */
#include <errno.h>
