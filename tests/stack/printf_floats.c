// Floating conversions, a stream, and an array that is written from deeper down.
#include <assert.h>
#include <stdio.h>

static __attribute__((noinline)) int measure(int number) {
    char text[120];
    return snprintf(text, sizeof text, "%08x", number);
}

int main(int count, char **words) {
    assert(measure(count) == 8);
    fprintf(stdout, "%-12s %5d %llu %10.3f %g\n", words[0], count, -1ull, count / 3.0, 1e-30);
}
