// Sets of signals: signal n is bit n - 1.

#include "os.h"
#include <errno.h>
#include <signal.h>

static unsigned long long bit_of(int number) {
    return number > 0 && number < NSIG ? 1ULL << (number - 1) : 0;
}

int sigemptyset(sigset_t *set) {
    set->__bits = 0;
    return 0;
}

int sigfillset(sigset_t *set) {
    set->__bits = -1ULL;
    return 0;
}

int sigaddset(sigset_t *set, int number) {
    set->__bits |= bit_of(number);
    return bit_of(number) ? 0 : __fail(EINVAL);
}

int sigdelset(sigset_t *set, int number) {
    set->__bits &= ~bit_of(number);
    return bit_of(number) ? 0 : __fail(EINVAL);
}

int sigismember(const sigset_t *set, int number) {
    return bit_of(number) ? (set->__bits & bit_of(number)) != 0 : __fail(EINVAL);
}
