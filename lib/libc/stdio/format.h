// The printf family's shared parts.
#pragma once

#include "tailoring.h"
#include "variadic.h"
#include <bits/base.h>

#define HAS(part) USES(PRINT_##part)

struct __stream;

// A flag that no format has is zero, so that the code for it vanishes.
enum {
    LEFT_ALIGN = HAS(LEFT_ALIGN) << 0,
    ZERO_PAD = HAS(ZERO_PAD) << 1,
    ALTERNATE = HAS(ALTERNATE) << 2,
    PLUS_SIGN = HAS(SIGN) << 3,
    SPACE_SIGN = HAS(SIGN) << 4,
};

struct conversion {
    unsigned flags;
    int width;
    int precision; // Negative if there is none.
    char letter;
};

// Where formatted text goes. `put` is never given an empty piece.
struct sink {
    void (*put)(struct sink *, const char *bytes, size_t count);
    size_t count;
    int counts_characters; // Rather than bytes, as the wide functions do.
};

// Gives the count, or -1 with errno set.
int __format(struct sink *sink, const char *format, va_list arguments);
int __format_to_stream(struct __stream *stream, const char *format, va_list arguments, int counts_characters);
// Converts the next argument. `modifier` is the letter before the conversion's own.
void __format_float(struct sink *sink, struct conversion *conversion, int modifier, va_list *arguments);

void __sink_put(struct sink *sink, const char *bytes, size_t count);
void __sink_repeat(struct sink *sink, char byte, __PTRDIFF_TYPE__ count);

// Writes what precedes a body of `length` bytes: padding, and a prefix such as "-0x".
// Gives how many spaces must follow the body.
int __start_field(struct sink *sink, const struct conversion *conversion, const char *prefix, size_t length);

static inline void end_field(struct sink *sink, int spaces) {
    if (LEFT_ALIGN && (FAVOURS_SIZE || spaces))
        __sink_repeat(sink, ' ', spaces);
}

// The sign that the flags ask for, or zero.
static inline char sign_of(unsigned flags, int is_negative) {
    return is_negative ? '-' : flags & PLUS_SIGN ? '+' : flags & SPACE_SIGN ? ' ' : '\0';
}
