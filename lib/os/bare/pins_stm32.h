// Ports A to I of the STM32F4, of sixteen pins each.

enum { PIN_COUNT = 9 * 16, PORT_CLOCKS = 0x40023830, MODES = 0, PULLS = 0xc, INPUTS = 0x10, SET_AND_CLEAR = 0x18 };

// Reading the register back lets the port's clock start before the port is used.
static uintptr_t port_of(unsigned pin) {
    if (!(DEVICE_WORD(PORT_CLOCKS) >> pin / 16 & 1)) {
        change_bits(PORT_CLOCKS, 1u << pin / 16, 1);
        (void)DEVICE_WORD(PORT_CLOCKS);
    }
    return 0x40020000 + pin / 16 * 0x400;
}

static void set_field(uintptr_t address, unsigned pin, uint32_t value) {
    unsigned shift = pin % 16 * 2;
    DEVICE_WORD(address) = (DEVICE_WORD(address) & ~(3u << shift)) | value << shift;
}

static void pin_set_mode(unsigned pin, int mode) {
    set_field(port_of(pin) + PULLS, pin, mode == BOARD_INPUT_PULLUP);
    set_field(port_of(pin) + MODES, pin, mode == BOARD_OUTPUT);
}

static void pin_write(unsigned pin, int high) {
    DEVICE_WORD(port_of(pin) + SET_AND_CLEAR) = (high ? 1u : 1u << 16) << pin % 16;
}

static int pin_read(unsigned pin) {
    return DEVICE_WORD(port_of(pin) + INPUTS) >> pin % 16 & 1;
}
