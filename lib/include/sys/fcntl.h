/* An older name for <fcntl.h>. */
#include <fcntl.h>
