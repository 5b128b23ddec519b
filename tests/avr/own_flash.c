// Reading all of the flash, and writing pages of it. QEMU does neither.
#include <avr/boot.h>
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/power.h>
#include <avr/sleep.h>

#define FILLER (FLASHEND > 0xffff ? 32000 : 10)

FUSES = {LFUSE_DEFAULT, FUSE_SPIEN & FUSE_BOOTRST, EFUSE_DEFAULT};

static const char first[FILLER] PROGMEM_FAR __attribute__((used)) = {1}, second[FILLER] PROGMEM_FAR __attribute__((used)) = {2};
static const char last[] PROGMEM_FAR = "last";
static const float real PROGMEM_FAR = 2.5;
static const uint16_t settings[SPM_PAGESIZE / 2] PROGMEM __attribute__((aligned(SPM_PAGESIZE))) = {1};

static void write_page(uint32_t page, unsigned first) {
    boot_page_erase_safe(page);
    for (unsigned offset = 0; offset < SPM_PAGESIZE; offset += 2)
        boot_page_fill_safe(page + offset, offset ? offset + 1 : first);
    boot_page_write_safe(page);
    boot_rww_enable_safe();
}

int main(void) {
    const uint32_t page = FLASHEND + 1UL - SPM_PAGESIZE;
    power_all_disable();
    power_usart0_enable();
    write_page(page, 1234);
    unsigned before = pgm_read_word(settings);
    write_page((uintptr_t)settings, 4321);

    char text[8];
    uint_farptr_t address = pgm_get_far_address(last);
    if (FLASHEND > 0xffff && address <= 0xffff)
        puts("the constants are not far");
    else
        printf("read %s %.1f %d, wrote %u %u, saw %u %u\n", strcpy_PF(text, address), pgm_read_float_far(pgm_get_far_address(real)),
               strcmp_PF("last", address), pgm_read_word_far(page), pgm_read_word_far(page + 126), before,
               pgm_read_word(settings));
    // This ends the simulation.
    cli();
    sleep_mode();
}
