// Facts about the system.

#include "os.h"
#include "page_size.h"
#include <errno.h>
#include <unistd.h>

enum { TICKS_PER_SECOND = 100 };

long __os_processor_count(void);

long sysconf(int name) {
#ifdef __linux__
    if (name == _SC_NPROCESSORS_CONF || name == _SC_NPROCESSORS_ONLN)
        return __os_processor_count();
#endif
    return name == _SC_PAGESIZE ? (long)PAGE_SIZE : name == _SC_CLK_TCK ? TICKS_PER_SECOND : __fail(EINVAL);
}

int getpagesize(void) {
    return PAGE_SIZE;
}
