/* x19 to x30, sp, then d8 to d15. */
typedef unsigned long __saved_registers[21];
