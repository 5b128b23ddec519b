// Waiting for several descriptors, and transferring several buffers.

#include "system_call.h"
#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/uio.h>

ssize_t readv(int descriptor, const struct iovec *buffers, int count) {
    return SYSTEM_CALL(READV, descriptor, buffers, count);
}

ssize_t writev(int descriptor, const struct iovec *buffers, int count) {
    return SYSTEM_CALL(WRITEV, descriptor, buffers, count);
}

int poll(struct pollfd *watched, nfds_t count, int milliseconds) {
    struct timespec limit = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    return LONG_SYSTEM_CALL(PPOLL, watched, count, milliseconds < 0 ? NULL : &limit, NULL);
}

// As is Linux's custom, the timeout becomes the time that was left.
int select(int count, fd_set *readable, fd_set *writable, fd_set *exceptional, struct timeval *timeout) {
    struct timespec limit;
    if (timeout)
        limit = (struct timespec){timeout->tv_sec + timeout->tv_usec / 1000000, timeout->tv_usec % 1000000 * 1000};
    int ready = LONG_SYSTEM_CALL(PSELECT, count, readable, writable, exceptional, timeout ? &limit : NULL, NULL);
    if (timeout)
        *timeout = (struct timeval){limit.tv_sec, limit.tv_nsec / 1000};
    return ready;
}

int pselect(int count, fd_set *readable, fd_set *writable, fd_set *exceptional, const struct timespec *timeout,
            const sigset_t *mask) {
    struct timespec limit = timeout ? *timeout : (struct timespec){0};
    size_t sized_mask[] = {(size_t)mask, sizeof *mask};
    return LONG_SYSTEM_CALL(PSELECT, count, readable, writable, exceptional, timeout ? &limit : NULL, sized_mask);
}

int epoll_create1(int flags) {
    return SYSTEM_CALL(EPOLL_CREATE1, flags);
}

int epoll_create(int size) {
    return size > 0 ? epoll_create1(0) : __fail(EINVAL);
}

int epoll_ctl(int set, int operation, int descriptor, struct epoll_event *event) {
    return LONG_SYSTEM_CALL(EPOLL_CTL, set, operation, descriptor, event);
}

int epoll_pwait(int set, struct epoll_event *events, int count, int milliseconds, const sigset_t *mask) {
    return LONG_SYSTEM_CALL(EPOLL_PWAIT, set, events, count, milliseconds, mask, sizeof *mask);
}

int epoll_wait(int set, struct epoll_event *events, int count, int milliseconds) {
    return epoll_pwait(set, events, count, milliseconds, NULL);
}

int eventfd(unsigned count, int flags) {
    return SYSTEM_CALL(EVENTFD2, count, flags);
}
