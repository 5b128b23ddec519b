// options: -std=c23
// C23's additions to the language, each in a function of its own.
#include "../check.h"

typedef typeof(nullptr) null_type;

constexpr int width = 3;
constexpr double half = 0.5;
constexpr struct pair { int first; unsigned flag : 3; signed tiny : 4; char name[4]; } pair = {4, 5, -2, "abc"};
constexpr struct pair copy = pair;
static int table[width + pair.first + (int)half];
static_assert(sizeof table == 7 * sizeof(int) && copy.flag == 5 && copy.tiny == -2 && copy.flag - 6 < 0);

// Each call has a constant of its own.
static int constants_differ(const int *outer) {
    constexpr int inner = 7;
    return outer ? outer != &inner && *outer == inner : constants_differ(&inner);
}

static void constants(void) {
    constexpr int two = width - 1;
    constexpr struct pair local = {.first = two, .name = "xy"};
    constexpr int list[] = {1, 2, two + 1};
    static int from_local = local.first;
    static struct pair whole = local;
    constexpr int *none = nullptr;
    switch (OPAQUE(2)) {
    case two: break;
    case local.first + 1: CHECK(false);
    case (constexpr int){9}: default: CHECK(false);
    }
    CHECK(from_local == 2 && whole.name[1] == 'y' && list[OPAQUE(2)] == 3 && sizeof list == 3 * sizeof(int));
    CHECK(HAS_TYPE(&two, const int *) && !none && constants_differ(nullptr) && table[6] == 0);
}

static void inference(void) {
    const short small = 1;
    auto plain = small;
    static auto text = "abc";
    const auto function = inference;
    constexpr auto wide = 1ULL << 40;
    auto int old = 4;
    CHECK(HAS_TYPE(&plain, short *) && HAS_TYPE(text, char *) && HAS_TYPE(&function, void (*const *)(void)));
    CHECK(HAS_TYPE(wide, unsigned long long) && wide >> 40 == 1 && text[2] == 'c' && old == 4);
    CHECK(HAS_TYPE((typeof_unqual(small) *)0, short *) && HAS_TYPE((typeof(small) *)0, const short *));
}

static NOINLINE null_type pass(null_type null) { return null; }

static NOINLINE void *first_of(...) {
    __builtin_va_list list;
    __builtin_va_start(list, 0);
    void *first = __builtin_va_arg(list, void *);
    __builtin_va_end(list);
    return first;
}

static void null_pointers(void) {
    null_type null = 0;
    int value, *pointer = pass(null);
    void (*function)(void) = null;
    bool truth = null;
    CHECK(!pointer && !function && !truth && null == 0 && null == pointer && &value != nullptr && !null);
    CHECK(HAS_TYPE(OPAQUE(1) ? null : pointer, int *) && HAS_TYPE(nullptr, null_type) && !HAS_TYPE(nullptr, void *));
    CHECK(sizeof null == sizeof(void *) && first_of(nullptr) == 0 && first_of(&value) == &value);
}

enum byte : unsigned char;
enum byte : unsigned char { LOW, HIGH = 255 };
enum truth : bool { NO, YES };
enum wide { SMALL = 1, LARGE = 0x7fffffff, LARGER, LARGEST = 1LL << 40 };

static void enumerations(void) {
    struct { enum byte : 3; enum byte field : 2; } bits = {.field = 3};
    enum truth truth = OPAQUE(256);
    CHECK(sizeof(enum byte) == 1 && sizeof HIGH == 1 && HAS_TYPE(HIGH, unsigned char) && bits.field == 3);
    CHECK(truth == YES && sizeof SMALL == 8 && LARGER == 0x80000000 && LARGEST >> 40 == 1);
}

struct node { struct node *next; int value; };
struct node { struct node *next; int value; };
enum colour { RED, GREEN };
enum colour { GREEN = 1, RED = 0 };

static int sum(struct vector { int x, y; } vector) { return vector.x + vector.y; }

static void tags(void) {
    typedef struct node outer;
    struct vector { int x, y; } vector = {1, GREEN};
    struct node { struct node *next; int value; } node = {.value = 5};
    outer other = node;
    CHECK(sum(vector) == 2 && other.value == 5 && HAS_TYPE(&node, outer *));
    {
        struct node { struct node *next; unsigned value; };
        CHECK(!HAS_TYPE(&node, struct node *));
    }
}

static int count(int, char *) { return ++(static int){10}; }

static NOINLINE void dirty(void) {
    volatile char junk[256];
    for (int index = 0; index < 256; index++)
        junk[index] = -1;
}

static NOINLINE void initializers(int length) {
    int array[length][2] = {}, scalar = {};
    double real = {};
    struct { char text[4]; } over = {.text = "abc", .text[1] = {'x'}, .text[2] = {}};
    for (int index = 0; index < length; index++)
        CHECK(array[index][0] == 0 && array[index][1] == 0);
    CHECK(scalar == 0 && real == 0 && over.text[0] == 'a' && over.text[1] == 'x' && over.text[2] == 0);
    CHECK(count(0, 0) == 11 && count(0, 0) == 12 && (register int){3} == 3);
}

struct [[gnu::packed]] packed { char first; [[maybe_unused]] int second; };
[[gnu::aligned(16)]] static char before;
static char after [[__gnu__::__aligned__(16)]];
[[nodiscard("why")]] static int kept([[maybe_unused]] int unused) [[unsequenced]] { return 1; }

static void attributes(int value) {
    switch (value) {
    case 1: value++; [[fallthrough]];
    [[]] case 2: [[]] value++;
    default:
    }
    goto label;
[[maybe_unused]] label:
    int *[[]] pointer = &value;
    CHECK(*pointer == 3 && sizeof(struct packed) == 1 + sizeof(int) && kept(0));
    CHECK(IS_ALIGNED(&before, 16) && IS_ALIGNED(&after, 16));
}

#if __has_c_attribute(nodiscard) < 202003 || !__has_c_attribute(gnu::packed) || __has_c_attribute(packed)
#error
#elifndef __STDC_VERSION__
#error
#endif
static_assert(1'000'000 == 1000000 && 0xf'f == 0b1111'1111 && 1'0.2'5e0'1 == 102.5 && 1'0wb == 10);
static_assert(HAS_TYPE(u8'a', unsigned char) && HAS_TYPE(u8"a", unsigned char *) && HAS_TYPE(true, bool));

int main(void) {
    constants();
    inference();
    null_pointers();
    enumerations();
    tags();
    dirty();
    initializers(OPAQUE(9));
    attributes(OPAQUE(1));
}
