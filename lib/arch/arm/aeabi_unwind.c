// GCC's unwind tables name a personality routine. Nothing here throws, so none is ever called.

void __aeabi_unwind_cpp_pr0(void) {
    __builtin_trap();
}

void __aeabi_unwind_cpp_pr1(void) {
    __builtin_trap();
}
