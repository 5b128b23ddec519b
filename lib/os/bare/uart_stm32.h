// The USART of the STM32F4.

enum { STATUS = 0, DATA = 4, DIVISOR = 8, CONTROL = 0xc };
enum { RECEIVED = 0x20, HAS_ROOM = 0x80, ENABLE_ALL = 0x200c };

static void uart_open(void) {
    UART(DIVISOR) = CONSOLE_DIVISOR;
    UART(CONTROL) = ENABLE_ALL;
}

static void uart_put(unsigned char byte) {
    while (!(UART(STATUS) & HAS_ROOM))
        continue;
    UART(DATA) = byte;
}

static int uart_has_input(void) {
    return UART(STATUS) & RECEIVED;
}

static unsigned char uart_get(void) {
    return UART(DATA);
}
