//! The instructions.
//!
//! Integer arithmetic wraps. A shift by the width or more, a division by zero and a conversion out of
//! range give whatever the machine gives. Memory has no types, and address 0 is an ordinary address.

use cranelift_entity::EntityList;
use serde::{Deserialize, Serialize};

use crate::{Align, AsmId, Block, JumpTableId, SignatureId, Slot, SymbolId, Value, WideId};

/// Values kept in their function's pool.
pub type ValueList = EntityList<Value>;
/// Blocks kept in their function's pool.
pub type BlockList = EntityList<Block>;

/// One operation. Its result type is kept beside it, in the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Inst {
    /// A leaf: any value at all.
    Undefined,
    /// A leaf: an integer of at most 64 bits, sign-extended.
    Integer(i64),
    /// A leaf: the bits of an `F32` or an `F64`.
    Float(u64),
    /// A leaf: a constant of more than 64 bits.
    Wide(WideId),
    /// A leaf: the address of a symbol that is not thread-local.
    SymbolAddress(SymbolId),
    /// A leaf: the address of a stack slot.
    SlotAddress(Slot),
    /// What is left of a [replaced](crate::Function::replace) instruction. It is in no block, and no
    /// operand names it once [`resolve_aliases`](crate::Function::resolve_aliases) has run.
    Alias(Value),

    /// The signature's parameter of this index. Parameters open the entry block.
    Parameter(u32),
    /// Opens a block: one value for each distinct predecessor.
    Phi {
        /// The incoming values.
        values: ValueList,
        /// Where each comes from.
        blocks: BlockList,
    },
    /// A later result of the call or `asm` just before it, whose own value is result 0.
    ExtraResult(Value, u32),

    /// An operation on one value, or a conversion to the result's type.
    Unary(UnaryOp, Value),
    /// An operation on two values of the result's type. A shift's count may have any integer type.
    Binary(BinaryOp, [Value; 2]),
    /// 1 or 0, in any integer type.
    Compare(Condition, [Value; 2]),
    /// `[condition, if_not_zero, if_zero]`; the condition has any integer type.
    Select([Value; 3]),
    /// The address of this thread's copy of a thread-local symbol.
    ThreadLocalAddress(SymbolId),
    /// The address of a part of the frame, which ties the function to a frame of its own.
    FrameAddress(FrameArea),

    /// Reads `address + offset`.
    Load {
        /// The base address.
        address: Value,
        /// Added to the base.
        offset: i32,
        /// How memory is accessed.
        access: Access,
    },
    /// Writes `address + offset`.
    Store {
        /// `[address, value]`.
        operands: [Value; 2],
        /// Added to the base.
        offset: i32,
        /// How memory is accessed.
        access: Access,
    },
    /// `[destination, source, size]`. The two areas are the same or do not overlap.
    MemoryCopy(Access, [Value; 3]),
    /// `[destination, byte, size]`; the byte is an `I8`.
    MemoryFill(Access, [Value; 3]),
    /// `[address, operand]`: updates an integer atomically and gives its old value.
    AtomicUpdate(AtomicOp, MemoryOrder, [Value; 2]),
    /// `[address, expected, desired]`: gives the old value, and never fails spuriously.
    AtomicCompareExchange(MemoryOrder, [Value; 3]),
    /// Orders memory accesses. A relaxed fence binds the compiler alone.
    Fence(MemoryOrder),

    /// Takes that many bytes from the stack until the function returns or the stack is restored.
    StackAllocate(Align, Value),
    /// The stack pointer, for [`Inst::StackRestore`].
    StackSave,
    /// Frees what was allocated since an [`Inst::StackSave`].
    StackRestore(Value),
    /// The return address of the function that many frames up.
    ReturnAddress(u32),
    /// Records this point in a buffer of five pointers and gives an `I32` 0; gives 1 when resumed.
    SaveContext(Value),
    /// Returns once more from the [`Inst::SaveContext`] that filled the buffer.
    ResumeContext(Value),
    /// Stops the program.
    Trap,

    /// Calls `operands[0]` with the rest.
    Call {
        /// Where arguments and results go.
        signature: SignatureId,
        /// The callee, then one value for each of the signature's parameters.
        operands: ValueList,
        /// What the call may do.
        effects: CallEffects,
    },
    /// Inline assembly, with one argument for each operand that [takes one](crate::AsmOperandKind).
    Asm(AsmId, ValueList),

    /// A terminator.
    Jump(Block),
    /// A terminator: to `targets[0]` unless the condition, of any integer type, is zero.
    Branch {
        /// What is tested.
        condition: Value,
        /// `[if_not_zero, if_zero]`.
        targets: [Block; 2],
        /// How likely `targets[0]` is.
        likelihood: Likelihood,
    },
    /// A terminator: chooses by an integer of at most 64 bits.
    Switch(Value, JumpTableId),
    /// A terminator: jumps to the address of one of the function's [labels](crate::Function::labels).
    /// A function has at most one, and its targets have no other predecessor.
    IndirectJump(Value, JumpTableId),
    /// A terminator: inline assembly without results. The first target follows it; the rest are its labels.
    AsmGoto(AsmId, ValueList, JumpTableId),
    /// A terminator, with one value for each of the signature's results.
    Return(ValueList),
    /// A terminator that is never reached, except in a naked function, which then runs on into the code after it.
    Unreachable,
}

impl Inst {
    /// Whether it is a constant or an address that belongs to no block.
    #[inline]
    pub fn is_leaf(&self) -> bool {
        matches!(
            self,
            Self::Undefined
                | Self::Integer(_)
                | Self::Float(_)
                | Self::Wide(_)
                | Self::SymbolAddress(_)
                | Self::SlotAddress(_)
        )
    }

    /// Whether it ends a block.
    #[inline]
    pub fn is_terminator(&self) -> bool {
        matches!(
            self,
            Self::Jump(_)
                | Self::Branch { .. }
                | Self::Switch(..)
                | Self::IndirectJump(..)
                | Self::AsmGoto(..)
                | Self::Return(_)
                | Self::Unreachable
        )
    }

    /// Whether its result depends on its operands alone and it does nothing else. A division may still trap.
    #[inline]
    pub fn is_pure(&self) -> bool {
        matches!(
            self,
            Self::Unary(..)
                | Self::Binary(..)
                | Self::Compare(..)
                | Self::Select(_)
                | Self::ThreadLocalAddress(_)
                | Self::FrameAddress(_)
        )
    }
}

/// An operation on one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum UnaryOp {
    /// Two's complement.
    Negate,
    /// Flips every bit.
    Not,
    /// Of an `I32` or an `I64`; unspecified for 0.
    CountLeadingZeros,
    /// Of an `I32` or an `I64`; unspecified for 0.
    CountTrailingZeros,
    /// Counts the set bits of an `I32` or an `I64`.
    CountOnes,
    /// Reverses the bytes of an integer of at least two.
    SwapBytes,
    /// Flips the sign bit.
    FloatNegate,
    /// Clears the sign bit.
    FloatAbsolute,
    /// Never sets `errno`.
    FloatSquareRoot,
    /// To a narrower integer.
    Truncate,
    /// To a wider integer.
    ZeroExtend,
    /// To a wider integer.
    SignExtend,
    /// To another floating-point type.
    FloatConvert,
    /// From any integer type.
    SignedToFloat,
    /// From any integer type.
    UnsignedToFloat,
    /// To any integer type, towards zero.
    FloatToSigned,
    /// To any integer type, towards zero.
    FloatToUnsigned,
    /// Between an integer and a floating-point type of the same width.
    Reinterpret,
    /// An `I32`: whether the optimizer finds the value constant. It never reaches the code generator.
    IsConstant,
}

/// An operation on two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "most names say it all")]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    /// The upper half of the full product, for integers of at most 64 bits.
    SignedMultiplyHigh,
    /// The upper half of the full product, for integers of at most 64 bits.
    UnsignedMultiplyHigh,
    SignedDivide,
    UnsignedDivide,
    SignedRemainder,
    UnsignedRemainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    SignedShiftRight,
    UnsignedShiftRight,
    /// By the count modulo the width, for integers of at most 64 bits.
    RotateLeft,
    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatDivide,
}

impl BinaryOp {
    /// Whether the operands may be swapped.
    #[inline]
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(
            self,
            Add | Multiply
                | SignedMultiplyHigh
                | UnsignedMultiplyHigh
                | And
                | Or
                | Xor
                | FloatAdd
                | FloatMultiply
        )
    }

    /// Whether it is an integer division or remainder, which may trap.
    #[inline]
    pub fn is_division(self) -> bool {
        use BinaryOp::*;
        matches!(self, SignedDivide | UnsignedDivide | SignedRemainder | UnsignedRemainder)
    }

    /// Whether its right operand is a count of bits.
    #[inline]
    pub fn is_shift(self) -> bool {
        use BinaryOp::*;
        matches!(self, ShiftLeft | SignedShiftRight | UnsignedShiftRight | RotateLeft)
    }
}

/// What a comparison asks. With a NaN, only `FloatNotEqual` and `FloatUnordered` hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Condition {
    Equal,
    NotEqual,
    SignedLess,
    SignedLessOrEqual,
    SignedGreater,
    SignedGreaterOrEqual,
    UnsignedLess,
    UnsignedLessOrEqual,
    UnsignedGreater,
    UnsignedGreaterOrEqual,
    FloatEqual,
    FloatNotEqual,
    FloatLess,
    FloatLessOrEqual,
    FloatGreater,
    FloatGreaterOrEqual,
    FloatOrdered,
    FloatUnordered,
}

impl Condition {
    /// The same question about the operands in the other order.
    #[must_use]
    pub fn swapped(self) -> Self {
        use Condition::*;
        match self {
            SignedLess => SignedGreater,
            SignedLessOrEqual => SignedGreaterOrEqual,
            SignedGreater => SignedLess,
            SignedGreaterOrEqual => SignedLessOrEqual,
            UnsignedLess => UnsignedGreater,
            UnsignedLessOrEqual => UnsignedGreaterOrEqual,
            UnsignedGreater => UnsignedLess,
            UnsignedGreaterOrEqual => UnsignedLessOrEqual,
            FloatLess => FloatGreater,
            FloatLessOrEqual => FloatGreaterOrEqual,
            FloatGreater => FloatLess,
            FloatGreaterOrEqual => FloatLessOrEqual,
            Equal | NotEqual | FloatEqual | FloatNotEqual | FloatOrdered | FloatUnordered => self,
        }
    }

    /// The condition that holds exactly when this one does not. NaNs leave the float orderings without one.
    pub fn inverse(self) -> Option<Self> {
        use Condition::*;
        Some(match self {
            Equal => NotEqual,
            NotEqual => Equal,
            SignedLess => SignedGreaterOrEqual,
            SignedLessOrEqual => SignedGreater,
            SignedGreater => SignedLessOrEqual,
            SignedGreaterOrEqual => SignedLess,
            UnsignedLess => UnsignedGreaterOrEqual,
            UnsignedLessOrEqual => UnsignedGreater,
            UnsignedGreater => UnsignedLessOrEqual,
            UnsignedGreaterOrEqual => UnsignedLess,
            FloatEqual => FloatNotEqual,
            FloatNotEqual => FloatEqual,
            FloatOrdered => FloatUnordered,
            FloatUnordered => FloatOrdered,
            FloatLess | FloatLessOrEqual | FloatGreater | FloatGreaterOrEqual => return None,
        })
    }

    /// The same order for operands that are read as unsigned.
    #[must_use]
    pub fn unsigned(self) -> Self {
        use Condition::*;
        match self {
            SignedLess => UnsignedLess,
            SignedLessOrEqual => UnsignedLessOrEqual,
            SignedGreater => UnsignedGreater,
            SignedGreaterOrEqual => UnsignedGreaterOrEqual,
            other => other,
        }
    }

    /// Whether it orders integers as signed.
    pub fn is_signed(self) -> bool {
        use Condition::*;
        matches!(self, SignedLess | SignedLessOrEqual | SignedGreater | SignedGreaterOrEqual)
    }

    /// Whether it compares floating-point values.
    pub fn is_float(self) -> bool {
        self as u8 >= Self::FloatEqual as u8
    }
}

/// The orders of C11's memory model; consume is taken as acquire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the standard defines them")]
pub enum MemoryOrder {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

/// What an atomic update stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum AtomicOp {
    Exchange,
    Add,
    Subtract,
    And,
    Or,
    Xor,
    Nand,
}

/// What may be done to a memory access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AccessKind {
    /// Anything that keeps its meaning.
    Plain,
    /// Nothing: it happens once, in order, at its declared width.
    Volatile,
    /// As volatile, and indivisible. Only for integers no wider than the target's atomics.
    Atomic(MemoryOrder),
    /// It reads the address space of code, which never changes. Of a copy, only the source is there.
    Program,
    /// It reads there what the program may have rewritten, and so is volatile too.
    VolatileProgram,
}

/// How memory is accessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Access {
    /// What is known of the final address, or of both addresses of a copy.
    pub align: Align,
    /// What may be done to it.
    pub kind: AccessKind,
}

impl Access {
    /// An ordinary access.
    #[inline]
    pub const fn plain(align: Align) -> Self {
        Self { align, kind: AccessKind::Plain }
    }

    /// Whether it may be moved, merged or removed.
    #[inline]
    pub fn is_plain(self) -> bool {
        self.kind == AccessKind::Plain
    }

    /// Whether it is to the address space of code.
    #[inline]
    pub fn is_to_program(self) -> bool {
        matches!(self.kind, AccessKind::Program | AccessKind::VolatileProgram)
    }

    /// The same access, `offset` bytes further on.
    #[inline]
    #[must_use]
    pub fn at_offset(self, offset: i64) -> Self {
        Self { align: self.align.at_offset(offset), ..self }
    }
}

/// What a call may do, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum CallEffects {
    /// Its results depend on its arguments alone.
    None,
    /// It reads memory and writes none.
    Reads,
    /// Anything.
    Any,
    /// Anything, and it may return again later, as `setjmp` does.
    ReturnsTwice,
}

/// What the programmer said of a branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Likelihood {
    /// Nothing.
    #[default]
    Unknown,
    /// It is nearly always taken.
    Likely,
    /// It is hardly ever taken.
    Unlikely,
}

impl Likelihood {
    /// The likelihood of the other target.
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Unknown => Self::Unknown,
            Self::Likely => Self::Unlikely,
            Self::Unlikely => Self::Likely,
        }
    }
}

/// A part of a stack frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FrameArea {
    /// Where the frame pointer of the function that many frames up points.
    FramePointer(u32),
    /// The arguments that arrived on the stack.
    IncomingArguments,
    /// The stack arguments of the call that follows. Only the code generator uses it.
    OutgoingArguments,
    /// Where a variadic function keeps the argument registers, laid out as its ABI says.
    SavedArguments,
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_instruction_takes_sixteen_bytes() {
        assert_eq!(size_of::<super::Inst>(), 16);
    }
}
