// What lies beyond one instruction's reach: labels, slots, members and arguments.
#include "../programs/check.h"

#define TEN(text) text text text text text text text text text text

// A test of one bit reaches 32 KiB.
NOINLINE static int over_much_code(int flags) {
    int count = 0;
    do {
        if (flags & 4)
            __asm__ volatile(TEN(TEN(TEN(TEN("add %w0, %w0, 1\n")))) : "+r"(count));
        flags >>= 1;
    } while (flags & 8);
    return count;
}

struct __attribute__((packed)) Large {
    char first[40001];
    long odd;
    char more[17 << 20];
    short last;
};

static struct Large large;

NOINLINE static long members(struct Large *object) {
    return object->odd + object->last + object->more[5000];
}

NOINLINE static long in_frame(int index, ...) {
    volatile long near = 1, many[9000];
    volatile char bytes[70001];
    __builtin_va_list list;
    __builtin_va_start(list, index);
    many[8999] = __builtin_va_arg(list, long);
    bytes[70000] = __builtin_va_arg(list, double);
    char *dynamic = __builtin_alloca(index);
    dynamic[0] = 4;
    return near + many[index] + bytes[70000] + *OPAQUE(dynamic);
}

int main(void) {
    CHECK(over_much_code(OPAQUE(0x18)) == 10000 && over_much_code(OPAQUE(0)) == 0);
    large.odd = 1, large.last = 2, large.more[5000] = 4;
    CHECK(members(OPAQUE(&large)) == 7);
    CHECK(in_frame(OPAQUE(8999), 20L, 30.0) == 55);
}
