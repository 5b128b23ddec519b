// Reading all of the flash, and writing its last page. QEMU does neither.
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

int main(void) {
    const uint32_t page = FLASHEND + 1UL - SPM_PAGESIZE;
    power_all_disable();
    power_usart0_enable();
    boot_page_erase_safe(page);
    for (unsigned offset = 0; offset < SPM_PAGESIZE; offset += 2)
        boot_page_fill_safe(page + offset, offset ? offset + 1 : 1234);
    boot_page_write_safe(page);
    boot_rww_enable_safe();

    char text[8];
    uint_farptr_t address = pgm_get_far_address(last);
    if (FLASHEND > 0xffff && address <= 0xffff)
        puts("the constants are not far");
    else
        printf("read %s %.1f %d, wrote %u %u\n", strcpy_PF(text, address), pgm_read_float_far(pgm_get_far_address(real)),
               strcmp_PF("last", address), pgm_read_word_far(page), pgm_read_word_far(page + 126));
    // This ends the simulation.
    cli();
    sleep_mode();
}
