// The plainest use of printf.
#include <stdio.h>

int main(int count, char **words) {
    printf("%d arguments, the first is %s\n", count, words[0]);
}
