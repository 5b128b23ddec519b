// Pseudoterminals: opening /dev/ptmx makes one, whose other end appears in /dev/pts.

#include <fcntl.h>
#include <pty.h>
#include <stdio.h>
#include <unistd.h>

#define GET_NUMBER _IOR('T', 0x30, unsigned)
#define SET_LOCK _IOW('T', 0x31, int)

int openpty(int *controller, int *terminal, char *name, const struct termios *settings, const struct winsize *size) {
    int outer = open("/dev/ptmx", O_RDWR | O_NOCTTY), inner = -1;
    if (outer < 0)
        return -1;
    char path[sizeof "/dev/pts/4294967295"];
    unsigned number;
    if (ioctl(outer, SET_LOCK, &(int){0}) == 0 && ioctl(outer, GET_NUMBER, &number) == 0) {
        sprintf(name = name ? name : path, "/dev/pts/%u", number);
        inner = open(name, O_RDWR | O_NOCTTY);
    }
    if (inner < 0)
        return close(outer), -1;
    if (settings)
        tcsetattr(inner, TCSANOW, settings);
    if (size)
        ioctl(inner, TIOCSWINSZ, size);
    *controller = outer, *terminal = inner;
    return 0;
}
