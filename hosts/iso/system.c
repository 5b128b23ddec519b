// The system's side of ../bridge/imports.h, in ISO C alone. It serves embcc-iso, and embcc.wasm once that has
// been translated to C.
//
// ISO C names few error numbers and signals, so each of the others is used only where a macro shows that it
// exists. docs/hosts.md lists what such a host cannot do.

#include "../bridge/imports.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// The largest input, which also ends a read from an endless device.
#define MAX_FILE_SIZE (1L << 30)
#define MAX_TEMPORARY_NAMES 1000

static int word_count;
static char **words;

static const void *reply;
static size_t reply_size;
// Holds the reply when that is not someone else's string.
static char *storage;
static size_t storage_size;

static int answer(int status, const void *bytes, size_t size) {
    reply = bytes;
    reply_size = size;
    return status;
}

static int answer_text(int status, const char *text) {
    return text ? answer(status, text, strlen(text)) : EMBCC_NOT_FOUND;
}

static void reserve(size_t size) {
    if (size <= storage_size)
        return;
    storage = realloc(storage, size);
    storage_size = size;
    if (!storage) {
        fputs("embcc: error: out of memory\n", stderr);
        exit(1);
    }
}

// The status for an error number. A library that sets none is taken to mean `unexplained`.
static int failure(int number, int unexplained) {
    switch (number) {
    case 0:
        return answer_text(unexplained, "The C library gives no reason");
#ifdef ENOENT
    case ENOENT:
        return EMBCC_NOT_FOUND;
#endif
#ifdef ENOTDIR
    case ENOTDIR:
        return EMBCC_NOT_FOUND;
#endif
#ifdef EISDIR
    case EISDIR:
        return EMBCC_IS_FOLDER;
#endif
#ifdef EACCES
    case EACCES:
        return EMBCC_PERMISSION_DENIED;
#endif
#ifdef ENOSPC
    case ENOSPC:
        return EMBCC_NO_SPACE;
#endif
    default:
        return answer_text(EMBCC_FAILED, strerror(number));
    }
}

size_t embcc_reply(void *buffer, size_t capacity) {
    if (reply_size > 0 && reply_size <= capacity)
        memcpy(buffer, reply, reply_size);
    return reply_size;
}

int embcc_argument(size_t index) {
    return answer_text(EMBCC_DONE, index + 1 < (size_t)word_count ? words[index + 1] : NULL);
}

int embcc_environment(const char *name) {
    return answer_text(EMBCC_DONE, getenv(name));
}

int embcc_machine(void) {
#if defined __x86_64__ && defined __linux__
    return answer_text(EMBCC_DONE, "x86_64-linux");
#elif defined __x86_64__ && defined __EmbLinkOS__
    return answer_text(EMBCC_DONE, "x86_64-emblink");
#else
    return EMBCC_NOT_FOUND;
#endif
}

// The meaning of a time_t is the library's secret, so this counts from the calendar.
long long embcc_now(void) {
    time_t now = time(NULL);
    const struct tm *utc = now == (time_t)-1 ? NULL : gmtime(&now);
    if (!utc)
        return 0;
    long long year = utc->tm_year;
    long long leap_days = (year - 69) / 4 - (year - 1) / 100 + (year + 299) / 400;
    long long days = (year - 70) * 365 + leap_days + utc->tm_yday;
    return ((days * 24 + utc->tm_hour) * 60 + utc->tm_min) * 60 + utc->tm_sec;
}

static int read_all(FILE *file) {
    size_t size = 0;
    while (!feof(file)) {
        if (size > MAX_FILE_SIZE)
            return answer_text(EMBCC_FAILED, "File is larger than 1 GiB");
        if (size == storage_size)
            reserve(size + size / 2 + 65536);
        errno = 0;
        size += fread(storage + size, 1, storage_size - size, file);
        if (ferror(file))
            return failure(errno, EMBCC_FAILED);
    }
    return answer(EMBCC_DONE, storage, size);
}

// Opens a file without a buffer, and gives it to `use`.
static int examine(const char *path, int (*use)(FILE *)) {
    errno = 0;
    FILE *file = fopen(path, "rb");
    if (!file)
        return failure(errno, EMBCC_NOT_FOUND);
    setvbuf(file, NULL, _IONBF, 0);
    int status = use(file);
    fclose(file);
    return status;
}

int embcc_read_file(const char *path) {
    return examine(path, read_all);
}

// A pipe or a terminal cannot seek, a device such as the null one stays where it is, and a folder cannot be read.
static int classify(FILE *file) {
    if (fseek(file, 1, SEEK_SET) != 0 || ftell(file) != 1)
        return EMBCC_IS_SPECIAL;
    errno = 0;
    if (fgetc(file) == EOF && ferror(file))
        return failure(errno, EMBCC_IS_FOLDER);
    return answer_text(EMBCC_DONE, "");
}

static int starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

int embcc_probe(const char *path) {
    // A disk, or /dev/stdout when it is redirected, would pass for a regular file.
    if ((starts_with(path, "/dev/") && !starts_with(path, "/dev/shm/")) || starts_with(path, "/proc/"))
        return EMBCC_IS_SPECIAL;
    return examine(path, classify);
}

static int write_all(FILE *file, const void *bytes, size_t size) {
    errno = 0;
    return fwrite(bytes, 1, size, file) == size && fflush(file) == 0 ? EMBCC_DONE : failure(errno, EMBCC_FAILED);
}

static int write_and_close(FILE *file, const void *bytes, size_t size) {
    if (!file)
        return failure(errno, EMBCC_FAILED);
    int status = write_all(file, bytes, size);
    return fclose(file) != 0 && status == EMBCC_DONE ? failure(errno, EMBCC_FAILED) : status;
}

// Makes a new file in the folder of `path`, and leaves its name in `storage`.
static FILE *create_beside(const char *path) {
    const char *slash = strrchr(path, '/');
    size_t folder_length = slash ? (size_t)(slash + 1 - path) : 0;
    reserve(folder_length + sizeof ".embcc-4294967295.tmp");
    memcpy(storage, path, folder_length);
    FILE *file = NULL;
    for (int attempt = 0; !file && attempt < MAX_TEMPORARY_NAMES; attempt++) {
        static unsigned long number;
        sprintf(storage + folder_length, ".embcc-%lu.tmp", number++ & 0xffffffff);
        errno = 0;
        file = fopen(storage, "wbx");
#ifdef EEXIST
        if (errno != EEXIST)
            break;
#endif
    }
    return file;
}

int embcc_stage_file(const char *path, const void *bytes, size_t size, int is_executable) {
    (void)is_executable;
    if (embcc_probe(path) == EMBCC_IS_SPECIAL) {
        // Opening standard output again would lose the offset that the shell shares with later commands.
        int status = strcmp(path, "/dev/stdout") == 0 ? write_all(stdout, bytes, size)
                                                      : write_and_close(fopen(path, "ab"), bytes, size);
        return status == EMBCC_DONE ? answer_text(status, "") : status;
    }
    FILE *file = create_beside(path);
    int status = write_and_close(file, bytes, size);
    if (status == EMBCC_DONE)
        return answer_text(status, storage);
    if (file)
        remove(storage);
    return status;
}

int embcc_commit_file(const char *staged, const char *path) {
    errno = 0;
    return rename(staged, path) == 0 ? EMBCC_DONE : failure(errno, EMBCC_FAILED);
}

int embcc_remove_file(const char *path) {
    errno = 0;
    return remove(path) == 0 ? EMBCC_DONE : failure(errno, EMBCC_FAILED);
}

int embcc_create_folder(const char *path) {
    int exists = embcc_probe(path) == EMBCC_IS_FOLDER;
    return exists ? EMBCC_DONE : answer_text(EMBCC_FAILED, "ISO C cannot make a folder");
}

int embcc_read_input(size_t limit) {
    reserve(limit);
    errno = 0;
    size_t size = feof(stdin) ? 0 : fread(storage, 1, limit, stdin);
    return ferror(stdin) ? failure(errno, EMBCC_FAILED) : answer(EMBCC_DONE, storage, size);
}

int embcc_print(int stream, const void *bytes, size_t size) {
    return write_all(stream == 1 ? stdout : stderr, bytes, size);
}

void embcc_exit(int status) {
    exit(status);
}

int main(int count, char **arguments) {
    word_count = count;
    words = arguments;
    // A write that fails is then an error like any other, and its temporary file is removed.
#ifdef SIGXFSZ
    signal(SIGXFSZ, SIG_IGN);
#endif
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);
#endif
    return embcc_main();
}
