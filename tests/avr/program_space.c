// Constants that stay in flash, by type and by attribute.
#include <avr/pgmspace.h>
#include <string.h>

#include "../programs/check.h"

struct entry {
    uint8_t code;
    uint32_t weight;
    const __flash char *name;
    int (*action)(int);
};

static int twice(int value) { return 2 * value; }
static int negated(int value) { return -value; }

static const __flash char first[] = "first", second[] = "second";
static const __flash struct entry entries[] = {{1, 100000, first, twice}, {2, 200000, second, negated}};
static const uint16_t squares[] PROGMEM = {0, 1, 4, 9, 1600};
static const float half PROGMEM = 0.5;
static const char word[] PROGMEM = "word";
static const char *const words[] PROGMEM = {word};

// In RAM, this address is an I/O register's, whose bits have instructions of their own.
static NOINLINE int in_vectors(void) {
    if (*(const __flash char *)0x25 & 0x80)
        return OPAQUE(6);
    return 0;
}

static NOINLINE int length(const __flash char *text) {
    int count = 0;
    while (*text++)
        count++;
    return count;
}

static NOINLINE uint32_t weigh(struct entry entry) { return entry.weight + entry.code; }

int main(void) {
    for (int index = 0; index < OPAQUE(2); index++) {
        struct entry copy = entries[index];
        CHECK(copy.code == index + 1 && length(copy.name) == 5 + index);
        CHECK(weigh(entries[index]) == 100001 * (index + 1));
        CHECK(entries[index].action(3) == (index ? -3 : 6));
    }
    CHECK(pgm_read_word(&squares[OPAQUE(4)]) == 1600 && pgm_read_byte(&squares[3]) == 9 && pgm_read_float(&half) == 0.5);
    CHECK(strcmp_P("word", pgm_read_ptr(&words[OPAQUE(0)])) == 0 && strlen_P(PSTR("four")) == 4);
    CHECK(in_vectors() == 6);
    char text[24];
    CHECK(strcmp(strcat_P(strcpy_P(text, word), PSTR("s")), "words") == 0 && strstr_P(text, PSTR("rd")) == text + 2);
    CHECK(memcmp_P(memcpy_P(text, squares, sizeof squares), squares, sizeof squares) == 0);
    CHECK(snprintf_P(text, sizeof text, PSTR("%d %ld %s"), -5, 100000, "x") == 11 && strcmp(text, "-5 100000 x") == 0);
    CHECK(snprintf_P(text, sizeof text, PSTR("%S|%-4.2S|%d"), word, word, 7) == 11 && strcmp(text, "word|wo  |7") == 0);
#ifdef __AVR_HAVE_ELPM__
    CHECK(pgm_read_word_far(pgm_get_far_address(squares) + 8) == 1600);
#endif
}
