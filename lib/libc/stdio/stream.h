// The inside of a FILE.
//
// One buffer serves both directions. At any time at most one of the two windows on it is open, so
// getc and putc need only compare two pointers, and take the slow path for everything else.
#pragma once

#include "locks.h"
#include "os.h"
#include "tailoring.h"
#include <stdio.h>

#include <bits/stream.h>

enum { PUSHBACK = __PUSHBACK };

enum {
    CAN_READ = 1 << 0,
    CAN_WRITE = 1 << 1,
    APPENDS = 1 << 2,
    AT_END = 1 << 3,
    HAS_ERROR = 1 << 4,
    BUFFERING_IS_CHOSEN = 1 << 5,
    IS_LINE_BUFFERED = 1 << 6,
    IS_LISTED = 1 << 7,
    IS_ALLOCATED = 1 << 8,
    IS_WIDE = 1 << 9,
    IS_NARROW = 1 << 10,
};

// What a stream does instead of system calls when it has no descriptor.
struct __device {
    ssize_t (*read)(FILE *, void *, size_t);
    ssize_t (*write)(FILE *, const void *, size_t);
    __off_t (*seek)(FILE *, __off_t, int whence);
};

// The streams that have been written to.
extern FILE *__written_streams;

// A stream joins the list while it is held, and so without the list's lock.
static inline int replace_first_stream(FILE *old, FILE *new) {
#if defined WITHOUT_THREADS || defined __STDC_NO_THREADS__
    return (void)old, __written_streams = new, 1;
#else
    return __atomic_compare_exchange_n(&__written_streams, &old, new, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
#endif
}

// `open_flags` are as for open. `extra` bytes for a device's state directly follow the structure.
FILE *__stream_create(int descriptor, int open_flags, size_t extra);
int __open_flags(const char *mode);

size_t __stream_write(FILE *stream, const void *bytes, size_t count);
int __stream_flush(FILE *stream);

// Makes input available, unless it gives EOF.
int __stream_fill(FILE *stream);

static inline int stream_get(FILE *stream) {
    HOLD_STREAM(stream);
    if (stream->read_position == stream->read_end && __stream_fill(stream) == EOF)
        return EOF;
    return *stream->read_position++;
}

static inline __off_t device_seek(FILE *stream, __off_t offset, int whence) {
    if (stream->device)
        return stream->device->seek(stream, offset, whence);
    return __os_lseek(stream->descriptor, offset, whence);
}
