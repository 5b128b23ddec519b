//! What selection leaves for emission: instructions whose registers, frame offsets and labels are still open.

use alloc::boxed::Box;

use embcc_codegen::{Anchor, AsmStatement, Callee, EdgeId};
use embcc_ir::{SymbolId, Type};

use crate::isa::Mnemonic::{self, *};

/// A register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// That of the instruction's operand of this index.
    Operand(u8),
    Fixed(u8),
}

/// A conditional branch without its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test(pub Mnemonic, pub [Place; 2]);

impl Test {
    pub fn opposite(self) -> Self {
        Self(self.0.opposite(), self.1)
    }
}

/// One of the values that [`Op::Choose`] chooses from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Register(Place),
    Number(i16),
}

/// A loop in which operand 0 becomes the old word at `address`. With a mask only its bits are compared, and
/// `desired` holds the bits to flip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exchange {
    pub ty: Type,
    pub is_ordered: bool,
    pub address: Place,
    pub expected: Place,
    pub desired: Place,
    pub mask: Option<Place>,
}

/// One step of an instruction, or the recipe of a constant.
#[derive(Debug, PartialEq, Eq)]
pub enum Op {
    /// `rd`, `rs1`, `rs2` and an immediate.
    Plain(Mnemonic, [Place; 3], i32),
    /// With a rounding mode or an ordering.
    Moded(Mnemonic, [Place; 3], u8),
    /// Loads, stores or gives this register, at an offset from the anchor.
    Anchored(Mnemonic, Place, Anchor, i32),
    /// Operand 0 becomes the address of this thread's copy.
    ThreadAddress(SymbolId),
    /// Operand 0 becomes the first if the test holds, and else the second.
    Choose(Test, [Choice; 2]),
    /// Along the first edge if the test holds.
    Branch(Test, [EdgeId; 2]),
    /// Through the jump table of this number, which operand 0 indexes and does not outlive.
    Table(u32),
    Call(Callee),
    TailCall(Callee),
    Return,
    /// Into operand 0.
    ReturnAddress,
    /// Operand 1 is the buffer.
    SaveContext,
    CompareExchange(Exchange),
    Asm(Box<AsmStatement>),

    Undefined,
    Integer(i64),
    Float(u64),
    Address(Anchor, i32),
}

/// The load that extends a narrow integer with zeros, and the store.
#[inline]
pub fn transfers(ty: Type) -> [Mnemonic; 2] {
    match ty {
        Type::I8 => [Lbu, Sb],
        Type::I16 => [Lhu, Sh],
        Type::I32 => [Lw, Sw],
        Type::F32 => [Flw, Fsw],
        Type::F64 => [Fld, Fsd],
        _ => [Ld, Sd],
    }
}

/// The first for `F32` and the second for `F64`.
#[inline]
pub fn by_precision(ty: Type, [single, double]: [Mnemonic; 2]) -> Mnemonic {
    if ty == Type::F32 { single } else { double }
}
