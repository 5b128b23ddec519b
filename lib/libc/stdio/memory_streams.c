// Streams over memory: a fixed array (fmemopen), or one that grows (open_memstream).

#include "stream.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

struct memory {
    char *bytes;
    size_t position, length, capacity;
    char **published_bytes; // Only a growing stream has these two.
    size_t *published_length;
};

static struct memory *memory_of(FILE *stream) {
    return (struct memory *)(stream + 1);
}

static void publish(const struct memory *memory) {
    if (memory->published_bytes) {
        *memory->published_bytes = memory->bytes;
        *memory->published_length = memory->position < memory->length ? memory->position : memory->length;
    }
}

static ssize_t read_memory(FILE *stream, void *bytes, size_t count) {
    struct memory *memory = memory_of(stream);
    size_t left = memory->position < memory->length ? memory->length - memory->position : 0;
    count = count < left ? count : left;
    memcpy(bytes, memory->bytes + memory->position, count);
    memory->position += count;
    return count;
}

static ssize_t write_memory(FILE *stream, const void *bytes, size_t count) {
    struct memory *memory = memory_of(stream);
    if (stream->flags & APPENDS)
        memory->position = memory->length;
    if (memory->published_bytes && memory->position + count >= memory->capacity) {
        size_t capacity = 2 * (memory->position + count);
        char *moved = realloc(memory->bytes, capacity);
        if (!moved)
            return -1;
        memory->bytes = moved;
        memory->capacity = capacity;
    }
    size_t room = memory->capacity - memory->position;
    if (room == 0)
        return __fail(ENOSPC);
    if (memory->position > memory->length)
        memset(memory->bytes + memory->length, 0, memory->position - memory->length);
    count = count < room ? count : room;
    memcpy(memory->bytes + memory->position, bytes, count);
    memory->position += count;
    if (memory->position > memory->length) {
        memory->length = memory->position;
        if (memory->length < memory->capacity)
            memory->bytes[memory->length] = '\0';
        else if (!(stream->flags & CAN_READ))
            memory->bytes[memory->length - 1] = '\0'; // Text is terminated even when it does not fit.
    }
    publish(memory);
    return count;
}

static off_t seek_memory(FILE *stream, off_t offset, int whence) {
    struct memory *memory = memory_of(stream);
    offset += whence == SEEK_SET ? 0 : whence == SEEK_CUR ? memory->position : memory->length;
    if (offset < 0 || offset > (ssize_t)(memory->published_bytes ? __PTRDIFF_MAX__ / 4 : memory->capacity))
        return __fail(EINVAL);
    memory->position = offset;
    publish(memory);
    return offset;
}

// `own_size` bytes for the contents follow the state.
static FILE *create(int flags, struct memory memory, size_t own_size) {
    static const struct __device device = {read_memory, write_memory, seek_memory};
    FILE *stream = __stream_create(-1, flags, sizeof memory + own_size);
    if (stream) {
        stream->device = &device;
        stream->flags |= BUFFERING_IS_CHOSEN;
        *memory_of(stream) = memory;
    }
    return stream;
}

FILE *fmemopen(void *bytes, size_t size, const char *mode) {
    int flags = size > __PTRDIFF_MAX__ ? __fail(ENOMEM) : __open_flags(mode);
    FILE *stream =
        flags < 0 ? NULL : create(flags, (struct memory){.bytes = bytes, .capacity = size}, bytes ? 0 : size);
    if (!stream)
        return NULL;
    struct memory *memory = memory_of(stream);
    if (!bytes)
        memory->bytes = memset(memory + 1, 0, size);
    if (*mode == 'r')
        memory->length = size;
    else if (*mode == 'a')
        memory->position = memory->length = strnlen(memory->bytes, size);
    else if (size > 0)
        memory->bytes[0] = '\0';
    return stream;
}

FILE *open_memstream(char **bytes, size_t *length) {
    struct memory memory = {strdup(""), 0, 0, 1, bytes, length};
    FILE *stream = memory.bytes ? create(O_WRONLY, memory, 0) : NULL;
    if (stream)
        publish(&memory);
    else
        free(memory.bytes);
    return stream;
}
