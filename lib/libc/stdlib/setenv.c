// Changing the environment. Replaced strings are never freed, since getenv's callers may hold them.

#include "os.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int is_named(const char *entry, const char *name, size_t length) {
    return strncmp(entry, name, length) == 0 && entry[length] == '=';
}

int unsetenv(const char *name) {
    if (!*name || strchr(name, '='))
        return __fail(EINVAL);
    char **kept = __environ;
    for (char **entry = __environ; entry && *entry; entry++) {
        if (!is_named(*entry, name, strlen(name)))
            *kept++ = *entry;
    }
    if (kept)
        *kept = NULL;
    return 0;
}

int putenv(char *assignment) {
    static char **allocated;
    size_t length = strcspn(assignment, "="), count = 0;
    if (!assignment[length])
        return unsetenv(assignment);
    for (; __environ && __environ[count]; count++) {
        if (is_named(__environ[count], assignment, length)) {
            __environ[count] = assignment;
            return 0;
        }
    }
    char **entries = malloc((count + 2) * sizeof *entries);
    if (!entries)
        return -1;
    memcpy(entries, __environ, count * sizeof *entries);
    entries[count] = assignment;
    entries[count + 1] = NULL;
    if (allocated == __environ)
        free(allocated);
    __environ = allocated = entries;
    return 0;
}

int setenv(const char *name, const char *value, int overwrite) {
    if (!*name || strchr(name, '='))
        return __fail(EINVAL);
    const char *old_value = getenv(name);
    if (old_value && (!overwrite || strcmp(old_value, value) == 0))
        return 0;
    char *assignment = malloc(strlen(name) + strlen(value) + 2);
    if (!assignment)
        return -1;
    strcat(strcat(strcpy(assignment, name), "="), value);
    if (putenv(assignment) == 0)
        return 0;
    free(assignment);
    return -1;
}

int clearenv(void) {
    __environ = NULL;
    return 0;
}
