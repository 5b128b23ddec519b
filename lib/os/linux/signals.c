// Signals, which the kernel delivers.

#include "system_call.h"
#include <errno.h>
#include <signal.h>

void __return_from_signal(void);

struct kernel_action {
    __sighandler_t handler;
    unsigned long flags;
    void (*restorer)(void);
    sigset_t mask;
};

enum { HAS_RESTORER = 0x04000000 };

int __embcc_sigaction(int number, const struct sigaction *action, struct sigaction *old_action) {
    struct kernel_action wanted, old;
    if (action) {
        unsigned flags = action->sa_flags | HAS_RESTORER;
        wanted = (struct kernel_action){action->sa_handler, flags, __return_from_signal, action->sa_mask};
    }
    if (LONG_SYSTEM_CALL(SIGACTION, number, action ? &wanted : NULL, &old, sizeof(sigset_t)) < 0)
        return -1;
    if (old_action) {
        old_action->sa_handler = old.handler;
        old_action->sa_flags = old.flags & ~HAS_RESTORER;
        old_action->sa_mask = old.mask;
    }
    return 0;
}

int __embcc_sigprocmask(int how, const sigset_t *set, sigset_t *old_set) {
    return LONG_SYSTEM_CALL(SIGPROCMASK, how, set, old_set, sizeof *set);
}

int __embcc_pthread_sigmask(int how, const sigset_t *set, sigset_t *old_set) {
    return __embcc_sigprocmask(how, set, old_set) < 0 ? errno : 0;
}

int raise(int number) {
    return SYSTEM_CALL(TKILL, SYSTEM_CALL(GETTID, 0), number);
}

int kill(pid_t process, int number) {
    return SYSTEM_CALL(KILL, process, number);
}

int killpg(pid_t group, int number) {
    return group < 0 ? __fail(EINVAL) : SYSTEM_CALL(KILL, -group, number);
}

int sigtimedwait(const sigset_t *set, siginfo_t *information, const struct timespec *timeout) {
    return LONG_SYSTEM_CALL(SIGTIMEDWAIT, set, information, timeout, sizeof *set);
}

int sigwaitinfo(const sigset_t *set, siginfo_t *information) {
    return sigtimedwait(set, information, NULL);
}

int sigwait(const sigset_t *set, int *number) {
    int result;
    do
        result = sigwaitinfo(set, NULL);
    while (result < 0 && errno == EINTR);
    return result < 0 ? errno : (*number = result, 0);
}

int sigpending(sigset_t *set) {
    return SYSTEM_CALL(SIGPENDING, set, sizeof *set);
}

int sigsuspend(const sigset_t *mask) {
    return SYSTEM_CALL(SIGSUSPEND, mask, sizeof *mask);
}

int sigaltstack(const stack_t *stack, stack_t *old_stack) {
    return SYSTEM_CALL(SIGALTSTACK, stack, old_stack);
}

int pause(void) {
    return LONG_SYSTEM_CALL(PPOLL, NULL, 0, NULL, NULL);
}
