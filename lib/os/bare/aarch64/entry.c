// From the entry point to main.
//
// With the MMU off, all memory is treated as a device's: nothing is cached, and a misaligned or exclusive access
// faults. So on a board, addresses are first mapped to themselves.

#include "image.h"

#define READ_SYSTEM(name)                                  \
    ({                                                     \
        uintptr_t value;                                   \
        __asm__ volatile("mrs %0, " #name : "=r"(value)); \
        value;                                             \
    })
#define WRITE_SYSTEM(name, value) __asm__ volatile("dsb sy\n\tmsr " #name ", %0\n\tisb" : : "r"((uintptr_t)(value)) : "memory")

#ifdef BOARD_DATA_ORIGIN
enum { PAGE = 4096, ENTRIES = 512, PAGE_BITS = 12, BLOCK_BITS = 21, GIGABYTE_BITS = 30 };
// The kinds of entry, and their attributes: the second index of MAIR, shared, and accessed; or never executed.
enum { BLOCK = 1, TABLE_OR_PAGE = 3, NORMAL = 1 << 2 | 3 << 8 | 1 << 10 };
#define DEVICE (1UL << 10 | 3UL << 53)

// A stack that overflows must not reach these tables, nor the code that reports it. The guard lies between.
static struct {
    uintptr_t gigabytes[ENTRIES];
#ifdef EMULATED_ARGUMENTS
    uintptr_t blocks[ENTRIES], pages[ENTRIES];
    char guard[PAGE];
#endif
} volatile map __attribute__((section(".noinit"), aligned(PAGE)));

#ifdef EMULATED_ARGUMENTS
// Fills a table with the memory around the guard, in pieces of so many bits, but for the piece that holds it.
static uintptr_t divide(volatile uintptr_t *table, int bits, uintptr_t kind, uintptr_t around_guard) {
    uintptr_t guard = (uintptr_t)map.guard >> bits;
    for (uintptr_t index = 0; index < ENTRIES; index++)
        table[index] = ((guard & -ENTRIES) + index) << bits | NORMAL | kind;
    table[guard % ENTRIES] = around_guard;
    return (uintptr_t)table | TABLE_OR_PAGE;
}
#endif

// The gigabyte that holds the data is memory, and the rest are devices.
static void turn_on_mmu(void) {
    // 39-bit addresses by way of TTBR0 alone, cached walks, and 40-bit physical addresses.
    const uintptr_t translation = 25 | 1 << 8 | 1 << 10 | 3 << 12 | 1 << 23 | 2UL << 30 | 2UL << 32;
    enum { MEMORY = BOARD_DATA_ORIGIN >> GIGABYTE_BITS, WRITE_BACK_SECOND = 0xff00, MMU_AND_CACHES = 0x1005 };
    for (uintptr_t index = 0; index < ENTRIES; index++)
        map.gigabytes[index] = index << GIGABYTE_BITS | (index == MEMORY ? NORMAL : DEVICE) | BLOCK;
#ifdef EMULATED_ARGUMENTS
    map.gigabytes[MEMORY] = divide(map.blocks, BLOCK_BITS, BLOCK, divide(map.pages, PAGE_BITS, TABLE_OR_PAGE, 0));
#endif
    WRITE_SYSTEM(mair_el1, WRITE_BACK_SECOND);
    WRITE_SYSTEM(tcr_el1, translation);
    WRITE_SYSTEM(ttbr0_el1, map.gigabytes);
    __asm__ volatile("tlbi vmalle1");
    WRITE_SYSTEM(sctlr_el1, READ_SYSTEM(sctlr_el1) | MMU_AND_CACHES);
}
#endif

void __start_program(void) {
#ifdef BOARD_DATA_ORIGIN
    turn_on_mmu();
#endif
    unpack_and_run_program();
}

// The vectors come here with a new stack.
void __unhandled_exception(void) {
#ifdef EMULATED_ARGUMENTS
    enum { UNKNOWN, INSTRUCTION_ABORT = 0x21, MISALIGNED_PC, DATA_ABORT = 0x25, MISALIGNED_SP, BREAKPOINT = 0x3c };
    uintptr_t syndrome = READ_SYSTEM(esr_el1), address = READ_SYSTEM(far_el1), class = syndrome >> 26 & 0x3f;
    report_text("fault: ");
    if (READ_SYSTEM(isr_el1) && !syndrome)
        report_text("unhandled interrupt");
    else if (class == DATA_ABORT && address - (uintptr_t)map.guard < PAGE)
        report_text("stack overflow");
    else if (class == DATA_ABORT)
        report_number("data access to 0x", address, 16);
    else
        report_text(class == UNKNOWN ? "undefined instruction"
                    : class == INSTRUCTION_ABORT ? "instruction access"
                    : class == MISALIGNED_PC ? "misaligned instruction"
                    : class == MISALIGNED_SP ? "misaligned stack"
                    : class == BREAKPOINT ? "breakpoint" : "unhandled exception");
    report_number(" (ESR 0x", syndrome, 16);
    report_text(")");
    stop_at(READ_SYSTEM(elr_el1));
#else
    for (;;)
        continue;
#endif
}
