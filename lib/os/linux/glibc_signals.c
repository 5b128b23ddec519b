// The plain names of the calls that <signal.h> renames, with glibc's structures.
//
// They serve objects compiled with its headers, and configure scripts, which look for a function by
// linking its name without a header. Its sets of signals are longer than ours, and start the same.

#define sigaction own_sigaction
#define sigprocmask own_sigprocmask
#define pthread_sigmask own_pthread_sigmask
#include <signal.h>
#undef sigaction
#undef sigprocmask
#undef pthread_sigmask

struct glibc_action {
    __sighandler_t handler;
    sigset_t mask[16];
    int flags;
    void (*restorer)(void);
};

int sigaction(int number, const struct glibc_action *action, struct glibc_action *old_action) {
    struct own_sigaction wanted, old;
    if (action)
        wanted = (struct own_sigaction){{action->handler}, action->mask[0], action->flags};
    if (own_sigaction(number, action ? &wanted : NULL, &old) < 0)
        return -1;
    if (old_action)
        *old_action = (struct glibc_action){old.sa_handler, {old.sa_mask}, old.sa_flags, NULL};
    return 0;
}

int sigprocmask(int how, const sigset_t *set, sigset_t *old_set) {
    return own_sigprocmask(how, set, old_set);
}

int pthread_sigmask(int how, const sigset_t *set, sigset_t *old_set) {
    return own_pthread_sigmask(how, set, old_set);
}
