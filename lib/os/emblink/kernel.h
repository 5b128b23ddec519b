// How to call EmbLinkOS. KERNEL_CALL gives the result, or -1 with errno set.
#pragma once

#include "os.h"

enum {
    CALL_WRITE = 1,
    CALL_EXIT = 2,
    CALL_YIELD = 3,
    CALL_OPEN = 4,
    CALL_CLOSE = 5,
    CALL_READ = 6,
    CALL_LSEEK = 7,
    CALL_STAT = 8,
    CALL_READDIR = 9,
    CALL_SPAWN = 10,
    CALL_WAIT = 11,
    CALL_GETPID = 12,
    CALL_KILL = 13,
    CALL_THREAD_CREATE = 14,
    CALL_THREAD_JOIN = 15,
    CALL_THREAD_EXIT = 16,
    CALL_SBRK = 17,
    CALL_FSTAT = 18,
    CALL_GETTIMEOFDAY = 19,
    CALL_UPTIME_MS = 38,
    CALL_SLEEP_MS = 46,
    CALL_PROC_ALIVE = 47,
    CALL_PIPE = 49,
    CALL_HANDLE_CLOSE = 50,
    CALL_FD_INSTALL_OBJ = 51,
    CALL_UNLINK = 53,
    CALL_MKDIR = 54,
    CALL_RMDIR = 57,
    CALL_SET_FS_BASE = 58,
    CALL_RENAME = 62,
    CALL_FTRUNCATE = 63,
    CALL_CHMOD = 64,
    CALL_GETCAPS = 68,
    CALL_FSYNC = 100,
};

long __system_call3(long, long, long, int number);
#define KERNEL_CALL(name, a, b, c) __system_call3((long)(a), (long)(b), (long)(c), CALL_##name)

enum { TYPE_FILE = 1, TYPE_DIRECTORY, TYPE_SYMLINK, TYPE_ENDPOINT, TYPE_CONSOLE, TYPE_PIPE };

struct kernel_status {
    unsigned char type;
    unsigned mode;
    unsigned long size, modified, links;
};

// What POSIX expects the kernel to remember about a descriptor, and this one does not.
struct descriptor {
    int flags;
    unsigned long identity;
};

enum { DESCRIPTOR_LIMIT = 64 };
extern struct descriptor __descriptors[DESCRIPTOR_LIMIT];

// Writes the absolute, normal form of a path, the only form that the kernel takes. Linking this
// function makes a program declare the FILESYSTEM capability.
int __resolve_path(const char *path, char absolute[__PATH_MAX]);

// Stands in for an inode number, which the kernel does not report.
unsigned long __path_identity(const char *absolute);
