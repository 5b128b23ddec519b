// Abnormal termination. A handler for SIGABRT runs, but cannot prevent it by returning.

#include "os.h"
#include "tailoring.h"
#include <signal.h>

__NORETURN void abort(void) {
    static const struct sigaction default_action;
    static const sigset_t abort_signal = {1 << (SIGABRT - 1)};
    if (USES(SIGNALS)) {
        sigprocmask(SIG_UNBLOCK, &abort_signal, NULL);
        raise(SIGABRT);
        sigaction(SIGABRT, &default_action, NULL);
        raise(SIGABRT);
    }
    __os_exit(128 + SIGABRT);
}
