// An AVR's Timer 1, at an eighth of the clock. Programs often want it for themselves, so delays count cycles instead.

#include <avr/interrupt.h>

#define TIMER_HANDLER ISR(TIMER1_COMPA_vect)
#define DELAYS_COUNT_CYCLES

// A turn takes four cycles, which is half a tick.
static inline void spin(unsigned ticks) {
    unsigned turns = 2 * ticks + 1;
    __asm__ volatile("1: sbiw %0, 1\n\tbrne 1b" : "+w"(turns));
}

static inline void timer_start(void) {
    TCCR1A = 0;
    OCR1A = TICKS_PER_MILLISECOND - 1;
    TCNT1 = 0;
    TCCR1B = 1 << WGM12 | 1 << CS11;
}

static inline unsigned timer_count(void) {
    return TCNT1;
}

static inline void timer_enable_interrupt(void) {
    TIMSK1 |= 1 << OCIE1A;
    sei();
}

static inline int timer_interrupt_is_pending(void) {
    return TIFR1 >> OCF1A & 1;
}

static inline void timer_acknowledge(void) {}
