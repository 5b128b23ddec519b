// Finding files by pattern, and walking a tree that has links.
#define _GNU_SOURCE
#include "../support.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *globbed(const char *pattern, int flags) {
    static char text[200];
    glob_t found;
    int error = glob(pattern, flags, NULL, &found);
    char *end = strcpy(text, error == GLOB_NOMATCH ? "none" : error ? "error" : "");
    for (size_t i = 0; !error && i < found.gl_pathc; i++)
        end += sprintf(end, "%s;", found.gl_pathv[i]);
    globfree(&found);
    return text;
}

static void check_patterns(void) {
    CHECK_TEXT(globbed("top/*", GLOB_MARK), "top/*;top/a.c;top/b.c;top/broken;top/sub/;");
    CHECK_TEXT(globbed("t?p/*/[a-c].*", 0), "top/sub/c.c;");
    CHECK_TEXT(globbed("top/*/", 0), "top/sub/;");
    CHECK_TEXT(globbed("top/\\*", 0), "top/*;");
    CHECK_TEXT(globbed("top/*n", GLOB_PERIOD), "top/.hidden;top/broken;");
    CHECK_TEXT(globbed("top/*.h", 0), "none");
    CHECK_TEXT(globbed("top/*.h", GLOB_NOCHECK), "top/*.h;");
    CHECK_TEXT(globbed("absent/*", GLOB_ERR), "error");
    CHECK(setenv("HOME", "top", 1) == 0);
    CHECK_TEXT(globbed("~/a*", GLOB_TILDE), "top/a.c;");
    glob_t found = {.gl_offs = 2};
    CHECK(glob("top/s*", GLOB_DOOFFS, NULL, &found) == 0 && glob("top/?.c", GLOB_DOOFFS | GLOB_APPEND, NULL, &found) == 0);
    CHECK(found.gl_pathc == 3 && !found.gl_pathv[1] && strcmp(found.gl_pathv[3], "top/a.c") == 0 && !found.gl_pathv[5]);
}

static int counts[FTW_SLN + 1];

static int count(const char *path, const struct stat *status, int kind, struct FTW *place) {
    counts[kind]++;
    CHECK(strcmp(path + place->base, "c.c") != 0 || (place->level == 2 && S_ISREG(status->st_mode)));
    return 0;
}

static int stop(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return place->level * 7;
}

static int erase(const char *path, const struct stat *status, int kind, struct FTW *place) {
    counts[kind]++;
    return remove(path);
}

static void check_walking(void) {
    CHECK(nftw("top/", count, 1, 0) == 0 && counts[FTW_D] == 2 && counts[FTW_F] == 5 && counts[FTW_SLN] == 1);
    CHECK(nftw("top", stop, 9, 0) == 7 && nftw("absent", stop, 9, 0) == -1 && errno == ENOENT);
    CHECK(nftw("top", erase, 9, FTW_DEPTH | FTW_PHYS) == 0 && counts[FTW_DP] == 2 && counts[FTW_SL] == 2);
    CHECK(access("top", F_OK) < 0);
}

int main(void) {
    static const char *const files[] = {"top/b.c", "top/a.c", "top/*", "top/.hidden", "top/sub/c.c"};
    CHECK(mkdir("top", 0700) == 0 && mkdir("top/sub", 0700) == 0);
    CHECK(symlink("..", "top/sub/up") == 0 && symlink("nowhere", "top/broken") == 0);
    for (size_t i = 0; i < COUNT(files); i++)
        CHECK(close(creat(files[i], 0600)) == 0);
    check_patterns();
    check_walking();
}
