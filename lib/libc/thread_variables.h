// A copy of the __thread variables, for machines on which they lie above the thread pointer.

#include "os.h"

// The last three are absolute symbols, whose addresses are their values. They may be out of reach of
// code's relative addressing, so they are read from memory.
extern const char __tls_image[], __tls_filesz[], __tls_memsz[], __tls_align[];
static const char *const volatile layout[] = {__tls_image, __tls_filesz, __tls_memsz, __tls_align};

enum { IMAGE, INITIALIZED_SIZE, SIZE, ALIGNMENT };

static inline size_t alignment_padding(void) {
    return layout[ALIGNMENT] ? (size_t)layout[ALIGNMENT] - 1 : 0;
}

// How many bytes, of any alignment, one thread needs.
static inline size_t room_for_thread_variables(size_t control_block_size) {
    size_t padding = alignment_padding();
    return (padding + ((control_block_size + padding) & ~padding) + (size_t)layout[SIZE] + 7) & -8;
}

// Gives the thread pointer, as does the next.
static inline void *place_thread_variables(char *room, size_t control_block_size) {
    size_t padding = alignment_padding(), offset = (control_block_size + padding) & ~padding;
    room += -(size_t)room & padding;
    for (size_t i = 0, size = (size_t)layout[SIZE]; i < size; i++)
        room[offset + i] = i < (size_t)layout[INITIALIZED_SIZE] ? layout[IMAGE][i] : 0;
    return room;
}

static inline void *new_thread_variables(size_t control_block_size) {
    char *room = __os_sbrk(room_for_thread_variables(control_block_size));
    if (room == (char *)-1)
        __os_exit(127);
    return place_thread_variables(room, control_block_size);
}
