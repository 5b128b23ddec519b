// What the system says of itself, its users and its locale.
#define _GNU_SOURCE
#include "../support.h"
#include <errno.h>
#include <grp.h>
#include <langinfo.h>
#include <libgen.h>
#include <pwd.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#if BYTE_ORDER != LITTLE_ENDIAN || BYTE_ORDER == BIG_ENDIAN
#error "the byte order is not defined where glibc defines it"
#endif

static void check_machine(void) {
    struct utsname names;
    CHECK(uname(&names) == 0 && strcmp(names.sysname, "Linux") == 0 && sysconf(_SC_NPROCESSORS_ONLN) > 0);
    CHECK(getentropy(&names, 8) == 0);
}

static void check_limits(void) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0 && sysconf(_SC_OPEN_MAX) == (long)limit.rlim_cur);
    CHECK(sysconf(_SC_PHYS_PAGES) > sysconf(_SC_AVPHYS_PAGES) && sysconf(_SC_AVPHYS_PAGES) > 0 && sysconf(-1) < 0 && errno == EINVAL);
}

static void check_accounts(void) {
    struct passwd user, *found_user;
    struct group group, *found_group;
    char buffer[1000];
    CHECK(strcmp(getpwuid(0)->pw_name, "root") == 0 && getpwnam("root")->pw_dir[0] == '/' && !getpwnam("roo"));
    CHECK(getpwnam_r("root", &user, buffer, sizeof buffer, &found_user) == 0 && found_user == &user && user.pw_uid == 0);
    CHECK(getpwuid_r(0, &user, buffer, 5, &found_user) == ERANGE && !found_user);
    CHECK(strcmp(getgrgid(0)->gr_name, "root") == 0 && getgrnam("root")->gr_gid == 0);
    CHECK(getgrgid_r(0, &group, buffer + 1, 999, &found_group) == 0 && found_group == &group && IS_ALIGNED(group.gr_mem, sizeof(char *)));
    CHECK(getgrnam_r("no such group", &group, buffer, sizeof buffer, &found_group) == 0 && !found_group);
}

static void check_locale(void) {
    const char *first = nl_langinfo(ABDAY_1), *last = nl_langinfo(ABMON_12);
    CHECK(strcmp(first, "Sun") == 0 && strcmp(last, "Dec") == 0 && strcmp(nl_langinfo(MON_9), "September") == 0);
    CHECK(strcmp(nl_langinfo(T_FMT), "%H:%M:%S") == 0 && strcmp(nl_langinfo(RADIXCHAR), ".") == 0 && !*nl_langinfo(ERA));
}

int main(int count, char **words) {
    CHECK(program_invocation_name == words[0] && strcmp(program_invocation_short_name, basename(words[0])) == 0);
    check_machine();
    check_limits();
    check_accounts();
    check_locale();
}
