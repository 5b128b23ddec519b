// The emulator has no semihosting, so `embcc run` takes a request out of the console's output by the mark before it.

#include "start_up.h"

#define start_request(put, operation) do { \
    static const __flash char mark[] = "\377\376embcc"; \
    for (const __flash char *next = mark; *next; next++) \
        put(*next); \
    put(operation); \
} while (0)
