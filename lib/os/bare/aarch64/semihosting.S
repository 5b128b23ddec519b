// A request to the emulator. Only `embcc run` links this.

#include "assembly.h"

        .globl __semihosting_call
FUNCTION(__semihosting_call)
        hlt 0xf000
        ret
END(__semihosting_call)
