// An Arduino's pins, by the numbers on the board. A port is three registers: its inputs, directions and outputs.

#include <util/atomic.h>

#ifdef PORTL
static const __flash char wiring[] = "E0E1E4E5G5E3H3H4H5H6B4B5B6B7J1J0H1H0D3D2D1D0A0A1A2A3A4A5A6A7C7C6C5C4C3C2C1C0"
                                     "D7G2G1G0L7L6L5L4L3L2L1L0B3B2B1B0F0F1F2F3F4F5F6F7K0K1K2K3K4K5K6K7";
#else
static const __flash char wiring[] = "D0D1D2D3D4D5D6D7B0B1B2B3B4B5C0C1C2C3C4C5";
#endif

enum { PIN_COUNT = sizeof wiring / 2, INPUTS = 0, DIRECTIONS, OUTPUTS };

// There is no port I.
static volatile uint8_t *port_of(unsigned pin) {
    uint8_t port = wiring[2 * pin];
    return (volatile uint8_t *)(port < 'H' ? 0x20 + 3 * (port - 'A') : 0x100 + 3 * (port - 'H' - (port > 'I')));
}

static uint8_t mask_of(unsigned pin) {
    return 1 << (wiring[2 * pin + 1] - '0');
}

static void set_bit(unsigned pin, uint8_t which, int is_set) {
    volatile uint8_t *byte = port_of(pin) + which;
    uint8_t mask = mask_of(pin);
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
        *byte = is_set ? *byte | mask : *byte & ~mask;
    }
}

// The output bit of an input turns its pull-up on.
static void pin_set_mode(unsigned pin, int mode) {
    set_bit(pin, DIRECTIONS, mode == BOARD_OUTPUT);
    if (mode != BOARD_OUTPUT)
        set_bit(pin, OUTPUTS, mode == BOARD_INPUT_PULLUP);
}

static void pin_write(unsigned pin, int high) {
    set_bit(pin, OUTPUTS, high);
}

static int pin_read(unsigned pin) {
    return (port_of(pin)[INPUTS] & mask_of(pin)) != 0;
}
