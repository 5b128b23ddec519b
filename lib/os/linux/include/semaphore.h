/* Unnamed semaphores within one process (POSIX). */
#ifndef _SEMAPHORE_H
#define _SEMAPHORE_H 1

#include <bits/timespec.h>

typedef struct { int __value; } sem_t;

#define SEM_VALUE_MAX __INT_MAX__

int sem_init(sem_t *, int, unsigned);
int sem_destroy(sem_t *);
int sem_wait(sem_t *);
int sem_trywait(sem_t *);
int sem_timedwait(sem_t *, const struct timespec *);
int sem_getvalue(sem_t *, int *);
int sem_post(sem_t *);

#endif
