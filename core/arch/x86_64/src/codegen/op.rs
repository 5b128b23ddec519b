//! x86-64 instructions whose registers and frame offsets are still open.
//!
//! Most are [`Op::Plain`]: a real instruction with placeholders. The rest take a form that depends on the
//! allocation, such as an addition that is an `add` if the result shares a register and else a `lea`.

use alloc::boxed::Box;
use alloc::vec::Vec;

use embcc_codegen::{AsmStatement, EdgeId};
use embcc_ir::{FrameArea, Slot, SymbolId, Type};

use crate::isa::{Condition, Mnemonic, Prefix, Register, Size};

/// The index of an operand of the instruction that holds the op.
pub type Index = u8;

/// What an address is counted from, besides its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    None,
    Symbol(SymbolId),
    /// This thread's copy of a symbol.
    ThreadLocal(SymbolId),
    /// The thread's control block, whose first word is its own address.
    Thread,
    /// The distance of a symbol from the thread's control block.
    ThreadOffset(SymbolId),
    /// The slot that holds a symbol's address.
    AddressSlot(SymbolId),
    /// The slot that holds its distance from the thread's control block.
    ThreadOffsetSlot(SymbolId),
    Table(u32),
    Slot(Slot),
    Frame(FrameArea),
    /// The spill slot of an operand.
    Spill(Index),
}

impl Anchor {
    /// Whether it takes the place of the base register.
    pub fn is_in_frame(self) -> bool {
        matches!(self, Self::Slot(_) | Self::Frame(_) | Self::Spill(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Address {
    pub anchor: Anchor,
    pub base: Option<Index>,
    pub index: Option<Index>,
    pub scale: u8,
    pub displacement: i32,
}

impl Address {
    pub const fn at(anchor: Anchor, displacement: i32) -> Self {
        Self { anchor, base: None, index: None, scale: 1, displacement }
    }

    pub const fn based(base: Index, displacement: i32) -> Self {
        Self { base: Some(base), ..Self::at(Anchor::None, displacement) }
    }
}

/// An argument of a real instruction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    None,
    /// An operand's register at this size, or its spill slot.
    Operand(Index, Size),
    Register(Register),
    Memory(Address),
    Number(i64),
    /// The address of a symbol plus an offset, as a number.
    Symbol(SymbolId, i32),
    /// Where a direct call or jump goes.
    Target(SymbolId),
    /// A constant in memory, with its size; one of 16 bytes has zeros above these bits.
    Literal(u8, u64),
}

#[derive(Debug, PartialEq)]
pub enum Op {
    Plain(Mnemonic, Size, [Argument; 2]),
    /// With the `lock` prefix.
    Locked(Mnemonic, Size, [Argument; 2]),
    /// Operand 0 gets operand 1 combined with this argument, in whichever order saves a move.
    Commutative(Mnemonic, Size, Argument),
    /// Operand 0 gets this argument times a number.
    MultiplyBy(Size, Argument, i32),
    /// Compares an operand with 0. If only the zero and sign flags are read, they may be set already.
    TestOperand {
        operand: Index,
        size: Size,
        reads_zero_or_sign: bool,
    },
    /// An operand gets 1 if the condition holds and else 0, in its low byte alone.
    Set(Condition, Index),
    /// Operand 0 gets operand 1 if the condition holds, and else operand 2.
    Choose(Condition),
    JumpIf(Condition, EdgeId),
    /// To the first edge if the condition holds, and else to the second.
    Branch(Condition, [EdgeId; 2]),
    Jump(EdgeId),
    /// Undoes the prologue, ahead of a jump that may be to the address in a register.
    Epilogue {
        ends_in_register: bool,
    },
    /// The epilogue and a `ret`.
    Return,
    /// Fills the buffer that operand 1 points to; operand 0 gets 0 now and 1 when it is resumed.
    SaveContext,
    /// Asks the system for the address of this thread's copy of a symbol, which comes in `rax`.
    FindThreadLocal(SymbolId),
    /// Touches each page of the `rax` bytes below the stack pointer, as Windows needs before the stack grows.
    ProbeStack,
    Asm(Box<Asm>),

    /// The recipe for no value in particular.
    Undefined,
    /// The recipe for an integer.
    Integer(i64),
    /// The recipe for a floating-point number of this type: its low and high bits.
    Float(Type, [u64; 2]),
    /// The recipe for an address without registers.
    AddressOf(Anchor, i32),
}

/// An `asm` statement.
#[derive(Debug, PartialEq)]
pub struct Asm {
    pub statement: AsmStatement,
    /// In place of the statement's own, each with the size that it is printed at.
    pub arguments: Vec<(Argument, Size)>,
}

/// The size of a value in memory.
#[inline]
pub fn size_of(ty: Type) -> Size {
    match ty {
        Type::I8 => Size::Byte,
        Type::I16 => Size::Word,
        Type::I32 | Type::F32 => Size::Dword,
        Type::I64 | Type::F64 => Size::Qword,
        Type::F80 => Size::Tbyte,
        Type::Void | Type::I128 | Type::F128 => Size::None,
    }
}

/// The size at which to compute a value whose upper bits do not matter. Below 32 bits, writes would be slow.
#[inline]
pub fn working_size(ty: Type) -> Size {
    if ty < Type::I32 { Size::Dword } else { size_of(ty) }
}

/// The instruction that moves a value between a register and memory; for a load, widening it with zeros.
#[inline]
pub fn transfer(ty: Type, is_load: bool) -> (Mnemonic, Size) {
    match ty {
        Type::I8 if is_load => (Mnemonic::Movzx8, Size::Dword),
        Type::I16 if is_load => (Mnemonic::Movzx16, Size::Dword),
        Type::F32 => (Mnemonic::Movss, Size::None),
        Type::F64 => (Mnemonic::Movsd, Size::None),
        Type::F128 => (Mnemonic::Movups, Size::None),
        _ => (Mnemonic::Mov, size_of(ty)),
    }
}

impl Op {
    /// The prefix of a real instruction.
    pub fn prefix(&self) -> Prefix {
        if matches!(self, Self::Locked(..)) { Prefix::Lock } else { Prefix::None }
    }
}
