// Where a new thread starts, with its argument in place.

#include "assembly.h"

        .globl __thread_entry
FUNCTION(__thread_entry)
        .cfi_undefined x30
        mov x29, 0
        bl __run_thread
END(__thread_entry)
