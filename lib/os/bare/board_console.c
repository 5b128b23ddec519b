// The console without a stream's buffer, and without waiting for input.

#ifdef __BOARD_LED__
#include "start_up.h"
#include <board.h>

int __console_poll(void);

void board_putc(char byte) {
    __console_put(byte);
}

int board_getc(void) {
    return __console_poll();
}
#endif
