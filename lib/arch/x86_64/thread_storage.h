// The one thread's copy of the __thread variables.
//
// They end where the thread pointer points, at a control block whose first word is its own address
// and whose sixth is the stack protector's canary.

// The last three are absolute symbols: their addresses are their values.
extern const char __tls_image[] __attribute__((weak)), __tls_filesz[] __attribute__((weak));
extern const char __tls_memsz[] __attribute__((weak)), __tls_align[] __attribute__((weak));

static void set_up_thread_storage(void) {
    static void *lone_control_block[8];
    void **control_block = lone_control_block;
    if ((size_t)__tls_memsz != 0) {
        size_t size = ((size_t)__tls_memsz + (size_t)__tls_align - 1) & -(size_t)__tls_align;
        size_t padding = ((size_t)__tls_align - 1) | 15;
        char *memory = __os_sbrk(size + padding + sizeof lone_control_block);
        if (memory == (char *)-1)
            __os_exit(127);
        control_block = (void **)((size_t)(memory + size + padding) & ~padding);
        char *variables = (char *)control_block - size;
        for (size_t i = 0; i < size; i++)
            variables[i] = i < (size_t)__tls_filesz ? __tls_image[i] : 0;
    }
    control_block[0] = control_block;
    __os_set_thread_pointer(control_block);
}
