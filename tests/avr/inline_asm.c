// options: routines.S
// avr-gcc's constraints and modifiers, and a file of assembly.
#include <avr/io.h>

#include "../programs/check.h"

uint8_t table_entry(uint8_t index);
int call_back(int value);
int called_back(int value) { return value + 1; }

__attribute__((naked)) static NOINLINE uint8_t swapped(uint8_t byte) { __asm__("swap r24\n\tret"); }

int main(void) {
    uint32_t wide = OPAQUE(0x11223344);
    __asm__("mov __tmp_reg__, %A0\n\tmov %A0, %D0\n\tmov %D0, __tmp_reg__" : "+r"(wide));
    CHECK(wide == 0x44223311);

    uint16_t word = OPAQUE(1000);
    __asm__("adiw %0, %1\n\tsubi %A0, lo8(%2)\n\tsbci %B0, hi8(%2)" : "+w"(word) : "I"(63), "i"(300));
    CHECK(word == 763);

    __asm__("fmul %1, %2\n\tmovw %0, r0\n\tclr __zero_reg__" : "=r"(word) : "a"((uint8_t)OPAQUE(20)), "a"((uint8_t)30));
    CHECK(word == 1200);

    uint8_t bytes[] = {5, 6, 7}, *next = bytes, byte, other;
    __asm__("ld %0, %a2+\n\tldd %1, %a3+2" : "=&l"(byte), "=&d"(other), "+x"(next) : "b"(bytes) : "memory");
    CHECK(byte == 5 && other == 7 && next == bytes + 1);
    __asm__("st %a0, %1" : : "e"(next), "r"((uint8_t)9) : "memory");
    CHECK(bytes[1] == 9);

    __asm__ volatile("ldi %0, %2\n\tout %1, %0\n\tin %0, %1" : "=d"(byte) : "I"(_SFR_IO_ADDR(SREG)), "M"(0x41));
    CHECK(byte == 0x41);

    CHECK(swapped(0x12) == 0x21 && table_entry(2) == 30 && call_back(4) == 5);
    __asm__ goto("sbrc %0, 3\n\trjmp %l[is_set]" : : "r"((uint8_t)OPAQUE(8)) : : is_set);
    return 1;
is_set:
    return 0;
}
