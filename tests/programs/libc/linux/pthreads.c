// options: -pthread
// POSIX threads, and what they wait with.
#define _GNU_SOURCE
#include "../support.h"
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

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

static void *await_signal(void *set) {
    int number;
    return sigwait(set, &number) == 0 && number == SIGUSR1 ? set : NULL;
}

static void check_signal_to_thread(void) {
    sigset_t set;
    pthread_t thread;
    void *result;
    CHECK(sigemptyset(&set) == 0 && sigaddset(&set, SIGUSR1) == 0 && pthread_sigmask(SIG_BLOCK, &set, NULL) == 0);
    CHECK(pthread_create(&thread, NULL, await_signal, &set) == 0 && pthread_kill(thread, 99) == EINVAL);
    CHECK(pthread_kill(thread, SIGUSR1) == 0 && pthread_join(thread, &result) == 0 && result == &set);
    CHECK(pthread_kill(pthread_self(), SIGUSR1) == 0 && await_signal(&set));

    pthread_spinlock_t spinning;
    CHECK(pthread_spin_init(&spinning, PTHREAD_PROCESS_PRIVATE) == 0 && pthread_spin_lock(&spinning) == 0);
    CHECK(pthread_spin_trylock(&spinning) == EBUSY && !pthread_spin_unlock(&spinning) && !pthread_spin_trylock(&spinning));
}

static int order;
static void note_one(void) { order = order * 10 + 1; }
static void note_two(void) { order = order * 10 + 2; }
static void note_three(void) { order = order * 10 + 3; }

// Only the child has never had a second thread, and so may change its user.
static void check_forking(void) {
    int status;
    CHECK(pthread_atfork(note_one, note_one, note_three) == 0 && pthread_atfork(note_two, note_two, NULL) == 0);
    if (fork() == 0)
        _exit(order != 213 || setuid(getuid()) != 0);
    CHECK(wait(&status) > 0 && status == 0 && order == 2112);
#ifndef __GLIBC__
    CHECK(setuid(getuid()) < 0 && errno == ENOTSUP);
#endif
}

int main(void) {
    check_threads();
    check_signal_to_thread();
    check_forking();
}
