// Threads. The kernel gives each a stack and one argument; its thread-local variables are ours to provide, and
// follow its record in one block.

#include "kernel.h"
#include "thread_storage.h"
#include <emblink.h>
#include <stdlib.h>

struct emblink_thread {
    int (*function)(void *);
    void *argument;
    int id;
};

__NORETURN void __run_thread(struct emblink_thread *thread) {
    use_thread_storage((char *)(thread + 1));
    emblink_thread_exit(thread->function(thread->argument));
}

// Calls __run_thread with the stack aligned as a function expects.
void __thread_entry(void);

struct emblink_thread *emblink_thread_create(int (*function)(void *), void *argument) {
    struct emblink_thread *thread = malloc(sizeof *thread + thread_storage_room());
    if (!thread)
        return NULL;
    thread->function = function;
    thread->argument = argument;
    thread->id = KERNEL_CALL(THREAD_CREATE, __thread_entry, thread, 0);
    if (thread->id >= 0)
        return thread;
    free(thread);
    return NULL;
}

int emblink_thread_join(struct emblink_thread *thread) {
    int result = emblink_call(CALL_THREAD_JOIN, thread->id, 0, 0, 0, 0, 0);
    free(thread);
    return result;
}

void emblink_thread_exit(int result) {
    for (;;)
        KERNEL_CALL(THREAD_EXIT, result, 0, 0);
}

void emblink_yield(void) {
    KERNEL_CALL(YIELD, 0, 0, 0);
}

void emblink_lock(struct emblink_lock *lock) {
    while (__atomic_test_and_set(&lock->__is_taken, __ATOMIC_ACQUIRE))
        emblink_yield();
}

void emblink_unlock(struct emblink_lock *lock) {
    __atomic_clear(&lock->__is_taken, __ATOMIC_RELEASE);
}
