// The functions of <avr/pgmspace.h> that reach all of the flash.

#include <avr/pgmspace.h>
#include <string.h>

void *memcpy_PF(void *to, uint_farptr_t from, size_t count) {
    for (unsigned char *next = to; count--;)
        *next++ = pgm_read_byte_far(from++);
    return to;
}

int memcmp_PF(const void *left, uint_farptr_t right, size_t count) {
    int difference = 0;
    for (const unsigned char *next = left; count-- && !difference;)
        difference = *next++ - pgm_read_byte_far(right++);
    return difference;
}

size_t strnlen_PF(uint_farptr_t text, size_t most) {
    size_t length = 0;
    while (length < most && pgm_read_byte_far(text++))
        length++;
    return length;
}

size_t strlen_PF(uint_farptr_t text) {
    return strnlen_PF(text, -1);
}

char *strcpy_PF(char *to, uint_farptr_t from) {
    return memcpy_PF(to, from, strlen_PF(from) + 1);
}

char *strncpy_PF(char *to, uint_farptr_t from, size_t size) {
    return memcpy_PF(memset(to, 0, size), from, strnlen_PF(from, size));
}

char *strcat_PF(char *to, uint_farptr_t from) {
    strcpy_PF(to + strlen(to), from);
    return to;
}

int strncmp_PF(const char *left, uint_farptr_t right, size_t most) {
    size_t length = strnlen_PF(right, most);
    return memcmp_PF(left, right, length + (length < most));
}

int strcmp_PF(const char *left, uint_farptr_t right) {
    return strncmp_PF(left, right, -1);
}
