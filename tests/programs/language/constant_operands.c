// Back ends fold constant shifts, masks and extensions into other instructions. Each shape here is computed with
// its constants known, and again with them hidden.
#include "../check.h"
#include <stdint.h>

#define BITS(type) (8 * (int)sizeof(type))
#define LOW(type, width) ((type)(((uint64_t)1 << (width)) - 1))

// `T` is the type and `U` its unsigned version; `at` and `width` describe a field within it.
#define SHAPES(X)                                                                                         \
    X(a + (b << at)) X(a - (b >> at)) X((b << at) - a) X(-(a << at)) X(~(a >> at))                       \
    X(a & ~(b << at)) X((a >> at) | ~b) X(a ^ (T)((U)b >> at)) X((a >> at) & LOW(T, width))              \
    X((a & LOW(T, width)) << at) X((a << at) & (LOW(T, width) << at)) X((T)(a << at) >> width)           \
    X((a & ~(LOW(T, width) << at)) | ((b & LOW(T, width)) << at))                                        \
    X(((b << at) & (LOW(T, width) << at)) | (a & ~(LOW(T, width) << at)))                                \
    X((a & ~LOW(T, width)) | (uint8_t)b) X((a & LOW(T, at)) | (b << at))                                 \
    X((U)a << at | (U)b >> (BITS(T) - at)) X((U)a << at | (U)a >> (BITS(T) - at))                        \
    X(a + ((T)(int8_t)b << at)) X(a - ((T)(uint16_t)b << at)) X((int64_t)(int32_t)a << at)               \
    X((uint64_t)(uint32_t)(a >> at)) X((int8_t)(a >> at)) X((uint16_t)(a >> at) + (int64_t)b)            \
    X((a >> at & 1) ? a : b) X(a & LOW(T, width) << at ? 1 : b) X(a < (b << at)) X((int16_t)a > (T)b)    \
    X((uint8_t)a == (uint8_t)b) X((int8_t)a < (int8_t)(b >> at)) X(a > LOW(T, width + at)) X(a <= -at)   \
    X(a < b ? b + 1 : a) X(a < 0 ? -a : a) X(a == b ? ~a : b) X(a > b ? -1 : b) X(a + (a < b))           \
    X(a >= b ? at : at + 1) X(a * (LOW(T, at) + 2)) X(a - b * width) X(a / (width + 2)) X(a % (at + 6))  \
    X((int64_t)(a / (width + 6))) X((int64_t)(int32_t)a * (int32_t)b + a) X(b - (uint64_t)(uint32_t)a * width) \
    X(a + (LOW(T, width) << at)) X(a - (4097 << at % 12)) X(a << (b & (BITS(T) - 1)))

#define STORE(shape) *out++ = (uint64_t)(shape);
#define ONE_MORE(shape) +1
enum { SHAPE_COUNT = 0 SHAPES(ONE_MORE) };

static const uint64_t samples[] = {0, 1, -1, 0x80, 0x7fff, 0x80000000, 0x9e3779b97f4a7c15, 0x7fffffffffffffff, 0x1234567f89abcdef};

#define FAMILY(name, Type, Unsigned)                                                                   \
    __attribute__((always_inline)) static inline void name(uint64_t *out, Type a, Type b, int at, int width) { \
        typedef Type T;                                                                                \
        typedef Unsigned U;                                                                            \
        SHAPES(STORE)                                                                                  \
    }                                                                                                  \
    NOINLINE static void name##_hidden(uint64_t *out, uint64_t a, uint64_t b, int at, int width) {     \
        name(out, a, b, OPAQUE(at), OPAQUE(width));                                                    \
    }

// The wider parameters leave bits above the type in their registers.
#define TRY(name, at, width)                                                      \
    NOINLINE static void name##_##at(uint64_t *out, uint64_t a, uint64_t b) {     \
        name(out, a, b, at, width);                                               \
    }                                                                             \
    __attribute__((constructor)) static void try_##name##_##at(void) {            \
        compare(#name, name##_##at, name##_hidden, at, width);                    \
    }

static int families_tried;

static void compare(const char *name, void known(uint64_t *, uint64_t, uint64_t),
                    void hidden(uint64_t *, uint64_t, uint64_t, int, int), int at, int width) {
    enum { SAMPLE_COUNT = COUNT(samples) };
    for (int index = 0; index < SAMPLE_COUNT * SAMPLE_COUNT; index++) {
        uint64_t a = samples[index / SAMPLE_COUNT], b = samples[index % SAMPLE_COUNT], got[SHAPE_COUNT], wanted[SHAPE_COUNT];
        known(got, a, b);
        hidden(wanted, a, b, at, width);
        for (int shape = 0; shape < SHAPE_COUNT; shape++) {
            if (got[shape] != wanted[shape])
                printf("%s at %d: shape %d, samples %d\n", name, at, shape, index), exit(1);
        }
    }
    families_tried++;
}

FAMILY(i16, int16_t, uint16_t) TRY(i16, 3, 7)
FAMILY(i32, int32_t, uint32_t) TRY(i32, 2, 8) TRY(i32, 19, 12)
FAMILY(u32, uint32_t, uint32_t) TRY(u32, 4, 16) TRY(u32, 23, 8)
FAMILY(i64, int64_t, uint64_t) TRY(i64, 3, 32) TRY(i64, 28, 8)
FAMILY(u64, uint64_t, uint64_t) TRY(u64, 1, 13) TRY(u64, 30, 33)

int main(void) {
    CHECK(families_tried == 9);
}
