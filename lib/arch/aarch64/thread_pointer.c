// The thread pointer is a register that any program may write.

#include "os.h"

void __os_set_thread_pointer(void *pointer) {
    __asm__ volatile("msr tpidr_el0, %0" : : "r"(pointer) : "memory");
}
