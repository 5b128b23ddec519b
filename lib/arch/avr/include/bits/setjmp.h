/* r2 to r17, Y, the stack pointer, the status register and the return address. */
typedef unsigned char __saved_registers[24];
