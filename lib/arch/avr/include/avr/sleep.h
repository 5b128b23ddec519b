/* The modes in which the processor waits for an interrupt. */
#ifndef _AVR_SLEEP_H
#define _AVR_SLEEP_H 1

#include <avr/io.h>

#define SLEEP_MODE_IDLE 0
#define SLEEP_MODE_ADC _BV(SM0)
#define SLEEP_MODE_PWR_DOWN _BV(SM1)
#define SLEEP_MODE_PWR_SAVE (_BV(SM1) | _BV(SM0))
#define SLEEP_MODE_STANDBY (_BV(SM2) | _BV(SM1))
#define SLEEP_MODE_EXT_STANDBY (_BV(SM2) | _BV(SM1) | _BV(SM0))

#define set_sleep_mode(mode) ((void)(SMCR = (SMCR & ~SLEEP_MODE_EXT_STANDBY) | (mode)))
#define sleep_enable() ((void)(SMCR |= _BV(SE)))
#define sleep_disable() ((void)(SMCR &= ~_BV(SE)))
#define sleep_cpu() __asm__ __volatile__("sleep" : : : "memory")
#define sleep_mode() do { sleep_enable(); sleep_cpu(); sleep_disable(); } while (0)

#ifdef BODS
/* Holds only if the sleep begins within three cycles. */
#define sleep_bod_disable() \
    __asm__ __volatile__("out %0, %1\n\tout %0, %2" : : "I"(_SFR_IO_ADDR(MCUCR)), \
                         "r"((uint8_t)(MCUCR | _BV(BODS) | _BV(BODSE))), "r"((uint8_t)((MCUCR | _BV(BODS)) & ~_BV(BODSE))))
#endif

#endif
