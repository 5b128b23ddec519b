#include "../programs/check.h"

int answer(void), former_answer(void), chosen(void);
extern int second;

__asm__(".symver former_answer, answer@FIRST");

int main(void) {
    CHECK(answer() == 2 && former_answer() == 1 && chosen() == 2 && second == 0);
}
