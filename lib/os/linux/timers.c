// Timers that send a signal.
#include "system_call.h"
#include <sys/time.h>
#include <unistd.h>

int getitimer(int timer, struct itimerval *value) {
    return SYSTEM_CALL(GETITIMER, timer, value);
}

int setitimer(int timer, const struct itimerval *value, struct itimerval *old_value) {
    return SYSTEM_CALL(SETITIMER, timer, value, old_value);
}

// Gives what was left of the earlier alarm.
static struct timeval set_alarm(struct timeval delay, struct timeval interval) {
    struct itimerval old;
    SYSTEM_CALL(SETITIMER, ITIMER_REAL, (&(struct itimerval){interval, delay}), &old);
    return old.it_value;
}

unsigned alarm(unsigned seconds) {
    struct timeval left = set_alarm((struct timeval){seconds, 0}, (struct timeval){0, 0});
    return left.tv_sec + (left.tv_usec != 0);
}

useconds_t ualarm(useconds_t delay, useconds_t interval) {
    enum { SECOND = 1000000 };
    struct timeval left =
        set_alarm((struct timeval){delay / SECOND, delay % SECOND}, (struct timeval){interval / SECOND, interval % SECOND});
    return left.tv_sec * SECOND + left.tv_usec;
}
