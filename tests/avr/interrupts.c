// A timer interrupts arithmetic at every point, and the handlers must leave no trace in it.
#include <avr/interrupt.h>
#include <util/atomic.h>
#include <util/delay.h>

#include "../programs/check.h"

#ifndef USART0_UDRE_vect
#define USART0_UDRE_vect USART_UDRE_vect
#endif

static volatile uint8_t ticks;
static volatile uint32_t mixed = 1;

static NOINLINE uint32_t mix(uint32_t value) {
    volatile uint8_t local[70];
    local[69] = value >> 3;
    return value * 1664525 + local[69] / 3 + (uint16_t)value * (uint8_t)value;
}

ISR(TIMER1_COMPA_vect) {
    ticks++;
    TCNT1 = 0;
}

ISR(USART0_UDRE_vect, ISR_BLOCK) {
    volatile uint8_t local = 3;
    mixed = mix(mixed) + local;
    UCSR0B &= ~_BV(UDRIE0);
}

static NOINLINE uint32_t work(uint8_t mask) {
    uint32_t value = 7;
    for (int round = 0; round < 200; round++) {
        UCSR0B |= mask;
        value = mix(value);
    }
    return value;
}

// Restoring SREG undoes the flags of the subtraction.
static NOINLINE int release(volatile uint8_t *count) {
    uint8_t status = SREG;
    __asm__ volatile("");
    uint8_t left = --*count;
    SREG = status;
    return left == 0 ? 5 : mix(left);
}

int main(void) {
    volatile uint8_t count = 2;
    CHECK(release(&count) != 5 && release(&count) == 5);
    uint32_t expected = work(0);
    OCR1A = 2000;
    CHECK(OCR1AH == 2000 >> 8 && OCR1A == 2000);
    TIMSK1 = _BV(OCIE1A);
    TCCR1B = _BV(WGM12) | _BV(CS10);
    sei();
    while (ticks < 20)
        CHECK(work(_BV(UDRIE0)) == expected);
    CHECK(mixed != 1);
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
        uint8_t before = ticks;
        _delay_ms(2);
        CHECK(ticks == before);
    }
    CHECK(SREG & _BV(SREG_I));
}
