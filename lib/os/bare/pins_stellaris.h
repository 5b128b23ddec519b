// Ports A to G of the LM3S6965, of eight pins each. The address of an access to the data says which pins it is for.

enum { PIN_COUNT = 7 * 8, PORT_CLOCKS = 0x400fe108 };
enum { DIRECTIONS = 0x400, PULL_UPS = 0x510, DIGITAL = 0x51c };

// A port faults until a few cycles after its clock has started.
static uintptr_t port_of(unsigned pin) {
    unsigned port = pin / 8;
    if (!(DEVICE_WORD(PORT_CLOCKS) >> port & 1)) {
        change_bits(PORT_CLOCKS, 1u << port, 1);
        (void)DEVICE_WORD(PORT_CLOCKS);
    }
    return (port < 4 ? 0x40004000 : 0x40020000) + port * 0x1000;
}

static void pin_set_mode(unsigned pin, int mode) {
    uintptr_t port = port_of(pin);
    change_bits(port + PULL_UPS, 1u << pin % 8, mode == BOARD_INPUT_PULLUP);
    change_bits(port + DIRECTIONS, 1u << pin % 8, mode == BOARD_OUTPUT);
    change_bits(port + DIGITAL, 1u << pin % 8, 1);
}

static void pin_write(unsigned pin, int high) {
    DEVICE_WORD(port_of(pin) + (4u << pin % 8)) = high ? 0xff : 0;
}

static int pin_read(unsigned pin) {
    return DEVICE_WORD(port_of(pin) + (4u << pin % 8)) != 0;
}
