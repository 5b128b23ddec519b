// Streams over a program's own functions.
#include <stdio.h>
#include <string.h>

#include "../programs/check.h"

static char written[24];
static const char *unread = "12 ab";

static int put(char byte, FILE *stream) {
    strncat(fdev_get_udata(stream) ? fdev_get_udata(stream) : written, &byte, 1);
    return byte == '!';
}

static int get(FILE *stream) {
    return *unread == '!' ? _FDEV_ERR : *unread ? *unread++ : _FDEV_EOF;
}

static FILE device = FDEV_SETUP_STREAM(put, get, _FDEV_SETUP_RW);

static NOINLINE void on_the_stack(void) {
    char own[8] = "";
    FILE local;
    fdev_setup_stream(&local, put, NULL, _FDEV_SETUP_WRITE);
    fdev_set_udata(&local, own);
    CHECK(fputs("xy", &local) >= 0 && !strcmp(own, "xy") && getc(&local) == EOF);
    memset(&local, 0xff, sizeof local);
    __asm__ volatile("" : : "r"(&local) : "memory");
}

int main(void) {
    FILE *console = stdout, *opened = fdevopen(put, NULL);
    CHECK(opened && stdout == opened && puts("a") >= 0 && !strcmp(written, "a\n"));
    stdout = stdin = &device;
    stderr = console;
    CHECK(fclose(opened) == 0);
    CHECK(printf("%d,%s", OPAQUE(-5), "b") == 4 && putchar('c') == 'c' && !strcmp(written, "a\n-5,bc"));
    int number;
    CHECK(scanf("%d ", &number) == 1 && number == 12 && getchar() == 'a' && putchar('d') == 'd');
    CHECK(getchar() == 'b' && getchar() == EOF && feof(stdin) && !ferror(stdin));
    unread = "!";
    clearerr(stdin);
    CHECK(getchar() == EOF && ferror(stdin) && putchar('!') == EOF);
    on_the_stack();
    CHECK(fflush(NULL) == 0);
}
