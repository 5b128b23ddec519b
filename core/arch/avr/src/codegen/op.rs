//! What selection leaves for emission. An op that computes changes operand 0 in place.

use alloc::boxed::Box;

use embcc_codegen::{Anchor, AsmStatement, Callee, EdgeId};
use embcc_ir::{BinaryOp, SymbolId};

use crate::isa::Mnemonic;

/// One byte of an integer. Its holder is a value of the IR at first, and then the index of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Byte<Holder = u8> {
    /// Counted from the least significant.
    Of(Holder, u8),
    Number(u8),
    /// Of the address of a symbol plus an offset.
    Symbol(SymbolId, i16, u8),
}

/// An integer as its bytes, which may lie anywhere. So extending, truncating and shifting by whole bytes take no
/// code of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bytes<Holder = u8> {
    /// Zeros follow the first `count`.
    all: [Byte<Holder>; 4],
    count: u8,
}

impl<Holder: Copy> FromIterator<Byte<Holder>> for Bytes<Holder> {
    fn from_iter<I: IntoIterator<Item = Byte<Holder>>>(bytes: I) -> Self {
        let mut list = Self { all: [Byte::Number(0); 4], count: 0 };
        for (place, byte) in list.all.iter_mut().zip(bytes) {
            *place = byte;
            list.count += 1;
        }
        list
    }
}

impl<Holder> core::ops::Deref for Bytes<Holder> {
    type Target = [Byte<Holder>];

    fn deref(&self) -> &Self::Target {
        &self.all[..self.count.into()]
    }
}

impl<Holder: Copy> Bytes<Holder> {
    pub fn number(number: i64, count: usize) -> Self {
        number.to_le_bytes()[..count].iter().map(|byte| Byte::Number(*byte)).collect()
    }

    /// `count` bytes from the one at `first`, with zeros where there are none.
    pub fn window(&self, first: isize, count: usize) -> Self {
        let at = |index: isize| usize::try_from(index).ok().and_then(|index| self.get(index).copied());
        (first..).take(count).map(|index| at(index).unwrap_or(Byte::Number(0))).collect()
    }

    /// How many are left without the zeros at the top.
    pub fn significant(&self) -> usize {
        self.iter().rposition(|byte| !matches!(byte, Byte::Number(0))).map_or(0, |last| last + 1)
    }

    pub fn as_number(&self) -> Option<u32> {
        self.iter().rev().try_fold(0, |number, byte| match byte {
            Byte::Number(low) => Some(number << 8 | u32::from(*low)),
            _ => None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base<Holder = u8> {
    /// Address 0.
    Zero,
    Anchor(Anchor),
    Pointer(Holder),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address<Holder = u8> {
    pub base: Base<Holder>,
    pub offset: i16,
}

/// How memory is accessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Plain,
    /// The low byte is read first and written last, as the 16-bit registers of devices need.
    Volatile,
    Flash,
}

/// Something that holds or does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test<Holder = u8> {
    /// This branch would be taken after a subtraction. The left bytes are registers or zeros.
    Compare(Mnemonic, Bytes<Holder>, Bytes<Holder>),
    /// The bit of this number is set, or is not.
    Bit(Byte<Holder>, u8, bool),
    /// Likewise in an I/O register.
    Port(u8, u8, bool),
}

/// One step of an instruction, or the recipe of a constant.
#[derive(Debug, PartialEq, Eq)]
pub enum Op {
    /// Copies bytes to the start of operand 0, which they may overlap.
    Gather(Bytes),
    /// Fills the bytes after the first so many with their sign; after none, with the sign of the first.
    Extend(u8),
    /// An addition, a subtraction or a bitwise operation.
    Arithmetic(BinaryOp, Bytes),
    Negate,
    /// Shifts the bytes from `first` up to `end` by less than 8 bits; in a loop if an operand is there to count.
    Shift {
        op: BinaryOp,
        first: u8,
        end: u8,
        bits: u8,
        counter: Option<u8>,
    },
    ShiftBy(BinaryOp, Byte),
    /// Of registers and zeros. A result of two bytes overlaps neither.
    Multiply(Bytes, Bytes),
    Load(Address, Manner),
    Store(Address, Manner, Bytes),
    /// `sbi` or `cbi`, with the port and the bit.
    ChangePort(Mnemonic, u8, u8),
    /// Operand 0 becomes 1 or 0.
    Set(Test),
    /// Operand 0 takes the bytes if the test holds.
    Replace(Test, Bytes),
    /// Along the first edge if the test holds.
    Branch(Test, [EdgeId; 2]),
    /// Z indexes them.
    Table(Box<[EdgeId]>),
    /// To the address in Z.
    JumpThrough,
    Push(Bytes),
    /// Pushes so many bytes from the address in Z, and destroys X.
    PushCopy(u16),
    /// Then drops so many bytes of arguments.
    Call(Callee, u16),
    /// A routine with a convention of its own.
    Routine(&'static str),
    TailCall(Callee),
    Return,
    /// Into operand 0.
    ReadStackPointer,
    /// From the operand of this index.
    WriteStackPointer(u8),
    /// Z points to the buffer.
    SaveContext,
    ResumeContext,
    Asm(Box<AsmStatement>),
    Undefined,
    Constant(Address),
    Integer(i32),
}
