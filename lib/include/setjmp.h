/* Nonlocal jumps (C17 7.13).

   The size of jmp_buf is this library's own, so setjmp has a name of its own too: an object compiled
   with this header fails to link against another C library, where it would corrupt memory. */
#ifndef _SETJMP_H
#define _SETJMP_H 1

#include <bits/base.h>
#include <bits/setjmp.h>

typedef struct __jump_buffer {
    __saved_registers __registers;
    int __has_signal_mask;
    unsigned long __signal_mask;
} jmp_buf[1];

__attribute__((__returns_twice__)) int __embcc_setjmp(jmp_buf);
#define setjmp(buffer) __embcc_setjmp(buffer)
__NORETURN void longjmp(jmp_buf, int);

#ifdef __C23_VISIBLE
#define __STDC_VERSION_SETJMP_H__ 202311L
#endif

#ifdef __POSIX_VISIBLE
typedef jmp_buf sigjmp_buf;
#define _setjmp(buffer) __embcc_setjmp(buffer)
__NORETURN void _longjmp(jmp_buf, int);
struct __jump_buffer *__embcc_save_signal_mask(sigjmp_buf, int);
#define sigsetjmp(buffer, save_mask) __embcc_setjmp(__embcc_save_signal_mask(buffer, save_mask))
__NORETURN void siglongjmp(sigjmp_buf, int);
#endif

#endif
