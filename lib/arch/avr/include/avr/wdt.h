/* The watchdog, which resets the chip unless wdt_reset is called in time. After such a reset it is still on, at its
   shortest period, until the program clears MCUSR and calls wdt_disable. */
#ifndef _AVR_WDT_H
#define _AVR_WDT_H 1

#include <avr/io.h>
#include <stdint.h>

#define WDTO_15MS 0
#define WDTO_30MS 1
#define WDTO_60MS 2
#define WDTO_120MS 3
#define WDTO_250MS 4
#define WDTO_500MS 5
#define WDTO_1S 6
#define WDTO_2S 7
#define WDTO_4S 8
#define WDTO_8S 9

#define wdt_reset() __asm__ __volatile__("wdr")

/* The second write must come within four cycles of the first. */
static __inline__ __attribute__((__always_inline__)) void __wdt_set(uint8_t __control) {
    __asm__ __volatile__("in __tmp_reg__, __SREG__\n\tcli\n\twdr\n\tsts %0, %1\n\tsts %0, %2\n\tout __SREG__, __tmp_reg__"
                         :
                         : "n"(_SFR_MEM_ADDR(WDTCSR)), "r"((uint8_t)(_BV(WDCE) | _BV(WDE))), "r"(__control));
}

static __inline__ __attribute__((__always_inline__)) void wdt_enable(uint8_t __period) {
    __wdt_set(_BV(WDE) | (__period & 8 ? _BV(WDP3) : 0) | (__period & 7));
}

static __inline__ __attribute__((__always_inline__)) void wdt_disable(void) {
    __wdt_set(0);
}

#endif
