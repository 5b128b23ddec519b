// Measures the errors in math_samples.c's lines with MPFR, in units in the last place. Prints each function's
// largest, and fails if one is over its limit or a special value is wrong.
#include "math_functions.h"
#include <stdio.h>
#include <string.h>
#include <mpfr.h>

static mpfr_t x, y, z, actual, exact, error;

static int mpfr_log_of_gamma(mpfr_t result, const mpfr_t argument, mpfr_rnd_t rounding) {
    return mpfr_lgamma(result, &(int){0}, argument, rounding);
}

// Sets `exact`, and gives the limit of the error.
static double evaluate(const char *name) {
#define IS(ours) strcmp(name, #ours) == 0
#define ONE(ours, theirs) if (IS(ours)) return mpfr_##theirs(exact, x, MPFR_RNDN), limit;
#define TWO(ours, theirs) if (IS(ours)) return mpfr_##theirs(exact, x, y, MPFR_RNDN), limit;
#define COUNTED(ours, theirs) \
    if (IS(ours)) \
        return mpfr_##theirs(exact, x, mpfr_get_si(y, MPFR_RNDN) + mpfr_get_si(z, MPFR_RNDN), MPFR_RNDN), limit;
    double limit = 1;
    UNARY_FUNCTIONS(ONE) BINARY_FUNCTIONS(TWO) COUNTED_FUNCTIONS(COUNTED)
    limit = 0.5;
    EXACT_UNARY_FUNCTIONS(ONE) EXACT_BINARY_FUNCTIONS(TWO)
    return IS(fma) ? (mpfr_fma(exact, x, y, z, MPFR_RNDN), limit) : -1;
}

// An infinite result counts as the first number beyond the range.
static double error_in_units(int precision, int range) {
    if (mpfr_nan_p(exact) || mpfr_nan_p(actual))
        return mpfr_nan_p(exact) && mpfr_nan_p(actual) ? 0 : 1e9;
    if (mpfr_signbit(exact) != mpfr_signbit(actual))
        return 1e9;
    if (mpfr_inf_p(exact) || (!mpfr_zero_p(exact) && mpfr_get_exp(exact) > range))
        return mpfr_inf_p(actual) ? 0 : 1e9;
    if (mpfr_inf_p(actual))
        mpfr_set_si_2exp(actual, mpfr_sgn(actual), range, MPFR_RNDN);
    long exponent = mpfr_zero_p(exact) || mpfr_get_exp(exact) < 3 - range ? 3 - range : mpfr_get_exp(exact);
    mpfr_sub(error, actual, exact, MPFR_RNDN);
    mpfr_mul_2si(error, error, precision - exponent, MPFR_RNDN);
    mpfr_abs(error, error, MPFR_RNDN);
    return mpfr_get_d(error, MPFR_RNDN);
}

int main(void) {
    static struct {
        char name[20];
        int precision;
        double error;
    } worst[300];
    char line[400], name[20];
    int count = 0, failures = 0;
    mpfr_inits2(256, x, y, z, actual, exact, error, NULL);
    while (fgets(line, sizeof line, stdin)) {
        int precision, range, used;
        if (sscanf(line, "%19s %d %d%n", name, &precision, &range, &used) != 3)
            return 2;
        char *next = line + used;
        for (int i = 0; i < 4; i++)
            mpfr_strtofr((mpfr_ptr[]){x, y, z, actual}[i], next, &next, 0, MPFR_RNDN);
        double limit = evaluate(name);
        // MPFR leaves out the sign that C asks for here.
        if (IS(rsqrt) && mpfr_zero_p(x))
            mpfr_copysign(exact, exact, x, MPFR_RNDN);
        // It also gives 1 for powr(1, NaN), where IEEE 754 asks for a NaN.
        if (IS(powr) && mpfr_nan_p(y))
            mpfr_set_nan(exact);
        double units = error_in_units(precision, range);
        if (units > limit && failures++ < 30)
            mpfr_fprintf(stderr, "%.3g units from %.40Rg: %s", units, exact, line);
        int row = 0;
        while (row < count && (worst[row].precision != precision || strcmp(worst[row].name, name) != 0))
            row++;
        count += row == count;
        strcpy(worst[row].name, name);
        worst[row].precision = precision;
        worst[row].error = units > worst[row].error ? units : worst[row].error;
    }
    for (int row = 0; row < count; row++)
        printf("%.3f %s in %d bits\n", worst[row].error, worst[row].name, worst[row].precision);
    return failures > 0 || count == 0;
}
