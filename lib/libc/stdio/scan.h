// The scanf family's shared parts.
#pragma once

#include "tailoring.h"
#include "variadic.h"
#include <stdio.h>

#define HAS(part) USES(SCAN_##part)

// Input with one byte of lookahead. `refill` opens a new window, unless it gives EOF.
struct source {
    const unsigned char *position, *end;
    int (*refill)(struct source *);
    int counts_characters; // Rather than bytes, as the wide functions do.
    size_t count;
    size_t width; // What is left of the present field.
};

int __scan(struct source *source, const char *format, va_list arguments);
int __scan_string(const char *text, const char *format, va_list arguments, int counts_characters);
int __scan_stream(FILE *stream, const char *format, va_list arguments, int counts_characters);

// `modifier` is 'l' for a double and 'L' for a long double. Gives whether a number was there.
int __scan_float(struct source *source, void *destination, char modifier);

static inline int peek(struct source *source) {
    if (source->width == 0 || (source->position == source->end && source->refill(source) == EOF))
        return EOF;
    return *source->position;
}

static inline void advance(struct source *source) {
    source->position++;
    source->count++;
    source->width--;
}

// Consumes a character if it is the one expected. A lower-case letter matches in either case.
static inline int accept(struct source *source, int expected) {
    int is_there = (peek(source) | (expected >= 'a' ? 0x20 : 0)) == expected;
    if (is_there)
        advance(source);
    return is_there;
}

// Consumes as much of the word as is there, and gives whether that was all of it.
static inline int accept_word(struct source *source, const char *word) {
    while (*word && accept(source, *word))
        word++;
    return !*word;
}

// Consumes any sign, and gives whether it was a minus.
static inline int accept_sign(struct source *source) {
    return !accept(source, '+') && accept(source, '-');
}
