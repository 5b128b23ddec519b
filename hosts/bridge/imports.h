// All that embcc-iso and embcc.wasm ask of the system. In WebAssembly these are the imports of the module
// "embcc", and a pointer is an offset into the exported memory.
//
// A call that has text or bytes to give keeps them as its *reply*, for embcc_reply to fetch. Names and paths
// are UTF-8.

#ifndef EMBCC_IMPORTS_H
#define EMBCC_IMPORTS_H

#include <stddef.h>

// What the functions of type int return.
enum {
    EMBCC_DONE,
    EMBCC_NOT_FOUND,
    EMBCC_IS_FOLDER,
    EMBCC_IS_SPECIAL,
    EMBCC_PERMISSION_DENIED,
    EMBCC_NO_SPACE,
    EMBCC_FAILED // The reply says why.
};

// Returns the size of the last reply, and copies it to `buffer` if it fits.
size_t embcc_reply(void *buffer, size_t capacity);

// Replies with a word of the command line; 0 is the first after the program's name.
int embcc_argument(size_t index);
// Replies with the value of an environment variable.
int embcc_environment(const char *name);
// Replies with the triple of the machine in use.
int embcc_machine(void);
// Seconds since 1970 began, in UTC.
long long embcc_now(void);

// Replies with the whole of a file.
int embcc_read_file(const char *path);
// Writes a new file beside `path`, whole or not at all, and replies with its path. A special file is written in
// place instead, and the reply is empty.
int embcc_stage_file(const char *path, const void *bytes, size_t size, int is_executable);
// Puts such a new file in place of `path`, atomically.
int embcc_commit_file(const char *staged, const char *path);
// EMBCC_DONE for a regular file. The reply is then a text that only this file has, or empty if the system
// cannot tell files apart.
int embcc_probe(const char *path);
int embcc_remove_file(const char *path);
int embcc_create_folder(const char *path);

// Replies with at most `limit` more bytes of standard input; with none at its end.
int embcc_read_input(size_t limit);
// Writes everything to standard output (1) or standard error (2), and flushes it.
int embcc_print(int stream, const void *bytes, size_t size);
// Does not return.
void embcc_exit(int status);

// The one export: runs the command, and returns its exit status.
int embcc_main(void);

#endif
