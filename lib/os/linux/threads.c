// Threads and futexes. One mapping holds a thread's guard page, its stack, its variables and its record.

#include "page_size.h"
#include "system_call.h"
#include "thread_storage.h"
#include "threading.h"
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>

enum { FUTEX_WAIT = 0, FUTEX_WAKE = 1, FUTEX_WAIT_BITSET = 9, FUTEX_PRIVATE = 128, FUTEX_REALTIME = 256 };

struct kernel_thread {
    int id; // The kernel clears it once the stack is out of use.
    int (*function)(void *);
    void *argument;
    sigset_t signal_mask;
    char *mapping;
    size_t size;
};

extern pid_t __process_with_threads;

// The new thread calls `start` with `id`. Gives a negated error number on failure.
long __clone_thread(long flags, void *stack, int *id, void (*start)(int *));

// No signal may come before the thread has its variables.
static void start(int *id) {
    struct kernel_thread *thread = (struct kernel_thread *)id;
    use_thread_storage((char *)thread - thread_storage_room());
    LONG_SYSTEM_CALL(SIGPROCMASK, SIG_SETMASK, &thread->signal_mask, NULL, sizeof(sigset_t));
    thread->function(thread->argument);
}

static void *start_thread(int (*function)(void *), void *argument, size_t stack_size) {
    // All is shared, and the id is set at the start and cleared at the end.
    enum { CLONE_FLAGS = 0x100 | 0x200 | 0x400 | 0x800 | 0x10000 | 0x40000 | 0x100000 | 0x200000 };
    size_t size = (PAGE_SIZE + stack_size + thread_storage_room() + sizeof(struct kernel_thread) + PAGE_SIZE - 1) & -PAGE_SIZE;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    char *mapping = (char *)LONG_SYSTEM_CALL(MMAP, NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    SYSTEM_CALL(MPROTECT, mapping, PAGE_SIZE, PROT_NONE);
    sigset_t mask;
    LONG_SYSTEM_CALL(SIGPROCMASK, SIG_SETMASK, &(sigset_t){-1ULL}, &mask, sizeof mask);
    struct kernel_thread *thread = (struct kernel_thread *)(mapping + size) - 1;
    *thread = (struct kernel_thread){0, function, argument, mask, mapping, size};
    __process_with_threads = SYSTEM_CALL(GETPID, 0);
    long id = __clone_thread(CLONE_FLAGS, (char *)thread - thread_storage_room(), &thread->id, start);
    LONG_SYSTEM_CALL(SIGPROCMASK, SIG_SETMASK, &mask, NULL, sizeof mask);
    if (id < 0)
        SYSTEM_CALL(MUNMAP, mapping, size);
    return id < 0 ? NULL : thread;
}

void *__os_start_thread(int (*function)(void *), void *argument, size_t stack_size) {
    int error = errno;
    void *thread = stack_size > __PTRDIFF_MAX__ ? NULL : start_thread(function, argument, stack_size ? stack_size : DEFAULT_STACK_SIZE);
    errno = error;
    return thread;
}

static int futex(int *word, int operation, int value, const struct timespec *deadline) {
    int old_error = errno;
    int error = LONG_SYSTEM_CALL(FUTEX, word, operation, value, deadline, NULL, -1) < 0 ? errno : 0;
    errno = old_error;
    return error == ETIMEDOUT || error == EINVAL ? error : 0;
}

void __os_join_thread(void *record) {
    struct kernel_thread *thread = record;
    for (int id; (id = __atomic_load_n(&thread->id, __ATOMIC_ACQUIRE));)
        futex(&thread->id, FUTEX_WAIT, id, NULL);
    SYSTEM_CALL(MUNMAP, thread->mapping, thread->size);
}

// The first thread has no record, and the number of the process.
int __signal_thread(void *record, int number) {
    int id = record ? __atomic_load_n(&((struct kernel_thread *)record)->id, __ATOMIC_RELAXED) : SYSTEM_CALL(GETPID, 0);
    return id && SYSTEM_CALL(TKILL, id, number) < 0 ? errno : 0;
}

void __os_exit_thread(void) {
    for (;;)
        SYSTEM_CALL(EXIT, 0);
}

void __os_yield(void) {
    SYSTEM_CALL(SCHED_YIELD, 0);
}

int __os_wait(int *word, int value, int clock, const struct timespec *deadline) {
    if (deadline && deadline->tv_sec < 0)
        return ETIMEDOUT;
    return futex(word, FUTEX_WAIT_BITSET | FUTEX_PRIVATE | (clock == CLOCK_REALTIME ? FUTEX_REALTIME : 0), value, deadline);
}

void __os_wake(int *word, int count) {
    futex(word, FUTEX_WAKE | FUTEX_PRIVATE, count, NULL);
}
