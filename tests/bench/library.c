// Workloads for the C library, among them the inputs that make simple methods slow. WORKLOAD names the function
// to run, and ROUNDS how often. SIZE bounds the memory that it uses.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Alignas(16) char first[SIZE + 64], second[SIZE + 64];
static int numbers[SIZE / 4];
static void *blocks[SIZE / 16];
static uint32_t checksum;

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

static uint32_t random_below(uint32_t limit) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
}

static void note(long value) {
    checksum = checksum * 31 + (uint32_t)value;
}

static void fill(char *text, int length) {
    memset(text, 'a', length);
    text[length] = '\0';
}

static void memcpy_aligned(void) {
    note(*(char *)memcpy(first, second, SIZE));
}

static void memcpy_misaligned(void) {
    note(*(char *)memcpy(first + 1, second + 6, SIZE));
}

static void memcpy_short(void) {
    for (int i = 0; i < 1024; i++)
        memcpy(first + i * 5 % 64, second + i % 16, i * 7 % 32);
}

static void memmove_overlapping(void) {
    memmove(first + 8, first, SIZE);
    memmove(first, first + 3, SIZE);
}

static void memset_long(void) {
    note(*(char *)memset(first + 1, 7, SIZE));
}

static void memcmp_equal(void) {
    note(memcmp(first, second, SIZE));
}

static void strlen_strchr_strcmp(void) {
    fill(first, SIZE), fill(second, SIZE);
    note(strlen(first) + !strchr(first, 'b') + !strrchr(first, 'b') + !memchr(first, 'b', SIZE) + strcmp(first, second));
}

static void strstr_repetitive(void) {
    fill(first, SIZE);
    for (int length = 4; length <= 256; length *= 8) {
        fill(second, length);
        second[length / 2] = 'b';
        note(!strstr(first, second));
    }
}

static int compare(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static void sort(void) {
    qsort(numbers, COUNT(numbers), sizeof *numbers, compare);
    note(numbers[COUNT(numbers) / 3]);
}

static void qsort_random(void) {
    for (int i = 0; i < COUNT(numbers); i++)
        numbers[i] = random_below(1 << 20);
    sort();
}

// Sorted, reversed, organ pipe, and few values.
static void qsort_patterns(void) {
    for (int pattern = 0; pattern < 4; pattern++) {
        for (int i = 0, mirror = COUNT(numbers); i < COUNT(numbers); i++, mirror--)
            numbers[i] = pattern == 0 ? i : pattern == 1 ? mirror : pattern == 2 ? (i < mirror ? i : mirror) : i % 3;
        sort();
    }
}

// McIlroy's adversary settles each value only when it must, and so as to spoil the pivot.
static int values[COUNT(numbers)], settled, candidate;

static int compare_adversely(const void *a, const void *b) {
    int x = *(const int *)a, y = *(const int *)b, open = COUNT(numbers);
    if (values[x] == open && values[y] == open)
        values[x == candidate ? x : y] = settled++;
    candidate = values[x] == open ? x : values[y] == open ? y : candidate;
    return values[x] - values[y];
}

static void qsort_adversary(void) {
    for (int i = settled = 0; i < COUNT(numbers); i++)
        numbers[i] = i, values[i] = COUNT(numbers);
    qsort(numbers, COUNT(numbers), sizeof *numbers, compare_adversely);
}

static void malloc_churn(void) {
    for (int i = 0; i < COUNT(blocks); i++) {
        void **block = &blocks[random_below(COUNT(blocks) / 8)];
        free(*block);
        note(!(*block = malloc(8 << random_below(7))));
    }
}

// Many holes, none of which is large enough.
static void malloc_fragmented(void) {
    for (int i = 0; i < COUNT(blocks); i++)
        blocks[i] = malloc(24);
    for (int i = 0; i < COUNT(blocks); i += 2)
        free(blocks[i]);
    for (int i = 0; i < COUNT(blocks); i += 2)
        note(!(blocks[i] = malloc(100)));
    for (int i = 0; i < COUNT(blocks); i++)
        free(blocks[i]);
}

static void realloc_growth(void) {
    for (int size = 16; size < SIZE; size += 16)
        note(!(blocks[size / 16 % 2] = realloc(blocks[size / 16 % 2], size)));
    free(blocks[0]), free(blocks[1]);
    blocks[0] = blocks[1] = NULL;
}

static void snprintf_integers(void) {
    for (int i = 0; i < 100; i++)
        note(snprintf(first, 64, "%d %s %08x", (int)random_below(1000000), "text", (unsigned)i));
}

static void snprintf_and_strtod(void) {
    for (int i = 1; i < 20; i++) {
        snprintf(first, 64, "%.14g", random_below(1000000) / (double)i);
        note(strtod(first, NULL));
    }
}

static void exp_log_sin_pow(void) {
    for (int i = 0; i < 20; i++) {
        double x = (1 + random_below(1000)) / 128.0;
        note(exp(x) + log(x) + sin(x) + pow(x, 2.7) + sqrt(x));
    }
}

int main(void) {
    for (int round = 0; round < ROUNDS; round++)
        WORKLOAD();
    printf("%lx\n", (unsigned long)checksum);
}
