// options: -pthread
// POSIX threads, and what they wait with.
#define _GNU_SOURCE
#include "../support.h"
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t finished;
static int pair[2], serial_count;

static void *work(void *argument) {
    for (int i = 0; i < 200; i++) {
        pthread_rwlock_wrlock(&lock);
        pair[0]++, pair[1]++;
        pthread_rwlock_unlock(&lock);
        pthread_rwlock_rdlock(&lock);
        CHECK(pair[0] == pair[1] && pthread_rwlock_trywrlock(&lock) == EBUSY);
        pthread_rwlock_unlock(&lock);
        if (pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD)
            serial_count++;
    }
    sem_post(&finished);
    return argument;
}

static void check_threads(void) {
    pthread_attr_t detached;
    pthread_attr_init(&detached);
    pthread_attr_setdetachstate(&detached, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&detached, 65536);
    pthread_barrier_init(&barrier, NULL, 2);
    sem_init(&finished, 0, 0);
    pthread_t one, other;
    void *result;
    CHECK(pthread_create(&one, &detached, work, NULL) == 0 && pthread_create(&other, NULL, work, pair) == 0);
    CHECK(sem_wait(&finished) == 0 && sem_wait(&finished) == 0 && sem_trywait(&finished) < 0 && errno == EAGAIN);
    CHECK(pthread_join(other, &result) == 0 && result == pair && pair[0] == 400 && serial_count == 200);

    pthread_mutexattr_t checking;
    pthread_mutex_t mutex;
    pthread_mutexattr_init(&checking);
    pthread_mutexattr_settype(&checking, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&mutex, &checking);
    CHECK(pthread_mutex_unlock(&mutex) == EPERM && !pthread_mutex_lock(&mutex) && pthread_mutex_lock(&mutex) == EDEADLK);
}

int main(void) {
    check_threads();
}
