// Designators, elided braces, overriding, addresses, and zeros for all that is left out.
#include "../check.h"

struct shape {
    char name[4];
    struct { short x, y; } corners[3];
    union { int whole; float real; };
    const int *link;
};

static int numbers[] = {[4] = 5, 6, [0 ... 2] = 7, [1] = 8};
static struct { int count; short items[]; } flexible = {2, {10, 20}};

#define SHAPES { \
        {"abcd", 1, 2, 3, .real = 1.5f, &numbers[5] - 1}, \
        [2].corners[1].y = 4, 5, [2].name = {'x'}, [2].corners[0] = {.y = 9}, \
    }

static void check_shapes(const struct shape *shapes) {
    CHECK(shapes[0].name[3] == 'd' && shapes[0].corners[1].x == 3 && shapes[0].corners[1].y == 0);
    CHECK(shapes[0].real == 1.5f && *shapes[0].link == 5 && !shapes[1].link && !shapes[1].name[0]);
    CHECK(shapes[2].corners[0].y == 9 && shapes[2].corners[1].y == 4 && shapes[2].corners[2].x == 5);
    CHECK(shapes[2].name[0] == 'x' && shapes[2].name[3] == 0 && shapes[2].whole == 0);
}

static void check_ranges(void) {
    struct node { struct node *children[2]; } leaf = {{[0 ... 1] = &leaf}};
    CHECK(leaf.children[0] == &leaf && leaf.children[1] == &leaf);

    union cell { int whole; struct { char first, second; }; };
    union cell before[2] = {[0 ... 1].whole = -1, [1].second = 2}, after[2] = {[1].whole = -1, [0 ... 1].second = 2};
    CHECK(before[0].whole == -1 && before[1].first == 0 && before[1].second == 2);
    CHECK(after[1].first == 0 && after[1].second == 2);
    union { int whole; char bytes[3]; } outer = {.whole = -1, .bytes[0 ... 2] = 1};
    CHECK(outer.bytes[0] == 1 && outer.bytes[2] == 1);
}

// What follows a range goes on in its last element.
#define AFTER_RANGES {[0 ... 1][0 ... 1][0] = 1, 2, 3}

static void check_after_ranges(const int cube[3][2][2]) {
    CHECK(cube[0][0][0] == 1 && cube[0][0][1] == 0 && cube[0][1][1] == 0 && cube[1][0][1] == 0);
    CHECK(cube[1][1][0] == 1 && cube[1][1][1] == 2 && cube[2][0][0] == 3);
}

// Braces for a part of a copied structure clear that part and keep the rest, as C17 says. GCC drops the rest.
struct nest { int first; struct { int x, y; } inner; char text[4]; int last; };
static const struct nest original = {1, {2, 3}, "abc", 4};
#define PATCHED {original, original, [0].inner = {7}, [1].first = 9, [1].inner = {.y = 8}, [1].text = "z"}

static void check_patched(const struct nest *nests) {
    CHECK(nests[0].first == 1 && nests[0].inner.x == 7 && nests[0].inner.y == 0 && nests[0].last == 4);
    CHECK(nests[1].first == 9 && nests[1].inner.x == 0 && nests[1].inner.y == 8 && nests[1].last == 4);
    CHECK(nests[0].text[2] == 'c' && nests[1].text[0] == 'z' && nests[1].text[2] == 0);
}

static void check_overriding(int variable) {
    static const int cube[3][2][2] = AFTER_RANGES;
    check_after_ranges(cube);
    check_after_ranges((const int[3][2][2])AFTER_RANGES);
    static const struct nest nests[] = PATCHED;
    check_patched(nests);
    check_patched((struct nest[])PATCHED);
    static int unevaluated = _Generic((long){variable}, long: 5) + __builtin_choose_expr(1, 1, (int){variable});
    CHECK(unevaluated == 6);
}

int main(void) {
    check_ranges();
    check_overriding(0);
    CHECK(sizeof numbers == 6 * sizeof(int) && numbers[0] + numbers[1] + numbers[2] + numbers[3] == 22);
    CHECK(flexible.items[OPAQUE(1)] == 20);
    static const struct shape fixed[] = SHAPES;
    check_shapes(fixed);
    for (int turn = 0; turn < 2; turn++) {
        struct shape automatic[] = SHAPES;
        check_shapes(automatic);
        __builtin_memset(OPAQUE(&automatic), 0xff, sizeof automatic);
        int *literal = (int[20]){turn};
        CHECK(literal[0] == turn && literal[19]++ == 0);
    }
    static const unsigned short wide[] = u"é\U0001F600";
    CHECK(sizeof wide == 8 && wide[0] == 0xe9 && wide[1] == 0xd83d && wide[2] == 0xde00);
}
