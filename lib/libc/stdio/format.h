// The printf family's shared parts.
#pragma once

#include "variadic.h"
#include <bits/base.h>

// Nearly every link compiles these members, and a function that is inlined is optimized twice.
#define OUT_OF_LINE __attribute__((noinline))

struct __stream;

enum { LEFT_ALIGN = 1, ZERO_PAD = 2, ALTERNATE = 4, PLUS_SIGN = 8, SPACE_SIGN = 16 };

struct conversion {
    unsigned flags;
    int width;
    int precision; // Negative if there is none.
    char letter;
};

// Where formatted text goes: into a buffer while it fits, and else to `spill`.
struct sink {
    char *position;
    size_t room;
    void (*spill)(struct sink *, const char *bytes, size_t count);
    size_t count;
    int counts_characters; // Rather than bytes, as the wide functions do.
};

// Gives the count, or -1 with errno set.
int __format(struct sink *sink, const char *format, va_list arguments);
int __format_to_stream(struct __stream *stream, const char *format, va_list arguments, int counts_characters);
// Converts the next argument. Gives 0, or -1 if these conversions were left out.
int __format_float(struct sink *sink, struct conversion *conversion, int modifier, va_list *arguments);

void __sink_put(struct sink *sink, const char *bytes, size_t count);
void __sink_repeat(struct sink *sink, char byte, __PTRDIFF_TYPE__ count);

// Writes what precedes a body of `length` bytes: padding, and a prefix such as "-0x".
// Gives how many spaces must follow the body.
int __start_field(struct sink *sink, const struct conversion *conversion, const char *prefix, size_t length);

// Writes the sign that the flags ask for, and gives where it ends.
static inline char *put_sign(char *prefix, unsigned flags, int is_negative) {
    *prefix = is_negative ? '-' : flags & PLUS_SIGN ? '+' : flags & SPACE_SIGN ? ' ' : '\0';
    return prefix + (*prefix != '\0');
}
