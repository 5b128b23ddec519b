// Powers, as e^(y log x).

#include "binary64.h"
#include "pow_cases.h"

double pow(double x, double y) {
    double sign = 1;
    int is_ordinary = bits_of(x) - 1 < bits_of(LARGEST) && raw_exponent(y) < 60;
    if (!is_ordinary && is_special_power(x, y, &sign))
        return sign;
    Pair exponent = quick_product(__precise_log(magnitude(x)), y);
    return sign * __exp_of_sum(exponent.high, exponent.low);
}
