// A thread's copy of the __thread variables.
//
// They end where the thread pointer points, at a control block whose first word is its own address
// and whose sixth is the stack protector's canary.

// The last three are absolute symbols: their addresses are their values.
extern const char __tls_image[] __attribute__((weak)), __tls_filesz[] __attribute__((weak));
extern const char __tls_memsz[] __attribute__((weak)), __tls_align[] __attribute__((weak));

#define TLS_SIZE (((size_t)__tls_memsz + (size_t)__tls_align - 1) & -(size_t)__tls_align)
#define TLS_PADDING (((size_t)__tls_align - 1) | 15)
enum { CONTROL_BLOCK_WORDS = 8 };

// How many bytes, of any alignment, one thread needs.
static inline size_t thread_storage_room(void) {
    return TLS_SIZE + TLS_PADDING + CONTROL_BLOCK_WORDS * sizeof(void *);
}

static inline void use_control_block(void **control_block) {
    control_block[0] = control_block;
    __os_set_thread_pointer(control_block);
}

static inline void use_thread_storage(char *room) {
    void **control_block = (void **)((size_t)(room + TLS_SIZE + TLS_PADDING) & ~TLS_PADDING);
    char *variables = (char *)control_block - TLS_SIZE;
    for (size_t i = 0; i < TLS_SIZE; i++)
        variables[i] = i < (size_t)__tls_filesz ? __tls_image[i] : 0;
    use_control_block(control_block);
}

// For the first thread, which leaves the heap alone if it can.
static inline void set_up_thread_storage(void) {
    static void *lone_control_block[CONTROL_BLOCK_WORDS];
    if ((size_t)__tls_memsz == 0) {
        use_control_block(lone_control_block);
        return;
    }
    char *room = __os_sbrk(thread_storage_room());
    if (room == (char *)-1)
        __os_exit(127);
    use_thread_storage(room);
}
