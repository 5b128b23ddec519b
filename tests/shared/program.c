// Uses library.c, and the system's shared C library.
#include "../programs/check.h"
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern int counter, table[];
extern _Thread_local int per_thread;
extern char **environ;
int count(void), choice(void), thread_sum(void), everything(int);
void *address_of_count(void);

static _Thread_local int own_per_thread = 9;
static int (*counting)(void) = count;

#ifndef STATIC
int replaceable(void) {
    return 2;
}
#endif

int from_program(void) {
    return 100;
}

static void tidy(void *result) {
    *(int *)result = thread_sum() + own_per_thread;
}

// Leaving a thread so unwinds its stack.
static void *in_thread(void *result) {
    pthread_cleanup_push(tidy, result);
    pthread_exit(0);
    pthread_cleanup_pop(0);
}

static void at_end(void) {
    fprintf(stdout, "choice %d\n", choice());
}

int main(void) {
    atexit(at_end);
    CHECK(count() == 41 && counting() == 42 && counter == 42);
    CHECK(address_of_count() == (void *)count && counting == count);
    table[2] = 30;
    CHECK(everything(1) == 1 + 2 + 30 + 8 + 100 + 4);

    per_thread += own_per_thread++;
    CHECK(thread_sum() == 14 + 6 + 7 && per_thread == 15);
    pthread_t thread;
    int result = 0;
    CHECK(!pthread_create(&thread, 0, in_thread, &result) && !pthread_join(thread, 0) && result == 18 + 9);

    // The C library sets this through another of its names.
    CHECK(!clearenv() && !setenv("NAME", "value", 1) && !strcmp(environ[0], "NAME=value"));
    CHECK(!fopen("/absent/file", "r") && errno == ENOENT);
    CHECK(cbrt(OPAQUE(27)) > 2.99 && MB_LEN_MAX == 16 && FLT_ROUNDS == 1);
}
