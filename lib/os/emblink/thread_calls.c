// What <threads.h> asks of the system. The kernel has no way to sleep on a word, so a waiting thread yields.

#include "os.h"
#include "threading.h"
#include "unused.h"
#include <emblink.h>
#include <errno.h>
#include <time.h>

void *__os_start_thread(int (*function)(void *), void *argument, UNUSED size_t stack_size) {
    int error = errno;
    void *thread = emblink_thread_create(function, argument);
    errno = error;
    return thread;
}

void __os_join_thread(void *thread) {
    emblink_thread_join(thread);
}

void __os_exit_thread(void) {
    emblink_thread_exit(0);
}

void __os_yield(void) {
    emblink_yield();
}

void __os_wake(UNUSED int *word, UNUSED int count) {}

int __os_wait(int *word, int value, int clock, const struct timespec *deadline) {
    for (struct timespec now; __atomic_load_n(word, __ATOMIC_RELAXED) == value; emblink_yield()) {
        if (deadline && __os_clock_gettime(clock, &now) == 0 &&
            (now.tv_sec != deadline->tv_sec ? now.tv_sec > deadline->tv_sec : now.tv_nsec >= deadline->tv_nsec))
            return ETIMEDOUT;
    }
    return 0;
}
