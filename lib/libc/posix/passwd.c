// The user database: lines of name:password:user:group:comment:home:shell.

#include <pwd.h>

#define ACCOUNTS "/etc/passwd"
typedef struct passwd Entry;
#include "accounts.h"

static size_t room_for(const char *line) {
    return strlen(line) + 1;
}

static struct passwd *parse(const char *line, struct passwd *entry, char *buffer) {
    strcpy(buffer, line);
    entry->pw_name = next_field(&buffer);
    entry->pw_passwd = next_field(&buffer);
    entry->pw_uid = strtoul(next_field(&buffer), NULL, 10);
    entry->pw_gid = strtoul(next_field(&buffer), NULL, 10);
    entry->pw_gecos = next_field(&buffer);
    entry->pw_dir = next_field(&buffer);
    entry->pw_shell = next_field(&buffer);
    return entry;
}

struct passwd *getpwnam(const char *name) {
    return keep(find_account(name, 0));
}

struct passwd *getpwuid(uid_t user) {
    return keep(find_account(NULL, user));
}

int getpwnam_r(const char *name, struct passwd *entry, char *buffer, size_t size, struct passwd **result) {
    return hand_over(find_account(name, 0), entry, buffer, size, result);
}

int getpwuid_r(uid_t user, struct passwd *entry, char *buffer, size_t size, struct passwd **result) {
    return hand_over(find_account(NULL, user), entry, buffer, size, result);
}
