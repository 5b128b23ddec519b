// What can be said of the floating-point environment in terms of its other functions. The rounding direction
// is its only mode.

#define _ISOC23_SOURCE
#include <errno.h>
#include <fenv.h>
#include <math.h>

// No trap is ever enabled, so raising an exception only sets its flag.
int fesetexcept(int exceptions) {
    return feraiseexcept(exceptions);
}

int fetestexceptflag(const fexcept_t *flags, int exceptions) {
    return *flags & exceptions & FE_ALL_EXCEPT;
}

int fegetmode(femode_t *mode) {
    mode->__rounding = fegetround();
    return 0;
}

int fesetmode(const femode_t *mode) {
    return fesetround(mode == FE_DFL_MODE ? FE_TONEAREST : mode->__rounding);
}

// As FLT_ROUNDS numbers it.
int __rounding_direction(void) {
#ifdef FE_UPWARD
    int mode = fegetround();
    return mode == FE_TOWARDZERO ? 0 : mode == FE_UPWARD ? 2 : mode == FE_DOWNWARD ? 3 : 1;
#else
    return 1;
#endif
}

int __equal_or_invalid(long double x, long double y) {
    if (isunordered(x, y))
        errno = EDOM;
    return x <= y && x >= y;
}
