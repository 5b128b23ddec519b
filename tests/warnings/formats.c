// options: -Wall -Wformat-security
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
void note(int level, const char *format, ...) __attribute__((format(printf, 2, 3)));
struct sink { void (*write)(const char *, ...) __attribute__((__format__(__printf__, (1), (2)))); };
enum colour { RED };

void printing(struct sink *sink, int i, long l, size_t size, double d, char *text, uint64_t wide) {
    printf("%d\n", l);                  // warns
    printf("a\t%5ld %d\n", i, i);       // warns
    printf("%s\n", i);                  // warns
    printf("%f\n", i);                  // warns
    printf("%llu\n", size);             // warns
    printf("%*d\n", size, i);           // warns
    printf("%d %d\n", i);               // warns
    printf("%d\n", i, i);               // warns
    printf("%y\n", i);                  // warns
    printf("100%");                     // warns
    printf(text);                       // warns
    note(1, "%p", d);                   // warns
    sink->write("%d", text);            // warns
    printf("%u %hhx %c %zu %td %lf %-*.*s %%\n", i, i, 'a', size, text - text, 1.0f, i, i, "word");
    printf("%" PRIu64 " %p %d %Lg %ls\n", wide, (void *)text, (enum colour)RED, 1.0L, L"wide");
    printf("%2$d %1$s\n", text, i);
    printf(i ? "%d" : "%x", i);
}

void scanning(void) {
    int i = 0; short s; float f; double d; char word[8];
    scanf("%d", i);                     // warns
    scanf("%d", &s);                    // warns
    scanf("%f", &d);                    // warns
    scanf("%d %hd %f %lf %*d %7[^]%] %c%n", &i, &s, &f, &d, word, word, &i);
}
