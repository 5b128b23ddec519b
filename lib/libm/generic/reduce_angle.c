// Reducing an angle of any size by multiples of pi/2, after Payne and Hanek.
//
// The angle is multiplied by 2/pi in fixed point. Bits of 2/pi that would only add whole turns are
// skipped, and enough follow to survive the worst cancellation.

#include "pair.h"

typedef __UINT32_TYPE__ Limb;

#include "two_over_pi.h"

enum { FRACTION_LIMBS = (2 * PRECISION + 40) / 32 + 2 };

Pair NAME(__reduce_angle)(Real x, unsigned *quadrant) {
    *quadrant = 0;
    if (magnitude(x) <= HALF_PI.high / 2)
        return pair_of(x);

    // product[0] is the integer part. Each limb of x adds one row of a long multiplication.
    Limb product[FRACTION_LIMBS + 1] = {0};
    int position = raw_exponent(x) >> 5;
    for (Real rest = magnitude(x) * power_of_two(-32 * position); rest != 0; position--) {
        Limb limb = rest;
        rest = (rest - limb) * 0x1p32F;
        unsigned long long carry = 0;
        for (int i = FRACTION_LIMBS; i >= 0; i--, carry >>= 32) {
            int index = position + i - 1;
            product[i] = carry +=
                (unsigned long long)limb * (index < 0 ? 0 : two_over_pi[index]) + product[i];
        }
    }

    // A fraction over one half belongs to the next quadrant, as a negative one.
    Limb complement = -(product[1] >> 31);
    *quadrant = product[0] - complement;
    Pair fraction = {0, 0};
    for (int i = 2 * FRACTION_LIMBS + 1; i >= 2; i--) {
        Pair sum =
            ordered_sum((unsigned short)((product[i / 2] ^ complement) >> (i % 2 ? 0 : 16)), fraction.high);
        fraction = scale_by((Pair){sum.high, sum.low + fraction.low}, 0x1p-16F);
    }
    if (x < 0)
        *quadrant = -*quadrant;
    return multiply(fraction, scale_by(HALF_PI, (x < 0) == (complement != 0) ? 1 : -1));
}
