// <board.h>: the LED, pins that do not exist, the console and the clock.
#include "../programs/check.h"

#include <board.h>
#include <string.h>

int main(void) {
    for (int on = 0; on < 4; on++) {
        board_led(on % 2 * 8);
        // QEMU has no model of these boards' pins.
        if (!strstr("stm32f405 uno nano mega2560", BOARD_NAME))
            CHECK(board_pin_read(BOARD_LED) == on % 2);
    }
    board_pin_mode(-1, BOARD_OUTPUT);
    board_pin_write(1000, 1);
    CHECK(board_pin_read(1000) == 0);
    CHECK(board_getc() == -1);

    // A busy emulator loses ticks, so only the order of events is certain.
    unsigned long long start = board_micros();
    unsigned long first = board_millis();
    while (board_millis() - first < 3)
        board_delay_us(300);
    board_delay_ms(2);
    CHECK(board_micros() - start > 2000);
    CHECK(board_micros() / 1000 >= first + 3);
}
