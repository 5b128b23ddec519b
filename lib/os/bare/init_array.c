// The way in for start-up code that was written for newlib, and calls main itself.

#include "os.h"

void __libc_init_array(void) {
    static char *no_arguments[1];
    __prepare_program(0, no_arguments, NULL);
}
