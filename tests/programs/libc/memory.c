// options: -fno-builtin
// The memory and string functions at every small size and alignment, against plain loops, with
// unreadable pages on both sides, where there are pages, so that reading too far is a crash.
#define _GNU_SOURCE
#include "support.h"
#include <stdlib.h>

enum { PAGE = 4096 };

#ifdef __linux__
#include <sys/mman.h>

static unsigned char *guarded_page(void) {
    unsigned char *pages = mmap(NULL, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE) == 0);
    return pages + PAGE;
}
#else
static unsigned char *guarded_page(void) {
    return malloc(PAGE);
}
#endif

static size_t random_size(void) {
    return random_below(random_below(8) ? 100 : 2000);
}

static size_t random_place(size_t size) {
    return random_below(2) ? random_below(80) : PAGE - size - random_below(2) * random_below(80);
}

static void copying(unsigned char *page) {
    static unsigned char model[PAGE], moved[PAGE];
    for (size_t i = 0; i < PAGE; i++)
        page[i] = model[i] = random_bits();
    for (int round = 0; round < ROUNDS(20000); round++) {
        size_t size = random_size(), to = random_place(size), from = random_place(size);
        int fills = round % 4 == 0;
        CHECK((fills ? memset(page + to, round, size) : memmove(page + to, page + from, size)) == page + to);
        for (size_t i = 0; i < size; i++)
            moved[i] = fills ? round : model[from + i];
        for (size_t i = to < 40 ? 0 : to - 40; i < to + size + 40 && i < PAGE; i++) {
            CHECK(page[i] == (i - to < size ? moved[i - to] : model[i]));
            page[i] = model[i] = i * 7 + round;
        }
    }
}

static void comparing(unsigned char *left_page, unsigned char *right_page) {
    for (int round = 0; round < ROUNDS(20000); round++) {
        size_t length = random_size(), at = random_below(length + 1), limit = random_below(length + 2);
        char *left = (char *)left_page + random_place(length + 1),
             *right = (char *)right_page + random_place(length + 1);
        for (size_t i = 0; i <= length; i++)
            left[i] = right[i] = i == length ? 0 : 1 + i % 100;
        CHECK(strlen(left) == length && strnlen(left, limit) == (limit < length ? limit : length));
        CHECK(strcmp(left, right) == 0 && strchr(left, 0) == left + length && !strchr(left, 200));
        if (at == length)
            continue;
        left[at] = (char)200;
        CHECK(strcmp(left, right) > 0 && strcmp(right, left) < 0);
        CHECK(limit > at ? strncmp(left, right, limit) > 0 : strncmp(left, right, limit) == 0);
        CHECK(limit > at ? memcmp(right, left, limit) < 0 : memcmp(right, left, limit) == 0);
        CHECK(memchr(left, 200, limit) == (limit > at ? left + at : NULL) &&
              memchr(left, 200, -1) == left + at);
        CHECK(strchr(left, 200) == left + at && strrchr(left, 200) == left + at);
    }
}

static void searching(void) {
    for (int round = 0; round < ROUNDS(3000); round++) {
        char text[400], needle[80];
        size_t length = random_below(sizeof text), period = 1 + random_below(7),
               start = random_below(length + 1);
        for (size_t i = 0; i < length; i++)
            text[i] = i < period || !random_below(50) ? "ab"[random_below(2)] : text[i - period];
        text[length] = needle[0] = '\0';
        strncat(needle, text + start, random_below(sizeof needle));
        if (*needle && round % 2)
            needle[random_below(strlen(needle))] ^= 3;
        char *expected = text;
        while (expected && strncmp(expected, needle, strlen(needle)) != 0)
            expected = *expected ? expected + 1 : NULL;
        CHECK(strstr(text, needle) == expected);
    }
}

static void small_functions(void) {
    char text[16] = "xxxxxxxx";
    CHECK(memcmp(strncpy(text, "ab", 4), "ab\0\0xx", 6) == 0 && stpcpy(text, "abc") == text + 3);
    CHECK_TEXT(strcat(text, ",,d;"), "abc,,d;");
    CHECK(strspn(text, "cba") == 3 && strcspn(text, ";d") == 5 && strpbrk(text, "\xff;") == text + 6);
    CHECK_TEXT(strtok(text, ",;"), "abc");
    CHECK_TEXT(strtok(NULL, ",;"), "d");
    CHECK(!strtok(NULL, ",;") && strcasecmp("aB[", "Ab[") == 0 && strncasecmp("[", "A", 1) < 0);
    CHECK_TEXT(strerror(2), "No such file or directory");
    CHECK_TEXT(strerror(0), "Success");
}

int main(void) {
    copying(guarded_page());
    comparing(guarded_page(), guarded_page());
    searching();
    small_functions();
}
