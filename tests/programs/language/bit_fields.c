// Bit-fields wrap, extend and promote by their width, and leave their neighbours alone.
#include "../check.h"

enum colour { RED, GREEN, BLUE };

struct mixed {
    int small : 3;
    unsigned medium : 13;
    _Bool flag : 1;
    int : 0;
    long long wide : 41;
    enum colour colour : 2;
    char after;
};

struct __attribute__((packed)) straddling {
    unsigned char low : 5;
    unsigned long long whole : 64;
    int rest : 27;
};

static struct mixed initialized = {-4, 8191, 1, -(1ll << 40), BLUE, 'x'};
static struct straddling packed = {21, 0xfedcba9876543210, -5};

static struct { unsigned three : 3; long long word : 32; unsigned char two : 2; } narrow = {0, -0x7fffffff - 1, 3};

static void ignore(int *value) { (void)value; }

static long long after_cleanup(void) {
    int guard __attribute__((cleanup(ignore)));
    return narrow.word;
}

// Only the promotions may give a bit-field's value another type than the declared one.
static void check_types_of_values(void) {
    CHECK((1 ? narrow.three : 0u) - 1 > 0 && (narrow.three ?: narrow.three) - 1 < 0);
    CHECK(after_cleanup() == -0x80000000ll);
    CHECK(__builtin_llabs(narrow.word) == 0x80000000ll && __builtin_clrsbll(narrow.word) == 32);
    long long words[2] = {[0 ... 1] = narrow.word};
    struct { unsigned char bytes[3], after; } row = {.after = 9, .bytes[0 ... 2] = narrow.two};
    CHECK(words[1] == -0x80000000ll && row.bytes[2] == 3 && row.after == 9);
}

int main(void) {
    check_types_of_values();
    struct mixed *fields = OPAQUE(&initialized);
    CHECK(fields->small == -4 && fields->medium == 8191 && fields->wide == -(1ll << 40));
    CHECK(--fields->small == 3);
    CHECK(fields->medium++ == 8191 && fields->medium == 0);
    CHECK(fields->medium - 1 < 0);
    CHECK((fields->small = OPAQUE(13)) == -3);
    CHECK((fields->flag = OPAQUE(2)) == 1);
    fields->wide >>= 8;
    CHECK(fields->wide == -(1ll << 32) && fields->colour == BLUE && fields->after == 'x');

    struct straddling *tight = OPAQUE(&packed);
    CHECK(sizeof *tight == 12 && tight->whole == 0xfedcba9876543210);
    tight->whole = ~tight->whole;
    CHECK(tight->low == 21 && tight->whole == 0x0123456789abcdef && tight->rest == -5);

    struct mixed local = {.medium = OPAQUE(0x12345), .after = 1};
    CHECK(local.small == 0 && local.medium == 0x345 && !local.flag && local.wide == 0);
    union { struct { unsigned low : 4, high : 4; }; unsigned char byte; } nibbles = {.byte = OPAQUE(0xa5)};
    CHECK(nibbles.low + nibbles.high == 15 && nibbles.low * nibbles.high == 50);
}
