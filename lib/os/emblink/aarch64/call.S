// long emblink_call(number, a, b, c, d, e, f)

#include "assembly.h"

        .globl emblink_call
FUNCTION(emblink_call)
        mov x8, x0
        mov x0, x1
        mov x1, x2
        mov x2, x3
        mov x3, x4
        mov x4, x5
        mov x5, x6
        svc 0
        ret
END(emblink_call)
