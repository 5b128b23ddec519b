// The report of a failed assertion, written without stdio so that assert does not link it.

#include "os.h"
#include <assert.h>
#include <stdlib.h>
#include <string.h>

void __assert_func(const char *file, int given_line, const char *function, const char *condition) {
    unsigned line = given_line;
    char digits[3 * sizeof line + 1], *number = digits + sizeof digits;
    *--number = '\0';
    do
        *--number = '0' + line % 10;
    while (line /= 10);
    const char *pieces[] = {file, ":", number, ": ", function ?: "", ": Assertion `", condition, "' failed.\n"};
    for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++)
        __os_write(2, pieces[i], strlen(pieces[i]));
    abort();
}
