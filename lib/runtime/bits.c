// Counting bits.

typedef __UINT32_TYPE__ Word;
typedef unsigned long long DoubleWord;

// Adds neighbouring fields of 1, 2 and 4 bits; the multiplication then sums the bytes.
int __popcountsi2(Word value) {
    value -= value >> 1 & 0x55555555;
    value = (value & 0x33333333) + (value >> 2 & 0x33333333);
    return (Word)(((value + (value >> 4)) & 0x0f0f0f0f) * 0x01010101) >> 24;
}

int __popcountdi2(DoubleWord value) {
    return __popcountsi2(value) + __popcountsi2(value >> 32);
}

// A bit of the difference is set where the value differs from itself shifted left.
int __clrsbdi2(DoubleWord value) {
    return __builtin_clzll((value ^ value << 1) | 1);
}

int __clrsbsi2(Word value) {
    return __clrsbdi2((DoubleWord)(__INT32_TYPE__)value) - 32;
}
