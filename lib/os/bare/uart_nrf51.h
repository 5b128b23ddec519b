// The UART of the nRF51, on the pins that a micro:bit takes to USB.

enum { START_RECEIVING = 0, START_SENDING = 8, RECEIVED = 0x108, SENT = 0x11c, ENABLE = 0x500 };
enum { OUTPUT_PIN = 0x50c, INPUT_PIN = 0x514, INPUT = 0x518, OUTPUT = 0x51c, RATE = 0x524 };

static void uart_open(void) {
    UART(OUTPUT_PIN) = 24;
    UART(INPUT_PIN) = 25;
    UART(RATE) = CONSOLE_DIVISOR;
    UART(ENABLE) = 4;
    UART(START_SENDING) = 1;
    UART(START_RECEIVING) = 1;
}

static void uart_put(unsigned char byte) {
    UART(SENT) = 0;
    UART(OUTPUT) = byte;
    while (!UART(SENT))
        continue;
}

static int uart_has_input(void) {
    return UART(RECEIVED);
}

static unsigned char uart_get(void) {
    UART(RECEIVED) = 0;
    return UART(INPUT);
}
