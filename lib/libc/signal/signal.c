// ISO C's way to install a handler. The handler stays installed, and interrupted calls restart.

#include <signal.h>

__sighandler_t signal(int number, __sighandler_t handler) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    return sigaction(number, &action, &action) < 0 ? SIG_ERR : action.sa_handler;
}
