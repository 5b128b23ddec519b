// The time since it was first asked for. The timer's interrupt counts milliseconds.

#ifdef TIMER_DRIVER
#include "timer.h"

static volatile unsigned long milliseconds;
static volatile unsigned eras;

TIMER_HANDLER {
    timer_acknowledge();
    if (!++milliseconds)
        eras++;
}

static void start_clock(void) {
    static char is_started;
    if (!is_started) {
        is_started = 1;
        timer_start();
        timer_enable_interrupt();
    }
}

// Both read until no interrupt has come in between.
unsigned long board_millis(void) {
    start_clock();
    unsigned long now;
    do
        now = milliseconds;
    while (now != milliseconds);
    return now;
}

unsigned long long board_micros(void) {
    start_clock();
    unsigned long whole;
    unsigned era, ticks, is_uncounted;
    do {
        whole = milliseconds, era = eras;
        ticks = timer_count();
        is_uncounted = timer_interrupt_is_pending();
        if (is_uncounted)
            ticks = timer_count();
    } while (whole != milliseconds);
    return (((unsigned long long)era << 32 | whole) + is_uncounted) * 1000 + ticks / TICKS_PER_MICROSECOND;
}
#endif
