// options: -std=c23
// Embeds itself, and so begins with known bytes. The last of these is above 127: é
#include "../check.h"

#define SELF "embed.c"

static const unsigned char whole[] = {
#embed "embed.c" suffix(, 0)
};
static const struct { int first; short numbers[5]; double reals[3]; bool truths[3]; char rows[2][3]; } mixed = {
#embed SELF limit(2 * 9) prefix(1000 +) suffix(+ 1)
};
static const char overridden[12] = {
#embed "embed.c" limit(10)
    , [4] = {'!'}, [6] =
#embed "embed.c" __limit__(5) gnu::offset(3)
};
static const int empty =
#embed "embed.c" limit(0) prefix(1) if_empty(42)
    ;

#if __has_embed("embed.c") != __STDC_EMBED_FOUND__ || __has_embed("embed.c" limit(0)) != __STDC_EMBED_EMPTY__ \
    || __has_embed("missing") != __STDC_EMBED_NOT_FOUND__ || __has_embed("embed.c" other::parameter(1))
#error
#endif

static int sum(int first, int second, int third) { return first + second + third; }

int main(void) {
    signed char local[] = {
#embed "embed.c" limit(120)
    };
    long wide[130] = {OPAQUE(7),
#embed "embed.c" limit(120)
    };
    int negative = 0;
    CHECK(__builtin_strlen((const char *)whole) == sizeof whole - 1 && whole[sizeof whole - 3] == '}');
    CHECK(sizeof local == 120 && wide[0] == 7 && wide[121] == 0 && empty == 42);
    for (int index = 0; index < 120; index++) {
        CHECK(local[index] == (signed char)whole[index] && wide[index + 1] == whole[index]);
        negative += local[index] < 0;
    }
    CHECK(negative == 2 && mixed.first == 1000 + '/' && mixed.numbers[4] == 't' && mixed.reals[1] == 'o');
    CHECK(mixed.truths[1] == 1 && mixed.rows[0][1] == 's' && mixed.rows[1][1] == '=' && mixed.rows[1][2] == 'd');
    CHECK(__builtin_memcmp(overridden, "// o!toptio", 12) == 0);
    CHECK(sum(
#embed "embed.c" limit(3)
              ) == '/' + '/' + ' ');
}
