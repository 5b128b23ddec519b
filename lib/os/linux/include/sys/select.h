/* Waiting for sets of descriptors (POSIX). */
#ifndef _SYS_SELECT_H
#define _SYS_SELECT_H 1

#include <bits/signal_set.h>
#include <sys/time.h>

#define FD_SETSIZE 1024
#define __FD_WORD_BITS (8 * sizeof(long))

typedef struct {
    unsigned long __words[FD_SETSIZE / __FD_WORD_BITS];
} fd_set;

#define __FD_WORD(descriptor, set) (set)->__words[(unsigned)(descriptor) / __FD_WORD_BITS]
#define __FD_BIT(descriptor) (1UL << (unsigned)(descriptor) % __FD_WORD_BITS)
#define FD_ZERO(set) ((void)__builtin_memset(set, 0, sizeof(fd_set)))
#define FD_SET(descriptor, set) ((void)(__FD_WORD(descriptor, set) |= __FD_BIT(descriptor)))
#define FD_CLR(descriptor, set) ((void)(__FD_WORD(descriptor, set) &= ~__FD_BIT(descriptor)))
#define FD_ISSET(descriptor, set) ((__FD_WORD(descriptor, set) & __FD_BIT(descriptor)) != 0)

int select(int, fd_set *, fd_set *, fd_set *, struct timeval *);
int pselect(int, fd_set *, fd_set *, fd_set *, const struct timespec *, const sigset_t *);

#endif
