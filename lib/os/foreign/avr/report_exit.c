// Tells `embcc run` that a program has ended.

#include "emulator_request.h"
#include CONSOLE_DRIVER

void __report_exit(unsigned char status) {
    uart_open();
    start_request(uart_put, SEMIHOSTING_EXIT);
    uart_put(status);
}
