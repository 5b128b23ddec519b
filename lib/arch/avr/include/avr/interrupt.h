/* Interrupt handlers. The names of the vectors are in <avr/io.h>. */
#ifndef _AVR_INTERRUPT_H
#define _AVR_INTERRUPT_H 1

#include <avr/io.h>

#define sei() __asm__ __volatile__("sei" : : : "memory")
#define cli() __asm__ __volatile__("cli" : : : "memory")
#define reti() __asm__ __volatile__("reti" : : : "memory")

#define __VECTOR_TEXT(vector) #vector

/* What may follow the vector. A handler keeps other interrupts waiting unless it is ISR_NOBLOCK. */
#define ISR_BLOCK
#define ISR_NOBLOCK __attribute__((__interrupt__))
#define ISR_NAKED __attribute__((__naked__))
#define ISR_FLATTEN __attribute__((__flatten__))
#define ISR_ALIASOF(vector) __attribute__((__alias__(__VECTOR_TEXT(vector))))

#define ISR(...) __ISR(__VA_ARGS__, , , )
#define __ISR(vector, first, second, ...) \
    __extension__ _Static_assert(!__builtin_strncmp(#vector, "__vector_", 9), #vector " is no vector of this chip"); \
    void vector(void) __attribute__((__signal__, __used__)) first second; \
    void vector(void)

#define SIGNAL(vector) ISR(vector)
#define EMPTY_INTERRUPT(vector) ISR(vector) {}
#define BADISR_vect __vector_default

#endif
