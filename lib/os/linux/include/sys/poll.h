/* An older name. */
#include <poll.h>
