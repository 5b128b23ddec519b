// The board's console, and what becomes of a program that ends. Without a board, output is
// swallowed and there is no input.

#include "start_up.h"

#ifdef CONSOLE_DRIVER
#define UART(offset) DEVICE_WORD(CONSOLE_ADDRESS + (offset))
#include CONSOLE_DRIVER

// Reading the register back lets a clock start before its device is used.
#define SET_BITS(address, bits) DEVICE_WORD(address) |= bits, (void)DEVICE_WORD(address);

static void open_console(void) {
    static char is_open;
    if (!is_open) {
        is_open = 1;
        CONSOLE_WIRING(SET_BITS)
        uart_open();
    }
}
#endif

void __console_put(char byte) {
#ifdef CONSOLE_DRIVER
    open_console();
    uart_put(byte);
#else
    (void)byte;
#endif
}

int __console_get(void) {
#ifdef CONSOLE_DRIVER
    open_console();
    while (!uart_has_input())
        continue;
    return uart_get();
#else
    return -1;
#endif
}

int __console_poll(void) {
#ifdef CONSOLE_DRIVER
    open_console();
    if (uart_has_input())
        return uart_get();
#endif
    return -1;
}

__NORETURN void _exit(__attribute__((unused)) int status) {
#if defined BOARD_POWER_SWITCH
    enum { PASS = 0x5555, FAIL = 0x3333 };
    DEVICE_WORD(BOARD_POWER_SWITCH) = status & 0xff ? (status & 0xff) << 16 | FAIL : PASS;
#elif defined EMULATED_ARGUMENTS
    leave_emulator(status);
#endif
    for (;;)
        continue;
}
