// The user database: lines of name:password:user:group:comment:home:shell.

#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int parse(char *line, struct passwd *entry) {
    char *fields[7];
    for (int i = 0; i < 7; i++) {
        if (!(fields[i] = strsep(&line, ":\n")))
            return 0;
    }
    uid_t user = strtoul(fields[2], NULL, 10);
    gid_t group = strtoul(fields[3], NULL, 10);
    *entry = (struct passwd){fields[0], fields[1], user, group, fields[4], fields[5], fields[6]};
    return 1;
}

// Finds by name, or by number if there is no name.
static struct passwd *find(const char *name, uid_t user) {
    static struct passwd entry;
    static char *line;
    static size_t capacity;
    FILE *file = fopen("/etc/passwd", "re");
    if (!file)
        return NULL;
    int is_found = 0;
    while (!is_found && getdelim(&line, &capacity, '\n', file) > 0)
        is_found = parse(line, &entry) && (name ? strcmp(entry.pw_name, name) == 0 : entry.pw_uid == user);
    fclose(file);
    return is_found ? &entry : NULL;
}

struct passwd *getpwnam(const char *name) {
    return find(name, 0);
}

struct passwd *getpwuid(uid_t user) {
    return find(NULL, user);
}
