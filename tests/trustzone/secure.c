// Sets some memory aside for the non-secure program, starts that, and serves it.

#include "interface.h"
#include <arm_cmse.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORD(address) (*(volatile unsigned *)(address))
#define NON_SECURE __attribute__((cmse_nonsecure_call))

extern char __gateways_start[], __gateways_end[];

// It leaves the secret in every register that it may, and sets all the flags.
static inline __attribute__((always_inline)) void spread_secret(void) {
    register unsigned secret __asm__("r0") = SECRET;
    __asm__ volatile(".syntax unified\n"
                     ".irp to, r1, r2, r3, r4, r5, r6, r8, r9, r10, r11, r12\n mov \\to, r0\n .endr\n"
                     "movs r0, #31\n lsls r0, #27\n msr apsr_nzcvq, r0\n mov r0, r1"
                     : "+r"(secret)
                     :
                     : "r1", "r2", "r3", "r4", "r5", "r6", "r8", "r9", "r10", "r11", "r12", "cc");
#ifdef __ARM_FP
    __asm__ volatile(".irp to, d0, d1, d2, d3, d4, d5, d6, d7, d8, d15\n vmov \\to, %0, %0\n .endr\n vmsr fpscr, %1"
                     :
                     : "r"(secret), "r"(0xf000009f)
                     : "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "d8", "d15");
#endif
}

void fail(int line) {
    printf("a check failed in line %d of the %s program\n", line, cmse_nonsecure_caller() ? "non-secure" : "secure");
    exit(1);
}

__attribute__((noinline)) int is_called_from_outside(void) { return cmse_nonsecure_caller(); }
void handle_secrets(void) { spread_secret(); }
long long combine(int a, float b, long long c) { return a + (int)b + c; }
double halve(double value) { return value / 2; }
int may_write(void *start, unsigned size) {
    return cmse_check_address_range(start, size, CMSE_NONSECURE | CMSE_MPU_READWRITE) == start;
}

int widen(signed char a, unsigned short b) {
#ifndef __EMBCC__
    // This gcc trusts the caller to have widened them.
    __asm__("sxtb %0, %0\n uxth %1, %1" : "+l"(a), "+l"(b));
#endif
    return a + b;
}

struct Padded padded(void) {
    struct Padded result;
    memset(&result, 0xff, sizeof result);
    __asm__ volatile("" : : "r"(&result) : "memory");
    result.letter = 'p', result.low = 5, result.high = 33;
    return result;
}

typedef void NON_SECURE Procedure(void);
typedef float (*Scale)(float, int) NON_SECURE;
typedef unsigned NON_SECURE TakePadded(struct Padded);

void call_back(void *inspect, void *scale, void *take_padded, void *give_narrow) {
    Procedure *procedure = cmse_nsfptr_create((Procedure *)inspect);
    CHECK(cmse_is_nsfptr(procedure) && !cmse_TT_fptr(procedure).flags.secure);
    // These live across a callee that destroys every register.
    static volatile int seed = 3;
    int a = seed, b = seed * 2, c = seed * 3, d = seed * 4;
    float e = seed;
    procedure();
    CHECK(a == 3 && b == 6 && c == 9 && d == 12 && e == 3);
    spread_secret();
    procedure();

    CHECK(((Scale)scale)(1.5f, 4) == 6);
    struct Padded argument = padded();
    ((volatile char *)&argument)[3] = -1;
    CHECK(((TakePadded *)take_padded)(argument) == PADDED_BITS);
#ifdef __EMBCC__
    CHECK(((signed char NON_SECURE (*)(void))give_narrow)() + seed == 1);
#endif
}

static void mark_region(int number, unsigned start, unsigned size, int is_callable) {
    WORD(0xe000edd8) = number;
    WORD(0xe000eddc) = start;
    WORD(0xe000ede0) = (start + size - 32) | is_callable << 1 | 1;
}

static void divide_memory(void) {
    mark_region(0, NON_SECURE_RAM, NON_SECURE_SIZE, 0);
    mark_region(1, (unsigned)__gateways_start, __gateways_end - __gateways_start, 1);
    WORD(0xe000edd0) = 1;
    // The board must allow gateways in its code, and its memory controller non-secure use of the first blocks.
    WORD(0x50080014) |= 1;
    unsigned blocks = NON_SECURE_SIZE / (32 << WORD(0x58008014));
    for (unsigned index = 0; index * 32 < blocks; index++) {
        WORD(0x58008018) = index;
        WORD(0x5800801c) = -1;
    }
#ifdef __ARM_FP
    // Both states may use the floating-point unit, whose registers count as secure.
    WORD(0xe000ed8c) |= 3 << 10;
    WORD(0xe002ed88) |= 0xf << 20;
    WORD(0xe000ef34) |= 1 << 26;
#endif
    __asm__ volatile("dsb\n isb\n msr msp_ns, %0" : : "r"(NON_SECURE_RAM + NON_SECURE_SIZE) : "memory");
}

int main(void) {
    extern const char image[], image_end[];
    divide_memory();
    memcpy((void *)NON_SECURE_RAM, image, image_end - image);

    static int own;
    CHECK(!is_called_from_outside() && halve(3) == 1.5);
    CHECK(cmse_TT(&own).flags.secure && cmse_check_pointed_object(&own, CMSE_MPU_READWRITE) == &own);
    CHECK(cmse_TTA((void *)NON_SECURE_RAM).flags.nonsecure_readwrite_ok);
    CHECK(cmse_TT(__gateways_start).flags.sau_region == 1);
    ((Procedure *)NON_SECURE_RAM)();
    puts("back in the secure state");
}
