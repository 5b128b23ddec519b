// The USART of an AVR, at double speed. From reset it has eight bits, no parity and one stop bit.

#define UART_BYTE(offset) (*(volatile unsigned char *)(CONSOLE_ADDRESS + (offset)))

enum { STATUS = 0, CONTROL = 1, DIVISOR_LOW = 4, DIVISOR_HIGH = 5, DATA = 6 };
enum { RECEIVED = 0x80, HAS_ROOM = 0x20, DOUBLE_SPEED = 2, RECEIVE = 0x10, TRANSMIT = 8 };

static void uart_open(void) {
    UART_BYTE(STATUS) = DOUBLE_SPEED;
    UART_BYTE(DIVISOR_HIGH) = CONSOLE_DIVISOR / 256;
    UART_BYTE(DIVISOR_LOW) = CONSOLE_DIVISOR % 256;
    UART_BYTE(CONTROL) = RECEIVE | TRANSMIT;
}

static void uart_put(unsigned char byte) {
    while (!(UART_BYTE(STATUS) & HAS_ROOM))
        continue;
    UART_BYTE(DATA) = byte;
}

static int uart_has_input(void) {
    return UART_BYTE(STATUS) & RECEIVED;
}

static unsigned char uart_get(void) {
    return UART_BYTE(DATA);
}
