// nftw. A directory is read whole before its entries are visited, so only one is ever open.

#include "os.h"
#include "unused.h"
#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct walk {
    int (*visit)(const char *, const struct stat *, int, struct FTW *);
    int flags;
    char path[PATH_MAX];
};

struct node {
    const struct node *parent;
    struct stat status;
    struct FTW place;
};

static int is_child(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

// Whether a link has led back to a directory above, or the walk must stay off the file system that this is on.
static int is_passed_over(const struct walk *walk, const struct node *node) {
    for (const struct node *above = node->parent; above; above = above->parent) {
        if (above->status.st_dev == node->status.st_dev ? above->status.st_ino == node->status.st_ino : walk->flags & FTW_MOUNT)
            return 1;
    }
    return 0;
}

static int kind_of(const struct walk *walk, struct stat *status) {
    if ((walk->flags & FTW_PHYS ? lstat : stat)(walk->path, status) == 0)
        return S_ISDIR(status->st_mode) ? FTW_D : S_ISLNK(status->st_mode) ? FTW_SL : FTW_F;
    if (errno != ENOENT && errno != ELOOP && errno != EACCES)
        return -1;
    return lstat(walk->path, status) == 0 ? FTW_SLN : FTW_NS;
}

static int walk_from(struct walk *walk, const struct node *parent, int base) {
    struct node node = {parent, .place = {base, parent ? parent->place.level + 1 : 0}};
    int kind = kind_of(walk, &node.status), count = 0;
    if (kind < 0 || (kind == FTW_NS && !parent))
        return -1;
    if (kind != FTW_NS && is_passed_over(walk, &node))
        return 0;
    struct dirent **entries = NULL;
    if (kind == FTW_D && (count = scandir(walk->path, &entries, is_child, NULL)) < 0) {
        if (errno != EACCES)
            return -1;
        kind = FTW_DNR;
    }
    int is_visited_last = kind == FTW_D && (walk->flags & FTW_DEPTH);
    int result = is_visited_last ? 0 : walk->visit(walk->path, &node.status, kind, &node.place);
    size_t length = strlen(walk->path), start = length + (walk->path[length - 1] != '/');
    for (int i = 0; i < count; free(entries[i++])) {
        if (result == 0 && start + strlen(entries[i]->d_name) >= sizeof walk->path)
            result = __fail(ENAMETOOLONG);
        if (result == 0) {
            walk->path[start - 1] = '/';
            strcpy(walk->path + start, entries[i]->d_name);
            result = walk_from(walk, &node, start);
        }
    }
    free(entries);
    walk->path[length] = '\0';
    return result == 0 && is_visited_last ? walk->visit(walk->path, &node.status, FTW_DP, &node.place) : result;
}

int nftw(const char *path, int (*visit)(const char *, const struct stat *, int, struct FTW *), UNUSED int most_open, int flags) {
    struct walk walk = {visit, flags, ""};
    size_t length = strlen(path);
    if (flags & ~(FTW_PHYS | FTW_MOUNT | FTW_DEPTH))
        return __fail(EINVAL);
    if (length >= sizeof walk.path)
        return __fail(ENAMETOOLONG);
    while (length > 1 && path[length - 1] == '/')
        length--;
    const char *slash = strrchr(memcpy(walk.path, path, length), '/');
    return walk_from(&walk, NULL, slash ? slash + 1 - walk.path : 0);
}
