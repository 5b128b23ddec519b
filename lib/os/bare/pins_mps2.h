// The MPS2's four ports of sixteen pins, which have no pull-ups, and then the FPGA's two LEDs.

#if BOARD_DATA_ORIGIN == 0x20000000
enum { FIRST_PORT = 0x40010000, LEDS = 0x40028000 };
#else
enum { FIRST_PORT = 0x50100000, LEDS = 0x50302000 };
#endif
enum { FIRST_LED = 4 * 16, PIN_COUNT = FIRST_LED + 2, INPUTS = 0, OUTPUTS = 4, DRIVE = 0x10, RELEASE = 0x14 };

static uintptr_t register_of(unsigned pin, unsigned offset) {
    return pin < FIRST_LED ? FIRST_PORT + pin / 16 * 0x1000 + offset : LEDS;
}

static void pin_set_mode(unsigned pin, int mode) {
    if (pin < FIRST_LED)
        DEVICE_WORD(register_of(pin, mode == BOARD_OUTPUT ? DRIVE : RELEASE)) = 1u << pin % 16;
}

static void pin_write(unsigned pin, int high) {
    change_bits(register_of(pin, OUTPUTS), 1u << pin % 16, high);
}

static int pin_read(unsigned pin) {
    return DEVICE_WORD(register_of(pin, INPUTS)) >> pin % 16 & 1;
}
