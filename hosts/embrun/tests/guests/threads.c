// Threads, through the library and without it.

#include "kernel.h"

static _Thread_local _Alignas(64) int own = 7;
static struct emblink_lock lock;
static long shared;

static int add(void *amount) {
    _Alignas(16) char aligned[16];
    char *volatile address = aligned;
    for (int i = 0; i < 1000; i++) {
        emblink_lock(&lock);
        long before = shared;
        if (i % 100 == 0)
            emblink_yield();
        shared = before + 1;
        emblink_unlock(&lock);
        own += (long)amount;
    }
    return (long)address % 16 == 0 && (long)&own % 64 == 0 ? -own : 0;
}

static int use_stack(void *size) {
    volatile char room[(long)size];
    room[0] = 1;
    return room[0];
}

static void exit_with(long status) {
    CALL(EXIT, status);
}

int main(void) {
    struct emblink_thread *threads[8];
    for (long i = 0; i < 8; i++)
        threads[i] = emblink_thread_create(add, (void *)i);
    for (long i = 0; i < 8; i++)
        EXPECT(emblink_thread_join(threads[i]), -(7 + 1000 * i));
    EXPECT(shared, 8000);
    EXPECT(own, 7);

    // A fault or an exit ends its own thread alone, and leaves no result.
    EXPECT(emblink_thread_join(emblink_thread_create(use_stack, (void *)15000)), 1);
    EXPECT(emblink_thread_join(emblink_thread_create(use_stack, (void *)17000)), 0);
    long id = CALL(THREAD_CREATE, exit_with, 9);
    EXPECT(CALL(THREAD_JOIN, id), 0);
    EXPECT(CALL(THREAD_JOIN, id), -EINVAL);
    EXPECT(CALL(THREAD_CREATE, UNMAPPED), -EFAULT);
    return failures;
}
