// What the system says of itself.
#define _GNU_SOURCE
#include "../support.h"
#include <sys/random.h>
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

int main(void) {
    check_machine();
}
