// Temporary files, under names that no existing file has.

#include "stream.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __emblink__
#define TEMPLATE "/data/tmp/tmpXXXXXX"
#else
#define TEMPLATE "/tmp/tmpXXXXXX"
#endif

// Replaces the final XXXXXX until `claim` no longer answers EEXIST, and gives its result.
int __claim_temporary_name(char *template, int (*claim)(const char *)) {
    static unsigned long long state;
    size_t length = strlen(template);
    if (length < 6 || strcmp(template + length - 6, "XXXXXX") != 0)
        return __fail(EINVAL);
    for (int attempt = 0; attempt < TMP_MAX; attempt++) {
        struct timespec now = {0, 0};
        __os_clock_gettime(CLOCK_REALTIME, &now);
        state = (state + now.tv_sec + now.tv_nsec + (size_t)&now) * 0x9e3779b97f4a7c15ULL;
        for (int i = 1; i <= 6; i++)
            template[length - i] = "0123456789abcdefghijklmnopqrstuv"[state >> (64 - 5 * i) & 31];
        int result = claim(template);
        if (result >= 0 || errno != EEXIST)
            return result;
    }
    return -1;
}

static int create_file(const char *path) {
    return __os_open(path, O_RDWR | O_CREAT | O_EXCL, 0600);
}

static int check_absent(const char *path) {
    int descriptor = __os_open(path, O_RDONLY | O_NONBLOCK, 0);
    if (descriptor < 0)
        return errno == ENOENT ? 0 : -1;
    __os_close(descriptor);
    return __fail(EEXIST);
}

int mkstemp(char *template) {
    return __claim_temporary_name(template, create_file);
}

char *tmpnam(char *result) {
    static char shared[L_tmpnam];
    result = strcpy(result ? result : shared, TEMPLATE);
    return __claim_temporary_name(result, check_absent) < 0 ? NULL : result;
}

FILE *tmpfile(void) {
    char path[] = TEMPLATE;
    int descriptor = __claim_temporary_name(path, create_file);
    if (descriptor < 0)
        return NULL;
    __os_unlink(path);
    FILE *stream = __stream_create(descriptor, O_RDWR, 0);
    if (!stream)
        __os_close(descriptor);
    return stream;
}
