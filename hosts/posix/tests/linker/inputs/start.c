/* The least start-up code that uses all that the default layout defines. */
#include "support.h"

typedef void (*Hook)(void);
extern Hook __preinit_array_start[], __preinit_array_end[], __init_array_start[], __init_array_end[];
extern Hook __fini_array_start[], __fini_array_end[], __ctors_start[], __ctors_end[];
extern char __tls_image[], __tls_filesz[], __tls_memsz[], __tls_align[];
int main(void);

/* Stored as data, since position-independent code cannot hold an absolute symbol. */
static char *const volatile geometry[] = {__tls_filesz, __tls_memsz, __tls_align};
static _Alignas(256) char thread_block[4096];

static long call(long number, long first, long second, long third) {
    __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third) : "rcx", "r11", "memory");
    return number;
}

void say(const char *text) {
    for (; *text; text++)
        call(1, 1, (long)text, 1);
}

static void set_up_thread(void) {
    long stored = (long)geometry[0], size = (long)geometry[1], align = (long)geometry[2];
    char *pointer = thread_block + 2048;
    volatile char *block = pointer - ((size + align - 1) & -align);
    for (long index = 0; index < stored; index++)
        block[index] = __tls_image[index];
    *(char **)pointer = pointer;
    call(158, 0x1002, (long)pointer, 0);
}

__attribute__((force_align_arg_pointer)) void _start(void) {
    set_up_thread();
    for (Hook *hook = __preinit_array_start; hook != __preinit_array_end; hook++)
        (*hook)();
    for (Hook *hook = __init_array_start; hook != __init_array_end; hook++)
        (*hook)();
    for (Hook *hook = __ctors_end; hook != __ctors_start;)
        (*--hook)();
    int status = main();
    for (Hook *hook = __fini_array_end; hook != __fini_array_start;)
        (*--hook)();
    call(60, status, 0, 0);
}
