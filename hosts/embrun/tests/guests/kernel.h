// What the guests share. They call the kernel directly and compare its answers with those that EmbLinkOS gives,
// so each passes there unchanged. They expect a writable /data/tmp and the file /system/version.

#include <emblink.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WRITE = 1, EXIT, YIELD, OPEN, CLOSE, READ, LSEEK, STAT, READDIR, SPAWN, WAIT, GETPID, KILL,
    THREAD_CREATE, THREAD_JOIN, THREAD_EXIT, SBRK, FSTAT, GETTIMEOFDAY, UPTIME = 38, SLEEP = 46,
    UNLINK = 53, MKDIR, RMDIR = 57, SET_FS_BASE, RENAME = 62, FTRUNCATE, CHMOD,
};

struct status {
    unsigned char type;
    unsigned mode;
    unsigned long size, modified, links;
};

#define CALL(...) CALL_WITH_ALL(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define CALL_WITH_ALL(number, a, b, c, d, e, f, ...) \
    emblink_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

#define UNMAPPED ((char *)0x10000)

static int failures;

static void expect(long actual, long expected, const char *text, int line) {
    if (actual != expected) {
        printf("line %d: %s is %ld, not %ld\n", line, text, actual, expected);
        failures++;
    }
}

#define EXPECT(actual, expected) expect((long)(actual), (long)(expected), #actual, __LINE__)
