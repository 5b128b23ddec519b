/* rbx, rbp, r12 to r15, rsp and rip. */
typedef unsigned long __saved_registers[8];
