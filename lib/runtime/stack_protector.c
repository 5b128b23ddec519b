// What code compiled with -fstack-protector calls when it finds its frame overwritten.

#include "os.h"
#include <stdlib.h>

__NORETURN void __stack_chk_fail(void) {
    static const char message[] = "stack overwritten: aborting\n";
    __os_write(2, message, sizeof message - 1);
    abort();
}
