// Each kind of symbol and section that an object format must express. The other half is symbols_other.c.

#include "../programs/check.h"

#define STRING(text) #text
#define LABEL(prefix, name) __asm__(STRING(prefix) name)
#ifdef __APPLE__
#define SECTION(segment, name) __attribute__((section(segment "," name)))
#else
#define SECTION(segment, name) __attribute__((section(name)))
#endif

extern int elsewhere[8];
extern _Thread_local int thread_elsewhere;
int twice(int), read_common(void), read_thread(void), call_overridden(void);
typedef _Float16 half;
half last_half(half, half, half, half, half, half, half, half, half, half);
int renamed(int) LABEL(__USER_LABEL_PREFIX__, "twice");
int unprefixed(void) __asm__("no_prefix");
extern int absent(void) __attribute__((weak));
extern int absent_data __attribute__((weak));
#if defined _WIN32 && !defined __EMBCC__
// MinGW's gcc forgets this for a symbol that it only takes the address of.
__asm__(".weak absent, absent_data");
#endif

__attribute__((common, aligned(64))) int common;
__attribute__((weak)) int overridden(void) { return 1; }
__attribute__((weak)) int weak_zero;
_Thread_local int thread_data = 5;
static _Thread_local _Alignas(16) long long thread_zeros[3];
static int zeros[100];
static char flag, bytes[3];
SECTION("__DATA", "mine") int placed = 9;
SECTION("__TEXT", "code") NOINLINE static int placed_code(int value) { return twice(value) + zeros[99]; }
__attribute__((used)) static const char kept[] = "kept";

static const struct { const char *text; int *before, *inside; int (*function)(int); } constants[] = {
    {"one" + 1, zeros - 1000, &elsewhere[3], twice},
    {"two", zeros + 100, &elsewhere[-1], placed_code},
};

static int order;
__attribute__((constructor)) static void third(void) { order = order * 10 + 3; }
__attribute__((constructor(300))) static void second(void) { order = order * 10 + 2; }
__attribute__((constructor(200))) static void first(void) { order = order * 10 + 1; }
__attribute__((destructor(200))) static void last(void) { printf("last\n"); }
__attribute__((destructor)) static void leaving(void) { printf("leaving\n"); }

NOINLINE static double choose(int key) {
    switch (key) {
    case 0: return 1.5;
    case 1: return twice(2) == 4 ? 1.0f : 0.3f;
    case 2: return elsewhere[2] == 2 ? 2 : 0.7;
    case 3: return (double)(OPAQUE(3.0L) * 1.25L);
    case 5: return -OPAQUE(2.0);
    }
    static const int offsets[] = {&&odd - &&odd, &&even - &&odd};
    goto *(&&odd + offsets[key % 2 == 0]);
odd:
    return 100;
even:
    return 200;
}

NOINLINE static int old_style(unused, number, count) double unused, number; int count; { return number == 2 ? count + 2 : 0; }

// Each immediate follows the address in its instruction.
NOINLINE static void store(void) { flag = 1, bytes[2] = 2, zeros[0] = 3, zeros[99] = 4; }

int main(void) {
    CHECK(order == 123 && placed == 9 && weak_zero == 0);
    CHECK(!absent && !&absent_data && overridden() == 2 && call_overridden() == 2);
    CHECK(renamed(4) == 8 && unprefixed() == 7);
    union { short bits; half number; } one = {OPAQUE(1)}, two = {OPAQUE(2)}, result;
    half other = one.number;
    result.number = last_half(other, other, other, other, other, other, other, other, other, two.number);
    CHECK(result.bits == 2 && old_style(1.0, 2.0, 3) == 5);
    common = 6;
    CHECK(read_common() == 6 && IS_ALIGNED(&common, 64));
    thread_data++, thread_zeros[OPAQUE(2)] += 8;
    CHECK(read_thread() == 6 && thread_elsewhere == 40 && thread_zeros[2] == 8 && IS_ALIGNED(thread_zeros, 16));
    store();
    CHECK(OPAQUE(&flag)[0] == 1 && OPAQUE(&bytes[0])[2] == 2 && OPAQUE(&zeros[0])[0] == 3);
    __auto_type row = OPAQUE(&constants[0]);
    CHECK(row->text[0] == 'n' && row->before + 1000 == zeros && *row->inside == 3 && row->function == twice);
    CHECK(row[1].before[-1] == 4 && row[1].inside + 1 == elsewhere && row[1].function(5) == 14);
    static const double chosen[] = {1.5, 1, 2, 3.75, 200, -2, 200, 100};
    for (int key = 0; key < 8; key++) CHECK(choose(key) == chosen[key]);
    printf("%s %d %g\n", "main", 1, 2.5);
}
