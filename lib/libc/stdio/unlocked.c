// Stream locking. A program has one thread, so there is nothing to lock.

#include "stream.h"

void flockfile(FILE *stream) {
    (void)stream;
}

int ftrylockfile(FILE *stream) {
    (void)stream;
    return 0;
}

void funlockfile(FILE *stream) {
    (void)stream;
}

int getc_unlocked(FILE *stream) {
    return stream_get(stream);
}

int getchar_unlocked(void) {
    return stream_get(stdin);
}

int putc_unlocked(int character, FILE *stream) {
    return putc(character, stream);
}

int putchar_unlocked(int character) {
    return putc(character, stdout);
}
