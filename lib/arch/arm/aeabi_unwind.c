// GCC's unwind tables name a personality routine. Nothing here throws, so none is ever called.

void __aeabi_unwind_cpp_pr0(void) {
    __builtin_trap();
}

extern __typeof__(__aeabi_unwind_cpp_pr0) __aeabi_unwind_cpp_pr1 __attribute__((weak, alias("__aeabi_unwind_cpp_pr0")));
