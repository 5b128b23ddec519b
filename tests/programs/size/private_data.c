// Private variables of which only parts are read or written, and private tables of small numbers.
#include "../check.h"

static struct { unsigned ignored, shown, never_set; } counters;
static union { unsigned whole; unsigned char bytes[4]; } carried;
static const int small[32] = { 0, 200, 3, [31] = 255 }, negative[32] = { -128, 127, [30] = -1 };
static const long long halves[16] = { 40000, [15] = 65535 };

static NOINLINE int count(void) {
    counters.ignored++;
    return counters.shown += 2;
}

static NOINLINE void set_low_byte(unsigned char byte) {
    carried.bytes[0] = byte;
}

static NOINLINE void step(void) {
    carried.whole++;
}

int main(void) {
    count();
    count();
    CHECK(counters.shown == 4 && counters.never_set == 0);
    set_low_byte(OPAQUE(255));
    step();
    CHECK(carried.bytes[1] == 1);
    CHECK(small[OPAQUE(1)] == 200 && small[OPAQUE(288) - 257] == 255);
    // The shift loses the upper bits of the index.
    CHECK(*(const int *)((const char *)small + (OPAQUE(~0u / 4 + 3) << 2)) == 3);
    CHECK(negative[OPAQUE(0)] == -128 && negative[OPAQUE(0) + 1] == 127 && negative[OPAQUE(30)] == -1);
    CHECK(halves[OPAQUE(0)] == 40000 && halves[OPAQUE(15)] == 65535);
}
