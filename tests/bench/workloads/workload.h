// Inputs and checksums for programs whose instructions are counted. They have no files to read.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline uint32_t draw(void) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return state >> 8;
}

static inline void fill_with_noise(void *buffer, size_t size) {
    for (unsigned char *byte = buffer; size--;)
        *byte++ = draw() >> 8;
}

// Compresses about as well as prose: some words are far commoner than others.
static inline void fill_with_text(void *buffer, size_t size) {
    char *text = buffer, *end = text + size;
    while (text < end) {
        uint32_t word = draw() % (1u << (2 + draw() % 9)) * 2654435761u + 12345;
        for (unsigned length = 2 + word % 7; length-- && text < end; word = word * 69069 + 1)
            *text++ = "etaoinshrdlucmfwetaoinypvbgkqjxz"[word >> 27];
        if (text < end)
            *text++ = draw() % 12 ? ' ' : '\n';
    }
}

static inline void report(const char *title, const void *buffer, size_t size) {
    uint32_t hash = 2166136261;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)buffer)[i]) * 16777619;
    printf("%s: %lu bytes, %08lx\n", title, (unsigned long)size, (unsigned long)hash);
}

// How often a program that is also timed on the host repeats its work.
#ifdef __linux__
#define TURNS HOSTED_TURNS
#else
#define TURNS 1
#endif

// Compiled as if its callers were in another file.
#define KERNEL __attribute__((noipa))

#define REQUIRE(condition) ((condition) ? (void)0 : (printf("failed at line %d\n", __LINE__), exit(1)))
