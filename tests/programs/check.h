// What the test programs share.
#pragma once

int printf(const char *, ...);
_Noreturn void exit(int);

#define CHECK(...) \
    ((__VA_ARGS__) ? (void)0 : (printf("%s:%d: error: %s\n", __FILE__, __LINE__, #__VA_ARGS__), exit(1)))

// The same value, hidden from the optimizer so that the generated code does the work.
#define OPAQUE(...) ({ volatile __typeof__(__VA_ARGS__) hidden_ = (__VA_ARGS__); hidden_; })

// Checks an operation three ways: folded, on two unknown operands, and with a constant on the right.
#define CHECK_BINARY(left, operator, right, expected) \
    (CHECK(((left) operator (right)) == (expected)), \
     CHECK((OPAQUE(left) operator OPAQUE(right)) == (expected)), \
     CHECK((OPAQUE(left) operator (right)) == (expected)))

// Checks a conversion both folded and at run time.
#define CHECK_CAST(type, value, expected) \
    (CHECK((type)(value) == (expected)), CHECK((type)OPAQUE(value) == (expected)))

#define HAS_TYPE(expression, type) _Generic((expression), type: 1, default: 0)
#define IS_ALIGNED(pointer, alignment) (OPAQUE((__UINTPTR_TYPE__)(pointer)) % (alignment) == 0)
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define REGISTER(address) (*(volatile unsigned *)(address))

#define NOINLINE __attribute__((noinline))
// Compiled as if its callers were in another file.
#define APART __attribute__((noipa))
