/* The system's names (POSIX). */
#ifndef _SYS_UTSNAME_H
#define _SYS_UTSNAME_H 1

struct utsname {
    char sysname[65], nodename[65], release[65], version[65], machine[65], domainname[65];
};

int uname(struct utsname *);

#endif
