// Reading up to a delimiter, a buffer's worth at a time.

#include "stream.h"
#include <string.h>

// Gives how many bytes it copied: through the delimiter, up to the limit, or to the end of input.
size_t __stream_read_until(FILE *stream, int delimiter, char *line, size_t limit) {
    size_t length = 0;
    for (unsigned char *found = NULL; !found && length < limit;) {
        if (stream->read_position == stream->read_end && __stream_fill(stream) == EOF)
            break;
        size_t count = stream->read_end - stream->read_position;
        count = count < limit - length ? count : limit - length;
        found = memchr(stream->read_position, delimiter, count);
        count = found ? (size_t)(found + 1 - stream->read_position) : count;
        memcpy(line + length, stream->read_position, count);
        stream->read_position += count;
        length += count;
    }
    return length;
}

char *fgets(char *line, int size, FILE *stream) {
    HOLD_STREAM(stream);
    if (size <= 0)
        return NULL;
    unsigned old_flags = stream->flags;
    size_t length = __stream_read_until(stream, '\n', line, size - 1);
    if ((length == 0 && size > 1) || (stream->flags & ~old_flags & HAS_ERROR))
        return NULL;
    line[length] = '\0';
    return line;
}
