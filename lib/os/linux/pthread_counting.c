// What counts threads: locks for readers and writers, barriers and semaphores.

#include "os.h"
#include "threading.h"
#include "unused.h"
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>

// What each adds to a lock's count of holders.
enum { READER = 1, WRITER = -1 };

// Readers never wait for a writer that is itself waiting, so they may nest.
static int take(pthread_rwlock_t *lock, int role, const struct timespec *deadline) {
    int is_busy;
    __lock_mutex(&lock->__guard, NULL);
    while ((is_busy = role == WRITER ? lock->__holders != 0 : lock->__holders < 0) && deadline != AT_ONCE)
        __wait_for_condition(&lock->__released, &lock->__guard, NULL);
    lock->__holders += is_busy ? 0 : role;
    __unlock_mutex(&lock->__guard);
    return is_busy ? EBUSY : 0;
}

int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
    __lock_mutex(&lock->__guard, NULL);
    lock->__holders -= lock->__holders < 0 ? WRITER : READER;
    if (lock->__holders == 0)
        __signal_condition(&lock->__released, __INT_MAX__);
    return __unlock_mutex(&lock->__guard);
}

int pthread_barrier_wait(pthread_barrier_t *barrier) {
    __lock_mutex(&barrier->__guard, NULL);
    unsigned round = barrier->__round;
    int is_last = ++barrier->__arrived == barrier->__needed;
    barrier->__inside++;
    if (is_last) {
        barrier->__arrived = 0;
        barrier->__round++;
    }
    while (barrier->__round == round)
        __wait_for_condition(&barrier->__changed, &barrier->__guard, NULL);
    if (--barrier->__inside == 0 || is_last)
        __signal_condition(&barrier->__changed, __INT_MAX__);
    __unlock_mutex(&barrier->__guard);
    return is_last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

// Threads that were let through may still be on their way out.
int pthread_barrier_destroy(pthread_barrier_t *barrier) {
    __lock_mutex(&barrier->__guard, NULL);
    while (barrier->__inside > 0)
        __wait_for_condition(&barrier->__changed, &barrier->__guard, NULL);
    return __unlock_mutex(&barrier->__guard);
}

int pthread_rwlock_init(pthread_rwlock_t *lock, UNUSED const pthread_rwlockattr_t *attributes) {
    *lock = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER;
    return 0;
}

int pthread_rwlock_destroy(UNUSED pthread_rwlock_t *lock) {
    return 0;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock) {
    return take(lock, READER, NULL);
}

int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) {
    return take(lock, READER, AT_ONCE);
}

int pthread_rwlock_wrlock(pthread_rwlock_t *lock) {
    return take(lock, WRITER, NULL);
}

int pthread_rwlock_trywrlock(pthread_rwlock_t *lock) {
    return take(lock, WRITER, AT_ONCE);
}

int pthread_barrier_init(pthread_barrier_t *barrier, UNUSED const pthread_barrierattr_t *attributes, unsigned count) {
    *barrier = (pthread_barrier_t){.__needed = count};
    return count ? 0 : EINVAL;
}

static int decrease(sem_t *semaphore, const struct timespec *deadline) {
    for (;;) {
        int value = __atomic_load_n(&semaphore->__value, __ATOMIC_RELAXED);
        if (value > 0 && __atomic_compare_exchange_n(&semaphore->__value, &value, value - 1, 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
            return 0;
        int error = value ? 0 : deadline == AT_ONCE ? EAGAIN : __os_wait(&semaphore->__value, 0, CLOCK_REALTIME, deadline);
        if (error)
            return __fail(error);
    }
}

int sem_init(sem_t *semaphore, int is_shared, unsigned value) {
    *semaphore = (sem_t){value};
    return is_shared ? __fail(ENOSYS) : value > SEM_VALUE_MAX ? __fail(EINVAL) : 0;
}

int sem_destroy(UNUSED sem_t *semaphore) {
    return 0;
}

int sem_wait(sem_t *semaphore) {
    return decrease(semaphore, NULL);
}

int sem_trywait(sem_t *semaphore) {
    return decrease(semaphore, AT_ONCE);
}

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    return decrease(semaphore, deadline);
}

int sem_getvalue(sem_t *semaphore, int *value) {
    *value = __atomic_load_n(&semaphore->__value, __ATOMIC_RELAXED);
    return 0;
}

int sem_post(sem_t *semaphore) {
    __atomic_fetch_add(&semaphore->__value, 1, __ATOMIC_RELEASE);
    __os_wake(&semaphore->__value, 1);
    return 0;
}
