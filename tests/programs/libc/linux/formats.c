// POSIX's additions to the formats of printf and scanf.
#include "../support.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static void check_printing(void) {
    char text[64];
    snprintf(text, sizeof text, "%3$s %2$*4$.1f %1$d %5$Lg %3$s", 1, 2.5, "c", 5, 6.0L);
    CHECK_TEXT(text, "c   2.5 1 6 c");
    errno = ENOENT;
    snprintf(text, sizeof text, "%.7m");
    CHECK_TEXT(text, "No such");
    CHECK_TEXT(strerror(ENOMEDIUM), "No medium found");
}

static void check_allocating(void) {
    const char *sentence = "abcdefghijklmnopqrstuvwxyz0123456789 skipped xy12z wide";
    char *word, *pair, *digits, *untouched = NULL;
    wchar_t *wide;
    CHECK(sscanf(sentence, "%ms %*ms %2mc%m[0-9]z %mls%ms", &word, &pair, &digits, &wide, &untouched) == 4);
    CHECK(strlen(word) == 36 && !memcmp(word, sentence, 36) && !memcmp(pair, "xy", 2) && !strcmp(digits, "12"));
    CHECK(!memcmp(wide, L"wide", sizeof L"wide") && sscanf("a", "%m[0-9]", &untouched) == 0 && !untouched);
    free(word), free(pair), free(digits), free(wide);
}

static void check_numbered_scanning(void) {
    int first, last;
    char word[4];
    double real;
    CHECK(sscanf("12% ab 9 2.5 345", "%4$d%% %2$s %*d %3$lf %1$2d", &first, word, &real, &last) == 4);
    CHECK(first == 34 && strcmp(word, "ab") == 0 && real == 2.5 && last == 12);
}

int main(void) {
    check_numbered_scanning();
    check_printing();
    check_allocating();
}
