// Variables that are reached from one address keep their own values, addresses and alignments.
#include "../check.h"

static char byte, other_byte = 3;
short half, other_half = -4;
static int word, other_word = 5;
static long long wide, other_wide = 1LL << 40;
static volatile struct { char tag; int value; } record;
static int *pointer = &word;
static _Alignas(64) int aligned;
static unsigned char arrays[3][60], first_array[60], second_array[60], third_array[60];
extern short same_half __attribute__((alias("half")));
__attribute__((weak)) int weak_word = 6;

APART void change(int by) {
    byte += by, other_byte += by, half += by, other_half += by, word += by, other_word += by;
    wide += by, other_wide += by, record.tag += by, record.value -= by, aligned += by, weak_word += by;
    first_array[59] += by, second_array[0] += by, third_array[59] += by, arrays[2][59] += by;
    pointer = &other_word;
}

int main(void) {
    CHECK(*OPAQUE(&pointer) == &word);
    change(10);
#define AT(variable) (*OPAQUE(&(variable)))
    CHECK(AT(byte) == 10 && AT(other_byte) == 13 && AT(half) == 10 && AT(other_half) == 6 && AT(same_half) == 10);
    CHECK(AT(word) == 10 && *pointer == 15 && AT(wide) == 10 && AT(other_wide) == (1LL << 40) + 10);
    CHECK(AT(record.tag) == 10 && AT(record.value) == -10 && AT(aligned) == 10 && AT(weak_word) == 16);
    CHECK(AT(first_array[59]) == 10 && AT(second_array[0]) == 10 && AT(third_array[59]) == 10 && AT(arrays[2][59]) == 10);
    CHECK(AT(second_array[59]) == 0 && AT(third_array[0]) == 0);
    CHECK(IS_ALIGNED(&wide, _Alignof(long long)) && IS_ALIGNED(&other_wide, _Alignof(long long)));
    CHECK(IS_ALIGNED(&aligned, 64) && IS_ALIGNED(&record, _Alignof(int)) && IS_ALIGNED(&half, 2));
}
