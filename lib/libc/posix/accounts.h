// The files of users and of groups, whose lines start name:password:number. The includer defines the file as
// ACCOUNTS, the type Entry, and the two functions below.
#pragma once

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// How large a buffer the entry of this line points into.
static size_t room_for(const char *line);
static Entry *parse(const char *line, Entry *entry, char *buffer);

// Gives the line with this name, or with this number if there is no name, for the caller to free.
// Without one, errno is 0 unless the file exists and could not be read.
static char *find_account(const char *name, unsigned number) {
    FILE *file = fopen(ACCOUNTS, "re");
    char *line = NULL;
    int is_found = 0;
    for (size_t capacity = 0; file && !is_found && getdelim(&line, &capacity, '\n', file) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        char *password = strchr(line, ':'), *digits = password ? strchr(password + 1, ':') : NULL, *end;
        if (!digits++)
            continue;
        unsigned long found = strtoul(digits, &end, 10);
        is_found = end > digits && *end == ':' &&
                   (name ? strlen(name) == (size_t)(password - line) && !strncmp(line, name, password - line) : found == number);
    }
    int error = (file ? feof(file) : errno == ENOENT) ? 0 : errno;
    if (file)
        fclose(file);
    return is_found ? line : (free(line), errno = error, NULL);
}

// Fields that a line lacks are empty.
static char *next_field(char **rest) {
    return *rest ? strsep(rest, ":") : "";
}

// Frees the line, as does the next. The entry lasts until the next call.
static Entry *keep(char *line) {
    static Entry entry;
    static char *kept;
    char *buffer = line ? realloc(kept, room_for(line)) : NULL;
    Entry *result = buffer ? parse(line, &entry, kept = buffer) : NULL;
    free(line);
    return result;
}

static int hand_over(char *line, Entry *entry, char *buffer, size_t size, Entry **result) {
    *result = line && room_for(line) <= size ? parse(line, entry, buffer) : NULL;
    int error = *result ? 0 : line ? ERANGE : errno;
    free(line);
    return error;
}
