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

int main(void) {
    check_ranges();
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
