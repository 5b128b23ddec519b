/* A handler that calls a function and the library's assembly, on top of code that waits for it. */
#include <avr/interrupt.h>

volatile unsigned long long wide = 3;
volatile char has_come;

__attribute__((noinline)) void serve(void) {
    wide = wide * wide;
    has_come = 1;
}

ISR(TIMER1_COMPA_vect) {
    volatile char local = 0;
    TIMSK1 = local;
    serve();
}

__attribute__((noinline)) void await(void) {
    sei();
    while (!has_come)
        continue;
}

int main(void) {
    OCR1A = 100;
    TIMSK1 = _BV(OCIE1A);
    TCCR1B = _BV(WGM12) | _BV(CS10);
    await();
    return wide != 9;
}
