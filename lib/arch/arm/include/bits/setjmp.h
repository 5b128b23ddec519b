/* r4 to r11, sp and lr, then d8 to d15. There is always room for those, so that objects agree. */
typedef long long __saved_registers[13];
