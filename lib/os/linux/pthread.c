// <pthread.h>'s threads, mutexes, conditions and keys.

#include "threading.h"
#include <errno.h>
#include <pthread.h>
#include <signal.h>

int __signal_thread(void *system_thread, int number);

// None of these objects owns anything.
static int release_nothing(void) {
    return 0;
}

extern __typeof__(pthread_attr_destroy) pthread_attr_destroy __attribute__((weak, alias("release_nothing")));
extern __typeof__(pthread_mutexattr_destroy) pthread_mutexattr_destroy __attribute__((weak, alias("release_nothing")));
extern __typeof__(pthread_mutex_destroy) pthread_mutex_destroy __attribute__((weak, alias("release_nothing")));
extern __typeof__(pthread_condattr_destroy) pthread_condattr_destroy __attribute__((weak, alias("release_nothing")));
extern __typeof__(pthread_cond_destroy) pthread_cond_destroy __attribute__((weak, alias("release_nothing")));

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
    pthread_attr_t given = attributes ? *attributes : (pthread_attr_t){0};
    struct thread_plan plan = {NULL, function, argument, given.__stack_size, given.__is_detached};
    return __create_thread(thread, &plan) ? EAGAIN : 0;
}

int pthread_join(pthread_t thread, void **result) {
    return __join_thread(thread, result);
}

int pthread_detach(pthread_t thread) {
    __detach_thread(thread);
    return 0;
}

pthread_t pthread_self(void) {
    return __current_thread();
}

int pthread_equal(pthread_t one, pthread_t other) {
    return one == other;
}

int pthread_kill(pthread_t thread, int number) {
    if (thread == __current_thread())
        return raise(number) < 0 ? errno : 0;
    return __signal_thread(__system_thread(thread), number);
}

__NORETURN void pthread_exit(void *result) {
    __exit_thread(result);
}

int pthread_once(pthread_once_t *flag, void (*function)(void)) {
    __run_once(flag, function);
    return 0;
}

int pthread_attr_init(pthread_attr_t *attributes) {
    *attributes = (pthread_attr_t){DEFAULT_STACK_SIZE, PTHREAD_CREATE_JOINABLE};
    return 0;
}

int pthread_attr_setdetachstate(pthread_attr_t *attributes, int state) {
    return state & ~PTHREAD_CREATE_DETACHED ? EINVAL : (attributes->__is_detached = state, 0);
}

int pthread_attr_getdetachstate(const pthread_attr_t *attributes, int *state) {
    *state = attributes->__is_detached;
    return 0;
}

int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size) {
    return size < PTHREAD_STACK_MIN ? EINVAL : (attributes->__stack_size = size, 0);
}

int pthread_attr_getstacksize(const pthread_attr_t *attributes, size_t *size) {
    *size = attributes->__stack_size;
    return 0;
}

int pthread_mutexattr_init(pthread_mutexattr_t *attributes) {
    attributes->__kind = NORMAL_MUTEX;
    return 0;
}

int pthread_mutexattr_settype(pthread_mutexattr_t *attributes, int kind) {
    return (unsigned)kind > CHECKING_MUTEX ? EINVAL : (attributes->__kind = kind, 0);
}

int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
    *mutex = (pthread_mutex_t){.__kind = attributes ? attributes->__kind : NORMAL_MUTEX};
    return 0;
}

int pthread_mutex_lock(pthread_mutex_t *mutex) {
    return __lock_mutex(mutex, NULL);
}

int pthread_mutex_trylock(pthread_mutex_t *mutex) {
    return __lock_mutex(mutex, AT_ONCE);
}

int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline) {
    return __lock_mutex(mutex, deadline);
}

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
    return __unlock_mutex(mutex);
}

int pthread_condattr_init(pthread_condattr_t *attributes) {
    attributes->__clock = CLOCK_REALTIME;
    return 0;
}

int pthread_condattr_setclock(pthread_condattr_t *attributes, clockid_t clock) {
    return (unsigned)clock > CLOCK_MONOTONIC ? EINVAL : (attributes->__clock = clock, 0);
}

int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes) {
    *condition = (pthread_cond_t){0, attributes ? attributes->__clock : CLOCK_REALTIME};
    return 0;
}

int pthread_cond_signal(pthread_cond_t *condition) {
    __signal_condition(condition, 1);
    return 0;
}

int pthread_cond_broadcast(pthread_cond_t *condition) {
    __signal_condition(condition, __INT_MAX__);
    return 0;
}

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    return __wait_for_condition(condition, mutex, NULL);
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline) {
    return __wait_for_condition(condition, mutex, deadline);
}

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
    return __create_key(key, destructor);
}

int pthread_key_delete(pthread_key_t key) {
    __delete_key(key);
    return 0;
}

void *pthread_getspecific(pthread_key_t key) {
    return __key_value(key);
}

int pthread_setspecific(pthread_key_t key, const void *value) {
    return __set_key_value(key, value);
}
