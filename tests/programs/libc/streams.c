// Streams: random reads, writes and seeks against a model of the file, and then the odd corners.
#define _GNU_SOURCE
#include "support.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void random_traffic(FILE *file) {
    static char model[60000], block[20000];
    size_t position = 0, length = 0;
    for (int step = 0; step < 600; step++) {
        size_t size = random_below(step % 8 ? 40 : sizeof block);
        if (position > sizeof model - sizeof block || random_below(4) == 0)
            CHECK(fseek(file, position = random_below(length / 2 + 1), SEEK_SET) == 0);
        CHECK(fseek(file, 0, SEEK_CUR) == 0);
        if (random_below(2)) {
            for (size_t i = 0; i < size; i++)
                model[position + i] = random_below(64);
            CHECK(fwrite(model + position, 1, size, file) == size);
            position += size;
            length = position > length ? position : length;
        } else {
            size_t expected = size < length - position ? size : length - position;
            CHECK(ungetc(getc(file), file) == (position < length ? model[position] : EOF));
            CHECK(fread(block, 1, size, file) == expected && memcmp(block, model + position, expected) == 0);
            position += expected;
        }
        CHECK(ftell(file) == (long)position && !ferror(file));
    }
    CHECK(fclose(file) == 0);
}

static void modes(void) {
    char path[] = "/tmp/streamsXXXXXX", line[8], *long_line = NULL;
    CHECK(close(mkstemp(path)) == 0 && !fopen(path, "wx") && errno == EEXIST);
    FILE *file = fopen(path, "w");
    CHECK(fprintf(file, "%300d\n12 x", 1) == 305 && getc(file) == EOF && ferror(file));
    CHECK(freopen(path, "a+", file) == file && !ferror(file));
    rewind(file);
    CHECK(fputs("yz", file) >= 0 && ftell(file) == 307);
    rewind(file);
    size_t capacity = 0;
    int number;
    CHECK(getline(&long_line, &capacity, file) == 301 && fscanf(file, "%d", &number) == 1 && number == 12);
    CHECK_TEXT(fgets(line, 3, file), " x");
    CHECK_TEXT(fgets(line, sizeof line, file), "yz");
    CHECK(feof(file) && !fgets(line, sizeof line, file) && ungetc('!', file) == '!' && !feof(file) &&
          getc(file) == '!');
    CHECK(fclose(file) == 0 && remove(path) == 0 && !fopen(path, "r") && errno == ENOENT);

#ifdef __linux__
    file = fopen("/dev/full", "w");
    CHECK(putc('x', file) == 'x' && fclose(file) == EOF && errno == ENOSPC);
#endif
}

static void adopted_descriptors(void) {
    char path[] = "/tmp/streamsXXXXXX", line[8];
    int descriptor = mkstemp(path);
    CHECK(write(descriptor, "abc", 3) == 3 && lseek(descriptor, 1, SEEK_SET) == 1);
    FILE *file = fdopen(descriptor, "a+");
    CHECK(getc(file) == 'b' && fseek(file, 0, SEEK_SET) == 0 && putc('d', file) == 'd');
    rewind(file);
    CHECK_TEXT(fgets(line, sizeof line, file), "abcd");
    CHECK(fclose(file) == 0 && remove(path) == 0);
#ifdef __linux__
    int ends[2];
    CHECK(!fdopen(descriptor, "r") && errno == EBADF);
    CHECK(pipe(ends) == 0 && !fdopen(ends[0], "w") && errno == EINVAL);
#endif
}

// The number stays, though a lower one is free and the path leads through it.
static void reopened_descriptor(void) {
#ifdef __linux__
    FILE *lower = tmpfile(), *file = tmpfile();
    int descriptor = fileno(file);
    char path[40];
    sprintf(path, "/proc/self/fd/%d", descriptor);
    CHECK(fclose(lower) == 0 && putc('a', file) == 'a' && freopen(path, "r", file) == file);
    CHECK(fileno(file) == descriptor && getc(file) == 'a');
    CHECK(!freopen("absent", "r", file) && errno == ENOENT && close(descriptor) < 0);
#endif
}

static void memory_streams(void) {
    char small[6] = "#####";
    FILE *full = fmemopen(small, 4, "w");
    CHECK(fputs("abcd", full) >= 0 && fclose(full) == 0 && memcmp(small, "abc\0#", 5) == 0);

    char *text;
    size_t length;
    FILE *file = open_memstream(&text, &length);
    CHECK(fprintf(file, "%20000d", 42) == 20000 && fclose(file) == 0 && length == 20000 && !text[length]);
    int number;
    file = fmemopen(text, length, "r");
    CHECK(fscanf(file, "%d", &number) == 1 && number == 42 && feof(file) && fclose(file) == 0);
}

int main(void) {
    static char buffer[100];
    for (int mode = 0; mode < 3; mode++) {
        FILE *file = tmpfile();
        CHECK(mode == 0 || setvbuf(file, buffer, mode == 1 ? _IOLBF : _IONBF, sizeof buffer) == 0);
        random_traffic(file);
    }
    modes();
    adopted_descriptors();
    reopened_descriptor();
    memory_streams();
}
