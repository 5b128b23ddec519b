// The size and the limits of a file system.

#include "system_call.h"
#include <errno.h>
#include <limits.h>
#include <sys/statvfs.h>
#include <unistd.h>

struct kernel_status {
    unsigned long type, block_size, blocks, free_blocks, available_blocks, files, free_files;
    unsigned long id, longest_name, fragment_size, flags, reserved[4];
};

// `file` is a path or a descriptor, as the call needs.
static int describe(int call, long file, struct statvfs *status) {
    enum { FLAGS_ARE_VALID = 0x20 };
    struct kernel_status found;
    if (__system_call3(file, (long)&found, 0, call) < 0)
        return -1;
    *status = (struct statvfs){
        .f_bsize = found.block_size,
        .f_frsize = found.fragment_size ? found.fragment_size : found.block_size,
        .f_blocks = found.blocks,
        .f_bfree = found.free_blocks,
        .f_bavail = found.available_blocks,
        .f_files = found.files,
        .f_ffree = found.free_files,
        .f_favail = found.free_files,
        .f_fsid = found.id,
        .f_flag = found.flags & ~FLAGS_ARE_VALID,
        .f_namemax = found.longest_name,
    };
    return 0;
}

static long limit_of(int call, long file, int name) {
    struct statvfs status;
    if (describe(call, file, &status) < 0)
        return -1;
    switch (name) {
    case _PC_NAME_MAX: return status.f_namemax;
    case _PC_PATH_MAX: return PATH_MAX;
    case _PC_PIPE_BUF: return PIPE_BUF;
    default: return __fail(EINVAL);
    }
}

int statvfs(const char *path, struct statvfs *status) {
    return describe(CALL_STATFS, (long)path, status);
}

int fstatvfs(int descriptor, struct statvfs *status) {
    return describe(CALL_FSTATFS, descriptor, status);
}

long pathconf(const char *path, int name) {
    return limit_of(CALL_STATFS, (long)path, name);
}

long fpathconf(int descriptor, int name) {
    return limit_of(CALL_FSTATFS, descriptor, name);
}
