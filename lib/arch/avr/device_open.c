// fdevopen, which is apart from the other device streams because it names the standard ones.

#include "stream.h"
#include <stdlib.h>

// avr-libc has no standard streams until a program opens some, so the console's gives way.
static void offer(FILE **standard, FILE *stream) {
    if (!*standard || !(*standard)->device)
        *standard = stream;
}

FILE *fdevopen(int (*put)(char, FILE *), int (*get)(FILE *)) {
    FILE *stream = put || get ? malloc(sizeof *stream) : NULL;
    if (!stream)
        return NULL;
    fdev_setup_stream(stream, put, get, (put ? CAN_WRITE : 0) | (get ? CAN_READ : 0) | IS_ALLOCATED);
    if (get)
        offer(&stdin, stream);
    if (put)
        offer(&stdout, stream), offer(&stderr, stream);
    return stream;
}
