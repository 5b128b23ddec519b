/* Settings of the fuses, kept in the ELF file for a programmer. A fuse is on when its bit is 0, so they join by `&`. */
#ifndef _AVR_FUSE_H
#define _AVR_FUSE_H 1

#include <avr/io.h>

#define FUSE_MEMORY_SIZE 3

#define FUSE_CKSEL0 (0xff & ~_BV(0))
#define FUSE_CKSEL1 (0xff & ~_BV(1))
#define FUSE_CKSEL2 (0xff & ~_BV(2))
#define FUSE_CKSEL3 (0xff & ~_BV(3))
#define FUSE_SUT0 (0xff & ~_BV(4))
#define FUSE_SUT1 (0xff & ~_BV(5))
#define FUSE_CKOUT (0xff & ~_BV(6))
#define FUSE_CKDIV8 (0xff & ~_BV(7))
#define FUSE_BODLEVEL0 (0xff & ~_BV(0))
#define FUSE_BODLEVEL1 (0xff & ~_BV(1))
#define FUSE_BODLEVEL2 (0xff & ~_BV(2))
#define FUSE_BOOTRST (0xff & ~_BV(0))
#define FUSE_BOOTSZ0 (0xff & ~_BV(1))
#define FUSE_BOOTSZ1 (0xff & ~_BV(2))
#define FUSE_EESAVE (0xff & ~_BV(3))
#define FUSE_WDTON (0xff & ~_BV(4))
#define FUSE_SPIEN (0xff & ~_BV(5))
#ifdef __AVR_LIKE_ATMEGA2560
#define FUSE_JTAGEN (0xff & ~_BV(6))
#define FUSE_OCDEN (0xff & ~_BV(7))
#define HFUSE_DEFAULT 0x99
#else
#define FUSE_DWEN (0xff & ~_BV(6))
#define FUSE_RSTDISBL (0xff & ~_BV(7))
#define HFUSE_DEFAULT (SIGNATURE_1 == 0x95 ? 0xd9 : 0xdf)
#endif

#define LFUSE_DEFAULT 0x62
#define EFUSE_DEFAULT (SIGNATURE_1 == 0x93 || SIGNATURE_1 == 0x94 ? 0xf9 : 0xff)

#ifndef __ASSEMBLER__
typedef struct {
    unsigned char low, high, extended;
} __fuse_t;

#define FUSEMEM __attribute__((__used__, __section__(".fuse")))
#define FUSES __fuse_t __fuse FUSEMEM
#endif

#endif
