// File status, translated from the kernel's smaller record.

#include "kernel.h"
#include <sys/stat.h>
#include <unistd.h>

static void translate(const struct kernel_status *from, unsigned long identity, struct stat *to) {
    static const unsigned short formats[] = {
        [TYPE_FILE] = S_IFREG,      [TYPE_DIRECTORY] = S_IFDIR, [TYPE_SYMLINK] = S_IFLNK,
        [TYPE_ENDPOINT] = S_IFSOCK, [TYPE_CONSOLE] = S_IFCHR,   [TYPE_PIPE] = S_IFIFO,
    };
    struct timespec modified = {from->modified, 0};
    *to = (struct stat){
        .st_ino = identity,
        .st_mode = (from->type <= TYPE_PIPE ? formats[from->type] : 0) | (from->mode & ~S_IFMT),
        .st_nlink = from->links,
        .st_size = from->size,
        .st_blksize = 4096,
        .st_blocks = (from->size + 511) / 512,
        .st_atim = modified,
        .st_mtim = modified,
        .st_ctim = modified,
    };
}

int stat(const char *path, struct stat *status) {
    char absolute[__PATH_MAX];
    struct kernel_status record;
    if (__resolve_path(path, absolute) < 0 || KERNEL_CALL(STAT, absolute, &record, 0) < 0)
        return -1;
    translate(&record, __path_identity(absolute), status);
    return 0;
}

int lstat(const char *path, struct stat *status) {
    return stat(path, status);
}

int fstat(int descriptor, struct stat *status) {
    struct kernel_status record;
    if (KERNEL_CALL(FSTAT, descriptor, &record, 0) < 0)
        return -1;
    translate(&record, descriptor < DESCRIPTOR_LIMIT ? __descriptors[descriptor].identity : 0, status);
    return 0;
}

// The kernel does not consult permission bits, so whatever exists is accessible.
int access(const char *path, int mode) {
    (void)mode;
    struct stat status;
    return stat(path, &status);
}
