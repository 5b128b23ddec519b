// options: -funsigned-bitfields
// The option makes a bit-field unsigned unless its type says `signed`, however many typedefs away.
#include "../check.h"

typedef int open;
typedef open still_open;
typedef signed int closed;

struct fields {
    int plain : 3;
    volatile long wide : 3;
    char narrow : 3;
    still_open named : 3;
    signed int said : 3;
    closed said_before : 3;
    int whole;
};

int main(void) {
    int minus = OPAQUE(-1);
    struct fields fields = {minus, minus, minus, minus, minus, minus, minus};
    CHECK(fields.plain == 7 && fields.wide == 7 && fields.narrow == 7 && fields.named == 7);
    CHECK(fields.said == -1 && fields.said_before == -1 && fields.whole == -1);
}
