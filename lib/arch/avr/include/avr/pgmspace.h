/* Constants in flash, by way of ordinary pointers. `__flash` does the same with types of its own. */
#ifndef _AVR_PGMSPACE_H
#define _AVR_PGMSPACE_H 1

#include <avr/io.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define PROGMEM __attribute__((__progmem__))
#define PGM_P const char *
#define PGM_VOID_P const void *
#define PSTR(text) (__extension__({ static const char __text[] PROGMEM = text; &__text[0]; }))

/* A program may have rewritten its flash. */
#define __PGM_READ(type, address) (*(type const volatile __flash *)(uintptr_t)(address))
#define pgm_read_byte(address) __PGM_READ(uint8_t, address)
#define pgm_read_word(address) __PGM_READ(uint16_t, address)
#define pgm_read_dword(address) __PGM_READ(uint32_t, address)
#define pgm_read_float(address) __PGM_READ(float, address)
#define pgm_read_ptr(address) __PGM_READ(void *, address)
#define pgm_read_byte_near pgm_read_byte
#define pgm_read_word_near pgm_read_word
#define pgm_read_dword_near pgm_read_dword
#define pgm_read_float_near pgm_read_float
#define pgm_read_ptr_near pgm_read_ptr

/* These go after the code, and leave the first 64 KiB to what ordinary pointers must reach. */
#define PROGMEM_FAR __attribute__((__section__(".progmemx.data")))

typedef uint32_t uint_farptr_t;

#define pgm_get_far_address(object) (__extension__({ \
    uint_farptr_t __address; \
    __asm__("ldi %A0, lo8(%1)\n\tldi %B0, hi8(%1)\n\tldi %C0, hh8(%1)\n\tclr %D0" : "=d"(__address) : "i"(&(object))); \
    __address; \
}))

static __inline__ uint8_t pgm_read_byte_far(uint_farptr_t __address) {
#ifdef __AVR_HAVE_ELPM__
    uint8_t __byte;
    __asm__ __volatile__("out __RAMPZ__, %1\n\telpm %0, Z" : "=r"(__byte) : "r"((uint8_t)(__address >> 16)), "z"((uint16_t)__address));
    return __byte;
#else
    return pgm_read_byte(__address);
#endif
}

static __inline__ uint16_t pgm_read_word_far(uint_farptr_t __address) {
    return pgm_read_byte_far(__address) | (uint16_t)pgm_read_byte_far(__address + 1) << 8;
}

static __inline__ uint32_t pgm_read_dword_far(uint_farptr_t __address) {
    return pgm_read_word_far(__address) | (uint32_t)pgm_read_word_far(__address + 2) << 16;
}

static __inline__ float pgm_read_float_far(uint_farptr_t __address) {
    union { uint32_t __bits; float __value; } __read;
    __read.__bits = pgm_read_dword_far(__address);
    return __read.__value;
}

#define pgm_read_ptr_far(address) ((void *)pgm_read_word_far(address))

int memcmp_PF(const void *, uint_farptr_t, size_t);
void *memcpy_PF(void *, uint_farptr_t, size_t);
char *strcat_PF(char *, uint_farptr_t);
int strcmp_PF(const char *, uint_farptr_t);
char *strcpy_PF(char *, uint_farptr_t);
size_t strlen_PF(uint_farptr_t);
int strncmp_PF(const char *, uint_farptr_t, size_t);
char *strncpy_PF(char *, uint_farptr_t, size_t);
size_t strnlen_PF(uint_farptr_t, size_t);

const void *memchr_P(const void *, int, size_t);
int memcmp_P(const void *, const void *, size_t);
void *memcpy_P(void *, const void *, size_t);
int strcasecmp_P(const char *, const char *);
char *strcat_P(char *, const char *);
const char *strchr_P(const char *, int);
int strcmp_P(const char *, const char *);
char *strcpy_P(char *, const char *);
size_t strlcpy_P(char *, const char *, size_t);
size_t strlen_P(const char *);
int strncasecmp_P(const char *, const char *, size_t);
char *strncat_P(char *, const char *, size_t);
int strncmp_P(const char *, const char *, size_t);
char *strncpy_P(char *, const char *, size_t);
size_t strnlen_P(const char *, size_t);
char *strstr_P(const char *, const char *);

int fputs_P(const char *, FILE *);
int puts_P(const char *);
int fprintf_P(FILE *, const char *, ...);
int printf_P(const char *, ...);
int snprintf_P(char *, size_t, const char *, ...);
int sprintf_P(char *, const char *, ...);
int vfprintf_P(FILE *, const char *, __builtin_va_list);
int vsnprintf_P(char *, size_t, const char *, __builtin_va_list);

#endif
