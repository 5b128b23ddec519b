//! What selection leaves for emission: instructions whose registers, frame offsets and labels are still open.
//!
//! A register whose number is [`OPEN`] or more stands for an operand of the instruction.

use alloc::boxed::Box;

use embcc_codegen::{Anchor, AsmStatement, Callee, EdgeId};
use embcc_ir::{AtomicOp, SymbolId, Type};

use crate::isa::Mnemonic::{self, *};
use crate::isa::{Condition, Operand, Register, View};

/// The number that stands for operand 0.
pub const OPEN: u8 = 64;

/// Where a load or a store goes. Emission finds a way to any offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Based(u8, i32),
    InFrame(Anchor, i32),
    /// A register that holds the page of a symbol plus an offset.
    OnPage(u8, SymbolId, i32),
}

/// A conditional branch without its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Flags(Condition),
    /// A whole register, or one bit of it, is zero or is not.
    Zero {
        register: Register,
        bit: Option<u8>,
        is_zero: bool,
    },
}

/// One step of an instruction, or the recipe of a constant.
#[derive(Debug, PartialEq, Eq)]
pub enum Op {
    /// With the suffix.
    Plain(Mnemonic, [Operand; 4], u8),
    /// A logical instruction whose mask is too large for an operand.
    Masked(Mnemonic, [Operand; 2], i64),
    /// If it is plain, it may merge with a neighbour.
    Access {
        mnemonic: Mnemonic,
        data: Register,
        place: Place,
        is_plain: bool,
    },
    /// Along the first edge if the test holds.
    Branch(Jump, [EdgeId; 2]),

    /// Through the jump table of this number, which operand 0 points to and operand 1 indexes.
    Table(u32),
    Call(Callee),
    TailCall(Callee),
    Return,
    /// Into operand 0.
    ReturnAddress,
    /// Operand 1 is the buffer.
    SaveContext,
    /// Operand 0 becomes the address of this thread's copy.
    ThreadAddress(SymbolId),
    /// A loop in which operand 0 becomes the old value at operand 1, and operand 2 changes that; with its suffix.
    Update(AtomicOp, View, u8),
    /// The same, where operand 3 is stored if the old value is operand 2.
    CompareExchange(View, u8),
    Asm(Box<AsmStatement>),

    Undefined,
    /// Widened with zeros.
    Integer(u64),
    /// The low and the high bits.
    Float([u64; 2]),
    Address(Anchor, i32),
    /// The page of a symbol plus an offset.
    Page(SymbolId, i32),
}

/// The load, which widens a narrow integer with zeros, and the store.
#[inline]
pub fn transfers(ty: Type) -> [Mnemonic; 2] {
    match ty {
        Type::I8 => [Ldrb, Strb],
        Type::I16 => [Ldrh, Strh],
        _ => [Ldr, Str],
    }
}
