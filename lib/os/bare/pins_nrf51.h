// The nRF51's one port. The micro:bit's LEDs are a matrix, of which the top left one serves.

#define LED_CATHODE 4

enum { PIN_COUNT = 32, PORT = 0x50000000, SET = 0x508, CLEAR = 0x50c, INPUTS = 0x510, CONFIGURATIONS = 0x700 };
enum { DRIVEN = 1, PULLED_UP = 3 << 2 };

static void pin_set_mode(unsigned pin, int mode) {
    uint32_t configuration = mode == BOARD_OUTPUT ? DRIVEN : mode == BOARD_INPUT_PULLUP ? PULLED_UP : 0;
    DEVICE_WORD(PORT + CONFIGURATIONS + 4 * pin) = configuration;
}

static void pin_write(unsigned pin, int high) {
    DEVICE_WORD(PORT + (high ? SET : CLEAR)) = 1u << pin;
}

static int pin_read(unsigned pin) {
    return DEVICE_WORD(PORT + INPUTS) >> pin & 1;
}
