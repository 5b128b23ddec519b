// A thread's copy of the __thread variables, which follow two words that the thread pointer points to. A linker
// script that does not describe them leaves that register to the program.

extern const char __tls_image[] __attribute__((weak)), __tls_filesz[] __attribute__((weak));
extern const char __tls_memsz[] __attribute__((weak)), __tls_align[] __attribute__((weak));

#include "thread_variables.h"

enum { CONTROL_BLOCK_SIZE = 16 };

static inline size_t thread_storage_room(void) {
    return room_for_thread_variables(CONTROL_BLOCK_SIZE);
}

static inline void use_thread_storage(char *room) {
    __os_set_thread_pointer(place_thread_variables(room, CONTROL_BLOCK_SIZE));
}

static inline void set_up_thread_storage(void) {
    if (layout[SIZE])
        __os_set_thread_pointer(new_thread_variables(CONTROL_BLOCK_SIZE));
}
