// Makes the processor fetch instructions that have been stored: each line goes from the data cache to where the
// two caches meet, and then leaves the instruction cache.

void __clear_cache(void *start, void *end) {
    unsigned long type;
    __asm__("mrs %0, ctr_el0" : "=r"(type));
    unsigned long data_line = 4UL << (type >> 16 & 15), instruction_line = 4UL << (type & 15);
    for (unsigned long line = (unsigned long)start & -data_line; line < (unsigned long)end; line += data_line)
        __asm__ volatile("dc cvau, %0" : : "r"(line) : "memory");
    __asm__ volatile("dsb ish" : : : "memory");
    for (unsigned long line = (unsigned long)start & -instruction_line; line < (unsigned long)end; line += instruction_line)
        __asm__ volatile("ic ivau, %0" : : "r"(line) : "memory");
    __asm__ volatile("dsb ish\n\tisb" : : : "memory");
}
