// The tables that the macros of glibc's <ctype.h> index, for objects compiled with it.
// They run from -128 to 255, and are filled on first use.

#include <ctype.h>

enum { LOWEST = -128, HIGHEST = 255 };

static unsigned short classes[HIGHEST - LOWEST + 1];
static int lower[HIGHEST - LOWEST + 1], upper[HIGHEST - LOWEST + 1];

struct tables {
    const unsigned short *classes;
    const int *lower, *upper;
};

static struct tables *filled_tables(void) {
    // In the order of their bits, which are numbered as if the word were big-endian.
    static int (*const tests[])(int) = {isupper, islower, isalpha, isdigit, isxdigit, isspace,
                                        isprint, isgraph, isblank, iscntrl, ispunct,  isalnum};
    static struct tables tables;
    if (tables.classes)
        return &tables;
    for (int character = LOWEST; character <= HIGHEST; character++) {
        for (unsigned bit = 0; bit < sizeof tests / sizeof *tests; bit++)
            classes[character - LOWEST] |= tests[bit](character) << (bit ^ 8);
        lower[character - LOWEST] = tolower(character);
        upper[character - LOWEST] = toupper(character);
    }
    tables = (struct tables){classes - LOWEST, lower - LOWEST, upper - LOWEST};
    return &tables;
}

const unsigned short **__ctype_b_loc(void) {
    return &filled_tables()->classes;
}

const int **__ctype_tolower_loc(void) {
    return &filled_tables()->lower;
}

const int **__ctype_toupper_loc(void) {
    return &filled_tables()->upper;
}
