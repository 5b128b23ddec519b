//! The registers as the allocator knows them: `x0` to `x30`, the stack pointer, then `v0` to `v31`.
//!
//! `x16` and `x17` are never allocated, so that any instruction or move can use them on its way. Nor are `x18`,
//! which a platform may keep for itself, and `x29`, which therefore always leads to a valid frame record.

use embcc_codegen::{RegisterClass, RegisterFile, RegisterSet};
use embcc_ir::Type;

use crate::isa::View;

/// Carries the address of a large result.
pub const RESULT_ADDRESS: u8 = 8;
pub const SCRATCH: u8 = 16;
pub const SECOND_SCRATCH: u8 = 17;
pub const PLATFORM: u8 = 18;
pub const FRAME_POINTER: u8 = 29;
pub const LINK: u8 = 30;
pub const STACK_POINTER: u8 = 31;
pub const V0: u8 = 32;

/// `x19` to `x28`.
pub const SAVED_INTEGERS: RegisterSet = RegisterSet(0x1ff8_0000);
/// Of `v8` to `v15`, a call keeps only the lower halves.
const SAVED_FLOATS: RegisterSet = RegisterSet(0xff00 << V0);
pub const INTEGERS: RegisterSet = RegisterSet(0xffff | SAVED_INTEGERS.0);
pub const FLOATS: RegisterSet = RegisterSet(0xffff_ffff << V0);
pub const CALLER_SAVED: RegisterSet = RegisterSet(0x7_ffff | 1 << LINK | FLOATS.0 & !SAVED_FLOATS.0);
/// What a call or a linker's veneer may change.
pub const DESTROYED_ON_THE_WAY: RegisterSet = RegisterSet::of(&[SCRATCH, SECOND_SCRATCH, LINK]);

/// The subset for the target of a tail call, which must outlive the epilogue.
pub const TAIL_CALL_SUBSET: u8 = 0;
/// What the constraints `x` and `y` allow.
pub const LOW_FLOATS: [RegisterSet; 2] = [RegisterSet(0xffff << V0), RegisterSet(0xff << V0)];

const fn class(allocatable: RegisterSet, widest: Type, spill_bytes: u8) -> RegisterClass {
    RegisterClass { allocatable, preferred: allocatable, order: &[], units: 1, widest, spill_bytes }
}

pub static FILE: RegisterFile = RegisterFile {
    // An integer is spilled whole, so that an extension that took no code survives.
    classes: &[
        class(INTEGERS, Type::I64, 8),
        class(FLOATS, Type::F128, 4),
        class(RegisterSet(FLOATS.0 & !SAVED_FLOATS.0), Type::F128, 16),
    ],
    subsets: &[RegisterSet(0xffff), LOW_FLOATS[0], LOW_FLOATS[1]],
    callee_saved: RegisterSet(SAVED_INTEGERS.0 | 1 << FRAME_POINTER | SAVED_FLOATS.0),
    frame_pointer: RegisterSet::only(FRAME_POINTER),
};

/// How instructions see a register that holds this type.
#[inline]
pub fn view_of(ty: Type) -> View {
    match ty {
        Type::I64 => View::X,
        Type::F32 => View::S,
        Type::F64 => View::D,
        Type::F128 => View::Q,
        _ => View::W,
    }
}

pub fn dwarf_number(unit: u8) -> u16 {
    (if unit < V0 { unit } else { unit - V0 + 64 }).into()
}

/// The unit of a register, by any of its names.
pub fn unit_named(name: &str) -> Option<u8> {
    let name = name.to_ascii_lowercase();
    let name = name.strip_prefix('r').map_or(name.clone(), |number| alloc::format!("x{number}"));
    match crate::isa::Register::named(&name)? {
        register if !register.view.is_general() => Some(V0 + register.number),
        register if register.number == crate::isa::Register::ZERO => None,
        register => Some(register.number.min(STACK_POINTER)),
    }
}
