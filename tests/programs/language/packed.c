// Bit-fields that straddle odd numbers of bytes, arrays at odd addresses, and tables that are partly constant.
#include "../check.h"

struct __attribute__((packed)) odd {
    char before;
    unsigned three_bytes : 20;
    long long nine_bytes : 64;
    int rest : 4;
    char after;
};

struct __attribute__((packed)) grid { char before; int cells[2][3]; };

int main(void) {
    _Alignas(int) static struct grid grid;
    OPAQUE(&grid)->cells[OPAQUE(1)][OPAQUE(2)] = 0x12345678;
    CHECK(OPAQUE(&grid)->cells[1][2] == 0x12345678);

    struct odd odd = {1, 0xfffff, OPAQUE(-2), -8, 2};
    CHECK(odd.three_bytes++ == 0xfffff && odd.three_bytes == 0 && odd.nine_bytes == -2);
    CHECK((odd.rest = 15) == -1 && (odd.nine_bytes *= 1LL << 62) == -0x7fffffffffffffff - 1);
    CHECK(odd.before == 1 && odd.three_bytes == 0 && odd.rest == -1 && odd.after == 2);

    struct { int low : 3, high : 5; short value; } table[] = {
        {1, 2, 3}, {-1, -2, -3}, {2, 9, 4}, {3, OPAQUE(7), 5}, {-4, 1, 6}, [6].value = OPAQUE(8),
    };
    CHECK(table[1].low == -1 && table[1].high == -2 && table[1].value == -3);
    CHECK(table[3].low == 3 && table[3].high == 7 && table[4].low == -4 && !table[5].value && table[6].value == 8);
}
