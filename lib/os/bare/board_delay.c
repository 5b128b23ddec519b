// Delays watch the timer's count, so they work without interrupts, and beside an RTOS that owns the timer.

#ifdef TIMER_DRIVER
#include "timer.h"

#ifdef DELAYS_COUNT_CYCLES
static void wait(unsigned long milliseconds, unsigned last_ticks) {
    while (milliseconds--)
        spin(TICKS_PER_MILLISECOND);
    spin(last_ticks);
}
#else
// Waits for some milliseconds and then for some ticks. What one step overshoots is credited to the next.
static void wait(unsigned long milliseconds, unsigned last_ticks) {
    timer_start();
    unsigned before = timer_count(), passed = 0;
    while (milliseconds || passed < last_ticks) {
        unsigned now = timer_count();
        passed += now - before + (now < before ? timer_period() : 0);
        before = now;
        for (; milliseconds && passed >= TICKS_PER_MILLISECOND; milliseconds--)
            passed -= TICKS_PER_MILLISECOND;
    }
}
#endif

void board_delay_ms(unsigned long milliseconds) {
    wait(milliseconds, 0);
}

// A division would take longer than a short delay.
void board_delay_us(unsigned long microseconds) {
    unsigned long milliseconds = 0;
    if (microseconds >= 1000) {
        milliseconds = microseconds / 1000;
        microseconds %= 1000;
    }
    wait(milliseconds, (unsigned)microseconds * TICKS_PER_MICROSECOND);
}
#endif
