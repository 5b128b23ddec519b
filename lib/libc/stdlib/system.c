// system, where there is no shell.

#include "os.h"
#include <errno.h>
#include <stdlib.h>

int system(const char *command) {
    return command ? __fail(ENOSYS) : 0;
}
