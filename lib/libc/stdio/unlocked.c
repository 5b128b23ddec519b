// Holding a stream across several calls, and the calls meant for that. Its lock is recursive, so they take it again.

#include "stream.h"

void flockfile(__attribute__((unused)) FILE *stream) {
    TAKE(&stream->lock);
}

int ftrylockfile(__attribute__((unused)) FILE *stream) {
    return !TRY_TO_HOLD(&stream->lock);
}

void funlockfile(__attribute__((unused)) FILE *stream) {
    LET_GO(&stream->lock);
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
