// options: -std=c23 -fno-builtin
// C23's additions, apart from the accuracy of its mathematics.
#include "support.h"
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdbit.h>
#include <stdckdint.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <uchar.h>

static_assert(ULLONG_WIDTH == 64 && INT_FAST8_WIDTH == 8 * sizeof(int_fast8_t) && SIZE_WIDTH == 8 * sizeof(size_t));
static_assert(sizeof(nullptr_t) == sizeof(void *) && BOOL_WIDTH == 1);

static void check_bits(void) {
    CHECK(stdc_leading_zeros_uc(0) == 8 && stdc_leading_ones_us(0xe001) == 3 && stdc_trailing_zeros_ull(0) == 64);
    CHECK(stdc_first_leading_zero_uc(0xff) == 0 && stdc_first_trailing_one_ui(8) == 4 && stdc_count_zeros_uc(3) == 6);
    CHECK(stdc_bit_ceil_ul(5) == 8 && stdc_bit_floor_us(0) == 0 && stdc_has_single_bit_ull(1ULL << 63));
    CHECK(stdc_bit_width(OPAQUE(255u)) == 8 && HAS_TYPE(stdc_bit_ceil((unsigned char)3), unsigned char));
    signed char small;
    CHECK(ckd_add(&small, 127, 1) && small == -128 && !ckd_mul(&small, -2LL, 64u) && ckd_sub(&small, -128, 1));
}

static void check_text(void) {
    char text[80];
    snprintf(text, sizeof text, "%w8d %w16u %w64x %wf8d %#" PRIb32, 0x1ff, 0x10002, (uint64_t)1 << 40, 5, (uint32_t)5);
    CHECK_TEXT(text, "-1 2 10000000000 5 0b101");
    CHECK(snprintf(text, sizeof text, "%w7d", 1) < 0);
    int8_t small[2] = {0, 9};
    unsigned binary;
    int any;
    CHECK(sscanf("-3 0b11 0b10", "%w8d %b %i", small, &binary, &any) == 3);
    CHECK(small[0] == -3 && small[1] == 9 && binary == 3 && any == 2);
    CHECK(strtol("-0b101", NULL, 0) == -5 && strtol("0b1", NULL, 16) == 0xb1 && strtoul("0b2", NULL, 2) == 0);
    CHECK(strfromd(text, 4, "%.3f", 1.5) == 5 && strcmp(text, "1.5") == 0);
    CHECK(strfroml(text, 20, "%E", 2.5L) == 12 && strfromf(text, 20, "%g", 0.25F) == 4 && strcmp(text, "0.25") == 0);

    mbstate_t reading = {}, writing = {};
    char8_t unit;
    for (int i = 0; i < 3; i++) {
        CHECK(mbrtoc8(&unit, "\xe2\x82\xac", 3, &reading) == (i ? (size_t)-3 : 3));
        CHECK(c8rtomb(text, unit, &writing) == (i == 2 ? 3 : 0));
    }
    CHECK(memcmp(text, "\xe2\x82\xac", 3) == 0 && mbrtoc8(&unit, "a", 1, &reading) == 1 && unit == 'a');
    CHECK(c8rtomb(text, 0x80, &writing) == (size_t)-1 && errno == EILSEQ);

    char *copy = strndup("abc", 2);
    CHECK(memset_explicit(copy, 'x', 1) == copy && strcmp(copy, "xb") == 0 && memalignment(copy) >= alignof(max_align_t));
    free_sized(copy, 3);
}

static void check_mathematics(void) {
    CHECK(isnan(fmaximum(NAN, 1)) && fmaximum_num(NAN, 1) == 1 && signbit(fminimum(0.0, -0.0)));
    CHECK(fmaximum_magf(-3, 2) == -3 && fminimum_mag_numl(-2, 2) == -2 && isnan(fminimum_mag(1, NAN)));
    errno = 0;
    CHECK(nextup(-0.0) == DBL_TRUE_MIN && nextdownf(INFINITY) == FLT_MAX && nextup(DBL_MAX) == INFINITY && !errno);
    CHECK(nextdown(-INFINITY) == -INFINITY && nextdownl(1) == 1 - LDBL_EPSILON / 2 && llogb(0x1p-1074) == -1074);
    CHECK(fromfp(-128.5, FP_INT_TONEAREST, 8) == -128 && ufromfpxf(254.1F, FP_INT_UPWARD, 8) == 255 && !errno);
    CHECK(isnan(fromfp(127.5, FP_INT_TONEARESTFROMZERO, 8)) && errno == EDOM && isnan(ufromfp(-1, FP_INT_DOWNWARD, 99)));
    CHECK(issignaling(OPAQUE(DBL_SNAN)) && iszero(-0.0F) && issubnormal(DBL_TRUE_MIN) && iseqsig(1, 1.0F));
    CHECK(FLT_ROUNDS == 1);
#ifdef FE_UPWARD
    femode_t mode;
    CHECK(!fesetround(FE_UPWARD) && !fegetmode(&mode) && !fesetmode(FE_DFL_MODE) && FLT_ROUNDS == 1);
    CHECK(!fesetmode(&mode) && FLT_ROUNDS == 2 && !fesetexcept(FE_OVERFLOW) && fetestexcept(FE_OVERFLOW));
#endif
}

int main(void) {
    check_bits();
    check_text();
    check_mathematics();
}
