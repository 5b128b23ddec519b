// Atomic routines for an integer of WIDTH bits. A memory order is passed last, and always met, so the
// routines do not declare it.
#pragma once

#include "critical_section.h"

#define PASTED(first, second, third) first##second##third
#define UNSIGNED_TYPE(width) PASTED(__UINT, width, _TYPE__)
#if WIDTH == 128
typedef unsigned __int128 Value;
#else
typedef UNSIGNED_TYPE(WIDTH) Value;
#endif

// The compiler knows the routines' names as built-ins, so in C each has another.
#define QUOTED(name) #name
#define ROUTINE(result, name, ...)                                    \
    result PASTED(runtime, name, )(__VA_ARGS__) __asm__(QUOTED(name)); \
    result PASTED(runtime, name, )(__VA_ARGS__)

// Stores `change`, an expression of `old` and `operand`, and gives `result`, which is `old` or `new`.
#define UPDATE(name, change, result)                    \
    ROUTINE(Value, name, Value *object, Value operand) { \
        unsigned long saved = enter_critical_section(object); \
        Value old = *object, new = change;              \
        *object = new;                                  \
        leave_critical_section(saved);                  \
        return result;                                  \
    }
