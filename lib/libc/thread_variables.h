// A copy of the __thread variables, for machines on which they lie above the thread pointer.

#include "os.h"

// The last three are absolute symbols, whose addresses are their values. They may be out of reach of
// code's relative addressing, so they are read from memory.
extern const char __tls_image[], __tls_filesz[], __tls_memsz[], __tls_align[];
static const char *const volatile layout[] = {__tls_image, __tls_filesz, __tls_memsz, __tls_align};

enum { IMAGE, INITIALIZED_SIZE, SIZE, ALIGNMENT };

// Gives the thread pointer.
static void *new_thread_variables(size_t control_block_size) {
    size_t size = (size_t)layout[SIZE], padding = (size_t)layout[ALIGNMENT] - 1;
    size_t offset = (control_block_size + padding) & ~padding;
    char *memory = __os_sbrk((padding + offset + size + 7) & -8);
    if (memory == (char *)-1)
        __os_exit(127);
    memory += -(size_t)memory & padding;
    for (size_t i = 0; i < size; i++)
        memory[offset + i] = i < (size_t)layout[INITIALIZED_SIZE] ? layout[IMAGE][i] : 0;
    return memory;
}
