// The rest of the routines of the portable members that divide.S and long_long.S take the place of.

unsigned long long __udivmoddi4(unsigned long long dividend, unsigned long long divisor, unsigned long long *remainder) {
    if (remainder)
        *remainder = dividend % divisor;
    return dividend / divisor;
}

long long __divmoddi4(long long dividend, long long divisor, long long *remainder) {
    *remainder = dividend % divisor;
    return dividend / divisor;
}

int __ucmpdi2(unsigned long long left, unsigned long long right) {
    return (left >= right) + (left > right);
}

unsigned long __udivsi3(unsigned long dividend, unsigned long divisor) {
    return dividend / divisor;
}

unsigned long __umodsi3(unsigned long dividend, unsigned long divisor) {
    return dividend % divisor;
}

long __divsi3(long dividend, long divisor) {
    return dividend / divisor;
}

long __modsi3(long dividend, long divisor) {
    return dividend % divisor;
}
