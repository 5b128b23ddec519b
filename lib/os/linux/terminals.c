// The settings of terminals. Input and output have one speed.

#include "system_call.h"
#include "unused.h"
#include <errno.h>
#include <termios.h>
#include <unistd.h>

enum { GET_SETTINGS = 0x5401, SET_SETTINGS = 0x5402, SEND_BREAK = 0x5409, FLOW = 0x540a, FLUSH = 0x540b };
enum { GET_FOREGROUND = 0x540f, SET_FOREGROUND = 0x5410 };

int tcgetattr(int descriptor, struct termios *settings) {
    return SYSTEM_CALL(IOCTL, descriptor, GET_SETTINGS, settings);
}

int tcsetattr(int descriptor, int when, const struct termios *settings) {
    return (unsigned)when > TCSAFLUSH ? __fail(EINVAL) : SYSTEM_CALL(IOCTL, descriptor, SET_SETTINGS + when, settings);
}

int tcdrain(int descriptor) {
    return SYSTEM_CALL(IOCTL, descriptor, SEND_BREAK, 1);
}

int tcflush(int descriptor, int queues) {
    return SYSTEM_CALL(IOCTL, descriptor, FLUSH, queues);
}

int tcflow(int descriptor, int action) {
    return SYSTEM_CALL(IOCTL, descriptor, FLOW, action);
}

int tcsendbreak(int descriptor, UNUSED int duration) {
    return SYSTEM_CALL(IOCTL, descriptor, SEND_BREAK, 0);
}

pid_t tcgetpgrp(int descriptor) {
    pid_t group;
    return SYSTEM_CALL(IOCTL, descriptor, GET_FOREGROUND, &group) < 0 ? -1 : group;
}

int tcsetpgrp(int descriptor, pid_t group) {
    return SYSTEM_CALL(IOCTL, descriptor, SET_FOREGROUND, &group);
}

speed_t cfgetospeed(const struct termios *settings) {
    return settings->c_cflag & CBAUD;
}

speed_t cfgetispeed(const struct termios *settings) {
    return cfgetospeed(settings);
}

int cfsetospeed(struct termios *settings, speed_t speed) {
    return speed & ~CBAUD ? __fail(EINVAL) : (settings->c_cflag = (settings->c_cflag & ~CBAUD) | speed, 0);
}

int cfsetispeed(struct termios *settings, speed_t speed) {
    return speed ? cfsetospeed(settings, speed) : 0;
}

int cfsetspeed(struct termios *settings, speed_t speed) {
    return cfsetospeed(settings, speed);
}

void cfmakeraw(struct termios *settings) {
    settings->c_iflag &= ~(IGNBRK | BRKINT | PARMRK | ISTRIP | INLCR | IGNCR | ICRNL | IXON);
    settings->c_oflag &= ~OPOST;
    settings->c_lflag &= ~(ECHO | ECHONL | ICANON | ISIG | IEXTEN);
    settings->c_cflag = (settings->c_cflag & ~PARENB) | CS8;
    settings->c_cc[VMIN] = 1;
    settings->c_cc[VTIME] = 0;
}
