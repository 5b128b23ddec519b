// How to call Linux. SYSTEM_CALL(NAME, arguments...) gives the result, or -1 with errno set.
#pragma once

#include "os.h"
#include "system_call_numbers.h"

long __system_call3(long, long, long, int number);
long __system_call6(long, long, long, long, long, long, int number);

#define SYSTEM_CALL(name, ...) PADDED_CALL3(CALL_##name, __VA_ARGS__, 0, 0, 0)
#define PADDED_CALL3(number, a, b, c, ...) __system_call3((long)(a), (long)(b), (long)(c), number)

// The same, for four to six arguments.
#define LONG_SYSTEM_CALL(name, ...) PADDED_CALL6(CALL_##name, __VA_ARGS__, 0, 0, 0)
#define PADDED_CALL6(number, a, b, c, d, e, f, ...) \
    __system_call6((long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f), number)
