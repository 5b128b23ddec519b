// Firmware for the CMake project.
#include <board.h>
#include <stdio.h>

int scaled(int value);

int main(void) {
    board_led(1);
    printf("%s %d %.1f\n", BOARD_NAME, scaled(14), 2.5);
}
