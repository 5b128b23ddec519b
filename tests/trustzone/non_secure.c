// Calls the secure program, is called back, and looks for its secret in every register.

#include "interface.h"
#include <arm_cmse.h>

struct Registers {
    unsigned core[13], flags, float_status, floats[32];
} seen __attribute__((section(".data")));

// Stores all registers in `seen`.
#ifdef __ARM_FP
#define STORE_FLOATS "vmrs r1, fpscr\n stmia r0!, {r1}\n vstmia r0, {s0-s31}\n"
#define DESTROY_FLOATS ".irp to, d8, d9, d10, d15\n vmov \\to, r0, r0\n .endr\n"
#else
#define STORE_FLOATS
#define DESTROY_FLOATS
#endif
#define STORE_REGISTERS                                                                          \
    "push {r0}\n ldr r0, =seen + 4\n stmia r0!, {r1-r7}\n"                                       \
    ".irp from, r8, r9, r10, r11, r12\n mov r1, \\from\n stmia r0!, {r1}\n .endr\n"              \
    "mrs r1, apsr\n stmia r0!, {r1}\n" STORE_FLOATS "pop {r1}\n ldr r0, =seen\n str r1, [r0]\n"

__attribute__((used)) static void check_registers(void) {
    for (int i = 0; i < 13; i++)
        CHECK(seen.core[i] != SECRET);
    for (int i = 0; i < 32; i++)
        CHECK(seen.floats[i] != SECRET);
    CHECK(seen.flags >> 27 != 31 && !(seen.float_status & 0xf000009f));
}

__attribute__((naked)) static void watch_return(void) {
    __asm__(".syntax unified\n push {r4, lr}\n bl handle_secrets\n" STORE_REGISTERS
            "bl check_registers\n pop {r4, pc}\n .ltorg");
}

// It then breaks the promise to keep registers.
__attribute__((naked)) static void watch_call(void) {
    __asm__(".syntax unified\n push {r4, lr}\n" STORE_REGISTERS "bl check_registers\n movs r0, #0\n" DESTROY_FLOATS
            "pop {r4}\n .irp to, r4, r5, r6, r7, r8, r9, r10, r11\n mov \\to, r0\n .endr\n pop {pc}\n .ltorg");
}

static float scale(float value, int factor) { return value * factor; }
static unsigned identity(unsigned bits) { return bits; }
static unsigned untidy_minus_two(void) { return 0x123456fe; }

// The compiler must not see that the call is to `function`, whose type differs.
#define AS(type, function) ({ void *volatile address = function; (type)address; })

__attribute__((section(".start"))) void start(void) {
    CHECK(is_called_from_outside());
    watch_return();
    CHECK(AS(unsigned (*)(void), padded)() == PADDED_BITS);
    CHECK(combine(1, 2.5f, 1ll << 40) == (1ll << 40) + 3 && halve(5) == 2.5);
    CHECK(AS(int (*)(unsigned, unsigned), widen)(0x123456ff, 0xabcd0003) == 2);

    CHECK(may_write(&seen, sizeof seen) && cmse_TT(&seen).flags.readwrite_ok);
    CHECK(may_write((void *)NON_SECURE_RAM, NON_SECURE_SIZE));
    CHECK(!may_write((void *)NON_SECURE_RAM, NON_SECURE_SIZE + 1));
    CHECK(!may_write((void *)SECURE_RAM, 4) && !may_write(&seen, -4));
    call_back(watch_call, scale, identity, untidy_minus_two);
}
