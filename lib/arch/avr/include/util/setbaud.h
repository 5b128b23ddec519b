/* Works out UBRR_VALUE, its two bytes, and USE_2X for a USART, from F_CPU and BAUD. Double speed is chosen only if
   the rate would otherwise be more than BAUD_TOL percent off. It may be included again for another rate. */

#if !defined F_CPU || !defined BAUD
#error "<util/setbaud.h> needs F_CPU, the clock in hertz, and BAUD"
#endif

#ifndef BAUD_TOL
#define BAUD_TOL 2
#endif

#undef USE_2X

#define __BAUD_DIVISOR(cycles) (((F_CPU) + (cycles) / 2UL * (BAUD)) / ((cycles) * 1UL * (BAUD)))
#define __BAUD_CLOCK(cycles, percent) ((cycles) * __BAUD_DIVISOR(cycles) * (BAUD) * (percent))
#define __BAUD_IS_CLOSE(cycles) \
    (100 * (F_CPU) <= __BAUD_CLOCK(cycles, 100 + (BAUD_TOL)) && 100 * (F_CPU) >= __BAUD_CLOCK(cycles, 100 - (BAUD_TOL)))

#if __BAUD_IS_CLOSE(16)
#define USE_2X 0
#else
#define USE_2X 1
#if !__BAUD_IS_CLOSE(8)
#warning "this clock cannot give BAUD to within BAUD_TOL percent"
#endif
#endif

#define UBRR_VALUE (__BAUD_DIVISOR(USE_2X ? 8 : 16) - 1)
#define UBRRL_VALUE (UBRR_VALUE & 0xff)
#define UBRRH_VALUE (UBRR_VALUE >> 8)

#if UBRR_VALUE > 0xfff
#error "this clock cannot be divided down to BAUD"
#endif
