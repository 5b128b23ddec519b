// Reading a line of any length.

#include "stream.h"
#include <stdlib.h>

size_t __stream_read_until(FILE *stream, int delimiter, char *line, size_t limit);

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream) {
    HOLD_STREAM(stream);
    if (!*line)
        *capacity = 0;
    size_t length = 0;
    do {
        if (length + 1 >= *capacity) {
            size_t larger = *capacity < 64 ? 128 : 2 * *capacity;
            char *moved = realloc(*line, larger);
            if (!moved)
                return -1;
            *line = moved;
            *capacity = larger;
        }
        length += __stream_read_until(stream, delimiter, *line + length, *capacity - length - 1);
        (*line)[length] = '\0';
    } while (length + 1 == *capacity && (*line)[length - 1] != (char)delimiter);
    return length ? (ssize_t)length : -1;
}

ssize_t getline(char **line, size_t *capacity, FILE *stream) {
    return getdelim(line, capacity, '\n', stream);
}
