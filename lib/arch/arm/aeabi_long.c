// The Arm EABI's names for the other 64-bit routines.

typedef unsigned long long Wide;

Wide __muldi3(Wide, Wide), __ashldi3(Wide, int), __lshrdi3(Wide, int), __ashrdi3(Wide, int);
int __cmpdi2(Wide, Wide), __ucmpdi2(Wide, Wide);

Wide __aeabi_lmul(Wide left, Wide right) {
    return __muldi3(left, right);
}

Wide __aeabi_llsl(Wide value, int count) {
    return __ashldi3(value, count);
}

Wide __aeabi_llsr(Wide value, int count) {
    return __lshrdi3(value, count);
}

Wide __aeabi_lasr(Wide value, int count) {
    return __ashrdi3(value, count);
}

int __aeabi_lcmp(Wide left, Wide right) {
    return __cmpdi2(left, right) - 1;
}

int __aeabi_ulcmp(Wide left, Wide right) {
    return __ucmpdi2(left, right) - 1;
}
