// The UART of Arm's Cortex-M System Design Kit.

enum { DATA = 0, STATE = 4, CONTROL = 8, DIVISOR = 0x10 };
enum { TRANSMITTER = 1, RECEIVER = 2 };

static void uart_open(void) {
    UART(DIVISOR) = CONSOLE_DIVISOR;
    UART(CONTROL) = TRANSMITTER | RECEIVER;
}

static void uart_put(unsigned char byte) {
    UART(DATA) = byte;
    while (UART(STATE) & TRANSMITTER)
        continue;
}

static int uart_has_input(void) {
    return UART(STATE) & RECEIVER;
}

static unsigned char uart_get(void) {
    return UART(DATA);
}
