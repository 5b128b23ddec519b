// The first thread's copy of the __thread variables, which follow a control block of two words. This is
// linked only if a program has such variables. A scheduler may switch the pointer.

#include "thread_variables.h"

void *__thread_pointer;

static void set_up(void) {
    __thread_pointer = new_thread_variables(2 * sizeof(void *));
}

static void (*const before_constructors)(void) __attribute__((used, section(".preinit_array"))) = set_up;
