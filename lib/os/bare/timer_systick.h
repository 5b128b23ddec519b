// The Cortex-M's SysTick, which counts down and interrupts on reaching 0.

#define TIMER_HANDLER void SysTick_Handler(void)
#define TIMER(offset) DEVICE_WORD(0xe000e010 + (offset))

enum { CONTROL = 0, RELOAD = 4, CURRENT = 8, RUNNING = 1, INTERRUPTING = 2, FROM_PROCESSOR_CLOCK = 4 };

static inline void timer_start(void) {
    if (!(TIMER(CONTROL) & RUNNING)) {
        TIMER(RELOAD) = TICKS_PER_MILLISECOND - 1;
        TIMER(CURRENT) = 0;
        TIMER(CONTROL) = RUNNING | FROM_PROCESSOR_CLOCK;
    }
}

static inline unsigned timer_period(void) {
    return TIMER(RELOAD) + 1;
}

static inline unsigned timer_count(void) {
    unsigned left = TIMER(CURRENT);
    return left ? timer_period() - left : 0;
}

static inline void timer_enable_interrupt(void) {
    TIMER(CONTROL) |= INTERRUPTING;
}

static inline int timer_interrupt_is_pending(void) {
    return DEVICE_WORD(0xe000ed04) >> 26 & 1;
}

static inline void timer_acknowledge(void) {}
