//! The numbers by which the calling convention and the allocator know the registers: `r0` to `r15`, then
//! `s0` to `s31`. A double is named by the first of its two singles.

use embcc_codegen::{CallFrame, RegisterClass, RegisterFile, RegisterSet, Unwind};
use embcc_ir::Type;

pub(crate) const FRAME_POINTER: u8 = 7;
pub(crate) const IP: u8 = 12;
pub(crate) const LR: u8 = 14;
pub(crate) const PC: u8 = 15;
pub(crate) const S0: u8 = 16;

/// Those that every 16-bit instruction can name.
pub(crate) const LOW: RegisterSet = RegisterSet(0xff);
pub(crate) const GENERAL: RegisterSet = RegisterSet(0x1fff | 1 << LR);
pub(crate) const SINGLES: RegisterSet = RegisterSet(0xffff_ffff << S0);
const DOUBLES: RegisterSet = RegisterSet(0x5555_5555 << S0);
/// Those that an epilogue leaves alone.
const SCRATCH: RegisterSet = RegisterSet(0xf | 1 << IP);
/// `lr` is among them because it holds the way back, although every call destroys it.
pub(crate) const CALLEE_SAVED: RegisterSet = RegisterSet(0xff0 | 1 << LR | 0xffff_0000 << S0);
pub(crate) const DESTROYED_BY_CALLS: RegisterSet = RegisterSet(SCRATCH.0 | 1 << LR | 0xffff << S0);

/// Indexes the subsets of either file.
pub(crate) const SCRATCH_SUBSET: u8 = 1;

/// A spill slot always holds all 32 bits, so that an extension that took no code survives it.
const fn general(allocatable: RegisterSet) -> RegisterClass {
    RegisterClass { allocatable, preferred: LOW, order: &[], units: 1, widest: Type::I32, spill_bytes: 4 }
}

const fn file(classes: &'static [RegisterClass]) -> RegisterFile {
    RegisterFile {
        classes,
        subsets: &[LOW, SCRATCH],
        // One more low register in a `push` costs less than a single long encoding, so none is held back.
        callee_saved: RegisterSet(CALLEE_SAVED.0 & !LOW.0),
        frame_pointer: RegisterSet::only(FRAME_POINTER),
    }
}

/// Without Thumb-2 a high register is only a place to park a value, and a spill slot does that as briefly.
pub(crate) static THUMB1_FILE: RegisterFile = file(&[general(LOW)]);

pub(crate) static THUMB2_FILE: RegisterFile = file(&[
    general(GENERAL),
    RegisterClass {
        allocatable: SINGLES,
        preferred: SINGLES,
        order: &[],
        units: 1,
        widest: Type::F32,
        spill_bytes: 4,
    },
    RegisterClass {
        allocatable: DOUBLES,
        preferred: DOUBLES,
        order: &[],
        units: 2,
        widest: Type::F64,
        spill_bytes: 8,
    },
]);

/// The index of the class for a type.
#[inline]
pub(crate) fn class_of(ty: Type) -> u8 {
    match ty {
        Type::F32 => 1,
        Type::F64 => 2,
        _ => 0,
    }
}

pub(crate) const CALL_FRAME: CallFrame =
    CallFrame { return_address: LR, at_entry: &[Unwind::FrameAddress(13, 0)] };

/// DWARF's number for a core register or a single.
pub(crate) fn dwarf_number(unit: u8) -> u16 {
    unit.checked_sub(S0).map_or(unit, |single| 64 + single).into()
}
