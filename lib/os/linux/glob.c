// The paths that match a pattern. Components without wildcards are copied to the path as they stand. For any other,
// the directory so far is read, and each entry that matches goes on with the rest of the pattern.

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct search {
    glob_t *found;
    int flags;
    int (*on_error)(const char *, int);
    char path[PATH_MAX + 1]; // With room for a mark.
};

static int add(glob_t *found, const char *path) {
    // The list doubles whenever its length is a power of two.
    size_t count = found->gl_pathc, length = found->gl_offs + count;
    char **list = count & (count - 1) ? found->gl_pathv : reallocarray(found->gl_pathv, length + count + 2, sizeof *list);
    if (!list)
        return GLOB_NOSPACE;
    found->gl_pathv = list;
    if (!(list[length] = strdup(path)))
        return GLOB_NOSPACE;
    list[length + 1] = NULL;
    found->gl_pathc++;
    return 0;
}

static int add_if_present(struct search *search, char *end) {
    struct stat status;
    if (lstat(search->path, &status) < 0)
        return 0;
    if ((search->flags & GLOB_MARK) && end[-1] != '/' && stat(search->path, &status) == 0 && S_ISDIR(status.st_mode))
        strcpy(end, "/");
    return add(search->found, search->path);
}

static int failure_to_read(const struct search *search, const char *directory) {
    if (errno == ENOTDIR)
        return 0;
    return (search->on_error && search->on_error(directory, errno)) || (search->flags & GLOB_ERR) ? GLOB_ABORTED : 0;
}

static int extend(struct search *search, char *end, char *pattern);

static int extend_by_entries(struct search *search, char *end, char *pattern) {
    const char *name = end == search->path ? "." : search->path;
    DIR *directory = opendir(name);
    if (!directory)
        return failure_to_read(search, name);
    int flags = (search->flags & GLOB_PERIOD ? 0 : FNM_PERIOD) | (search->flags & GLOB_NOESCAPE ? FNM_NOESCAPE : 0), error = 0;
    char *rest = strchrnul(pattern, '/'), separator = *rest;
    for (struct dirent *entry; !error && (entry = readdir(directory));) {
        *rest = '\0';
        int matches = fnmatch(pattern, entry->d_name, flags) == 0;
        *rest = separator;
        if (matches && strlen(entry->d_name) < (size_t)(search->path + PATH_MAX - end))
            error = extend(search, stpcpy(end, entry->d_name), rest);
    }
    closedir(directory);
    return error;
}

static int extend(struct search *search, char *end, char *pattern) {
    char *component = pattern, *component_in_path = end;
    for (; *pattern; *end++ = *pattern++) {
        if (strchr("*?[", *pattern)) {
            *component_in_path = '\0';
            return extend_by_entries(search, component_in_path, component);
        }
        if (end == search->path + PATH_MAX - 1)
            return 0;
        pattern += *pattern == '\\' && pattern[1] && !(search->flags & GLOB_NOESCAPE);
        if (*pattern == '/')
            component = pattern + 1, component_in_path = end + 1;
    }
    *end = '\0';
    return add_if_present(search, end);
}

// Puts the home that ~ or ~NAME stands for into the path, and gives the rest of the pattern.
static char *take_home(struct search *search, char *pattern) {
    char *rest = strchrnul(pattern, '/'), separator = *rest;
    const char *home = pattern + 1 == rest ? getenv("HOME") : NULL;
    if (!home) {
        *rest = '\0';
        struct passwd *user = pattern[1] ? getpwnam(pattern + 1) : getpwuid(getuid());
        *rest = separator;
        home = user ? user->pw_dir : NULL;
    }
    return home && strlen(home) < PATH_MAX ? (strcpy(search->path, home), rest) : pattern;
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found) {
    enum { KNOWN = GLOB_ERR | GLOB_MARK | GLOB_NOSORT | GLOB_DOOFFS | GLOB_NOCHECK | GLOB_APPEND | GLOB_NOESCAPE | GLOB_PERIOD | GLOB_TILDE };
    if (!(flags & GLOB_APPEND)) {
        size_t offset = flags & GLOB_DOOFFS ? found->gl_offs : 0;
        *found = (glob_t){.gl_offs = offset};
        if (offset && !(found->gl_pathv = calloc(offset + 1, sizeof(char *))))
            return GLOB_NOSPACE;
    }
    if (flags & ~KNOWN)
        return GLOB_NOSYS;
    char *copy = strdup(pattern);
    if (!copy)
        return GLOB_NOSPACE;
    struct search search = {found, flags, on_error, ""};
    char *rest = (flags & GLOB_TILDE) && *copy == '~' ? take_home(&search, copy) : copy;
    size_t earlier = found->gl_pathc;
    int error = extend(&search, strchr(search.path, '\0'), rest);
    free(copy);
    if (found->gl_pathc == earlier)
        return error ? error : flags & GLOB_NOCHECK ? add(found, pattern) : GLOB_NOMATCH;
    if (!(flags & GLOB_NOSORT))
        qsort(found->gl_pathv + found->gl_offs + earlier, found->gl_pathc - earlier, sizeof(char *), by_name);
    return error;
}

void globfree(glob_t *found) {
    while (found->gl_pathc > 0)
        free(found->gl_pathv[found->gl_offs + --found->gl_pathc]);
    free(found->gl_pathv);
    found->gl_pathv = NULL;
}
