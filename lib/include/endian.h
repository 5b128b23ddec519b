/* Byte order (POSIX). */
#ifndef _ENDIAN_H
#define _ENDIAN_H 1

#define __LITTLE_ENDIAN __ORDER_LITTLE_ENDIAN__
#define __BIG_ENDIAN __ORDER_BIG_ENDIAN__
#define __BYTE_ORDER __BYTE_ORDER__
#ifndef BYTE_ORDER
#define LITTLE_ENDIAN __LITTLE_ENDIAN
#define BIG_ENDIAN __BIG_ENDIAN
#define BYTE_ORDER __BYTE_ORDER
#endif

#if __BYTE_ORDER == __LITTLE_ENDIAN
#define __AS_BIG(bits, x) __builtin_bswap##bits(x)
#define __AS_LITTLE(bits, x) ((__UINT##bits##_TYPE__)(x))
#else
#define __AS_BIG(bits, x) ((__UINT##bits##_TYPE__)(x))
#define __AS_LITTLE(bits, x) __builtin_bswap##bits(x)
#endif

#define htobe16(x) __AS_BIG(16, x)
#define be16toh(x) __AS_BIG(16, x)
#define htobe32(x) __AS_BIG(32, x)
#define be32toh(x) __AS_BIG(32, x)
#define htobe64(x) __AS_BIG(64, x)
#define be64toh(x) __AS_BIG(64, x)
#define htole16(x) __AS_LITTLE(16, x)
#define le16toh(x) __AS_LITTLE(16, x)
#define htole32(x) __AS_LITTLE(32, x)
#define le32toh(x) __AS_LITTLE(32, x)
#define htole64(x) __AS_LITTLE(64, x)
#define le64toh(x) __AS_LITTLE(64, x)

#endif
