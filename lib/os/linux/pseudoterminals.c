// Pseudoterminals: opening /dev/ptmx makes one, whose other end appears in /dev/pts. And the name of any terminal.

#define _GNU_SOURCE
#include "os.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GET_NUMBER _IOR('T', 0x30, unsigned)
#define SET_LOCK _IOW('T', 0x31, int)

int posix_openpt(int flags) {
    return open("/dev/ptmx", flags);
}

// The kernel has given the other end to the caller already.
int grantpt(int controller) {
    return ioctl(controller, GET_NUMBER, &(unsigned){0});
}

int unlockpt(int controller) {
    return ioctl(controller, SET_LOCK, &(int){0});
}

int ptsname_r(int controller, char *path, size_t size) {
    unsigned number;
    if (ioctl(controller, GET_NUMBER, &number) < 0)
        return errno;
    return (size_t)snprintf(path, size, "/dev/pts/%u", number) < size ? 0 : ERANGE;
}

int ttyname_r(int descriptor, char *path, size_t size) {
    char link[sizeof "/proc/self/fd/-2147483648"];
    sprintf(link, "/proc/self/fd/%d", descriptor);
    ssize_t length = isatty(descriptor) ? readlink(link, path, size) : -1;
    return length < 0 ? errno : (size_t)length == size ? ERANGE : (path[length] = '\0');
}

static char *named(int error, char *path) {
    return error ? (__fail(error), NULL) : path;
}

char *ptsname(int controller) {
    static char path[TTY_NAME_MAX];
    return named(ptsname_r(controller, path, sizeof path), path);
}

char *ttyname(int descriptor) {
    static char path[TTY_NAME_MAX];
    return named(ttyname_r(descriptor, path, sizeof path), path);
}

int openpty(int *controller, int *terminal, char *name, const struct termios *settings, const struct winsize *size) {
    int outer = posix_openpt(O_RDWR | O_NOCTTY);
    if (outer < 0)
        return -1;
    char path[TTY_NAME_MAX];
    int inner = unlockpt(outer) == 0 && ptsname_r(outer, path, sizeof path) == 0 ? open(path, O_RDWR | O_NOCTTY) : -1;
    if (inner < 0)
        return close(outer), -1;
    if (name)
        strcpy(name, path);
    if (settings)
        tcsetattr(inner, TCSANOW, settings);
    if (size)
        ioctl(inner, TIOCSWINSZ, size);
    *controller = outer, *terminal = inner;
    return 0;
}

// The child leads a new session, with the terminal for its three standard descriptors.
pid_t forkpty(int *controller, char *name, const struct termios *settings, const struct winsize *size) {
    int outer, inner;
    if (openpty(&outer, &inner, name, settings, size) < 0)
        return -1;
    pid_t child = fork();
    if (child > 0)
        *controller = outer;
    else
        close(outer);
    if (child == 0) {
        if (setsid() < 0 || ioctl(inner, TIOCSCTTY, 0) < 0)
            _exit(1);
        for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
            dup2(inner, descriptor);
    }
    if (child != 0 || inner > STDERR_FILENO)
        close(inner);
    return child;
}
