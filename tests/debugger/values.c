/* Something for each pass to do, with variables whose values are the same on every machine. */
#include <stdint.h>

#define APART __attribute__((noinline))

struct pair { int32_t low; int16_t high; uint8_t tag; };
struct large { int32_t words[6]; };

volatile int32_t g_input = 3;
int32_t g_table[8] = { 5, -3, 8, 0, 12, 7, -9, 4 };
volatile int32_t g_sink;

APART void finished(void) { g_sink = 0; }

APART int32_t opaque(int32_t value) {
    g_sink = value;
    return value + g_input;
}

static inline int32_t clamp(int32_t value, int32_t limit) {
    int32_t negated = -limit;
    if (value > limit)
        value = limit;
    else if (value < negated)
        value = negated;
    return value;
}

static inline void swap(int32_t *first, int32_t *second) {
    int32_t kept = *first;
    *first = *second;
    *second = kept;
}

APART int32_t loops(const int32_t *table, int32_t count) {
    int32_t sum = 0;
    int32_t previous = -1;
    for (int32_t i = 0; i < count; i++) {
        int32_t scaled = table[i] * 3;
        int32_t next = i + 1;
        sum += clamp(scaled, 20);
        g_sink = previous;
        previous = next;
    }
    int32_t a = sum;
    int32_t b = 1;
    for (uint8_t round = 0; round < 3; round++) {
        swap(&a, &b);
        g_sink = a;
    }
    return a - b;
}

APART int32_t branches(int32_t value) {
    int32_t kind = 0;
    int32_t unused = 7;
    if (value & 1) {
        kind = 1;
        unused = 8;
    }
    g_sink = kind;
    int32_t is_digit = 0;
    if (value >= 2) {
        unused = 9;
        if (value <= 5)
            is_digit = 1;
    }
    if (is_digit)
        kind = opaque(kind);
    int32_t weight = 0;
    switch (value) {
    case 0: weight = 11; break;
    case 1: weight = 13; unused = 1; break;
    case 2: weight = 17; break;
    case 3: weight = 19; unused = 3; break;
    default: weight = 23; break;
    }
    g_sink = weight;
    return kind + weight;
}

APART int32_t tails(int32_t value) {
    int32_t code = 0;
    if (value > 2) {
        code = 4;
        opaque(value);
        code = 5;
        return opaque(100) + 1;
    }
    code = 6;
    opaque(value);
    code = 7;
    return opaque(100) + 1;
}

APART int64_t wide(int64_t start, int8_t step, float scale) {
    uint64_t total = (uint64_t)start * 1000003;
    int64_t widened = step;
    uint16_t narrow = (uint16_t)total;
    double half = scale / 2;
    opaque(step);
    total += (uint64_t)widened;
    int64_t constant = -5000000000;
    opaque(narrow);
    return (int64_t)total + constant + (int64_t)(half * scale);
}

static inline int32_t weigh(struct large large) {
    large.words[1] += 2;
    g_sink = large.words[1];
    return large.words[0] + large.words[1];
}

APART int32_t records(struct pair pair, struct large large) {
    struct pair copy = pair;
    copy.high = (int16_t)opaque(copy.low);
    copy.tag++;
    g_sink = copy.tag + copy.high;
    int32_t escaped = 1;
    g_sink = 2;
    escaped = 2;
    loops(&escaped, 1);
    escaped = 3;
    g_sink = weigh(large);
    return copy.low + pair.high;
}

APART int32_t pressure(int32_t a, int32_t b, int32_t c, int32_t d, int32_t e, int32_t f, int32_t g, int32_t h, int32_t i) {
    int32_t j = opaque(a);
    int32_t k = opaque(b);
    int32_t l = opaque(c);
    int32_t m = opaque(d);
    int32_t n = opaque(e + j);
    a = opaque(f + k);
    h += opaque(g);
    return a + b + c + d + e + f + g + h + i + j + k + l + m + n;
}

APART int32_t early(int32_t depth, int32_t carried) {
    if (depth == 0)
        return carried;
    int32_t local = opaque(depth);
    return early(depth - 1, carried + local);
}

int main(void) {
    int32_t input = g_input;
    int32_t result = loops(g_table, input + 2);
    for (int32_t value = 0; value < 7; value += input - 1 - (value == 2))
        result += branches(value);
    result += tails(input);
    result += tails(input - 2);
    result += (int32_t)wide(123456789 + input, (int8_t)-input, (float)input);
    struct pair pair = { input, -7, 200 };
    struct large large = { { input, 2, 3, 4, 5, 6 } };
    result += records(pair, large);
    result += pressure(input, result, input + 1, input + 2, input * 2, input * 3, input * 4, input * 5, input * 6);
    g_sink = early(input - 1, input);
    finished();
    return 0;
}
