// Optimized code prints these through puts and its kin, and must print the same.
#include <stdio.h>
#include "../check.h"

int main(void) {
    int evaluated = 0;
    printf("");
    printf("a");
    printf("line\n");
    printf("no newline ");
    printf("100%%\n");
    printf("%s", "50% text\n");
    printf("%s\n", (evaluated++, "argument"));
    printf("%c", 'b' + evaluated++);
    printf("cut\n\0hidden", evaluated++);
    fprintf((evaluated++, stdout), "");
    fprintf(stdout, "stream ");
    fprintf(stdout, "%s", "text");
    fprintf(stdout, "%c", '!');
    fprintf(stdout, "\n");
    CHECK(evaluated == 4);
    CHECK(printf("count\n") == 6);
}
