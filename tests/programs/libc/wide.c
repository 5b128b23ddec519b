// Character classes, UTF-8 and wide strings.
#include "support.h"
#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

static void classes(void) {
    static const struct {
        const char *name;
        int (*test)(int), count;
    } classes[] = {
        {"alnum", isalnum, 62}, {"alpha", isalpha, 52}, {"blank", isblank, 2},  {"cntrl", iscntrl, 33},
        {"digit", isdigit, 10}, {"graph", isgraph, 94}, {"lower", islower, 26}, {"print", isprint, 95},
        {"punct", ispunct, 32}, {"space", isspace, 6},  {"upper", isupper, 26}, {"xdigit", isxdigit, 22},
    };
    for (size_t i = 0; i < COUNT(classes); i++) {
        int count = 0;
        for (int c = EOF; c < 256; c++) {
            count += classes[i].test(c) != 0;
            CHECK(!classes[i].test(c) == !iswctype(c, wctype(classes[i].name)));
            CHECK(!isalpha(c) == !(isalpha)(c) && !isgraph(c) == !(isgraph)(c) &&
                  !isalpha(c) == (toupper(c) == tolower(c)));
        }
        CHECK(count == classes[i].count);
    }
}

static void encodings(void) {
    char bytes[20];
    wchar_t wide[20];
    CHECK(mbstowcs(wide, "aé€😀", 20) == 4 && wcscmp(wide, L"aé€😀") == 0);
    CHECK(wcstombs(NULL, wide, 0) == 10 && wcstombs(bytes, wide, 5) == 3);
    CHECK(wcstombs((char[1]){0}, (wchar_t[]){'a', -1}, 1) == 1);
    const char *invalid[] = {"\x80", "\xc0\x80", "\xe0\x80\x80", "\xed\xa0\x80", "\xc3 "};
    for (size_t i = 0; i < COUNT(invalid); i++)
        CHECK(mblen(invalid[i], 4) == -1);
    mbstate_t state = {0};
    char16_t first, second;
    CHECK(mbrtoc16(&first, "\xf0\x9f", 2, &state) == (size_t)-2 && !mbsinit(&state));
    CHECK(mbrtoc16(&first, "\x98\x80", 2, &state) == 2 && mbrtoc16(&second, "", 1, &state) == (size_t)-3);
    CHECK(first == 0xd83d && second == 0xde00 && mbsinit(&state));
    CHECK(c16rtomb(bytes, first, &state) == 0 && c16rtomb(bytes, second, &state) == 4 &&
          !memcmp(bytes, "😀", 4));
    CHECK(sprintf(bytes, "%.4ls|%lc", L"é€", L'€') == 6);
    CHECK_TEXT(bytes, "é|€");
}

static void formatting(void) {
    wchar_t text[30], word[10], *end;
    CHECK(swprintf(text, 30, L"€%3ls %.1s %.1f", L"é", "éa", 2.5) == 10 && wcscmp(text, L"€  é é 2.5") == 0);
    CHECK(swprintf(text, 3, L"%d", 123) == -1);
    int number;
    CHECK(swscanf(L"é€x 12", L"%2lsx%d", word, &number) == 2 && wcscmp(word, L"é€") == 0 && number == 12);
    CHECK(wcstod(L" 1.5€", &end) == 1.5 && *end == L'€' && wcstol(L"-7f", NULL, 16) == -127);
    CHECK(wcsstr(L"aab", L"ab")[1] == L'b' && wcsspn(L"éée", L"é") == 2);
    FILE *file = tmpfile();
    CHECK(fwprintf(file, L"€%d\n", 1) == 3 && fwide(file, 0) > 0);
    rewind(file);
    CHECK(ungetwc(fgetwc(file), file) == L'€' && wcscmp(fgetws(text, 30, file), L"€1\n") == 0 &&
          fgetwc(file) == WEOF);
}

// The characters here share their first bytes.
static void sets(void) {
    wchar_t word[10], next;
    CHECK(swscanf(L"₀àé€", L"%l[^€]%lc", word, &next) == 2 && wcscmp(word, L"₀àé") == 0 && next == L'€');
    CHECK(swscanf(L"çaéê", L"%l[à-éa]", word) == 1 && wcscmp(word, L"çaé") == 0 && swscanf(L"À", L"%l[é]", word) == 0);
    FILE *file = tmpfile();
    CHECK(setvbuf(file, NULL, _IONBF, 0) == 0 && fputws(L"€€₀", file) >= 0 && fseek(file, 0, SEEK_SET) == 0);
    CHECK(fwscanf(file, L"%l[€]", word) == 1 && wcscmp(word, L"€€") == 0 && ftell(file) == 6 && fgetwc(file) == L'₀');
}

int main(void) {
    classes();
    CHECK(setlocale(LC_ALL, "C.UTF-8") && !setlocale(LC_ALL, "no such locale"));
    encodings();
    formatting();
    sets();
}
