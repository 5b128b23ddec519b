// Stream locking. One lock serves all streams, and it can only be waited for.

#include "stream.h"

void flockfile(FILE *stream) {
    (void)stream;
    lock_streams();
}

int ftrylockfile(FILE *stream) {
    (void)stream;
    lock_streams();
    return 0;
}

void funlockfile(FILE *stream) {
    (void)stream;
    unlock_streams();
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
