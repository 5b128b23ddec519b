// Locks that never sleep. One that is taken yields the processor, which its holder may be waiting for.

#include "system_call.h"
#include "unused.h"
#include <errno.h>
#include <pthread.h>

int pthread_spin_init(pthread_spinlock_t *lock, UNUSED int sharing) {
    return *lock = 0;
}

int pthread_spin_destroy(UNUSED pthread_spinlock_t *lock) {
    return 0;
}

int pthread_spin_trylock(pthread_spinlock_t *lock) {
    return __atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE) ? EBUSY : 0;
}

int pthread_spin_lock(pthread_spinlock_t *lock) {
    while (pthread_spin_trylock(lock))
        SYSTEM_CALL(SCHED_YIELD, 0);
    return 0;
}

int pthread_spin_unlock(pthread_spinlock_t *lock) {
    __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
    return 0;
}
