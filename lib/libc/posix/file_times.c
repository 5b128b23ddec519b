// The older ways to set a file's times.

#include <fcntl.h>
#include <sys/time.h>
#include <utime.h>

int utimes(const char *path, const struct timeval times[2]) {
    struct timespec precise[2];
    for (int i = 0; times && i < 2; i++)
        precise[i] = (struct timespec){times[i].tv_sec, times[i].tv_usec * 1000};
    return utimensat(AT_FDCWD, path, times ? precise : NULL, 0);
}

int utime(const char *path, const struct utimbuf *times) {
    return utimensat(AT_FDCWD, path,
                     times ? (struct timespec[2]){{times->actime, 0}, {times->modtime, 0}} : NULL, 0);
}
