// The kinds of argument that the random signatures lack. The suite has a peer compile one SIDE of this file.
#include "../programs/check.h"
#include <stdarg.h>

#define VECTOR(type, bytes) type __attribute__((vector_size(bytes)))
typedef VECTOR(short, 4) Tiny;
typedef VECTOR(int, 8) Pair;
typedef VECTOR(float, 8) Floats;
typedef VECTOR(double, 16) Doubles;
typedef VECTOR(int, 32) Large;
typedef struct { Pair first; Floats second; } Unlike;
typedef struct { Doubles parts[4]; } Full;
typedef struct { Pair first; double second; } Mixed;
typedef struct { __fp16 parts[3]; } Halves;
typedef union { float one, three[3]; } Either;
typedef struct __attribute__((aligned(32))) { double parts[4]; } Aligned;
typedef struct { float first; int : 0; float second; } Parted;
typedef struct { long first; unsigned __int128 : 0; } Even;
typedef struct { float first, none[0]; } Ended;
typedef struct { double first, rest[]; } Open;

// Each is a name, a type, and a scalar inside it.
#define KINDS(X) \
    X(pair, Pair, [1]) X(doubles, Doubles, [1]) X(large, Large, [7]) X(unlike, Unlike, .second[1]) \
    X(full, Full, .parts[3][1]) X(mixed, Mixed, .second) X(halves, Halves, .parts[2]) X(either, Either, .three[2]) \
    X(aligned, Aligned, .parts[3]) X(parted, Parted, .second) X(even, Even, .first) \
    X(ended, Ended, .first) X(open, Open, .first) MORE_KINDS(X)
// GCC 12 has no _BitInt, and Clang returns a tiny vector in another place than GCC.
#ifdef WITH_GCC
#define MORE_KINDS(X) X(tiny, Tiny, [1])
#else
#define MORE_KINDS(X) X(two_words, _BitInt(100), ) X(three_words, _BitInt(129), )
#endif

// The registers run out part of the way through, whatever their kind.
#define CALLEE(name, Type, part) \
    Type name(int odd, Type a, Type b, Type c, Type d, Type e, float f, Type g, Type h, Type i, Type j) { \
        CHECK(odd == 1 && f == 6 && a part == 2 && b part == 3 && c part == 2 && d part == 3 && e part == 2); \
        CHECK(g part == 3 && h part == 2 && i part == 3); \
        return j; \
    } \
    void name##_unnamed(int count, ...) { \
        va_list list; \
        va_start(list, count); \
        for (int index = 0; index < count; index++) { \
            Type next = va_arg(list, Type); \
            CHECK(next part == 2 + index % 2); \
        } \
        CHECK(va_arg(list, long) == sizeof(Type)); \
        va_end(list); \
    }
#define DECLARE(name, Type, part) \
    Type name(int, Type, Type, Type, Type, Type, float, Type, Type, Type, Type); \
    void name##_unnamed(int, ...);
#define CALL(name, Type, part) { \
        static Type x, y, result; \
        x part = 2, y part = 3; \
        result = name(1, x, y, x, y, x, 6, y, x, y, y); \
        CHECK(result part == 3); \
        name##_unnamed(9, x, y, x, y, x, y, x, y, x, sizeof(Type)); \
    }

KINDS(DECLARE)
#if SIDE != 1
KINDS(CALLEE)
#endif
#if SIDE != 2
int main(void) {
    KINDS(CALL)
}
#endif
