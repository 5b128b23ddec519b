// A desktop application: it shares functions and variables with the toolkit, in both directions.
#include "../../programs/check.h"
#include <stdio.h>

extern int frames, zeroed[3];
extern const char *theme;
int next_frame(void);
char *label(double value);

int (*volatile stored_function)(void) = next_frame;
int *volatile stored_variable = &frames;
static _Thread_local int own = 6;

__attribute__((constructor)) static void early(void) {
    own++;
}

int from_program(void) {
    return own;
}

int main(void) {
    CHECK(stored_function == next_frame && stored_variable == &frames);
    CHECK(frames == 40 && next_frame() == 41 && stored_function() == 42 && frames == 42 && zeroed[2] == 2);
#ifdef THEME
    CHECK(theme[0] == 'd');
#endif
    printf("%s\n", label(1.5));
}
