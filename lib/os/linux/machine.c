// The machine's names, and its processors.
#define _DEFAULT_SOURCE
#include "system_call.h"
#include <errno.h>
#include <sched.h>
#include <string.h>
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

long __os_processor_count(void) {
    unsigned long allowed[16] = {0};
    long count = 0;
    SYSTEM_CALL(SCHED_GETAFFINITY, 0, sizeof allowed, allowed);
    for (int i = 0; i < 16; i++)
        count += __builtin_popcountl(allowed[i]);
    return count ? count : 1;
}

int sched_yield(void) {
    return SYSTEM_CALL(SCHED_YIELD, 0);
}
