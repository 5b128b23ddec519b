// Signals where no kernel delivers any: they come from raise alone.

#include "os.h"
#include <errno.h>
#include <signal.h>

enum { SIGNAL_LIMIT = 32 };

static __sighandler_t handlers[SIGNAL_LIMIT];
static unsigned long blocked, pending, resetting;

int raise(int number) {
    if ((unsigned)number >= SIGNAL_LIMIT)
        return __fail(EINVAL);
    __sighandler_t handler = handlers[number];
    unsigned long bit = 1UL << number >> 1;
    if (number == 0 || handler == SIG_IGN)
        return 0;
    if (blocked & bit) {
        pending |= bit;
    } else if (handler != SIG_DFL) {
        handlers[number] = resetting & bit ? SIG_DFL : handler;
        handler(number);
    } else if (number != SIGCHLD && number != SIGCONT && number != SIGURG && number != SIGWINCH) {
        __os_exit(128 + number);
    }
    return 0;
}

int __embcc_sigaction(int number, const struct sigaction *action, struct sigaction *old_action) {
    if (number <= 0 || number >= SIGNAL_LIMIT || (action && (action->sa_flags & SA_SIGINFO)))
        return __fail(EINVAL);
    unsigned long bit = 1UL << (number - 1);
    struct sigaction old = {.sa_handler = handlers[number], .sa_flags = resetting & bit ? SA_RESETHAND : 0};
    if (action) {
        handlers[number] = action->sa_handler;
        resetting = action->sa_flags & SA_RESETHAND ? resetting | bit : resetting & ~bit;
    }
    if (old_action)
        *old_action = old;
    return 0;
}

int __embcc_sigprocmask(int how, const sigset_t *set, sigset_t *old_set) {
    unsigned long old = blocked;
    if (set)
        blocked = how == SIG_BLOCK     ? old | set->__bits
                  : how == SIG_UNBLOCK ? old & ~set->__bits
                                       : set->__bits;
    if (old_set)
        old_set->__bits = old;
    while (pending & ~blocked) {
        int index = __builtin_ctzl(pending & ~blocked);
        pending &= ~(1UL << index);
        raise(index + 1);
    }
    return 0;
}
