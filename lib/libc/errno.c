// errno, and the conversion to it from a kernel's way of reporting errors.

static int last_error;

int *__errno_location(void) {
    return &last_error;
}

// Kernels return an error as its negated number, from -4095 to -1.
long __result_or_errno(long result) {
    if ((unsigned long)result < -4095UL)
        return result;
    *__errno_location() = -result;
    return -1;
}
