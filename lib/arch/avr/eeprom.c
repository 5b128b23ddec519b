// The functions of <avr/eeprom.h>.

#include <avr/eeprom.h>

uint8_t eeprom_read_byte(const uint8_t *address) {
    eeprom_busy_wait();
    EEAR = (uintptr_t)address;
    EECR |= _BV(EERE);
    return EEDR;
}

void eeprom_write_byte(uint8_t *address, uint8_t byte) {
    eeprom_busy_wait();
    // Erase and write at once.
    EECR &= _BV(EERIE);
    EEAR = (uintptr_t)address;
    EEDR = byte;
    // The second bit must be set within four cycles of the first.
    __asm__ volatile("in __tmp_reg__, __SREG__\n\tcli\n\tsbi %0, %1\n\tsbi %0, %2\n\tout __SREG__, __tmp_reg__"
                     :
                     : "I"(_SFR_IO_ADDR(EECR)), "I"(EEMPE), "I"(EEPE));
}

void eeprom_update_byte(uint8_t *address, uint8_t byte) {
    if (eeprom_read_byte(address) != byte)
        eeprom_write_byte(address, byte);
}

void eeprom_read_block(void *to, const void *from, size_t count) {
    const uint8_t *source = from;
    for (uint8_t *next = to; count--;)
        *next++ = eeprom_read_byte(source++);
}

void eeprom_write_block(const void *from, void *to, size_t count) {
    const uint8_t *source = from;
    for (uint8_t *next = to; count--;)
        eeprom_write_byte(next++, *source++);
}

void eeprom_update_block(const void *from, void *to, size_t count) {
    const uint8_t *source = from;
    for (uint8_t *next = to; count--;)
        eeprom_update_byte(next++, *source++);
}

#define READ(type, address) ({ type value; eeprom_read_block(&value, address, sizeof value); value; })

uint16_t eeprom_read_word(const uint16_t *address) {
    return READ(uint16_t, address);
}

uint32_t eeprom_read_dword(const uint32_t *address) {
    return READ(uint32_t, address);
}

float eeprom_read_float(const float *address) {
    return READ(float, address);
}

void eeprom_write_word(uint16_t *address, uint16_t value) {
    eeprom_write_block(&value, address, sizeof value);
}

void eeprom_write_dword(uint32_t *address, uint32_t value) {
    eeprom_write_block(&value, address, sizeof value);
}

void eeprom_write_float(float *address, float value) {
    eeprom_write_block(&value, address, sizeof value);
}

void eeprom_update_word(uint16_t *address, uint16_t value) {
    eeprom_update_block(&value, address, sizeof value);
}

void eeprom_update_dword(uint32_t *address, uint32_t value) {
    eeprom_update_block(&value, address, sizeof value);
}

void eeprom_update_float(float *address, float value) {
    eeprom_update_block(&value, address, sizeof value);
}
