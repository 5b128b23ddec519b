//! The numbers by which the calling convention and the allocator know the registers: the general ones
//! as they are encoded, then the SSE registers, then the top of the x87 stack.

use embcc_codegen::{CallFrame, RegisterClass, RegisterFile, RegisterSet, Unwind};
use embcc_ir::Type;

pub(crate) const RAX: u8 = 0;
pub(crate) const RCX: u8 = 1;
pub(crate) const RDX: u8 = 2;
pub(crate) const RBX: u8 = 3;
pub(crate) const RSP: u8 = 4;
pub(crate) const RBP: u8 = 5;
pub(crate) const RSI: u8 = 6;
pub(crate) const RDI: u8 = 7;
pub(crate) const R11: u8 = 11;
pub(crate) const XMM0: u8 = 16;
pub(crate) const ST0: u8 = 32;
pub(crate) const ST1: u8 = 33;

pub(crate) const GENERAL: RegisterSet = RegisterSet(0xffff & !(1 << RSP));
pub(crate) const SSE: RegisterSet = RegisterSet(0xffff << XMM0);
/// Those with a second byte that has a name.
pub(crate) const WITH_HIGH_BYTE: RegisterSet = RegisterSet(0xf);
/// Those that need no REX prefix.
pub(crate) const LEGACY: RegisterSet = RegisterSet(0xff & GENERAL.0);
const CALLEE_SAVED: RegisterSet = RegisterSet::of(&[RBX, RBP, 12, 13, 14, 15]);

pub(crate) static FILE: RegisterFile = RegisterFile {
    classes: &[
        // A spill slot always holds all 64 bits, so that an extension that took no code survives it.
        RegisterClass {
            allocatable: GENERAL,
            preferred: LEGACY,
            order: &[],
            units: 1,
            widest: Type::I64,
            spill_bytes: 8,
        },
        RegisterClass {
            allocatable: SSE,
            preferred: SSE,
            order: &[],
            units: 1,
            widest: Type::F128,
            spill_bytes: 8,
        },
        // The x87 stack is empty between instructions, and its values live in memory.
        RegisterClass {
            allocatable: RegisterSet::EMPTY,
            preferred: RegisterSet::EMPTY,
            order: &[],
            units: 1,
            widest: Type::F80,
            spill_bytes: 16,
        },
    ],
    subsets: &[WITH_HIGH_BYTE, LEGACY],
    callee_saved: CALLEE_SAVED,
    frame_pointer: RegisterSet::only(RBP),
};

/// Microsoft's callees also keep `rsi`, `rdi`, and `xmm6` and above.
pub(crate) static MICROSOFT_FILE: RegisterFile =
    RegisterFile { callee_saved: RegisterSet(CALLEE_SAVED.0 | 1 << RSI | 1 << RDI | 0xffc0 << XMM0), ..FILE };

/// The index in [`FILE`] of the class for a type.
#[inline]
pub(crate) fn class_of(ty: Type) -> u8 {
    match ty {
        Type::F32 | Type::F64 | Type::F128 => 1,
        Type::F80 => 2,
        _ => 0,
    }
}

const RETURN_ADDRESS: u8 = 16;
pub(crate) const CALL_FRAME: CallFrame = CallFrame {
    return_address: RETURN_ADDRESS,
    at_entry: &[Unwind::FrameAddress(dwarf_number(RSP), 8), Unwind::Saved(RETURN_ADDRESS as u16, 8)],
};

/// DWARF's number for a register. Those after the general ones follow the return address.
pub(crate) const fn dwarf_number(register: u8) -> u16 {
    match register {
        ..8 => [0, 2, 1, 3, 7, 6, 4, 5][register as usize],
        8..XMM0 => register as u16,
        XMM0.. => register as u16 + 1,
    }
}
