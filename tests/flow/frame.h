// What the random functions of the `flow` suite call, and the loop that tries each of them.
#include <stdint.h>

int printf(const char *, ...);

#define UNSEEN __attribute__((noipa))

typedef uint32_t word;
typedef struct {
    word parts[6];
} record;
typedef word function(word a, word b, word c, word *p);

static word history, fuel, table[4], first, second;
static volatile word port;

// Remembers each value, in order, and answers with a small one.
UNSEEN word note(word value) {
    history = history * 33 + value;
    return (history >> 7) % 11;
}

UNSEEN float note_real(double value) { return note((word)value); }

UNSEEN int may_repeat(void) { return fuel && fuel--; }

UNSEEN void fill(word *four, word start) {
    for (int index = 0; index < 4; index++) four[index] = start + index;
}

UNSEEN word note_four(const word *four) { return note(four[0] + 3 * four[3]); }

UNSEEN word note_many(word a, word b, word c, word d, word e, word f, word g, word h, word i, uint64_t wide) {
    return note(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + (word)(wide >> 3));
}

UNSEEN record make_record(word value) { return (record){{value, 1, 2, 3, 4, value + 1}}; }
UNSEEN word note_record(record whole) { return note(whole.parts[0] + whole.parts[5]); }

// Callers may learn which registers these leave alone.
static __attribute__((noinline)) word leaf(word value) { return value * 5 + 1; }
static __attribute__((noinline)) word near_leaf(word value) { return leaf(value ^ 3); }

// These bring an array, or the temporaries and calls of legalization, into their callers.
static inline word with_array(word value) {
    word four[4];
    fill(four, value);
    return four[1] + four[2];
}
static inline word with_long_double(word value) { return (word)((long double)(value & 255) * 3); }
static inline word with_division(word value) {
    return (word)((double)(value & 255) / 2) + (word)(((uint64_t)value << 20) / 7);
}

static void try_out(int number, function *tried) {
    static const word inputs[] = {0, 1, 5, 9, 77, 6};
    history = first = second = 0;
    for (int i = 0; i < 6; i++) {
        for (int j = 0; j < 6; j++) {
            word four[4] = {1, 2, 3, 4};
            fuel = 9;
            note(tried(inputs[i], inputs[j], inputs[(i + 2 * j) % 6], four));
            note(four[0] + four[1] + four[2] + four[3] + first + second);
        }
    }
    printf("f%d %lx\n", number, (unsigned long)history);
}
