// Arithmetic on wide _BitInts, by the methods of school. Spare bits only reach spare bits of the result.

#include "limbs.h"

static void add(Limb *result, long precision, const Limb *left, const Limb *right, int subtracts) {
    DoubleLimb sum = subtracts;
    for (int i = 0; i < limb_count(precision); i++, sum >>= LIMB_WIDTH)
        result[i] = sum += (DoubleLimb)left[i] + (subtracts ? ~right[i] : right[i]);
    extend(result, precision);
}

void __bitint_add(Limb *result, long precision, const Limb *left, const Limb *right) {
    add(result, precision, left, right, 0);
}

void __bitint_subtract(Limb *result, long precision, const Limb *left, const Limb *right) {
    add(result, precision, left, right, 1);
}

void __bitint_negate(Limb *number, int count) {
    DoubleLimb sum = 1;
    for (int i = 0; i < count; i++, sum >>= LIMB_WIDTH)
        number[i] = sum += ~number[i];
}

#define EACH_LIMB(operator)                         \
    for (int i = 0; i < limb_count(precision); i++) \
        result[i] = left[i] operator right[i];      \
    extend(result, precision)

void __bitint_and(Limb *result, long precision, const Limb *left, const Limb *right) {
    EACH_LIMB(&);
}

void __bitint_or(Limb *result, long precision, const Limb *left, const Limb *right) {
    EACH_LIMB(|);
}

void __bitint_xor(Limb *result, long precision, const Limb *left, const Limb *right) {
    EACH_LIMB(^);
}

void __bitint_multiply(Limb *result, long precision, const Limb *left, const Limb *right) {
    int count = limb_count(precision);
    __builtin_memset(result, 0, count * sizeof(Limb));
    for (int i = 0; i < count; i++) {
        DoubleLimb sum = 0;
        for (int j = 0; left[i] && i + j < count; j++, sum >>= LIMB_WIDTH)
            result[i + j] = sum += (DoubleLimb)left[i] * right[j] + result[i + j];
    }
    extend(result, precision);
}
