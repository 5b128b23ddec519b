// The floating-point environment. Modes are set in both the x87 and the SSE unit; an exception
// counts as raised if either has it, and is raised by setting it in SSE's.

#include <fenv.h>

enum { ROUNDING = 0xc00, MASKS = 0x3f, SSE_ROUNDING_SHIFT = 3, SSE_MASKS_SHIFT = 7 };

static const fenv_t default_environment = {.__x87_control = 0x37f, .__x87_tags = 0xffff, .__mxcsr = 0x1f80};

int fegetenv(fenv_t *environment) {
    // Storing the x87's environment masks its exceptions, so the control word is put back.
    __asm__ volatile("fnstenv %0\n\tfldcw %0" : "=m"(*environment));
    __asm__ volatile("stmxcsr %0" : "=m"(environment->__mxcsr));
    return 0;
}

int fesetenv(const fenv_t *environment) {
    if (environment == FE_DFL_ENV)
        environment = &default_environment;
    __asm__ volatile("fldenv %0\n\tldmxcsr %1" : : "m"(*environment), "m"(environment->__mxcsr) : "memory");
    return 0;
}

int fetestexcept(int exceptions) {
    unsigned short x87;
    unsigned sse;
    __asm__ volatile("fnstsw %0\n\tstmxcsr %1" : "=m"(x87), "=m"(sse));
    return (x87 | sse) & exceptions & FE_ALL_EXCEPT;
}

int fegetexceptflag(fexcept_t *flags, int exceptions) {
    *flags = fetestexcept(exceptions);
    return 0;
}

int fesetexceptflag(const fexcept_t *flags, int exceptions) {
    fenv_t environment;
    fegetenv(&environment);
    exceptions &= FE_ALL_EXCEPT;
    environment.__x87_status &= ~exceptions;
    environment.__mxcsr = (environment.__mxcsr & ~exceptions) | (*flags & exceptions);
    return fesetenv(&environment);
}

int feclearexcept(int exceptions) {
    return fesetexceptflag(&(fexcept_t){0}, exceptions);
}

int feraiseexcept(int exceptions) {
    return fesetexceptflag(&(fexcept_t){FE_ALL_EXCEPT}, exceptions);
}

int fegetround(void) {
    unsigned sse;
    __asm__ volatile("stmxcsr %0" : "=m"(sse));
    return sse >> SSE_ROUNDING_SHIFT & ROUNDING;
}

int fesetround(int mode) {
    if (mode & ~ROUNDING)
        return -1;
    fenv_t environment;
    fegetenv(&environment);
    environment.__x87_control = (environment.__x87_control & ~ROUNDING) | mode;
    environment.__mxcsr =
        (environment.__mxcsr & ~(ROUNDING << SSE_ROUNDING_SHIFT)) | mode << SSE_ROUNDING_SHIFT;
    return fesetenv(&environment);
}

int feholdexcept(fenv_t *saved) {
    fegetenv(saved);
    fenv_t quiet = *saved;
    quiet.__x87_control |= MASKS;
    quiet.__x87_status &= ~MASKS;
    quiet.__mxcsr = (quiet.__mxcsr & ~MASKS) | MASKS << SSE_MASKS_SHIFT;
    return fesetenv(&quiet);
}

int feupdateenv(const fenv_t *environment) {
    int raised = fetestexcept(FE_ALL_EXCEPT);
    fesetenv(environment);
    return feraiseexcept(raised);
}
