// What is written to the EEPROM is there after the watchdog has reset the chip. QEMU has neither.
#include <avr/eeprom.h>
#include <avr/interrupt.h>
#include <avr/sleep.h>
#include <avr/wdt.h>
#include <stdio.h>
#include <util/delay.h>

static uint16_t EEMEM resets;
static uint32_t EEMEM number;
static float EEMEM real;
static char EEMEM text[5];

int main(void) {
    uint8_t has_bitten = MCUSR & _BV(WDRF);
    MCUSR = 0;
    wdt_disable();
    if (!has_bitten) {
        eeprom_write_word(&resets, 0);
        wdt_enable(WDTO_15MS);
        for (int round = 0; round < 5; round++) {
            _delay_ms(10);
            wdt_reset();
        }
        wdt_disable();
        _delay_ms(40);
        eeprom_write_dword(&number, 0x12005600);
        eeprom_update_dword(&number, 0x12345678);
        eeprom_update_float(&real, 2.5);
        eeprom_write_block("text", text, sizeof text);
        wdt_enable(WDTO_15MS);
        for (;;)
            continue;
    }
    char copy[sizeof text];
    eeprom_read_block(copy, text, sizeof text);
    eeprom_update_word(&resets, eeprom_read_word(&resets) + 1);
    printf("kept %u %#lx %.1f %s\n", eeprom_read_word(&resets), eeprom_read_dword(&number), eeprom_read_float(&real), copy);
    // This ends the simulation.
    _delay_ms(5);
    cli();
    sleep_mode();
}
