// Opening and closing streams.

#include "stream.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

int __open_flags(const char *mode) {
    if (*mode != 'r' && *mode != 'w' && *mode != 'a')
        return __fail(EINVAL);
    int flags = *mode == 'r' ? O_RDONLY : O_WRONLY | O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND);
    while (*++mode) {
        if (*mode == '+')
            flags = (flags & ~O_ACCMODE) | O_RDWR;
        flags |= *mode == 'x' ? O_EXCL : *mode == 'e' ? O_CLOEXEC : 0;
    }
    return flags;
}

static unsigned stream_flags(int open_flags) {
    int access = open_flags & O_ACCMODE;
    return (access != O_WRONLY ? CAN_READ : 0) | (access != O_RDONLY ? CAN_WRITE : 0) |
           (open_flags & O_APPEND ? APPENDS : 0);
}

FILE *__stream_create(int descriptor, int open_flags, size_t extra) {
    FILE *stream = malloc(sizeof *stream + extra + PUSHBACK + BUFSIZ);
    if (stream) {
        *stream = (FILE){
            .buffer = (unsigned char *)(stream + 1) + extra + PUSHBACK,
            .capacity = BUFSIZ,
            .flags = stream_flags(open_flags) | IS_ALLOCATED,
            .descriptor = descriptor,
        };
    }
    return stream;
}

// A stream that can only append starts at the end.
static int positioned(int descriptor, int flags) {
    if (descriptor >= 0 && (flags & (O_APPEND | O_ACCMODE)) == (O_APPEND | O_WRONLY))
        __os_lseek(descriptor, 0, SEEK_END);
    return descriptor;
}

FILE *fopen(const char *path, const char *mode) {
    int flags = __open_flags(mode), descriptor = flags < 0 ? -1 : positioned(__os_open(path, flags, 0666), flags);
    if (descriptor < 0)
        return NULL;
    FILE *stream = __stream_create(descriptor, flags, 0);
    if (!stream)
        __os_close(descriptor);
    return stream;
}

FILE *fdopen(int descriptor, const char *mode) {
    int flags = descriptor < 0 ? __fail(EBADF) : __open_flags(mode);
    if (flags < 0 || __os_adopt(descriptor, flags) < 0)
        return NULL;
    return __stream_create(positioned(descriptor, flags), flags, 0);
}

// Leaves the stream able to do nothing.
static int close_file(FILE *stream) {
    HOLD_STREAM(stream);
    int result = __stream_flush(stream);
    if (stream->descriptor >= 0 && __os_close(stream->descriptor) < 0)
        result = EOF;
    stream->read_position = stream->read_end = NULL;
    stream->stop_reading = NULL;
    stream->device = NULL;
    stream->descriptor = -1;
    stream->flags &= IS_LISTED | IS_ALLOCATED;
    return result;
}

static void unlist(FILE *stream) {
    HOLD_STREAM_LIST;
    if (__written_streams != stream || !replace_first_stream(stream, stream->next)) {
        FILE *before = __written_streams;
        while (before && before->next != stream)
            before = before->next;
        // One that the program has defined only claims to be listed.
        if (before)
            before->next = stream->next;
    }
    stream->flags &= ~IS_LISTED;
}

int fclose(FILE *stream) {
    if (stream->flags & IS_LISTED)
        unlist(stream);
    int result = close_file(stream);
    if (stream->flags & IS_ALLOCATED)
        free(stream);
    return result;
}

static FILE *reopen(const char *path, const char *mode, FILE *stream) {
    HOLD_STREAM(stream);
    int flags = __open_flags(mode);
    if (!path && flags >= 0 && !(stream_flags(flags) & ~stream->flags)) {
        stream->flags &= ~(AT_END | HAS_ERROR | IS_WIDE | IS_NARROW);
        return __stream_flush(stream) == EOF ? NULL : stream;
    }
    if (!path || flags < 0)
        return flags < 0 ? NULL : (__fail(EBADF), NULL);
    int old = stream->descriptor;
    __stream_flush(stream);
    stream->descriptor = -1;
    close_file(stream);
    stream->descriptor = positioned(__os_reopen(path, flags, old), flags);
    stream->flags |= stream->descriptor < 0 ? 0 : stream_flags(flags);
    return stream->descriptor < 0 ? NULL : stream;
}

FILE *freopen(const char *path, const char *mode, FILE *stream) {
    if (reopen(path, mode, stream))
        return stream;
    fclose(stream);
    return NULL;
}
