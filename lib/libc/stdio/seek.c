// A stream's position, which is the file's offset corrected by what the buffer holds.

#include "stream.h"
#include <errno.h>
#include <limits.h>

static int seek(FILE *stream, off_t offset, int whence) {
    HOLD_STREAM(stream);
    if (stream->write_position && __stream_flush(stream) == EOF)
        return -1;
    if (whence == SEEK_CUR)
        offset -= stream->read_end - stream->read_position;
    if (device_seek(stream, offset, whence) < 0)
        return -1;
    stream->read_position = stream->read_end = NULL;
    stream->stop_reading = NULL;
    stream->flags &= ~AT_END;
    return 0;
}

static off_t tell(FILE *stream) {
    HOLD_STREAM(stream);
    off_t pending = stream->write_position ? stream->write_position - stream->buffer : 0;
    off_t offset = device_seek(stream, 0, pending && (stream->flags & APPENDS) ? SEEK_END : SEEK_CUR);
    return offset < 0 ? -1 : offset + pending - (stream->read_end - stream->read_position);
}

int fseek(FILE *stream, long offset, int whence) {
    return seek(stream, offset, whence);
}

int fseeko(FILE *stream, off_t offset, int whence) {
    return seek(stream, offset, whence);
}

int fsetpos(FILE *stream, const fpos_t *position) {
    return seek(stream, position->__offset, SEEK_SET);
}

void rewind(FILE *stream) {
    HOLD_STREAM(stream);
    seek(stream, 0, SEEK_SET);
    stream->flags &= ~(HAS_ERROR | AT_END);
}

long ftell(FILE *stream) {
    off_t offset = tell(stream);
    return offset > LONG_MAX ? __fail(EOVERFLOW) : offset;
}

off_t ftello(FILE *stream) {
    return tell(stream);
}

int fgetpos(FILE *stream, fpos_t *position) {
    position->__offset = tell(stream);
    return position->__offset < 0 ? -1 : 0;
}
