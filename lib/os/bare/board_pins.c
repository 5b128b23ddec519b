// Digital pins. One that the board lacks is left alone and reads as 0.

#ifdef PINS_DRIVER
#include "start_up.h"
#include <board.h>

static inline void change_bits(uintptr_t address, uint32_t bits, int are_set) {
    volatile uint32_t *word = &DEVICE_WORD(address);
    *word = are_set ? *word | bits : *word & ~bits;
}

#include PINS_DRIVER

void board_pin_mode(int pin, int mode) {
    if ((unsigned)pin < PIN_COUNT)
        pin_set_mode(pin, mode);
}

void board_pin_write(int pin, int high) {
    if ((unsigned)pin < PIN_COUNT)
        pin_write(pin, high != 0);
}

int board_pin_read(int pin) {
    return (unsigned)pin < PIN_COUNT && pin_read(pin);
}

void board_led(int on) {
#ifdef LED_CATHODE
    pin_set_mode(LED_CATHODE, BOARD_OUTPUT);
    pin_write(LED_CATHODE, 0);
#endif
    pin_set_mode(BOARD_LED, BOARD_OUTPUT);
    pin_write(BOARD_LED, on != 0);
}
#endif
