/* How the registers of devices are named. In assembly, a register's name is its address. */
#ifndef _AVR_SFR_DEFS_H
#define _AVR_SFR_DEFS_H 1

#define __SFR_OFFSET 0x20

#ifdef __ASSEMBLER__
#define _SFR_MEM8(address) (address)
#define _SFR_MEM16(address) (address)
#define _SFR_MEM_ADDR(name) (name)
#else
#include <stdint.h>
#define _MMIO_BYTE(address) (*(volatile uint8_t *)(address))
#define _MMIO_WORD(address) (*(volatile uint16_t *)(address))
#define _SFR_MEM8 _MMIO_BYTE
#define _SFR_MEM16 _MMIO_WORD
#define _SFR_BYTE(name) _MMIO_BYTE(&(name))
#define _SFR_WORD(name) _MMIO_WORD(&(name))
#define _SFR_MEM_ADDR(name) ((uint16_t)&(name))
#endif

#define _SFR_IO8(port) _SFR_MEM8((port) + __SFR_OFFSET)
#define _SFR_IO16(port) _SFR_MEM16((port) + __SFR_OFFSET)
#define _SFR_ADDR(name) _SFR_MEM_ADDR(name)
#define _SFR_IO_ADDR(name) (_SFR_MEM_ADDR(name) - __SFR_OFFSET)
#define _SFR_IO_REG_P(name) (_SFR_MEM_ADDR(name) < 0x40 + __SFR_OFFSET)
#define _VECTOR(number) __vector_##number

#define _BV(bit) (1 << (bit))
#define bit_is_set(name, bit) ((name) & _BV(bit))
#define bit_is_clear(name, bit) (!bit_is_set(name, bit))
#define loop_until_bit_is_set(name, bit) do {} while (bit_is_clear(name, bit))
#define loop_until_bit_is_clear(name, bit) do {} while (bit_is_set(name, bit))

#endif
