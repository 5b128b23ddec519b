// Structures are copied when passed, returned and assigned, whatever their size and however they alias.
#include "../check.h"

#define DEFINE_BYTES(size) \
    struct bytes##size { unsigned char at[size]; }; \
    NOINLINE static struct bytes##size reverse##size(struct bytes##size in) { \
        struct bytes##size out; \
        for (int i = 0; i < size; i++) \
            out.at[i] = in.at[size - 1 - i], in.at[size - 1 - i] = 0; \
        return out; \
    } \
    static void check_bytes##size(void) { \
        struct { struct bytes##size value; char guard; } first = {.guard = 7}, second = {.guard = 9}; \
        for (int i = 0; i < size; i++) \
            first.value.at[i] = i + 1; \
        second.value = reverse##size(first.value); \
        for (int i = 0; i < size; i++) \
            CHECK(first.value.at[i] == i + 1 && second.value.at[i] == size - i); \
        CHECK(first.guard == 7 && second.guard == 9); \
    }
#define EACH_SIZE(action) \
    action(1) action(3) action(5) action(7) action(8) action(9) action(11) action(15) action(16) action(17) \
    action(33) action(250)
#define CALL_CHECK(size) check_bytes##size();
EACH_SIZE(DEFINE_BYTES)

struct mixed { float x, y; int tag; };
struct triple { long a, b, c; };

NOINLINE static struct mixed turn(struct mixed in) { return (struct mixed){-in.y, in.x, in.tag + 1}; }
NOINLINE static struct triple rotate(const struct triple *in) { return (struct triple){in->b, in->c, in->a}; }
NOINLINE static long digits(struct triple high, int middle, struct triple low) {
    return high.a * 100 + middle * 10 + low.a;
}

static struct triple source = {1, 2, 3}, destination;
NOINLINE static int change_source(void) { return source.a = 0; }

// A value stays what it was when the object that it came from changes.
static void check_values_are_copies(void) {
    struct triple low = {4, 5, 6}, scratch;
    CHECK(digits(({ scratch = source; scratch; }), 0, ({ scratch = low; scratch; })) == 104);
    long assigned = digits(destination = source, change_source(), low) / 100;
    CHECK(assigned == destination.a);
}

int main(void) {
    check_values_are_copies();
    EACH_SIZE(CALL_CHECK)
    struct mixed point = turn(turn((struct mixed){1, 2, 3}));
    CHECK(point.x == -1 && point.y == -2 && point.tag == 5);

    struct triple value = {1, 2, 3}, other, third;
    value = rotate(&value);
    CHECK(value.a == 2 && value.b == 3 && value.c == 1);
    value = (struct triple){value.c, value.a, value.b};
    CHECK(value.a == 1 && value.b == 2 && value.c == 3);
    third = other = rotate(&value);
    CHECK(digits(rotate(&other), rotate(&third).b, OPAQUE(0) ? value : third) == 312);
    CHECK(reverse3((struct bytes3){{1, 2, 3}}).at[OPAQUE(0)] == 3);
}
