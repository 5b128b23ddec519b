/* The registers, bits, interrupts and memories of the chip, under the names of its data sheet. */
#ifndef _AVR_IO_H
#define _AVR_IO_H 1

#define SIGNATURE_0 0x1e
#if defined __AVR_ATmega48__ || defined __AVR_ATmega48A__
#define SIGNATURE_1 0x92
#define SIGNATURE_2 0x05
#elif defined __AVR_ATmega48P__ || defined __AVR_ATmega48PA__
#define SIGNATURE_1 0x92
#define SIGNATURE_2 0x0a
#elif defined __AVR_ATmega88__ || defined __AVR_ATmega88A__
#define SIGNATURE_1 0x93
#define SIGNATURE_2 0x0a
#elif defined __AVR_ATmega88P__ || defined __AVR_ATmega88PA__
#define SIGNATURE_1 0x93
#define SIGNATURE_2 0x0f
#elif defined __AVR_ATmega168__ || defined __AVR_ATmega168A__
#define SIGNATURE_1 0x94
#define SIGNATURE_2 0x06
#elif defined __AVR_ATmega168P__ || defined __AVR_ATmega168PA__
#define SIGNATURE_1 0x94
#define SIGNATURE_2 0x0b
#elif defined __AVR_ATmega328__
#define SIGNATURE_1 0x95
#define SIGNATURE_2 0x14
#elif defined __AVR_ATmega328P__
#define SIGNATURE_1 0x95
#define SIGNATURE_2 0x0f
#elif defined __AVR_ATmega640__
#define SIGNATURE_1 0x96
#define SIGNATURE_2 0x08
#elif defined __AVR_ATmega1280__
#define SIGNATURE_1 0x97
#define SIGNATURE_2 0x03
#elif defined __AVR_ATmega2560__
#define SIGNATURE_1 0x98
#define SIGNATURE_2 0x01
#else
#error "the built-in <avr/io.h> does not know this chip; give --libc=system to use avr-libc's"
#endif

#if defined __AVR_ATmega640__ || defined __AVR_ATmega1280__ || defined __AVR_ATmega2560__
#define __AVR_LIKE_ATMEGA2560 1
#endif

#include <avr/sfr_defs.h>
#include <bits/mega_registers.h>
#ifdef __AVR_LIKE_ATMEGA2560
#include <bits/atmega2560.h>
#else
#include <bits/atmega328p.h>
#endif
#include <avr/fuse.h>

#endif
