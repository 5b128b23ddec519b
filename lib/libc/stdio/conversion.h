// What the formats of printf and scanf have in common: numbers and length modifiers.
#pragma once

// Saturates, at a value that no output can reach.
static __attribute__((noinline)) int parse_count(const char **format) {
    int count = 0;
    for (unsigned digit; (digit = **format - '0') < 10; ++*format)
        count = count > (__INT_MAX__ - 9) / 10 ? __INT_MAX__ : count * 10 + (int)digit;
    return count;
}

// Gives the size in bytes of the integer type that the modifier names.
static inline int parse_length(const char **format) {
    const char *letter = (*format)++;
    int is_doubled = (*letter == 'h' || *letter == 'l') && letter[1] == *letter;
    *format += is_doubled;
    switch (*letter) {
    case 'h':
        return is_doubled ? sizeof(char) : sizeof(short);
    case 'l':
        return is_doubled ? sizeof(long long) : sizeof(long);
    case 'j':
    case 'L':
        return sizeof(long long);
    case 'z':
    case 't':
        return sizeof(void *);
    }
    *format = letter;
    return sizeof(int);
}

static inline void store_integer(void *destination, int length, unsigned long long value) {
    if (length == sizeof(char))
        *(char *)destination = value;
    else if (length == sizeof(short))
        *(short *)destination = value;
    else if (length == sizeof(int))
        *(int *)destination = value;
    else if (length == sizeof(long))
        *(long *)destination = value;
    else
        *(long long *)destination = value;
}
