// Where a descriptor cannot be renumbered, closing first frees the number, so a standard stream keeps its own.
#include "os.h"

int __os_reopen(const char *path, int flags, int old) {
    if (old >= 0)
        __os_close(old);
    return __os_open(path, flags, 0666);
}
