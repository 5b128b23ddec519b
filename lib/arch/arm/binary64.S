// Soft double arithmetic for Thumb-2, in a third of the portable routines' instructions and less flash.
//
// The method is theirs, with the parts in registers. A number is a significand in r1:r0 and an exponent in r4,
// which is the biased one when the significand's top bit is set. A second is in r3:r2 and r5. The top bit of r6
// is the result's sign. Each routine saves r4 to r7, and the packing that it ends with returns for it.

#include "assembly.h"

#if __ARM_ARCH_ISA_THUMB == 2
#define SIGN 0x80000000
#define BIAS 1023
// As in soft_formats.h.
#define FAR_EXPONENT (1 << 17)
#define ZERO 1
#define INFINITE 2
#define NOT_A_NUMBER 4
#define EITHER(kind) ((kind) * 0x11)
#define SAVED pushed lr, r7, r6, r5, r4

// Unpacks both operands. Their kinds are left in ip, the second's four bits higher.
FUNCTION(unpack_both)
        mov ip, #0
        add r7, r3, #1 << 20
        ubfx r7, r7, #21, #10 // Zero for the least and the greatest exponent.
        cbz r7, .Lunusual_second
        ubfx r5, r3, #20, #11
        lsls r3, r3, #11
        orr r3, r3, r2, lsr #21
        lsls r2, r2, #11
        orr r3, r3, #SIGN
END(unpack_both)

PROCEDURE(unpack_first)
.Lunpack_first:
        add r7, r1, #1 << 20
        ubfx r7, r7, #21, #10
        ubfx r4, r1, #20, #11
        lsls r1, r1, #11
        orr r1, r1, r0, lsr #21
        lsls r0, r0, #11
        cbz r7, .Lunusual
.Lset_top_bit:
        orr r1, r1, #SIGN
        bx lr
.Lunusual:
        orrs r7, r0, r1, lsl #1
        cbnz r4, .Lnot_finite
        bne .Lnormalize
        orr ip, ip, #ZERO
        sub r4, r4, #FAR_EXPONENT
        b .Lset_top_bit
.Lnot_finite:
        ite eq
        orreq ip, ip, #INFINITE
        orrne ip, ip, #NOT_A_NUMBER
        mov r4, #FAR_EXPONENT
        b .Lset_top_bit
.Lsmaller:
        subs r4, r4, #1
.Lnormalize:
        adds r0, r0, r0
        adcs r1, r1, r1
        bpl .Lsmaller
        bx lr
END(unpack_first)

PROCEDURE(unpack_unusual_second)
.Lunusual_second:
        push {r0, r1, lr}
        pushed lr, _, _
        mov r0, r2
        mov r1, r3
        bl unpack_first
        mov r2, r0
        mov r3, r1
        mov r5, r4
        lsl ip, ip, #4
        pop {r0, r1, lr}
        .cfi_def_cfa_offset 0
        .cfi_restore lr
        b .Lunpack_first
END(unpack_unusual_second)

// Rounds any significand, and returns from the routine.
FUNCTION(pack)
        SAVED
.Lpack:
        cbz r1, .Lone_word
        clz r7, r1
        lsls r1, r1, r7
        rsb r5, r7, #32
        lsr r5, r0, r5
        orrs r1, r1, r5
        lsls r0, r0, r7
        // One less than the biased exponent, since the significand's leading bit is added to it.
        adds r7, r7, #1
        subs r4, r4, r7
        movw r7, #2 * BIAS
        cmp r4, r7
        bhs .Lextreme
.Lround:
        and r6, r6, #SIGN
        add r6, r6, r4, lsl #20
        // The carry is the last bit that stays, and then whether to round up.
        lsls r5, r0, #21
        sbcs r5, r5, #SIGN
        lsr r0, r0, #11
        adcs r0, r0, r1, lsl #21
        adc r1, r6, r1, lsr #11
        pop {r4-r7, pc}
.Lone_word:
        movs r1, r0
        mov r0, #0
        sub r4, r4, #32
        bne .Lpack
        movs r4, #0
        b .Lround
.Lextreme:
        bge .Loverflow
        rsbs r5, r4, #0
        bl scale_down
        movs r4, #0
        b .Lround
.Loverflow:
        adds r4, r7, #1
        movs r0, #0
        movs r1, #0
        b .Lround
END(pack)

PROCEDURE(give_nan)
        SAVED
        movs r0, #0
        movs r1, #0
        movt r1, #0x7ff8
        pop {r4-r7, pc}
END(give_nan)

// Shifts r1:r0 right by r5. Its last bit becomes sticky.
PROCEDURE(scale_down)
        usat r5, #6, r5
        rsbs r7, r5, #32
        bhi .Lwithin_word
        cmp r0, #0
        mov r0, r1
        it ne
        orrne r0, r0, #1
        movs r1, #0
        subs r5, r5, #32
        adds r7, r7, #32
.Lwithin_word:
        lsls ip, r0, r7
        lsr r0, r0, r5
        it ne
        orrne r0, r0, #1
        lsl r7, r1, r7
        orrs r0, r0, r7
        lsrs r1, r1, r5
        bx lr
END(scale_down)

        .globl __binary64_add
FUNCTION(__binary64_add)
        push {r4-r7, lr}
        SAVED
        // The larger goes second.
        lsls r4, r1, #1
        cmp r4, r3, lsl #1
        it eq
        cmpeq r0, r2
        bls .Lordered
        mov r4, r0
        mov r5, r1
        mov r0, r2
        mov r1, r3
        mov r2, r4
        mov r3, r5
.Lordered:
        // The last bit of r6 says whether the signs differ.
        eors r6, r1, r3
        and r7, r3, #SIGN
        orr r6, r7, r6, lsr #31
        bl unpack_both
        tst ip, #EITHER(NOT_A_NUMBER)
        bne .Linvalid_sum
        // The top bit is left free for a carry.
        lsrs r3, r3, #1
        rrx r2, r2
        adds r7, r5, #1
        subs r5, r7, r4
        mov r4, r7
        bl scale_down
        lsls r7, r6, #31
        bne .Lsubtract
        adds r0, r0, r2
        adcs r1, r1, r3
.Lsum:
        b pack
.Lsubtract:
        subs r0, r2, r0
        sbc r1, r3, r1
        orrs r7, r0, r1
        bne .Lsum
        // Equal numbers leave a positive zero, unless they are infinite.
        cmp r4, #FAR_EXPONENT
        it lt
        poplt {r4-r7, pc}
.Linvalid_sum:
        b give_nan
END(__binary64_add)

        .globl __binary64_multiply
FUNCTION(__binary64_multiply)
        push {r4-r7, lr}
        SAVED
        eor r6, r1, r3
        bl unpack_both
        orr r7, ip, ip, lsr #4
        and r7, r7, #ZERO | INFINITE | NOT_A_NUMBER
        cmp r7, #ZERO | INFINITE
        bhs .Linvalid_product
        add r4, r4, r5
        subw r4, r4, #BIAS - 1
        umull ip, r5, r0, r2
        movs r7, #0
        umlal r5, r7, r0, r3
        movs r0, #0
        umlal r5, r0, r1, r2
        mov r2, r1
        movs r1, #0
        adds r0, r0, r7
        adcs r1, r1, r1
        umlal r0, r1, r2, r3
        orrs r5, r5, ip
        it ne
        orrne r0, r0, #1
        b pack
.Linvalid_product:
        b give_nan
END(__binary64_multiply)

// The first bit of the quotient may be zero; then come the result's, one to round by, and a sticky one.
#define STEPS 56

        .globl __binary64_divide
FUNCTION(__binary64_divide)
        push {r4-r7, lr}
        SAVED
        eor r6, r1, r3
        bl unpack_both
        tst ip, #EITHER(NOT_A_NUMBER)
        it eq
        tsteq ip, ip, lsr #4
        bne .Linvalid_quotient
        subs r4, r4, r5
        addw r4, r4, #BIAS + 64 - STEPS
        lsrs r1, r1, #1
        rrx r0, r0
        lsrs r3, r3, #1
        rrx r2, r2
        // The quotient grows in r7:r5, until it pushes this bit out.
        mov r5, #1 << (64 - STEPS)
        movs r7, #0
        b .Lstep
.Lnext_step:
        adds r0, r0, r0
        adcs r1, r1, r1
.Lstep:
        cmp r0, r2
        sbcs ip, r1, r3
        itt hs
        subhs r0, r0, r2
        movhs r1, ip
        adcs r5, r5, r5
        adcs r7, r7, r7
        bcc .Lnext_step
        orrs r0, r0, r1
        it ne
        orrne r5, r5, #1
        mov r0, r5
        mov r1, r7
        b pack
.Linvalid_quotient:
        b give_nan
END(__binary64_divide)

// The conversions keep to `struct parts`, whose exponent is that of the last bit.
        .globl __binary64_unpack
FUNCTION(__binary64_unpack)
        push {r4-r7, lr}
        SAVED
        mov r6, r0
        lsrs r0, r3, #31
        str r0, [r6, #12]
        mov r0, r2
        mov r1, r3
        bl unpack_both
        subw r4, r4, #BIAS + 63
        stm r6!, {r0, r1, r4}
        lsr r0, ip, #4
        pop {r4-r7, pc}
END(__binary64_unpack)

        .globl __binary64_pack
FUNCTION(__binary64_pack)
        push {r4-r7, lr}
        SAVED
        ldm r0, {r0, r1, r4, r6}
        addw r4, r4, #BIAS + 63
        lsls r6, r6, #31
        b pack
END(__binary64_pack)
#endif
