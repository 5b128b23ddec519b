// Another C library's atexit tells modules apart by this address, and runs a module's handlers when it is unloaded.

__attribute__((visibility("hidden"))) void *__dso_handle = &__dso_handle;

#ifdef __linux__
extern void __cxa_finalize(void *module) __attribute__((weak));

// As with GCC, the handlers run after the plain destructors, and before those that have a priority.
static __attribute__((destructor(65534))) void run_handlers(void) {
    if (__cxa_finalize)
        __cxa_finalize(__dso_handle);
}
#endif
