// TIMER2 of the nRF51, whose processor has no SysTick.

#define TIMER_HANDLER void TIMER2_IRQHandler(void)
#define TIMER(offset) DEVICE_WORD(0x4000a000 + (offset))

enum { START = 0, CAPTURE_SECOND = 0x44, MATCHED_FIRST = 0x140, SHORTCUTS = 0x200, INTERRUPTS = 0x304 };
enum { PRESCALER = 0x510, FIRST = 0x540, SECOND = 0x544 };
enum { CLEAR_ON_FIRST = 1, INTERRUPT_ON_FIRST = 1 << 16, INTERRUPT_NUMBER = 10 };

static inline void timer_start(void) {
    if (!TIMER(SHORTCUTS)) {
        TIMER(PRESCALER) = 4;
        TIMER(FIRST) = TICKS_PER_MILLISECOND;
        TIMER(SHORTCUTS) = CLEAR_ON_FIRST;
        TIMER(START) = 1;
    }
}

static inline unsigned timer_period(void) {
    return TIMER(FIRST);
}

static inline unsigned timer_count(void) {
    TIMER(CAPTURE_SECOND) = 1;
    return TIMER(SECOND);
}

static inline void timer_enable_interrupt(void) {
    TIMER(INTERRUPTS) = INTERRUPT_ON_FIRST;
    DEVICE_WORD(0xe000e100) = 1 << INTERRUPT_NUMBER;
}

static inline int timer_interrupt_is_pending(void) {
    return TIMER(MATCHED_FIRST);
}

static inline void timer_acknowledge(void) {
    TIMER(MATCHED_FIRST) = 0;
}
