// Facts about the system.

#include "os.h"
#include "page_size.h"
#include <errno.h>
#include <unistd.h>

enum { TICKS_PER_SECOND = 100 };

long __os_configuration(int name);

long sysconf(int name) {
#ifdef __linux__
    if (name != _SC_PAGESIZE && name != _SC_CLK_TCK)
        return __os_configuration(name);
#endif
    return name == _SC_PAGESIZE ? (long)PAGE_SIZE : name == _SC_CLK_TCK ? TICKS_PER_SECOND : __fail(EINVAL);
}

int getpagesize(void) {
    return PAGE_SIZE;
}
