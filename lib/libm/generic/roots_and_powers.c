// C23's variants of pow and sqrt.

#include "pair.h"
#include "pow_cases.h"

// Each piece is exact in any type.
static Pair pair_of_integer(long long count) {
    const long piece = 1L << 22;
    Pair leading = exact_sum(count / piece / piece * (Real)0x1p44, count / piece % piece * (Real)0x1p22);
    return add(leading, pair_of(count % piece));
}

// The special cases depend only on the sign and the parity of the count.
static int is_special(Real x, long long count, Real *result) {
    return is_special_power(x, ((count > 0) - (count < 0)) * (count & 1 ? 1 : 2), result);
}

Real NAME(pown)(Real x, long long count) {
    Real sign;
    if (is_special(x, count, &sign))
        return sign;
    return rounded_exp(multiply(log_kernel(pair_of(magnitude(x))), pair_of_integer(count)), sign);
}

Real NAME(rootn)(Real x, long long count) {
    Real sign;
    if (count == 0 || (isless(x, 0) && !(count & 1)))
        return invalid(x);
    if (is_special(x, count, &sign))
        return sign;
    return rounded_exp(divide(log_kernel(pair_of(magnitude(x))), pair_of_integer(count)), sign);
}

Real NAME(compoundn)(Real x, long long count) {
    if (isless(x, -1))
        return invalid(x);
    if (x == -1 || !isfinite(x))
        return NAME(pown)(1 + x, count);
    return rounded_exp(multiply(log_kernel(exact_sum(1, x)), pair_of_integer(count)), 1);
}

Real NAME(powr)(Real x, Real y) {
    if (isunordered(x, y))
        return x + y;
    int is_indeterminate = y == 0 ? x == 0 || isinf(x) : x == 1 && isinf(y);
    return x < 0 || is_indeterminate ? invalid(x) : NAME(pow)(magnitude(x), y);
}

Real NAME(rsqrt)(Real x) {
    if (!isgreater(x, 0) || isinf(x))
        return x == 0 ? pole(x) : x == INFINITY ? 0 : invalid(x);
    int half_exponent = exponent_of(x) >> 1;
    Pair root = square_root(pair_of(NAME(scalbn)(x, -2 * half_exponent)));
    return divide(pair_of(1), root).high * power_of_two(-half_exponent);
}
