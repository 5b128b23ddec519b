// The 16550, whose registers are bytes.

#define UART_BYTE(offset) (*(volatile unsigned char *)(uintptr_t)(CONSOLE_ADDRESS + (offset)))

enum { DATA = 0, DIVISOR_LOW = 0, DIVISOR_HIGH = 1, LINE = 3, STATUS = 5 };
enum { RECEIVED = 1, HAS_ROOM = 0x20, EIGHT_BITS = 3, SHOW_DIVISOR = 0x80 };

static void uart_open(void) {
    UART_BYTE(LINE) = SHOW_DIVISOR;
    UART_BYTE(DIVISOR_LOW) = CONSOLE_DIVISOR % 256;
    UART_BYTE(DIVISOR_HIGH) = CONSOLE_DIVISOR / 256;
    UART_BYTE(LINE) = EIGHT_BITS;
}

static void uart_put(unsigned char byte) {
    UART_BYTE(DATA) = byte;
    while (!(UART_BYTE(STATUS) & HAS_ROOM))
        continue;
}

static int uart_has_input(void) {
    return UART_BYTE(STATUS) & RECEIVED;
}

static unsigned char uart_get(void) {
    return UART_BYTE(DATA);
}
