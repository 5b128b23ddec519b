//! An instruction as a plain value, which says what is to be done and leaves the encoding to the table.

use embcc_asm::{Modifier, Symbol, Value};

use super::register::Bank;
use super::{Mnemonic, Register};

/// One instruction. Operands are in Intel's order, destination first, and mean what Intel's manual says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// What it does.
    pub mnemonic: Mnemonic,
    /// What an AT&T suffix would say: the size of the integer operands, of the destination of an extending
    /// move, or of the memory operand of an x87 instruction. Mnemonics that take no suffix ignore it.
    pub size: Size,
    /// For `Jcc`, `Setcc` and `Cmovcc`.
    pub condition: Condition,
    /// `lock` or `rep`.
    pub prefix: Prefix,
    /// Unused ones are [`Operand::None`].
    pub operands: [Operand; 3],
}

impl Instruction {
    /// An instruction with up to three operands, destination first.
    #[inline]
    pub fn new<const COUNT: usize>(mnemonic: Mnemonic, size: Size, operands: [Operand; COUNT]) -> Self {
        const { assert!(COUNT <= 3) };
        let operands = core::array::from_fn(|index| operands.get(index).copied().unwrap_or(Operand::None));
        Self { mnemonic, size, condition: Condition::Overflow, prefix: Prefix::None, operands }
    }

    /// This instruction with a condition.
    #[inline]
    #[must_use]
    pub fn when(self, condition: Condition) -> Self {
        Self { condition, ..self }
    }

    /// This instruction with a prefix.
    #[inline]
    #[must_use]
    pub fn with_prefix(self, prefix: Prefix) -> Self {
        Self { prefix, ..self }
    }
}

/// An operand size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// 8 bits.
    Byte,
    /// 16 bits.
    Word,
    /// 32 bits.
    Dword,
    /// 64 bits.
    Qword,
    /// The 80 bits of an x87 number.
    Tbyte,
    /// None stated: the operands decide.
    None,
}

impl Size {
    pub(super) const INTEGERS: [Self; 4] = [Self::Byte, Self::Word, Self::Dword, Self::Qword];
    pub(super) const ALL: [Self; 6] =
        [Self::Byte, Self::Word, Self::Dword, Self::Qword, Self::Tbyte, Self::None];
}

/// A prefix that changes how an instruction runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Prefix {
    /// None.
    None = 0,
    /// Atomically.
    Lock = 0xf0,
    /// Repeat while not equal.
    Repne = 0xf2,
    /// Repeat, or repeat while equal.
    Rep = 0xf3,
}

impl Prefix {
    pub(super) fn from_byte(byte: u8) -> Option<Self> {
        [Self::Lock, Self::Repne, Self::Rep].into_iter().find(|&prefix| prefix as u8 == byte)
    }
}

macro_rules! conditions {
    ($($name:ident $($spelling:literal)+,)*) => {
        /// A test of the flags. Below and above are unsigned; less and greater are signed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Condition { $(#[doc = concat!("Spelt", $(" `", $spelling, "`"),+)] $name,)* }

        impl Condition {
            /// In the order of their encoding.
            pub const ALL: [Self; 16] = [$(Self::$name),*];
        }

        pub(super) const CONDITION_SPELLINGS: [&[&str]; 16] = [$(&[$($spelling),+]),*];
    };
}

conditions! {
    Overflow "o", NoOverflow "no", Below "b" "c" "nae", AboveOrEqual "ae" "nb" "nc",
    Equal "e" "z", NotEqual "ne" "nz", BelowOrEqual "be" "na", Above "a" "nbe",
    Sign "s", NoSign "ns", Parity "p" "pe", NoParity "np" "po",
    Less "l" "nge", GreaterOrEqual "ge" "nl", LessOrEqual "le" "ng", Greater "g" "nle",
}

impl Condition {
    /// The condition that holds exactly when this one does not.
    #[inline]
    #[must_use]
    pub fn negated(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The condition spelt as it is after `j` or `set`.
    pub fn named(name: &[u8]) -> Option<Self> {
        let is_spelt = |spellings: &&[&str]| spellings.iter().any(|known| known.as_bytes() == name);
        CONDITION_SPELLINGS.iter().position(is_spelt).map(|index| Self::ALL[index])
    }

    /// Its usual spelling.
    pub fn name(self) -> &'static str {
        CONDITION_SPELLINGS[self as usize][0]
    }
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)] // A plain tag is quicker to test than one hidden in a field.
pub enum Operand {
    /// No operand.
    None,
    /// A register.
    Register(Register),
    /// A place in memory.
    Memory(Memory),
    /// A number or an address. It may be given signed or unsigned.
    Immediate(Value),
    /// Where a direct jump or call goes, or the 64-bit address of `Movabs`.
    Target(Value),
}

impl Operand {
    /// An immediate number.
    #[inline]
    pub fn number(number: i64) -> Self {
        Self::Immediate(Value::number(number))
    }

    /// The target of a direct jump or call.
    #[inline]
    pub fn target(symbol: Symbol) -> Self {
        Self::Target(symbol.into())
    }
}

impl From<Register> for Operand {
    #[inline]
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<Memory> for Operand {
    #[inline]
    fn from(memory: Memory) -> Self {
        Self::Memory(memory)
    }
}

/// `segment:symbol+displacement(base, index, scale)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    /// A segment other than the usual one.
    pub segment: Option<Register>,
    /// A general register of 64 or 32 bits, or [`Register::RIP`].
    pub base: Option<Register>,
    /// A general register as wide as the base, but not the stack pointer.
    pub index: Option<Register>,
    /// 1, 2, 4 or 8.
    pub scale: u8,
    /// Added to the symbol, if there is one.
    pub displacement: i32,
    /// With [`Register::RIP`] as the base, the address is the symbol's own.
    pub symbol: Option<Symbol>,
    /// What is wanted of the symbol.
    pub modifier: Modifier,
}

impl Memory {
    /// The memory at an address in the lowest or highest 2 GiB.
    #[inline]
    pub const fn absolute(displacement: i32) -> Self {
        let modifier = Modifier::NONE;
        Self { segment: None, base: None, index: None, scale: 1, displacement, symbol: None, modifier }
    }

    /// `displacement(base)`.
    #[inline]
    pub const fn based(base: Register, displacement: i32) -> Self {
        Self { base: Some(base), ..Self::absolute(displacement) }
    }

    /// `symbol+displacement(%rip)`.
    #[inline]
    pub const fn at_symbol(symbol: Symbol, displacement: i32) -> Self {
        Self::based(Register::RIP, displacement).with_symbol(symbol, Modifier::NONE)
    }

    /// This address plus `index` times `scale`.
    #[inline]
    #[must_use]
    pub const fn indexed(self, index: Register, scale: u8) -> Self {
        Self { index: Some(index), scale, ..self }
    }

    /// This address plus a symbol.
    #[inline]
    #[must_use]
    pub const fn with_symbol(self, symbol: Symbol, modifier: Modifier) -> Self {
        Self { symbol: Some(symbol), modifier, ..self }
    }

    /// This address in another segment.
    #[inline]
    #[must_use]
    pub const fn in_segment(self, segment: Register) -> Self {
        Self { segment: Some(segment), ..self }
    }

    #[inline]
    pub(super) fn has_32_bit_address(&self) -> bool {
        self.base.or(self.index).is_some_and(|register| register.is_in(Bank::Dword))
    }

    /// The symbol and the displacement.
    #[inline]
    pub(super) fn offset(&self) -> Value {
        Value { symbol: self.symbol.into(), modifier: self.modifier, addend: i64::from(self.displacement) }
    }
}
