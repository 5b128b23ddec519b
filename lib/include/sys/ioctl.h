/* Device control. */
#ifndef _SYS_IOCTL_H
#define _SYS_IOCTL_H 1

struct winsize {
    unsigned short ws_row, ws_col, ws_xpixel, ws_ypixel;
};

#define TIOCGWINSZ 0x5413
#define TIOCSWINSZ 0x5414
#define FIONREAD 0x541b
#define FIONBIO 0x5421

#define __IOC(direction, type, number, size) ((direction) << 30 | (size) << 16 | (type) << 8 | (number))
#define _IO(type, number) __IOC(0UL, type, number, 0UL)
#define _IOW(type, number, argument) __IOC(1UL, type, number, sizeof(argument))
#define _IOR(type, number, argument) __IOC(2UL, type, number, sizeof(argument))
#define _IOWR(type, number, argument) __IOC(3UL, type, number, sizeof(argument))

int ioctl(int, unsigned long, ...);

#endif
