// The group database: lines of name:password:group:member,member.

#include <grp.h>

#define ACCOUNTS "/etc/group"
typedef struct group Entry;
#include "accounts.h"

// The line, and then the list of its members, with room to align that.
static size_t room_for(const char *line) {
    size_t pointers = 3;
    for (const char *comma = line; (comma = strchr(comma, ',')); comma++)
        pointers++;
    return strlen(line) + 1 + pointers * sizeof(char *);
}

static struct group *parse(const char *line, struct group *entry, char *buffer) {
    char *end = stpcpy(buffer, line) + 1, **member = (char **)(end + -(size_t)end % sizeof *member);
    entry->gr_name = next_field(&buffer);
    entry->gr_passwd = next_field(&buffer);
    entry->gr_gid = strtoul(next_field(&buffer), NULL, 10);
    entry->gr_mem = member;
    while ((*member = strtok_r(NULL, ",", &buffer)))
        member++;
    return entry;
}

struct group *getgrnam(const char *name) {
    return keep(find_account(name, 0));
}

struct group *getgrgid(gid_t group) {
    return keep(find_account(NULL, group));
}

int getgrnam_r(const char *name, struct group *entry, char *buffer, size_t size, struct group **result) {
    return hand_over(find_account(name, 0), entry, buffer, size, result);
}

int getgrgid_r(gid_t group, struct group *entry, char *buffer, size_t size, struct group **result) {
    return hand_over(find_account(NULL, group), entry, buffer, size, result);
}
