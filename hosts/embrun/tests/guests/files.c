// The calls on files and directories.

#include "kernel.h"

#define HERE "/data/tmp/files"

static char buffer[64];
static struct status status;

static void paths(void) {
    EXPECT(CALL(OPEN, "data/tmp", O_RDONLY), -EINVAL);
    EXPECT(CALL(OPEN, "", O_RDONLY), -EINVAL);
    EXPECT(CALL(MKDIR, "relative"), -EINVAL);
    EXPECT(CALL(OPEN, UNMAPPED, O_RDONLY), -EFAULT);
    EXPECT(CALL(STAT, "//data/./tmp/../../../data/tmp/", &status), 0);
    EXPECT(status.type, 2);
    EXPECT(CALL(STAT, "/data/missing/../tmp", &status), -ENOENT);
    EXPECT(CALL(STAT, "/data", UNMAPPED), -EFAULT);
    EXPECT(CALL(STAT, "/system/version/", &status), 0);
    EXPECT(CALL(STAT, "/system/version/more", &status), -ENOTDIR);

    char path[257] = {0};
    memset(path, '/', 255);
    EXPECT(CALL(STAT, path, &status), 0);
    path[255] = '/';
    EXPECT(CALL(STAT, path, &status), -ENAMETOOLONG);

    // /system is a binding of its own, which is read-only, and which ".." does not leave.
    EXPECT(CALL(STAT, "/system/../data", &status), -ENOENT);
    EXPECT(CALL(OPEN, "/system/version", O_WRONLY), -EROFS);
    EXPECT(CALL(UNLINK, "/system/version"), -EROFS);
    EXPECT(CALL(MKDIR, "/system/new"), -EROFS);
}

static void contents(void) {
    EXPECT(CALL(OPEN, HERE "/a", O_RDONLY), -ENOENT);
    EXPECT(CALL(OPEN, HERE "/a", O_RDWR | O_CREAT | O_NONBLOCK), -EINVAL);
    EXPECT(CALL(OPEN, HERE "/a", O_ACCMODE | O_CREAT), -EINVAL);
    EXPECT(CALL(OPEN, HERE "/a", O_RDWR | O_CREAT | O_EXCL), 3);
    EXPECT(CALL(OPEN, HERE "/a", O_RDWR | O_CREAT | O_EXCL), -EEXIST);
    EXPECT(CALL(OPEN, HERE "/a", O_RDONLY | O_TRUNC), -EINVAL);
    EXPECT(CALL(WRITE, 3, "abc", 3), 3);
    EXPECT(CALL(WRITE, 3, UNMAPPED, 3), -EFAULT);
    EXPECT(CALL(LSEEK, 3, 2, SEEK_END), 5);
    EXPECT(CALL(WRITE, 3, "z", 1), 1);
    EXPECT(CALL(LSEEK, 3, -7, SEEK_CUR), -EINVAL);
    EXPECT(CALL(LSEEK, 3, -1, SEEK_SET), -EINVAL);
    EXPECT(CALL(LSEEK, 3, 0, 3), -EINVAL);
    EXPECT(CALL(LSEEK, 3, 0, SEEK_SET), 0);
    EXPECT(CALL(READ, 3, UNMAPPED, 1), -EFAULT);
    EXPECT(CALL(READ, 3, buffer, sizeof buffer), 6);
    EXPECT(memcmp(buffer, "abc\0\0z", 6), 0);
    EXPECT(CALL(READ, 3, buffer, sizeof buffer), 0);

    // APPEND sets the first offset and no other.
    EXPECT(CALL(OPEN, HERE "/a", O_WRONLY | O_APPEND), 4);
    EXPECT(CALL(LSEEK, 4, -5, SEEK_CUR), 1);
    EXPECT(CALL(WRITE, 4, "B", 1), 1);
    EXPECT(CALL(READ, 4, buffer, 1), -EBADF);
    EXPECT(CALL(FTRUNCATE, 4, 3), 0);
    EXPECT(CALL(FSTAT, 3, &status), 0);
    EXPECT(status.type == 1 && status.size == 3 && status.links == 1, 1);
    EXPECT(CALL(CLOSE, 4), 0);
    EXPECT(CALL(CLOSE, 4), -EBADF);
    EXPECT(CALL(WRITE, 4, "", 0), 0);

    EXPECT(CALL(CHMOD, HERE "/a", 0), 0);
    EXPECT(CALL(CLOSE, CALL(OPEN, HERE "/a", O_RDWR)), 0);
    EXPECT(CALL(UNLINK, HERE "/a"), 0);
    EXPECT(CALL(LSEEK, 3, 0, SEEK_SET), 0);
    EXPECT(CALL(READ, 3, buffer, sizeof buffer), 3);
    EXPECT(memcmp(buffer, "aBc", 3), 0);
    EXPECT(CALL(CLOSE, 3), 0);
}

static void directories(void) {
    static const char long_name[] = HERE "/d/123456789012345678901234567890123456789012345678901234567890";
    struct emblink_entry entries[3];
    EXPECT(CALL(MKDIR, HERE "/d"), 0);
    EXPECT(CALL(MKDIR, HERE "/d"), -EEXIST);
    EXPECT(CALL(MKDIR, HERE "/e/"), -EINVAL);
    EXPECT(CALL(MKDIR, HERE "/e/f"), -ENOENT);
    EXPECT(CALL(READDIR, HERE "/d", entries, 3), 0);
    EXPECT(CALL(CLOSE, CALL(OPEN, long_name, O_WRONLY | O_CREAT)), 0);
    EXPECT(CALL(READDIR, HERE "/d", entries, 3), 1);
    EXPECT(entries[0].type == 1 && strlen(entries[0].name) == 58, 1);
    EXPECT(CALL(READDIR, HERE "/d", UNMAPPED, 3), -EFAULT);
    EXPECT(CALL(READDIR, long_name, entries, 3), -ENOTDIR);
    EXPECT(CALL(RMDIR, HERE "/d"), -ENOTEMPTY);
    EXPECT(CALL(RMDIR, long_name), -ENOTDIR);
    EXPECT(CALL(UNLINK, HERE "/d"), -ENOTEMPTY);

    EXPECT(CALL(OPEN, HERE "/d", O_WRONLY), 3);
    EXPECT(CALL(WRITE, 3, "x", 1) < 0, 1);
    EXPECT(CALL(CLOSE, 3), 0);

    EXPECT(CALL(CLOSE, CALL(OPEN, HERE "/b", O_WRONLY | O_CREAT)), 0);
    EXPECT(CALL(READDIR, HERE, entries, 1), 1);
    EXPECT(CALL(READDIR, HERE, entries, 3), 2);
    EXPECT(CALL(RENAME, long_name, HERE "/b"), 0);
    EXPECT(CALL(RENAME, long_name, HERE "/b"), -ENOENT);
    EXPECT(CALL(UNLINK, HERE "/b"), 0);
    EXPECT(CALL(UNLINK, HERE "/d"), 0);
}

static void descriptors(void) {
    EXPECT(CALL(STAT, "/dev/null", &status), -ENOENT);
    for (int descriptor = 3; descriptor < 64; descriptor++)
        EXPECT(CALL(OPEN, "/dev/null", O_RDWR), descriptor);
    EXPECT(CALL(OPEN, "/system/version", O_RDONLY), -EMFILE);
    EXPECT(CALL(WRITE, 63, "abc", 3), 3);
    EXPECT(CALL(READ, 63, buffer, 3), 0);
    EXPECT(CALL(FSTAT, 63, &status) == 0 && status.type == 5, 1);
    EXPECT(CALL(FTRUNCATE, 63, 0), -EINVAL);
    EXPECT(CALL(FSTAT, 64, &status), -EBADF);
    EXPECT(CALL(FSTAT, -1, &status), -EBADF);
    EXPECT(CALL(LSEEK, 1, 0, SEEK_SET), -ESPIPE);
    EXPECT(CALL(READ, 1, buffer, 1), -EINVAL);
}

int main(void) {
    EMBLINK_NEEDS(filesystem);
    EXPECT(CALL(MKDIR, HERE), 0);
    paths();
    contents();
    directories();
    EXPECT(CALL(RMDIR, HERE), 0);
    descriptors();
    return failures;
}
