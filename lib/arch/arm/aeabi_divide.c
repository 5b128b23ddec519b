// The Arm EABI's 32-bit division. A quotient and a remainder return in r0 and r1, as a long long does.

unsigned __udivmodsi4(unsigned, unsigned, unsigned *), __divmodsi4(unsigned, unsigned, unsigned *);

// A program may define this to catch division by zero. Its result becomes the quotient.
__attribute__((weak)) int __aeabi_idiv0(int quotient) {
    return quotient;
}

unsigned long long __aeabi_uidivmod(unsigned dividend, unsigned divisor) {
    unsigned remainder = dividend;
    unsigned quotient = divisor ? __udivmodsi4(dividend, divisor, &remainder) : (unsigned)__aeabi_idiv0(0);
    return (unsigned long long)remainder << 32 | quotient;
}

unsigned long long __aeabi_idivmod(unsigned dividend, unsigned divisor) {
    unsigned remainder = dividend;
    unsigned quotient = divisor ? __divmodsi4(dividend, divisor, &remainder) : (unsigned)__aeabi_idiv0(0);
    return (unsigned long long)remainder << 32 | quotient;
}

unsigned __aeabi_uidiv(unsigned dividend, unsigned divisor) {
    return __aeabi_uidivmod(dividend, divisor);
}

unsigned __aeabi_idiv(unsigned dividend, unsigned divisor) {
    return __aeabi_idivmod(dividend, divisor);
}
