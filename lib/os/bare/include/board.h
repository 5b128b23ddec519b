/* The LED, pins, time and console of the board that --board names. */
#ifndef __BOARD_H
#define __BOARD_H

#ifndef __BOARD_NAME__
#error "the built-in <board.h> needs --board; if the project has a board.h of its own, name its folder with -I"
#elif !defined __BOARD_LED__
#error "<board.h> is for real hardware, and this board exists only in an emulator"
#endif

#define BOARD_NAME __BOARD_NAME__
#define BOARD_LED __BOARD_LED__
#define BOARD_CONSOLE_BAUD 115200

enum { BOARD_INPUT, BOARD_OUTPUT, BOARD_INPUT_PULLUP };

void board_led(int __on);
void board_pin_mode(int __pin, int __mode);
void board_pin_write(int __pin, int __high);
int board_pin_read(int __pin);

void board_delay_ms(unsigned long __milliseconds);
void board_delay_us(unsigned long __microseconds);
unsigned long board_millis(void);
__extension__ unsigned long long board_micros(void);

void board_putc(char __byte);
int board_getc(void);

#endif
