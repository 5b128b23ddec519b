// Negation, and comparisons that give 0 for less, 1 for equal and 2 for greater.

#include "wide.h"

Wide MODE(__neg, 2)(Wide value) {
    return -value;
}

int MODE(__ucmp, 2)(Wide left, Wide right) {
    return (left >= right) + (left > right);
}

int MODE(__cmp, 2)(SignedWide left, SignedWide right) {
    return (left >= right) + (left > right);
}
