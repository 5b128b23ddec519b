// Divides a two-word number by a word that is greater than its high word, a bit at a time. The
// quotient enters the low word as the dividend leaves it.

static Half divide_step(Half high, Half low, Half divisor, Half *remainder) {
    for (int step = 0; step < HALF_WIDTH; step++) {
        int carries = high >> (HALF_WIDTH - 1);
        high = high << 1 | low >> (HALF_WIDTH - 1);
        low <<= 1;
        if (carries || high >= divisor) {
            high -= divisor;
            low |= 1;
        }
    }
    *remainder = high;
    return low;
}
