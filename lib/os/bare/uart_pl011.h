// Arm's PL011. Its divisor counts sixty-fourths.

enum { DATA = 0, FLAGS = 0x18, WHOLE = 0x24, FRACTION = 0x28, LINE = 0x2c, CONTROL = 0x30 };
enum { NOTHING_RECEIVED = 0x10, NO_ROOM = 0x20, EIGHT_BITS = 0x60, ENABLE_ALL = 0x301 };

static void uart_open(void) {
    UART(WHOLE) = CONSOLE_DIVISOR / 64;
    UART(FRACTION) = CONSOLE_DIVISOR % 64;
    UART(LINE) = EIGHT_BITS;
    UART(CONTROL) = ENABLE_ALL;
}

static void uart_put(unsigned char byte) {
    while (UART(FLAGS) & NO_ROOM)
        continue;
    UART(DATA) = byte;
}

static int uart_has_input(void) {
    return !(UART(FLAGS) & NOTHING_RECEIVED);
}

static unsigned char uart_get(void) {
    return UART(DATA);
}
