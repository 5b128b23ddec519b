/* The two parts of a device's number. The low 12 and 8 bits of each lie where they did in a shorter one. */
#ifndef _SYS_SYSMACROS_H
#define _SYS_SYSMACROS_H 1

#define major(device) ((unsigned)((unsigned long)(device) >> 32 & 0xfffff000) | (unsigned)((device) >> 8 & 0xfff))
#define minor(device) ((unsigned)((unsigned long)(device) >> 12 & 0xffffff00) | (unsigned)((device) & 0xff))
#define makedev(high, low) \
    (((high) & 0xfffff000UL) << 32 | ((high) & 0xfffUL) << 8 | ((low) & 0xffffff00UL) << 12 | ((low) & 0xffUL))

#endif
