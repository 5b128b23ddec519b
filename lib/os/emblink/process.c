// What a process can learn about itself. There is one user, whose number is 0.

#include "kernel.h"
#include <errno.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

pid_t getpid(void) {
    return KERNEL_CALL(GETPID, 0, 0, 0);
}

uid_t getuid(void) {
    return 0;
}

uid_t geteuid(void) {
    return 0;
}

gid_t getgid(void) {
    return 0;
}

gid_t getegid(void) {
    return 0;
}

int getrusage(int who, struct rusage *usage) {
    clock_t used = who == RUSAGE_SELF ? clock() : 0;
    *usage = (struct rusage){.ru_utime = {used / CLOCKS_PER_SEC, used % CLOCKS_PER_SEC}};
    return 0;
}

clock_t times(struct tms *usage) {
    *usage = (struct tms){.tms_utime = clock() / (CLOCKS_PER_SEC / 100)};
    return usage->tms_utime;
}
