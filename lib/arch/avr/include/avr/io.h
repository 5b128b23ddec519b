/* The registers, bits, interrupts and memories of the chip, under the names of its data sheet. */
#ifndef _AVR_IO_H
#define _AVR_IO_H 1

#include <avr/sfr_defs.h>
#include <bits/mega_registers.h>

#ifdef __AVR_ATmega2560__
#include <bits/atmega2560.h>
#else
#include <bits/atmega328p.h>
#endif

#endif
