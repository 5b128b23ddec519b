// Wide character classes, which in the "C" locale are those of ASCII.

#include <ctype.h>
#include <string.h>
#include <wctype.h>

int iswalnum(wint_t character) {
    return isalnum(character);
}

int iswalpha(wint_t character) {
    return isalpha(character);
}

int iswblank(wint_t character) {
    return isblank(character);
}

int iswcntrl(wint_t character) {
    return iscntrl(character);
}

int iswdigit(wint_t character) {
    return isdigit(character);
}

int iswgraph(wint_t character) {
    return isgraph(character);
}

int iswlower(wint_t character) {
    return islower(character);
}

int iswprint(wint_t character) {
    return isprint(character);
}

int iswpunct(wint_t character) {
    return ispunct(character);
}

int iswspace(wint_t character) {
    return isspace(character);
}

int iswupper(wint_t character) {
    return isupper(character);
}

int iswxdigit(wint_t character) {
    return isxdigit(character);
}

wint_t towlower(wint_t character) {
    return tolower(character);
}

wint_t towupper(wint_t character) {
    return toupper(character);
}

static const struct {
    char name[7];
    int (*test)(int);
} classes[] = {
    {"alnum", isalnum}, {"alpha", isalpha}, {"blank", isblank}, {"cntrl", iscntrl},
    {"digit", isdigit}, {"graph", isgraph}, {"lower", islower}, {"print", isprint},
    {"punct", ispunct}, {"space", isspace}, {"upper", isupper}, {"xdigit", isxdigit},
};

// A class is its place in the table, counted from 1.
wctype_t wctype(const char *name) {
    wctype_t class = sizeof classes / sizeof *classes;
    while (class > 0 && strcmp(name, classes[class - 1].name) != 0)
        class--;
    return class;
}

int iswctype(wint_t character, wctype_t class) {
    return class && classes[class - 1].test(character);
}

wctrans_t wctrans(const char *name) {
    return strcmp(name, "tolower") == 0 ? tolower : strcmp(name, "toupper") == 0 ? toupper : NULL;
}

wint_t towctrans(wint_t character, wctrans_t mapping) {
    return mapping ? (wint_t)mapping(character) : character;
}
