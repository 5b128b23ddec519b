// The floating-point environment, where it is one register that holds the flags and the rounding mode
// and nothing traps. Without a floating-point unit, it is always the default.

#include "float_unit.h"
#include <fenv.h>

#if FE_ALL_EXCEPT
enum { ROUNDING = FE_UPWARD | FE_DOWNWARD | FE_TOWARDZERO };

static fenv_t status(void) {
    fenv_t value;
    __asm__ volatile(READ_STATUS : "=r"(value));
    return value;
}

static int replace(fenv_t fields, fenv_t value) {
    __asm__ volatile(WRITE_STATUS : : "r"((status() & ~fields) | (value & fields)) : "memory");
    return 0;
}
#else
enum { ROUNDING = 0 };

static fenv_t status(void) {
    return 0;
}

static int replace(__attribute__((unused)) fenv_t fields, __attribute__((unused)) fenv_t value) {
    return 0;
}
#endif

int fegetenv(fenv_t *environment) {
    *environment = status();
    return 0;
}

int fesetenv(const fenv_t *environment) {
    return replace(-1, environment == FE_DFL_ENV ? 0 : *environment);
}

int fetestexcept(int exceptions) {
    return status() & exceptions & FE_ALL_EXCEPT;
}

int fegetexceptflag(fexcept_t *flags, int exceptions) {
    *flags = fetestexcept(exceptions);
    return 0;
}

int fesetexceptflag(const fexcept_t *flags, int exceptions) {
    return replace(exceptions & FE_ALL_EXCEPT, *flags);
}

int feclearexcept(int exceptions) {
    return replace(exceptions & FE_ALL_EXCEPT, 0);
}

int feraiseexcept(int exceptions) {
    return replace(exceptions & FE_ALL_EXCEPT, FE_ALL_EXCEPT);
}

int fegetround(void) {
    return status() & ROUNDING;
}

int fesetround(int mode) {
    return mode & ~ROUNDING ? -1 : replace(ROUNDING, mode);
}

int feholdexcept(fenv_t *saved) {
    *saved = status();
    return feclearexcept(FE_ALL_EXCEPT);
}

int feupdateenv(const fenv_t *environment) {
    int raised = fetestexcept(FE_ALL_EXCEPT);
    fesetenv(environment);
    return feraiseexcept(raised);
}
