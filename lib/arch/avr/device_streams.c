// Streams that hand each byte to a function of the program's.

#include "stream.h"
#include <errno.h>

_Static_assert(_FDEV_SETUP_READ == CAN_READ && _FDEV_SETUP_WRITE == CAN_WRITE, "the header has these flags");
// It has nothing to flush, and may lie on the stack, so it must not join the list.
_Static_assert(__FDEV_FLAGS == (BUFFERING_IS_CHOSEN | IS_LISTED), "the header has these flags");

static ssize_t get_byte(FILE *stream, void *bytes, __attribute__((unused)) size_t count) {
    int byte = stream->get ? stream->get(stream) : _FDEV_ERR;
    if (byte < 0)
        return byte == _FDEV_ERR ? -1 : 0;
    *(unsigned char *)bytes = byte;
    return 1;
}

static ssize_t put_byte(FILE *stream, const void *bytes, __attribute__((unused)) size_t count) {
    return stream->put && stream->put(*(const char *)bytes, stream) == 0 ? 1 : -1;
}

static __off_t refuse_seek(__attribute__((unused)) FILE *stream, __attribute__((unused)) __off_t offset,
                           __attribute__((unused)) int whence) {
    return __fail(ESPIPE);
}

const struct __device __fdev_device = {get_byte, put_byte, refuse_seek};

void __fdev_setup_stream(FILE *stream, int (*put)(char, FILE *), int (*get)(FILE *), int directions) {
    *stream = (FILE)FDEV_SETUP_STREAM(put, get, directions);
}
