//! An instruction as it is written: a mnemonic and its operands in the order of the text.

use embcc_asm::Value;

use super::Mnemonic;
use super::names::Family;

/// How an operand looks at a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum View {
    W, X,
    B, H, S, D, Q,
    V8B, V16B, V4H, V8H, V2S, V4S, V1D, V2D,
}

impl View {
    /// Each with the letter before its number, or the arrangement after it.
    #[rustfmt::skip]
    pub const ALL: [(Self, &str); 15] = {
        use View::*;
        [(W, "w"), (X, "x"), (B, "b"), (H, "h"), (S, "s"), (D, "d"), (Q, "q"), (V8B, "8b"), (V16B, "16b"),
         (V4H, "4h"), (V8H, "8h"), (V2S, "2s"), (V4S, "4s"), (V1D, "1d"), (V2D, "2d")]
    };

    pub fn spelling(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The logarithm of its size in bytes, or of that of each lane.
    #[inline]
    pub fn scale(self) -> u32 {
        [2, 3, 0, 1, 2, 3, 4, 0, 0, 1, 1, 2, 2, 3, 3][self as usize]
    }

    /// The width of it, or of each lane.
    #[inline]
    pub fn bits(self) -> u32 {
        8 << self.scale()
    }

    #[inline]
    pub fn is_general(self) -> bool {
        matches!(self, Self::W | Self::X)
    }

    pub fn is_vector(self) -> bool {
        self as u8 >= Self::V8B as u8
    }

    /// The size of a vector.
    pub fn vector_bytes(self) -> i64 {
        if (self as u8 - Self::V8B as u8).is_multiple_of(2) { 8 } else { 16 }
    }

    /// The register of this number, seen so.
    #[inline]
    pub const fn of(self, number: u8) -> Register {
        Register { view: self, number }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    pub view: View,
    pub number: u8,
}

impl Register {
    /// The number of `wzr` and `xzr`.
    pub const ZERO: u8 = 31;
    /// The number of the stack pointer. It is encoded as 31 too, in the fields that can name it.
    pub const STACK: u8 = 32;

    /// Whether both are views of one register.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.number == other.number && self.view.is_general() == other.view.is_general()
    }
}

/// The shifts and then the extensions, each in the order of their encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[rustfmt::skip]
pub enum Shift {
    Lsl, Lsr, Asr, Ror,
    Uxtb, Uxth, Uxtw, Uxtx, Sxtb, Sxth, Sxtw, Sxtx,
}

impl Shift {
    #[rustfmt::skip]
    pub const ALL: [(Self, &str); 12] = {
        use Shift::*;
        [(Lsl, "lsl"), (Lsr, "lsr"), (Asr, "asr"), (Ror, "ror"), (Uxtb, "uxtb"), (Uxth, "uxth"), (Uxtw, "uxtw"),
         (Uxtx, "uxtx"), (Sxtb, "sxtb"), (Sxth, "sxth"), (Sxtw, "sxtw"), (Sxtx, "sxtx")]
    };

    /// The encoding of an extension.
    pub fn extension(self) -> Option<u32> {
        (self as u32).checked_sub(Self::Uxtb as u32)
    }
}

/// A condition, by its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition(pub u8);

impl Condition {
    pub const EQUAL: Self = Self(0);
    pub const NOT_EQUAL: Self = Self(1);
    pub const HIGHER_OR_SAME: Self = Self(2);
    pub const LOWER: Self = Self(3);
    pub const MINUS: Self = Self(4);
    pub const OVERFLOW: Self = Self(6);
    pub const HIGHER: Self = Self(8);
    pub const LOWER_OR_SAME: Self = Self(9);
    pub const GREATER_OR_EQUAL: Self = Self(10);
    pub const LESS: Self = Self(11);
    pub const GREATER: Self = Self(12);
    pub const LESS_OR_EQUAL: Self = Self(13);

    #[inline]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// What an access does with its base register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Indexing {
    /// `[base, offset]`.
    Offset,
    /// `[base, offset]!`.
    Before,
    /// `[base], offset`.
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    None,
    Register(Register),
    /// `v1.s[2]`.
    Lane(Register, u8),
    /// So many neighbouring vectors, in braces.
    List(Register, u8),
    /// `{v1.s}[2]`.
    ListedLane(Register, u8),
    Number(i32),
    /// The instruction's value: a larger number, or an expression with a symbol.
    Value,
    /// The instruction's value is the bits of a double.
    Float,
    /// Applies to the operand before it. An extension may leave its amount out.
    Shift(Shift, Option<u8>),
    /// Opens an address with the number of its base register. The operands after it are the offset.
    Base(u8, Indexing),
    /// A word, by its code in a family.
    Name(Family, u32),
}

impl From<Register> for Operand {
    #[inline]
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<Condition> for Operand {
    #[inline]
    fn from(condition: Condition) -> Self {
        Self::Name(Family::Condition, condition.0.into())
    }
}

/// The bits of the suffix of an atomic instruction.
pub mod suffix {
    pub const ACQUIRE: u8 = 1;
    pub const RELEASE: u8 = 2;
    pub const BYTE: u8 = 4;
    pub const HALFWORD: u8 = 8;

    /// Indexed by the first two bits.
    pub const ORDERS: [&str; 4] = ["", "a", "l", "al"];
    /// Indexed by the other two.
    pub const SIZES: [&str; 3] = ["", "b", "h"];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub mnemonic: Mnemonic,
    /// The condition of a branch, or the [`suffix`] of an atomic instruction.
    pub suffix: u8,
    pub operands: [Operand; Self::MOST_OPERANDS],
    pub value: Value,
}

impl Instruction {
    pub const MOST_OPERANDS: usize = 5;

    #[inline]
    pub fn new<const COUNT: usize>(mnemonic: Mnemonic, given: [Operand; COUNT]) -> Self {
        let mut operands = [Operand::None; Self::MOST_OPERANDS];
        operands[..COUNT].copy_from_slice(&given);
        Self { mnemonic, suffix: 0, operands, value: Value::default() }
    }

    #[inline]
    pub fn with_value(self, value: impl Into<Value>) -> Self {
        Self { value: value.into(), ..self }
    }

    #[inline]
    pub fn with_suffix(self, suffix: u8) -> Self {
        Self { suffix, ..self }
    }
}
