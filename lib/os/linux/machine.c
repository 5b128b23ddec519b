// The machine's names, its processors and its limits.
#define _DEFAULT_SOURCE
#include "page_size.h"
#include "system_call.h"
#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

int uname(struct utsname *names) {
    return SYSTEM_CALL(UNAME, names);
}

int gethostname(char *name, size_t size) {
    struct utsname names;
    SYSTEM_CALL(UNAME, &names);
    return strlcpy(name, names.nodename, size) < size ? 0 : __fail(ENAMETOOLONG);
}

static long processor_count(void) {
    unsigned long allowed[16] = {0};
    long count = 0;
    SYSTEM_CALL(SCHED_GETAFFINITY, 0, sizeof allowed, allowed);
    for (int i = 0; i < 16; i++)
        count += __builtin_popcountl(allowed[i]);
    return count ? count : 1;
}

static long memory_pages(int only_free) {
    struct {
        unsigned long uptime, loads[3], total, free, others[7];
        unsigned unit, reserved[3];
    } memory;
    return SYSTEM_CALL(SYSINFO, &memory) < 0 ? -1 : (long)((only_free ? memory.free : memory.total) * memory.unit / PAGE_SIZE);
}

// No limit is -1, as sysconf says it too.
static long limit_of(int resource) {
    struct rlimit limit;
    return LONG_SYSTEM_CALL(PRLIMIT, 0, resource, NULL, &limit) < 0 ? -1 : (long)limit.rlim_cur;
}

long __os_configuration(int name) {
    enum { LEAST_ROOM_FOR_ARGUMENTS = 128 << 10 };
    switch (name) {
    case _SC_NPROCESSORS_CONF: case _SC_NPROCESSORS_ONLN: return processor_count();
    case _SC_PHYS_PAGES: case _SC_AVPHYS_PAGES: return memory_pages(name == _SC_AVPHYS_PAGES);
    case _SC_OPEN_MAX: return limit_of(RLIMIT_NOFILE);
    case _SC_CHILD_MAX: return limit_of(RLIMIT_NPROC);
    case _SC_ARG_MAX: return LEAST_ROOM_FOR_ARGUMENTS;
    case _SC_NGROUPS_MAX: return NGROUPS_MAX;
    case _SC_LINE_MAX: return LINE_MAX;
    case _SC_IOV_MAX: return IOV_MAX;
    case _SC_HOST_NAME_MAX: return HOST_NAME_MAX;
    case _SC_GETPW_R_SIZE_MAX: case _SC_GETGR_R_SIZE_MAX: return 1024;
    default: return __fail(EINVAL);
    }
}

int sched_yield(void) {
    return SYSTEM_CALL(SCHED_YIELD, 0);
}
