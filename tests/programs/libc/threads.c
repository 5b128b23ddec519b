// <threads.h>, and the heap, the streams and errno under several threads.
#include "support.h"
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

enum { WORKERS = 4, ROUNDS = 2000 };

static mtx_t lock;
static cnd_t changed;
static tss_t key;
static once_flag once = ONCE_FLAG_INIT;
static int total, turn, first_calls;
static atomic_int destroyed;
static thread_local int own = 7;
static FILE *shared;

static void count_call(void) {
    first_calls++;
}

static void destroy(void *value) {
    destroyed += *(int *)value;
}

static int work(void *argument) {
    int number = (long)argument;
    call_once(&once, count_call);
    CHECK(own == 7 && !tss_get(key) && tss_set(key, &own) == thrd_success);
    errno = own = number + 1;
    for (int i = 0; i < ROUNDS; i++) {
        char *block = memset(malloc(i + 1), number, i + 1);
        fputs("abc\n", shared);
        mtx_lock(&lock);
        mtx_lock(&lock);
        total++;
        mtx_unlock(&lock);
        mtx_unlock(&lock);
        CHECK(block[0] == number && block[i] == number);
        free(block);
    }
    mtx_lock(&lock);
    while (turn != number)
        cnd_wait(&changed, &lock);
    turn++;
    cnd_broadcast(&changed);
    mtx_unlock(&lock);
    CHECK(errno == number + 1 && tss_get(key) == &own);
    if (number % 2)
        thrd_exit(-number);
    return -number;
}

static int fail_to_lock(void *deadline) {
    return mtx_trylock(&lock) == thrd_busy && mtx_timedlock(&lock, deadline) == thrd_timedout;
}

static int finish_last(void *first) {
    int result;
    CHECK(thrd_join(*(thrd_t *)first, &result) == thrd_success && result == 5);
    return puts("last");
}

int main(void) {
    char *text;
    size_t size;
    shared = open_memstream(&text, &size);
    mtx_init(&lock, mtx_timed | mtx_recursive);
    cnd_init(&changed);
    CHECK(tss_create(&key, destroy) == thrd_success);
    thrd_t threads[WORKERS];
    for (long i = 0; i < WORKERS; i++)
        CHECK(thrd_create(&threads[i], work, (void *)i) == thrd_success && !thrd_equal(threads[i], thrd_current()));
    int result;
    for (int i = 0; i < WORKERS; i++)
        CHECK(thrd_join(threads[i], &result) == thrd_success && result == -i);
    CHECK(total == WORKERS * ROUNDS && first_calls == 1 && destroyed == 1 + 2 + 3 + 4 && own == 7);
    CHECK(fclose(shared) == 0 && size == 4 * WORKERS * ROUNDS);
    for (size_t i = 0; i < size; i += 4)
        CHECK(memcmp(text + i, "abc\n", 4) == 0);

    struct timespec past;
    timespec_get(&past, TIME_UTC);
    mtx_lock(&lock);
    CHECK(cnd_timedwait(&changed, &lock, &past) == thrd_timedout);
    thrd_create(threads, fail_to_lock, &past);
    CHECK(thrd_join(threads[0], &result) == thrd_success && result);

    static thrd_t first;
    first = thrd_current();
    CHECK(thrd_create(threads, finish_last, &first) == thrd_success && thrd_detach(threads[0]) == thrd_success);
    thrd_exit(5);
}
