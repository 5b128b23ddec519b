// Divides a two-word number by a word that is greater than its high word.

static inline Half divide_step(Half high, Half low, Half divisor, Half *remainder) {
    __asm__("divq %2" : "+a"(low), "+d"(high) : "r"(divisor) : "cc");
    *remainder = high;
    return low;
}
