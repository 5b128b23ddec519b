// Sleeping for whole seconds or microseconds.

#include <time.h>
#include <unistd.h>

unsigned sleep(unsigned seconds) {
    struct timespec duration = {seconds, 0};
    return nanosleep(&duration, &duration) < 0 ? duration.tv_sec + (duration.tv_nsec != 0) : 0;
}

int usleep(useconds_t microseconds) {
    return nanosleep(&(struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000}, NULL);
}
