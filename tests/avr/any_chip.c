// What start-up and the runtime must do on any chip, with either library. The console is the chip's first USART.
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#if defined UDR0
#define USART(before, after) before##0##after
#elif defined UDR1
#define USART(before, after) before##1##after
#else
#define USART(before, after) before##after
#endif

static volatile int copied = 1234, cleared, constructed, interrupted;
static volatile long million = 1000000;
static const char text[] PROGMEM = "flash";

static void put(const char *next) {
    USART(UCSR, B) = _BV(USART(TXEN, ));
    for (; *next; next++) {
        loop_until_bit_is_set(USART(UCSR, A), USART(UDRE, ));
        USART(UDR, ) = *next;
    }
}

static __attribute__((constructor)) void construct(void) {
    constructed = 77 + cleared;
}

static __attribute__((destructor)) void destruct(void) {
    put("ended\n");
}

ISR(TIMER1_OVF_vect) {
    TCCR1B = 0;
    interrupted = 7;
}

#define TEN(text) text text text text text text text text text text

// On the smallest chips, a relative jump reaches so far only by going round the end of the flash.
static __attribute__((noinline)) int across_the_flash(int choice) {
    if (choice == 0)
        __asm__ volatile(TEN(TEN(TEN("nop $ nop\n"))) TEN(TEN("nop\n")));
    return choice - 1231;
}

int main(void) {
#ifdef TIMSK1
    TIMSK1 = _BV(TOIE1);
#else
    TIMSK = _BV(TOIE1);
#endif
    TCCR1B = _BV(CS10);
    sei();
    while (!interrupted)
        continue;
    char line[40];
    put(strcpy_P(line, text));
    const long numbers[] = {interrupted, copied, constructed, across_the_flash(copied), million / -7};
    for (unsigned index = 0; index < sizeof numbers / sizeof *numbers; index++)
        put(" "), put(ltoa(numbers[index], line, 10));
#ifdef REAL
    char *block = malloc(20);
    snprintf_P(block, 20, PSTR(" %.2f"), sqrt(copied / 617));
    put(block);
#endif
    put("\n");
#ifndef RETURNS
    // This ends the simulation.
    cli();
    sleep_mode();
#endif
    return 42;
}
