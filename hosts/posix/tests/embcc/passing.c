// Passes the types that gcc 12 lacks. It is compiled twice, by two compilers: with CALLEE and without.

#include <stdarg.h>

typedef struct {
    _Float16 half;
    float single;
} Mixed;

typedef struct {
    char tag;
    _BitInt(9) small : 5;
    _BitInt(100) large : 70;
    _BitInt(65) last;
} Fields;

// The arguments soon fill the registers, so that the later ones are on the stack.
#define SCALAR(name, Type, value)                                                                          \
    FUNCTION(Type name(int first, Type a, Type b, Type c, Type d, Type e, Type f, Type g, Type h, Type i), \
             { return first == 1 && a == value && b + c + d + e + f + g + h == 0 ? i : 0; },               \
             name(1, value, 0, 0, 0, 0, 0, 0, 0, value) == value)

#define VARIADIC(name, Type, value)            \
    FUNCTION(Type name(int first, ...),        \
             {                                 \
                 va_list list;                 \
                 va_start(list, first);        \
                 Type a = va_arg(list, Type);  \
                 return a + va_arg(list, int); \
             },                                \
             name(1, (Type)value, 0) == value)

#define EVERY_FUNCTION                                                                               \
    SCALAR(signed7, _BitInt(7), -60)                                                                 \
    SCALAR(unsigned17, unsigned _BitInt(17), 0x1fffe)                                                \
    SCALAR(signed33, _BitInt(33), -0xfffffff1wb)                                                     \
    SCALAR(unsigned63, unsigned _BitInt(63), 0x7000000000000001uwb)                                  \
    SCALAR(signed65, _BitInt(65), -0xf000000000000001wb)                                             \
    SCALAR(half, _Float16, (_Float16)-1.5)                                                           \
    VARIADIC(variadic13, _BitInt(13), -4000)                                                         \
    VARIADIC(variadic40, _BitInt(40), -0x7000000001wb)                                               \
    FUNCTION(Mixed mixed(Mixed x), { return x; }, mixed((Mixed){3, 4}).half == 3)                    \
    FUNCTION(_BitInt(70) fields(Fields *x), { return x->small + x->large + x->last + sizeof *x; },   \
             fields(&(Fields){1, -3, -0x10000000000000000wb, 9}) == -0x10000000000000000wb + 6 + sizeof(Fields)) \
    BRAIN WIDEST

// Clang lacks these on some machines.
#ifdef __arm__
#define BRAIN
#else
#define BRAIN FUNCTION(__bf16 brain(float x, __bf16 y), { return y; }, (float)brain(1, (__bf16)2.5f) == 2.5f)
#endif
#if __x86_64__
#define WIDEST SCALAR(signed200, _BitInt(200), -0x1000000000000000000000000000000000001wb)
#else
#define WIDEST
#endif

#ifdef CALLEE
#define FUNCTION(prototype, body, check) prototype body
EVERY_FUNCTION
#else
#define FUNCTION(prototype, body, check) \
    prototype;                           \
    number++;                            \
    if (!(check))                        \
        return number;

int main(void) {
    int number = 0;
    EVERY_FUNCTION
}
#endif
