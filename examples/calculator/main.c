// A program of several files:
//     embcc examples/calculator/*.c -lm -o calculator && ./calculator '2 ^ 0.5'
#include <stdio.h>

#include "evaluate.h"

static bool show(const char *expression) {
    double value;
    bool is_valid = evaluate(expression, &value);
    if (is_valid)
        printf("%s = %.10g\n", expression, value);
    else
        fprintf(stderr, "not an expression: %s\n", expression);
    return is_valid;
}

int main(int argc, char **argv) {
    if (argc == 1)
        return !(show("1 + 2 * 3") && show("(1 + 5 ^ 0.5) / 2") && show("-2 ^ 2 - 355 / 113"));
    for (int i = 1; i < argc; i++)
        if (!show(argv[i]))
            return 1;
    return 0;
}
