// A failed assertion goes on to newlib's hook, which is a member of its own so that a program can replace it.

#include <assert.h>

void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    __assert_func(file, line, function, condition);
}
