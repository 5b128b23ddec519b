// <threads.h>.

#include "threading.h"
#include "unused.h"
#include <bits/threads.h>
#include <errno.h>

static int status_of(int error) {
    return !error ? thrd_success : error == EBUSY ? thrd_busy : error == ETIMEDOUT ? thrd_timedout : error == ENOMEM ? thrd_nomem : thrd_error;
}

void call_once(once_flag *flag, void (*function)(void)) {
    __run_once(flag, function);
}

int cnd_init(cnd_t *condition) {
    *condition = (cnd_t){0};
    return thrd_success;
}

void cnd_destroy(UNUSED cnd_t *condition) {}

int cnd_signal(cnd_t *condition) {
    __signal_condition(condition, 1);
    return thrd_success;
}

int cnd_broadcast(cnd_t *condition) {
    __signal_condition(condition, __INT_MAX__);
    return thrd_success;
}

int cnd_wait(cnd_t *condition, mtx_t *mutex) {
    return status_of(__wait_for_condition(condition, mutex, NULL));
}

int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *deadline) {
    return status_of(__wait_for_condition(condition, mutex, deadline));
}

int mtx_init(mtx_t *mutex, int kind) {
    *mutex = (mtx_t){.__kind = kind & mtx_recursive ? RECURSIVE_MUTEX : NORMAL_MUTEX};
    return thrd_success;
}

void mtx_destroy(UNUSED mtx_t *mutex) {}

int mtx_lock(mtx_t *mutex) {
    return status_of(__lock_mutex(mutex, NULL));
}

int mtx_trylock(mtx_t *mutex) {
    return status_of(__lock_mutex(mutex, AT_ONCE));
}

int mtx_timedlock(mtx_t *mutex, const struct timespec *deadline) {
    return status_of(__lock_mutex(mutex, deadline));
}

int mtx_unlock(mtx_t *mutex) {
    return status_of(__unlock_mutex(mutex));
}

int thrd_create(thrd_t *thread, thrd_start_t function, void *argument) {
    return status_of(__create_thread(thread, &(struct thread_plan){function, NULL, argument, 0, 0}));
}

thrd_t thrd_current(void) {
    return __current_thread();
}

int thrd_equal(thrd_t one, thrd_t other) {
    return one == other;
}

int thrd_detach(thrd_t thread) {
    __detach_thread(thread);
    return thrd_success;
}

void thrd_exit(int result) {
    __exit_thread((void *)(long)result);
}

void thrd_yield(void) {
    __os_yield();
}

int thrd_sleep(const struct timespec *duration, struct timespec *remaining) {
    return nanosleep(duration, remaining) == 0 ? 0 : errno == EINTR ? -1 : -2;
}

int tss_create(tss_t *key, tss_dtor_t destructor) {
    return status_of(__create_key(key, destructor));
}

void tss_delete(tss_t key) {
    __delete_key(key);
}

void *tss_get(tss_t key) {
    return __key_value(key);
}

int tss_set(tss_t key, void *value) {
    return status_of(__set_key_value(key, value));
}

int thrd_join(thrd_t thread, int *result) {
    void *value;
    int error = __join_thread(thread, &value);
    if (result && !error)
        *result = (long)value;
    return status_of(error);
}
