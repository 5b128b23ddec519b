// Blinks the LED of any board that has one:
//
//     embcc --board=uno -Os blink.c -o blink.hex

#include <board.h>
#include <stdio.h>

int main(void) {
    puts("blinking on " BOARD_NAME);
    for (int on = 1;; on = !on) {
        board_led(on);
        board_delay_ms(500);
    }
}
