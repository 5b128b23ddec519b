/* The common ones of BSD's shorthands. Vendors' headers define some of them too. */
#ifndef _SYS_CDEFS_H
#define _SYS_CDEFS_H 1

#ifndef __BEGIN_DECLS
#define __BEGIN_DECLS
#endif
#ifndef __END_DECLS
#define __END_DECLS
#endif
#ifndef __P
#define __P(parameters) parameters
#endif
#ifndef __CONCAT1
#define __CONCAT1(left, right) left##right
#endif
#ifndef __CONCAT
#define __CONCAT(left, right) __CONCAT1(left, right)
#endif
#ifndef __STRING
#define __STRING(text) #text
#endif
#ifndef __XSTRING
#define __XSTRING(text) __STRING(text)
#endif
#ifndef __GNUC_PREREQ
#define __GNUC_PREREQ(major, minor) (__GNUC__ * 100 + __GNUC_MINOR__ >= (major) * 100 + (minor))
#endif
#ifndef __aligned
#define __aligned(bytes) __attribute__((__aligned__(bytes)))
#endif
#ifndef __always_inline
#define __always_inline __inline__ __attribute__((__always_inline__))
#endif
#ifndef __dead2
#define __dead2 __attribute__((__noreturn__))
#endif
#ifndef __noinline
#define __noinline __attribute__((__noinline__))
#endif
#ifndef __packed
#define __packed __attribute__((__packed__))
#endif
#ifndef __printflike
#define __printflike(format, first) __attribute__((__format__(__printf__, format, first)))
#endif
#ifndef __section
#define __section(name) __attribute__((__section__(name)))
#endif
#ifndef __unused
#define __unused __attribute__((__unused__))
#endif
#ifndef __used
#define __used __attribute__((__used__))
#endif
#ifndef __weak_symbol
#define __weak_symbol __attribute__((__weak__))
#endif
#ifndef __predict_true
#define __predict_true(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef __predict_false
#define __predict_false(condition) __builtin_expect(!!(condition), 0)
#endif
#ifndef __containerof
#define __containerof(pointer, type, member) ((type *)((char *)(pointer) - __builtin_offsetof(type, member)))
#endif

#endif
