// Each variant of the procedure call standard, seen from a function that is written in assembly.

#include "../programs/check.h"

#define BASE __attribute__((pcs("aapcs")))
#define VFP __attribute__((pcs("aapcs-vfp")))

BASE __attribute__((naked)) float second_in_core(float a, float b) { __asm__("mov r0, r1\n bx lr"); }
VFP __attribute__((naked)) float second_in_unit(float a, float b) { __asm__("vmov s0, s1\n bx lr"); }

// A definition need not repeat the attribute.
BASE float twice(float);
float twice(float value) { return 2 * value; }
VFP double sum(double a, int b, float c) { return a + b + c; }

static float (*volatile through_pointer)(float, float) BASE = second_in_core;
typedef VFP float InUnit(float, float);
static InUnit *volatile table[] = {second_in_unit};

int main(void) {
    CHECK(second_in_core(1, 2) == 2 && second_in_unit(3, 4) == 4);
    CHECK(through_pointer(5, 6) == 6 && table[0](7, 8) == 8);
    void *volatile address = twice;
    CHECK(((unsigned (*)(unsigned))address)(0x3f800000) == 0x40000000);
    CHECK(sum(OPAQUE(1.5), 2, 0.25f) == 3.75);
}
