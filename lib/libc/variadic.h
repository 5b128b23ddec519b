// The body of a variadic function that only passes its `arguments` on.
#pragma once

#include <stdarg.h>

#define RETURN_WITH_ARGUMENTS(last_parameter, call) \
    va_list arguments; \
    va_start(arguments, last_parameter); \
    int result = call; \
    va_end(arguments); \
    return result
