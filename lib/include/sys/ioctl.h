/* Device control. */
#ifndef _SYS_IOCTL_H
#define _SYS_IOCTL_H 1

struct winsize {
    unsigned short ws_row, ws_col, ws_xpixel, ws_ypixel;
};

#define TIOCSCTTY 0x540e
#define TIOCGWINSZ 0x5413
#define TIOCSWINSZ 0x5414
#define TIOCMGET 0x5415
#define TIOCMBIS 0x5416
#define TIOCMBIC 0x5417
#define TIOCMSET 0x5418
#define FIONREAD 0x541b
#define FIONBIO 0x5421

/* The lines of a serial port. */
#define TIOCM_DTR 2
#define TIOCM_RTS 4
#define TIOCM_CTS 0x20
#define TIOCM_CD 0x40
#define TIOCM_RI 0x80
#define TIOCM_DSR 0x100

#define __IOC(direction, type, number, size) ((direction) << 30 | (size) << 16 | (type) << 8 | (number))
#define _IO(type, number) __IOC(0UL, type, number, 0UL)
#define _IOW(type, number, argument) __IOC(1UL, type, number, sizeof(argument))
#define _IOR(type, number, argument) __IOC(2UL, type, number, sizeof(argument))
#define _IOWR(type, number, argument) __IOC(3UL, type, number, sizeof(argument))

int ioctl(int, unsigned long, ...);

#endif
