// Mutexes, conditions and once flags. Each is a word on which a thread can sleep. A mutex calls the system only when
// threads contend for it.

#include "threading.h"
#include <errno.h>
#include <time.h>

enum { FREE, TAKEN, CONTENDED };

struct __mutex __heap_lock;
struct __mutex __stream_list_lock;

// Its address stands for the running thread.
static __thread char identity;

static int is_ours(struct __mutex *mutex) {
    return __atomic_load_n(&mutex->__owner, __ATOMIC_RELAXED) == &identity;
}

static int change(int *word, int from, int to) {
    return __atomic_compare_exchange_n(word, &from, to, 0, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE);
}

static int acquire(struct __mutex *mutex, const struct timespec *deadline) {
    if (!change(&mutex->__state, FREE, TAKEN)) {
        if (deadline == AT_ONCE)
            return EBUSY;
        while (__atomic_exchange_n(&mutex->__state, CONTENDED, __ATOMIC_ACQUIRE) != FREE) {
            int error = __os_wait(&mutex->__state, CONTENDED, CLOCK_REALTIME, deadline);
            if (error)
                return error;
        }
    }
    __atomic_store_n(&mutex->__owner, (void *)&identity, __ATOMIC_RELAXED);
    return 0;
}

int __hold(struct __mutex *mutex, const struct timespec *deadline) {
    if (!is_ours(mutex))
        return acquire(mutex, deadline);
    mutex->__depth++;
    return 0;
}

int __lock_mutex(struct __mutex *mutex, const struct timespec *deadline) {
    if (mutex->__kind == CHECKING_MUTEX && deadline != AT_ONCE && is_ours(mutex))
        return EDEADLK;
    return mutex->__kind == RECURSIVE_MUTEX ? __hold(mutex, deadline) : acquire(mutex, deadline);
}

int __unlock_mutex(struct __mutex *mutex) {
    if (mutex->__kind != NORMAL_MUTEX && !is_ours(mutex))
        return EPERM;
    if (mutex->__depth > 0) {
        mutex->__depth--;
        return 0;
    }
    __atomic_store_n(&mutex->__owner, NULL, __ATOMIC_RELAXED);
    if (__atomic_exchange_n(&mutex->__state, FREE, __ATOMIC_RELEASE) == CONTENDED)
        __os_wake(&mutex->__state, 1);
    return 0;
}

// A signal that comes between unlocking and sleeping has changed the sequence, so it is not lost.
int __wait_for_condition(struct __condition *condition, struct __mutex *mutex, const struct timespec *deadline) {
    int sequence = __atomic_load_n(&condition->__sequence, __ATOMIC_RELAXED), clock = condition->__clock;
    int error = __unlock_mutex(mutex);
    if (error)
        return error;
    error = __os_wait(&condition->__sequence, sequence, clock, deadline);
    __lock_mutex(mutex, NULL);
    return error;
}

void __signal_condition(struct __condition *condition, int count) {
    __atomic_fetch_add(&condition->__sequence, 1, __ATOMIC_RELAXED);
    __os_wake(&condition->__sequence, count);
}

void __run_once(int *flag, void (*function)(void)) {
    enum { NEW, RUNNING, DONE };
    while (__atomic_load_n(flag, __ATOMIC_ACQUIRE) != DONE) {
        if (change(flag, NEW, RUNNING)) {
            function();
            __atomic_store_n(flag, DONE, __ATOMIC_RELEASE);
            __os_wake(flag, __INT_MAX__);
        } else {
            __os_wait(flag, RUNNING, CLOCK_REALTIME, NULL);
        }
    }
}
