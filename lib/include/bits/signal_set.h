/* A set of signals, for the headers that need it without <signal.h>. */
#ifndef _BITS_SIGNAL_SET_H
#define _BITS_SIGNAL_SET_H 1

typedef struct {
    unsigned long long __bits;
} sigset_t;

#endif
