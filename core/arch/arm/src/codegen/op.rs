//! What selection leaves for emission: instructions whose registers are still the indices of operands, and
//! steps whose best form depends on the registers or on the frame's layout.

use alloc::boxed::Box;

use embcc_codegen::{AsmStatement, Callee, EdgeId, RegisterSet};
use embcc_ir::{FrameArea, Slot, SymbolId};

use crate::isa::{self, Condition, DataType, Flags, Mnemonic};

/// The position of an operand in its instruction.
pub(super) type Index = u8;

/// A place in the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Slot(Slot),
    Area(FrameArea),
    ReturnAddress,
}

/// Where a load or a store goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    /// At any distance: emission finds a way there.
    Frame(Anchor, i32),
    Offset(Index, i32),
    /// A base, and an index that is shifted left.
    Indexed(Index, Index, u8),
}

/// An operand of a [`Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    Operand(Index),
    /// The memory that an operand points at.
    At(Index),
    Exact(isa::Operand),
}

impl Argument {
    pub(super) const NONE: Self = Self::Exact(isa::Operand::None);

    pub(super) fn number(number: i32) -> Self {
        Self::Exact(number.into())
    }
}

/// One instruction. Where Thumb has only a form that overwrites its first source, emission adds a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub mnemonic: Mnemonic,
    pub flags: Flags,
    pub arguments: [Argument; 4],
}

impl Step {
    #[inline]
    pub(super) fn new<const COUNT: usize>(
        mnemonic: Mnemonic,
        flags: Flags,
        given: [Argument; COUNT],
    ) -> Self {
        let mut arguments = [Argument::NONE; 4];
        arguments[..COUNT].copy_from_slice(&given);
        Self { mnemonic, flags, arguments }
    }
}

/// A value that can be made at any point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    Undefined,
    /// For a register of either kind.
    Bits(u64),
    Symbol(SymbolId, i32),
    /// A thread-local symbol's distance from the thread pointer.
    ThreadOffset(SymbolId),
    Frame(Anchor, i32),
    /// The argument at this offset on the stack, which nothing overwrites.
    Argument(u32),
}

/// One step of a machine instruction.
#[derive(Debug, PartialEq, Eq)]
pub enum Op {
    Plain(Step),
    /// In an IT block, or else behind a branch.
    When(Condition, Step),
    /// `vcvt`: the result, then the source.
    Convert([(DataType, Index); 2]),
    /// A recipe; in an instruction, it goes to operand 0.
    Constant(Constant),
    /// A result, a source and any number.
    AddNumber(Index, Index, i32),
    Access {
        mnemonic: Mnemonic,
        value: Index,
        address: Address,
        /// Whether it is aligned and may be merged with its neighbour.
        may_pair: bool,
    },
    /// Makes the zero and negative flags describe an operand.
    TestZero(Index),
    /// Operand 0 becomes the first argument if the condition holds, and else the second.
    Choose(Condition, [Argument; 2]),
    /// One of the two labels that an instruction may have for itself.
    Label(u8),
    GoTo(Condition, u8),
    /// To the first edge if the condition holds.
    Branch(Condition, [EdgeId; 2]),
    /// To the first edge if the operand is zero.
    BranchIfZero(Index, [EdgeId; 2]),

    /// Operand 0 indexes the edges. Without Thumb-2 it is destroyed.
    Table(Box<[EdgeId]>),
    Call(Callee),
    /// A call of `__aeabi_read_tp`.
    ReadThreadPointer,
    /// With the number of core registers that hold results.
    TailCall(Callee, u8),
    /// With the number of core registers that hold results.
    Return(u8),
    /// Calls the non-secure function whose address is in `r4`, with arguments in these units.
    NonSecureCall(RegisterSet),
    /// Returns to a caller that may be non-secure, with results in these units.
    SecureReturn(RegisterSet),
    /// `__builtin_setjmp`, with the buffer in `r0`.
    SaveContext,
    Asm(Box<AsmStatement>),
}
