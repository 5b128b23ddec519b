use alloc::format;

use super::{AssemblyLine, Growth, StackRules};

/// Each case reads: an instruction, where it leads, and the bytes that it takes or `?`.
fn check(elf_machine: u16, cases: &str) {
    for case in cases.lines() {
        let (text, expected) = case.trim().split_once(" => ").unwrap();
        let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
        let mut line = AssemblyLine { mnemonic, operands, evaluate: &mut |text| text.parse().ok() };
        let found = match (StackRules::of(elf_machine).unwrap().effect)(&mut line) {
            (flow, Growth::Bytes(bytes) | Growth::Reaches(bytes)) => format!("{flow:?} {bytes}"),
            (flow, Growth::Releases(bytes)) => format!("{flow:?} -{bytes}"),
            (flow, Growth::Unknown) => format!("{flow:?} ?"),
        };
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn instructions_are_judged_by_their_text() {
    check(
        40,
        "push {r4-r7, lr} => Next 20
         stmdb SP!, {r4-fp} => Next 32
         stmdb r0!, {r4-r11} => Next 0
         vpush.64 {d8-d15} => Next 64
         sub.w sp, sp, #136 => Next 136
         sub sp, r0, #8 => Next ?
         add sp, r4 => Next ?
         str lr, [sp, #-8]! => Next 8
         ldr r0, [sp, r1] => Next 0
         ldr sp, =top => Next ?
         msr MSP, r0 => Next ?
         msr psp, r0 => Next 0
         pop {r4, pc} => Return -8
         bxeq lr => Next 0
         bx r3 => PointerJump 0
         ldr pc, [r0] => PointerJump 0
         blx r3 => PointerCall 0
         bls 1f => Branch 0
         blls f => Call 0
         bic r0, r1 => Next 0",
    );
    check(
        243,
        "addi sp, sp, -48 => Next 48
         c.addi sp, -16 => Next 16
         addi sp, a0, 4 => Next ?
         sw sp, 4(a0) => Next 0
         lw sp, 4(a0) => Next ?
         sw a0, -8(sp) => Next 8
         csrrw sp, mscratch, sp => Next ?
         jal zero, f => Jump 0
         jal f => Call 0
         jalr a0 => PointerCall 0
         jr ra => Return 0",
    );
    check(
        62,
        "pushq %rsp => Next 8
         subq $24, %rsp => Next 24
         subq %rax, %rsp => Next ?
         andq $-16, %rsp => Next 15
         leaq -128(%rsp), %rsp => Next 128
         movq %rax, -16(%rsp) => Next 16
         movq 48(%rdi), %rsp => Next ?
         notrack jmp *%rax => PointerJump 0
         call *8(%rdi) => PointerCall 0
         jne f => Branch 0",
    );
    check(
        183,
        "stp x29, x30, [sp, #-32]! => Next 32
         ldp x29, x30, [sp], #32 => Next -32
         sub sp, sp, #2, lsl #12 => Next 8192
         mov sp, x0 => Next ?
         b.le f => Branch 0
         blr x8 => PointerCall 0
         ret x9 => PointerJump 0
         brk #0 => Return 0",
    );
    check(
        83,
        "push r0 => Next 1\nout 62, r29 => Next ?\nout 63, r0 => Next 0\nsbrc r0, 1 => Skip 0\nicall => PointerCall 0",
    );
}
