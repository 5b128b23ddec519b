// The old way to create a file.

#include "os.h"
#include <fcntl.h>

int creat(const char *path, mode_t mode) {
    return __os_open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}
