/* Busy waits, for a clock of F_CPU hertz. Interrupts lengthen them. A constant time is exact to the cycle; any
   other is worked out in floating point first, which takes some hundred cycles more. */
#ifndef _UTIL_DELAY_H
#define _UTIL_DELAY_H 1

#include <util/delay_basic.h>

#if !defined F_CPU && defined __BOARD_NAME__
#define F_CPU 16000000UL
#elif !defined F_CPU
#error "<util/delay.h> needs F_CPU, the clock in hertz: define it, or name a board"
#endif

#define __DELAY_LONG_LOOP "1: subi %A0, 1\n\tsbci %B0, 0\n\tsbci %C0, 0\n\tsbci %D0, 0\n\tbrne 1b"

__DELAY __delay_cycles(uint32_t __cycles) {
    uint32_t __long;
    uint16_t __short;
    if (!__builtin_constant_p(__cycles)) {
        __long = __cycles / 6 + 1;
        __asm__ __volatile__(__DELAY_LONG_LOOP : "+d"(__long));
        return;
    }
    if (__cycles > 0x40000) {
        __asm__ __volatile__("ldi %A0, %A1\n\tldi %B0, %B1\n\tldi %C0, %C1\n\tldi %D0, %D1\n" __DELAY_LONG_LOOP
                             : "=d"(__long) : "n"((__cycles - 3) / 6));
        __cycles = (__cycles - 3) % 6;
    } else if (__cycles > 8) {
        __asm__ __volatile__("ldi %A0, %A1\n\tldi %B0, %B1\n1: sbiw %0, 1\n\tbrne 1b" : "=w"(__short) : "n"((__cycles - 1) / 4));
        __cycles = (__cycles - 1) % 4;
    }
    __asm__ __volatile__(".rept %0\n\trjmp .\n\t.endr\n\t.rept %1\n\tnop\n\t.endr" : : "n"(__cycles / 2), "n"(__cycles % 2));
}

__DELAY __delay_at_least(double __cycles) {
    __delay_cycles((uint32_t)__cycles + ((uint32_t)__cycles < __cycles));
}

__DELAY _delay_us(double __time) {
    __delay_at_least(__time * ((F_CPU) / 1e6));
}

__DELAY _delay_ms(double __time) {
    __delay_at_least(__time * ((F_CPU) / 1e3));
}

#endif
