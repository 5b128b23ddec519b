#include "../check.h"
#include <complex.h>
#include <math.h>
#include <string.h>

struct padded {
    char tag;
    struct {
        unsigned short low : 3, : 5, high : 4;
    } bits;
    char name[5];
    int last[1];
};

static int kept __attribute__((used, aligned(16)));
_Static_assert(__builtin_has_attribute(kept, used) && !__builtin_has_attribute(kept, weak), "");
_Static_assert(__builtin_has_attribute(kept, aligned(16)) && !__builtin_has_attribute(kept, aligned(8)), "");

static int copied __attribute__((copy(kept)));
_Static_assert(__builtin_has_attribute(copied, used) && __alignof__(copied) == 16, "");

int snprintf(char *, size_t, const char *, ...);
extern inline __attribute__((gnu_inline, always_inline)) int snprintf(char *to, size_t size, const char *format, ...) {
    return __builtin___snprintf_chk(to, size, 1, __builtin_object_size(to, 1), format, __builtin_va_arg_pack());
}

static void check_sizes(struct padded *unknown) {
    struct padded local;
    CHECK(__builtin_object_size(&local.name[1], 0) == sizeof local - 5 && __builtin_object_size(local.name + 1, 1) == 4);
    CHECK(__builtin_dynamic_object_size(unknown->name, 1) == 5 && __builtin_object_size(unknown->last, 1) == (size_t)-1);
    CHECK(__builtin_object_size(unknown, 2) == 0 && __builtin_object_size(&local + 1, 0) == 0);
}

static void check_fortified(void) {
    char text[8];
    CHECK(__builtin___memset_chk(text, 0, OPAQUE(8), sizeof text) == text);
    CHECK(__builtin___stpcpy_chk(text, OPAQUE(&"abc"[0]), sizeof text) == text + 3);
    CHECK(!strcmp(__builtin___strcat_chk(text, OPAQUE(&"defg"[0]), sizeof text), "abcdefg"));
    CHECK(!strcmp(__builtin___memcpy_chk(text, "x", 2, -1), "x"));
    CHECK(__builtin___sprintf_chk(text, 0, sizeof text, "%d", OPAQUE(1234567)) == 7 && text[6] == '7');
    CHECK(snprintf(text, sizeof text, "%d%c", 42, '!') == 3 && !strcmp(text, "42!"));
}

int main(void) {
    struct padded padded[2];
    memset(padded, 0xff, sizeof padded);
    __builtin_clear_padding(&padded);
    CHECK(!memcmp(&padded[1], "\xff\0\7\xf\xff\xff\xff\xff\xff\0\0\0\xff\xff\xff\xff", 16));
    check_sizes(OPAQUE(&padded[0]));
    check_fortified();

    CHECK(__builtin_powi(OPAQUE(2.0), -3) == 0.125 && __builtin_powif(OPAQUE(-3.0f), 3) == -27 && __builtin_powil(2, OPAQUE(10)) == 1024);
    _Static_assert(__builtin_issignaling(__builtin_nans("")) && !__builtin_issignaling(__builtin_nanf("1")), "");
    CHECK(__builtin_issignaling(OPAQUE(__builtin_nansf("5"))) && __builtin_issignaling(OPAQUE(__builtin_nansl(""))));
    CHECK(!__builtin_issignaling(OPAQUE(__builtin_nanl(""))) && !__builtin_issignaling(OPAQUE(1.0)));
#define ROOT(x) __builtin_tgmath(sqrtf, sqrt, sqrtl, csqrtf, csqrt, csqrtl, x)
    CHECK(ROOT(9) == 3 && HAS_TYPE(ROOT(9), double) && HAS_TYPE(ROOT(9.0f), float) && HAS_TYPE(ROOT(1.0if), float _Complex));
    CHECK(HAS_TYPE(__builtin_tgmath(powf, pow, powl, 1.0f, 1.0L), long double));
    CHECK(__builtin_speculation_safe_value(OPAQUE(3)) == 3);
    __builtin___clear_cache((char *)padded, (char *)(padded + 2));
}
