// Draws the Mandelbrot set: the longer a point takes to escape, the darker its character.
#include <stdio.h>

enum { COLUMNS = 72, ROWS = 25, STEP_LIMIT = 200 };

static int steps_to_escape(double real, double imaginary) {
    double x = 0, y = 0;
    int steps = 0;
    for (; steps < STEP_LIMIT && x * x + y * y <= 4; steps++) {
        double next_x = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next_x;
    }
    return steps;
}

int main(void) {
    static const char shades[] = "...,,::--==++**";
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            int steps = steps_to_escape(-2.1 + 2.8 * column / COLUMNS, (row - ROWS / 2) * 0.095);
            putchar(steps == STEP_LIMIT ? '#' : steps < (int)sizeof shades - 1 ? shades[steps] : '%');
        }
        putchar('\n');
    }
    return 0;
}
