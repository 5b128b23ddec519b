/* The EEPROM. Its addresses are held in ordinary pointers, which only these functions can follow. */
#ifndef _AVR_EEPROM_H
#define _AVR_EEPROM_H 1

#include <avr/io.h>
#include <stddef.h>
#include <stdint.h>

#define EEMEM __attribute__((__section__(".eeprom")))

/* A write goes on for some milliseconds after its function returns. Each function waits for the last. */
#define eeprom_is_ready() bit_is_clear(EECR, EEPE)
#define eeprom_busy_wait() loop_until_bit_is_clear(EECR, EEPE)

uint8_t eeprom_read_byte(const uint8_t *);
uint16_t eeprom_read_word(const uint16_t *);
uint32_t eeprom_read_dword(const uint32_t *);
float eeprom_read_float(const float *);
void eeprom_read_block(void *__to, const void *__from, size_t);

void eeprom_write_byte(uint8_t *, uint8_t);
void eeprom_write_word(uint16_t *, uint16_t);
void eeprom_write_dword(uint32_t *, uint32_t);
void eeprom_write_float(float *, float);
void eeprom_write_block(const void *__from, void *__to, size_t);

/* These write only the bytes that differ, since each write wears its cell. */
void eeprom_update_byte(uint8_t *, uint8_t);
void eeprom_update_word(uint16_t *, uint16_t);
void eeprom_update_dword(uint32_t *, uint32_t);
void eeprom_update_float(float *, float);
void eeprom_update_block(const void *__from, void *__to, size_t);

#endif
