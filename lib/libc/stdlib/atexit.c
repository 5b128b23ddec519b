// Functions to call at exit. The lists are fixed in size so that they need no heap.

#include "os.h"
#include <stdlib.h>

extern void (*__run_exit_handlers)(void);

// 32 is the least that C allows.
enum { HANDLER_LIMIT = __SIZEOF_POINTER__ == 8 ? 1024 : 32 };

struct handlers {
    int count;
    void (*functions[HANDLER_LIMIT])(void);
};

static struct handlers at_exit, at_quick;

static int add(struct handlers *handlers, void (*function)(void)) {
    if (handlers->count == HANDLER_LIMIT)
        return -1;
    handlers->functions[handlers->count++] = function;
    return 0;
}

// A handler may register another.
static void run(struct handlers *handlers) {
    while (handlers->count > 0)
        handlers->functions[--handlers->count]();
}

static void run_at_exit(void) {
    run(&at_exit);
}

int atexit(void (*function)(void)) {
    __run_exit_handlers = run_at_exit;
    return add(&at_exit, function);
}

int at_quick_exit(void (*function)(void)) {
    return add(&at_quick, function);
}

void quick_exit(int status) {
    run(&at_quick);
    __os_exit(status);
}

void _Exit(int status) {
    __os_exit(status);
}
