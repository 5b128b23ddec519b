/* Data types (POSIX). */
#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H 1

#include <bits/types.h>

/* newlib has these here too. */
#ifdef __FOLLOWS_NEWLIB
typedef __UINT8_TYPE__ uint8_t;
typedef __UINT16_TYPE__ uint16_t;
typedef __UINT32_TYPE__ uint32_t;
typedef __UINT64_TYPE__ uint64_t;
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
#endif

/* On Linux, programs expect the byte order here. Without it, `#if BYTE_ORDER == BIG_ENDIAN` would quietly hold. */
#if defined __linux__ && defined __DEFAULT_VISIBLE
#include <endian.h>
#endif

#endif
