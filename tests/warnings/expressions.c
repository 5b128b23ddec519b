// options: -Wall -Wextra
#include <limits.h>
#include <stdbool.h>
#include <string.h>
#define CHECK(x) use(x)
enum colour { RED }; enum shape { ROUND };
void use(long);
void weak(void) __attribute__((weak));
void takes(enum colour, const char *) __attribute__((nonnull(2)));

void grouping(int a, int b, int c) {
    if (a = b) use(0);                  // warns
    use(a & b == c);                    // warns
    use(a || b && c);                   // warns
    use(a << b + c);                    // warns
    use(a < b < c);                     // warns
    use(a | b & c);                     // warns
    use(!a == b);                       // warns
    if ((a = b)) use(0);
    use((a & b) == c || (b && c));
    use(!a == !b);
    use(a + b * c < c && a != b);
    use(_Generic(a, default: a < b) == c);
}

void comparisons(int i, unsigned u, unsigned char byte, bool truth, enum colour colour, enum shape shape) {
    const int four = 4;
    use(i < u);                         // warns
    use(i < sizeof i);                  // warns
    use(u == -1);                       // warns
    use(u >= 0);                        // warns
    use(byte > 255);                    // warns
    use(i == i);                        // warns
    use((i & 4) == 3);                  // warns
    use(truth == 2);                    // warns
    use(~truth);                        // warns
    use(colour == shape);               // warns
    takes(shape, "");                   // warns
    use(byte < u && (i & 7) < u && u < four && i < (int)u && u > 0 && byte < 255);
    use(i == 5u);
    use(sizeof(i < u));
    CHECK(i == i);
}

void addresses(const char *text, char index, int array[4]) {
    char buffer[8] = "";
    if (use) use(0);                    // warns
    use(buffer == NULL);                // warns
    use(text == "yes");                 // warns
    use(buffer[index]);                 // warns
    use(sizeof array);                  // warns
    use(sizeof text / sizeof *text);    // warns
    memset(array, 1, 0);                // warns
    memcpy(buffer, text, sizeof text);  // warns
    takes(RED, NULL);                   // warns
    use((int)text);                     // warns
    use((long)(char *)*array);          // warns
    if (weak) use(buffer[(unsigned char)index] + buffer['\1']);
    use(sizeof buffer / sizeof *buffer + (long)(char *)16);
    memset(buffer, 0, sizeof buffer);
}

void constants(int i) {
    use(INT_MAX + 1);                   // warns
    use(5 << 30);                       // warns
    use(-1 << 2);                       // warns
    use(i << 32);                       // warns
    use(i / 0);                         // warns
    unsigned char byte = 256;           // warns
    unsigned char ones = -1, high = 0xff;
    use(byte + ones + high + (1 << 31));
    use(sizeof(int) > 4 ? 1 << 40 : 0);
    use(sizeof(int) == 4 || i / 0);
}

void order(int i, int *p) {
    i = i++;                            // warns
    p[i] = i++;                         // warns
    use(i++ + i);                       // warns
    *p++ = i++;
    use(i++ && i);
    i = (i++, i);
}

void lengths(long offset, const char *text) {
    use(offset != strlen("known"));
    use(offset != strlen(text));        // warns
}
