// Where a descriptor's flags can be neither read nor changed, the nearest thing to appending is to start at the end.
#include "os.h"
#include <fcntl.h>

int __os_adopt(int descriptor, int flags) {
    if (flags & O_APPEND)
        __os_lseek(descriptor, 0, SEEK_END);
    return 0;
}
