//! The registers as the allocator knows them: bytes, pairs, and runs of four that start at an even one.
//!
//! `r0` is any instruction's to use, and `r1` holds zero. Y is the frame pointer of a function that has a frame.
//! A load or a store may destroy Z, so that it can take its address from any pair.

use embcc_asm::{CallFrame, Unwind};
use embcc_codegen::{Constraint, RegisterClass, RegisterFile, RegisterSet};
use embcc_ir::Type;

pub(crate) const TEMPORARY: u8 = 0;
pub(crate) const ZERO: u8 = 1;
/// The first register that instructions with an immediate can name.
pub(crate) const FIRST_UPPER: u8 = 16;
/// The first pair that `adiw` can name.
pub(crate) const W: u8 = 24;
pub(crate) const X: u8 = 26;
pub(crate) const Y: u8 = 28;
pub(crate) const Z: u8 = 30;

/// `count` registers from `first` on.
pub(crate) const fn run(first: u8, count: u8) -> RegisterSet {
    RegisterSet(((1 << count) - 1) << first)
}

/// The same as a mask, which is all the room that a step has for them.
pub(crate) const fn bits(first: u8, count: u8) -> u32 {
    run(first, count).0 as u32
}

pub(crate) const ALL: RegisterSet = run(2, 30);
pub(crate) const CALLEE_SAVED: RegisterSet = RegisterSet(run(2, 16).0 | run(Y, 2).0);
pub(crate) const CALLER_SAVED: RegisterSet = RegisterSet(ALL.0 & !CALLEE_SAVED.0);
const EVEN: u64 = 0x5555_5555;

/// The sets that operands ask for. From the second on, they are also avr-gcc's constraints `d`, `e`, `b`, `w`,
/// `a` and `l`.
pub(crate) const SUBSETS: [RegisterSet; 7] =
    [run(2, 28), run(FIRST_UPPER, 16), run(X, 6), run(Y, 4), run(W, 8), run(FIRST_UPPER, 8), run(2, 14)];
pub(crate) const NOT_Z: Constraint = Constraint::Subset(0);
pub(crate) const RATHER_UPPER: Constraint = Constraint::Rather(1);
pub(crate) const RATHER_POINTER: Constraint = Constraint::Rather(2);
pub(crate) const RATHER_BASE: Constraint = Constraint::Rather(3);
pub(crate) const RATHER_WORD: Constraint = Constraint::Rather(4);

const fn class(allocatable: u64, widest: Type, order: &'static [u8]) -> RegisterClass {
    let (allocatable, units) = (RegisterSet(allocatable), widest.bytes() as u8);
    RegisterClass { allocatable, preferred: allocatable, order, units, widest, spill_bytes: units }
}

/// Saved registers are taken downwards from `r17`, as the shared prologue saves them.
pub(crate) static FILE: RegisterFile = RegisterFile {
    classes: &[
        class(
            ALL.0,
            Type::I8,
            &[
                24, 25, 18, 19, 20, 21, 22, 23, 26, 27, 30, 31, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6,
                5, 4, 3, 2,
            ],
        ),
        class(ALL.0 & EVEN, Type::I16, &[24, 18, 20, 22, 26, 30, 16, 14, 12, 10, 8, 6, 4, 2]),
        class(run(2, 24).0 & EVEN, Type::I32, &[22, 18, 24, 20, 14, 12, 10, 8, 6, 4, 2]),
    ],
    subsets: &SUBSETS,
    callee_saved: CALLEE_SAVED,
    frame_pointer: run(Y, 2),
};

/// The port that holds the flags.
pub const STATUS: u8 = 0x3f;
/// That of the stack pointer's low byte.
pub const STACK_POINTER: u8 = 0x3d;
/// That of the third byte of an address in flash.
pub const RAMPZ: u8 = 0x3b;

pub const DWARF_STACK_POINTER: u16 = 32;
const DWARF_RETURN_ADDRESS: u8 = 36;

/// The stack pointer rests one byte below a return address of so many bytes.
pub const fn call_frame<const BYTES: u32>() -> CallFrame {
    let at_entry = const {
        &[
            Unwind::FrameAddress(DWARF_STACK_POINTER, BYTES),
            Unwind::Saved(DWARF_RETURN_ADDRESS as u16, BYTES - 1),
        ]
    };
    CallFrame { return_address: DWARF_RETURN_ADDRESS, at_entry }
}
