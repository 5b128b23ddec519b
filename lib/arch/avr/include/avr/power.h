/* Saving power: stopping the clocks of devices, and dividing that of the whole chip. */
#ifndef _AVR_POWER_H
#define _AVR_POWER_H 1

#include <avr/io.h>

#define __POWER_BITS (_BV(PRADC) | _BV(PRUSART0) | _BV(PRSPI) | _BV(PRTIM1) | _BV(PRTIM0) | _BV(PRTIM2) | _BV(PRTWI))

#ifdef PRR1
#define __POWER PRR0
#define __MORE_POWER_BITS (_BV(PRUSART1) | _BV(PRUSART2) | _BV(PRUSART3) | _BV(PRTIM3) | _BV(PRTIM4) | _BV(PRTIM5))
#define power_all_enable() (PRR0 &= (uint8_t)~__POWER_BITS, PRR1 &= (uint8_t)~__MORE_POWER_BITS)
#define power_all_disable() (PRR0 |= __POWER_BITS, PRR1 |= __MORE_POWER_BITS)
#define power_usart1_enable() (PRR1 &= (uint8_t)~_BV(PRUSART1))
#define power_usart1_disable() (PRR1 |= _BV(PRUSART1))
#define power_usart2_enable() (PRR1 &= (uint8_t)~_BV(PRUSART2))
#define power_usart2_disable() (PRR1 |= _BV(PRUSART2))
#define power_usart3_enable() (PRR1 &= (uint8_t)~_BV(PRUSART3))
#define power_usart3_disable() (PRR1 |= _BV(PRUSART3))
#define power_timer3_enable() (PRR1 &= (uint8_t)~_BV(PRTIM3))
#define power_timer3_disable() (PRR1 |= _BV(PRTIM3))
#define power_timer4_enable() (PRR1 &= (uint8_t)~_BV(PRTIM4))
#define power_timer4_disable() (PRR1 |= _BV(PRTIM4))
#define power_timer5_enable() (PRR1 &= (uint8_t)~_BV(PRTIM5))
#define power_timer5_disable() (PRR1 |= _BV(PRTIM5))
#else
#define __POWER PRR
#define power_all_enable() (PRR &= (uint8_t)~__POWER_BITS)
#define power_all_disable() (PRR |= __POWER_BITS)
#endif

#define power_adc_enable() (__POWER &= (uint8_t)~_BV(PRADC))
#define power_adc_disable() (__POWER |= _BV(PRADC))
#define power_spi_enable() (__POWER &= (uint8_t)~_BV(PRSPI))
#define power_spi_disable() (__POWER |= _BV(PRSPI))
#define power_twi_enable() (__POWER &= (uint8_t)~_BV(PRTWI))
#define power_twi_disable() (__POWER |= _BV(PRTWI))
#define power_usart0_enable() (__POWER &= (uint8_t)~_BV(PRUSART0))
#define power_usart0_disable() (__POWER |= _BV(PRUSART0))
#define power_timer0_enable() (__POWER &= (uint8_t)~_BV(PRTIM0))
#define power_timer0_disable() (__POWER |= _BV(PRTIM0))
#define power_timer1_enable() (__POWER &= (uint8_t)~_BV(PRTIM1))
#define power_timer1_disable() (__POWER |= _BV(PRTIM1))
#define power_timer2_enable() (__POWER &= (uint8_t)~_BV(PRTIM2))
#define power_timer2_disable() (__POWER |= _BV(PRTIM2))

typedef enum {
    clock_div_1, clock_div_2, clock_div_4, clock_div_8, clock_div_16, clock_div_32, clock_div_64, clock_div_128,
    clock_div_256
} clock_div_t;

#define clock_prescale_get() ((clock_div_t)(CLKPR & 0x0f))

/* The second write must come within four cycles of the first. */
static __inline__ __attribute__((__always_inline__)) void clock_prescale_set(clock_div_t __divisor) {
    __asm__ __volatile__("in __tmp_reg__, __SREG__\n\tcli\n\tsts %0, %1\n\tsts %0, %2\n\tout __SREG__, __tmp_reg__"
                         :
                         : "n"(_SFR_MEM_ADDR(CLKPR)), "r"((uint8_t)_BV(CLKPCE)), "r"((uint8_t)__divisor));
}

#endif
