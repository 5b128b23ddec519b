//! An instruction as a programmer writes it. Which encoding it gets is for the table to say.

use embcc_asm::{Symbol, Value};

use super::{Mnemonic, Register, Vocabulary};

/// How many operands an instruction can have.
pub(super) const MOST_OPERANDS: usize = 6;

/// A test of the flags, in the order of its encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// Equal.
    Eq,
    /// Not equal.
    Ne,
    /// Unsigned higher or same: carry set.
    Hs,
    /// Unsigned lower: carry clear.
    Lo,
    /// Negative.
    Mi,
    /// Not negative.
    Pl,
    /// Overflow.
    Vs,
    /// No overflow.
    Vc,
    /// Unsigned higher.
    Hi,
    /// Unsigned lower or same.
    Ls,
    /// Signed greater or equal.
    Ge,
    /// Signed less.
    Lt,
    /// Signed greater.
    Gt,
    /// Signed less or equal.
    Le,
    /// No test.
    Always,
}

impl Condition {
    #[rustfmt::skip]
    pub(super) const ALL: [(Self, &'static str); 15] = [
        (Self::Eq, "eq"), (Self::Ne, "ne"), (Self::Hs, "hs"), (Self::Lo, "lo"), (Self::Mi, "mi"),
        (Self::Pl, "pl"), (Self::Vs, "vs"), (Self::Vc, "vc"), (Self::Hi, "hi"), (Self::Ls, "ls"),
        (Self::Ge, "ge"), (Self::Lt, "lt"), (Self::Gt, "gt"), (Self::Le, "le"), (Self::Always, "al"),
    ];

    /// The condition with this name, in lower case.
    pub fn named(name: &[u8]) -> Option<Self> {
        match name {
            b"cs" => Some(Self::Hs),
            b"cc" => Some(Self::Lo),
            _ => Self::ALL.iter().find(|(_, known)| known.as_bytes() == name).map(|entry| entry.0),
        }
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The condition that holds when this one does not. `Always` has none, and stays.
    #[must_use]
    pub fn inverse(self) -> Self {
        Self::numbered(self as u32 ^ 1)
    }

    pub(crate) fn numbered(number: u32) -> Self {
        Self::ALL[number.min(14) as usize].0
    }
}

/// Whether an instruction has the suffix `s`. Comparisons have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flags {
    /// The flags stay as they are.
    Keep,
    /// The flags describe the result.
    Set,
    /// Nothing reads the flags before they are set again, so the shorter of the two is used.
    Either,
}

/// The size asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    /// The shortest there is.
    Any,
    /// `.n`: 16 bits.
    Narrow,
    /// `.w`: 32 bits.
    Wide,
}

/// A suffix of a floating-point instruction. Only conversions need theirs stated; the registers imply the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataType {
    /// No suffix.
    None,
    /// `.f16`.
    F16,
    /// `.f32`.
    F32,
    /// `.f64`.
    F64,
    /// `.s16`.
    S16,
    /// `.s32`.
    S32,
    /// `.u16`.
    U16,
    /// `.u32`.
    U32,
}

impl DataType {
    #[rustfmt::skip]
    pub(super) const ALL: [(Self, &'static str); 8] = [
        (Self::None, ""), (Self::F16, ".f16"), (Self::F32, ".f32"), (Self::F64, ".f64"),
        (Self::S16, ".s16"), (Self::S32, ".s32"), (Self::U16, ".u16"), (Self::U32, ".u32"),
    ];
}

/// A way to shift a register, in the order of its encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    /// Left, by 0 to 31.
    Lsl,
    /// Right with zeros, by 1 to 32.
    Lsr,
    /// Right with the sign, by 1 to 32.
    Asr,
    /// Around, by 1 to 31.
    Ror,
    /// Right by one through the carry; its amount is 0.
    Rrx,
}

impl Shift {
    /// Each with the instruction that does nothing else.
    #[rustfmt::skip]
    pub(super) const ALL: [(Self, Mnemonic); 5] = [
        (Self::Lsl, Mnemonic::Lsl), (Self::Lsr, Mnemonic::Lsr), (Self::Asr, Mnemonic::Asr),
        (Self::Ror, Mnemonic::Ror), (Self::Rrx, Mnemonic::Rrx),
    ];
}

/// What a memory access does to its base register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Indexing {
    /// `[base, #offset]`: nothing.
    Offset,
    /// `[base, #offset]!`: it moves first.
    Before,
    /// `[base], #offset`: it moves afterwards.
    After,
}

/// An operand, in the order written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// Fills the unused places.
    None,
    /// A register.
    Register(Register),
    /// `base!`, of `ldm` and `stm`.
    Writeback(Register),
    /// `#number`.
    Immediate(i32),
    /// `#1.5`, as the bits of an `f32` whichever the register.
    Float(u32),
    /// `lsl #2`, which applies to the operand before it.
    Shift(Shift, u8),
    /// A general register's number and an offset.
    Memory(u8, i32, Indexing),
    /// `[base, index, lsl #amount]`, by the registers' numbers.
    Indexed(u8, u8, u8),
    /// General registers in braces: bit `n` stands for `rn`.
    List(u16),
    /// Floating-point registers in braces: the first, and how many there are.
    Range(Register, u8),
    /// The address in [`Instruction::value`], reached by its distance.
    Target,
    /// `=value`: [`Instruction::value`], kept in a literal pool.
    Literal,
    /// `#value`, which is a number but not yet a known one.
    Pending,
    /// `#:lower16:value`.
    Lower16,
    /// `#:upper16:value`.
    Upper16,
    /// A word such as `primask` or `sy`, by its [number](Vocabulary::number).
    Word(Vocabulary, u16),
    /// The first condition and the mask of `it`, as they are encoded.
    Block(u8),
}

impl Operand {
    /// `[base, #offset]`.
    pub fn memory(base: Register, offset: i32) -> Self {
        Self::Memory(base.number(), offset, Indexing::Offset)
    }

    /// `[base, index, lsl #amount]`.
    pub fn indexed(base: Register, index: Register, amount: u8) -> Self {
        Self::Indexed(base.number(), index.number(), amount)
    }

    /// The `APSR_nzcv` of `vmrs`.
    pub const CONDITION_FLAGS: Self = Self::Word(Vocabulary::ConditionFlags, 15);
    /// The `fpscr` of `vmrs` and `vmsr`.
    pub const FPSCR: Self = Self::Word(Vocabulary::FloatSpecial, 1);
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<i32> for Operand {
    fn from(number: i32) -> Self {
        Self::Immediate(number)
    }
}

/// One instruction. A destination that is also the first source may be written once or twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// What it does.
    pub mnemonic: Mnemonic,
    /// When it does so. Anything conditional but `b` stands in an IT block.
    pub condition: Condition,
    /// Whether it sets the flags.
    pub flags: Flags,
    /// The size asked for.
    pub width: Width,
    /// The suffixes of a conversion: the result's type, then the source's.
    pub types: [DataType; 2],
    /// Its operands, then [`Operand::None`].
    pub operands: [Operand; MOST_OPERANDS],
    /// What an operand that may involve a symbol stands for.
    pub value: Value,
}

/// The outliner hashes every instruction, so only what usually tells them apart goes in, as two words.
impl core::hash::Hash for Instruction {
    #[inline]
    fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
        let [first, second, third] = [0, 1, 2].map(|index| match self.operands[index] {
            Operand::Register(register) => register.number().into(),
            Operand::Immediate(number) => number as u64,
            Operand::Memory(base, offset, _) => (offset as u64) << 4 | u64::from(base),
            Operand::Indexed(base, index, _) => u64::from(index << 4 | base),
            Operand::List(list) => list.into(),
            Operand::Target | Operand::Literal => {
                u64::from(self.value.symbol.expand().map_or(0, Symbol::as_u32))
                    ^ (self.value.addend as u64) << 12
            }
            _ => 0,
        });
        state.write_u64(first << 16 | (self.mnemonic as u64) << 4 | self.condition as u64);
        state.write_u64(second ^ third.rotate_left(32));
    }
}

impl Instruction {
    /// An unconditional instruction that keeps the flags.
    #[inline]
    pub fn new<const COUNT: usize>(mnemonic: Mnemonic, operands: [Operand; COUNT]) -> Self {
        let mut all = [Operand::None; MOST_OPERANDS];
        all[..COUNT].copy_from_slice(&operands);
        Self {
            mnemonic,
            condition: Condition::Always,
            flags: Flags::Keep,
            width: Width::Any,
            types: [DataType::None; 2],
            operands: all,
            value: Value::default(),
        }
    }

    /// `b` with a condition, which may be `Always`.
    pub fn branch(condition: Condition, target: impl Into<Value>) -> Self {
        Self::new(Mnemonic::B, [Operand::Target]).with_value(target).when(condition)
    }

    /// `ldr register, =value`, or `vldr` for a floating-point register, whose value is then its bits.
    pub fn literal(register: Register, value: impl Into<Value>) -> Self {
        let mnemonic = if let Register::General(_) = register { Mnemonic::Ldr } else { Mnemonic::Vldr };
        Self::new(mnemonic, [register.into(), Operand::Literal]).with_value(value)
    }

    /// The same with a condition.
    #[must_use]
    pub fn when(self, condition: Condition) -> Self {
        Self { condition, ..self }
    }

    /// The same with another effect on the flags.
    #[must_use]
    pub fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    /// The same with the types of a conversion.
    #[must_use]
    pub fn with_types(self, result: DataType, source: DataType) -> Self {
        Self { types: [result, source], ..self }
    }

    /// The same with a value for its symbolic operand.
    #[must_use]
    pub fn with_value(self, value: impl Into<Value>) -> Self {
        Self { value: value.into(), ..self }
    }

    /// Whether it may go anywhere but to the next instruction, other than as a call.
    pub(crate) fn is_jump(&self) -> bool {
        use Mnemonic::*;
        match (self.mnemonic, self.operands[0], self.operands[1]) {
            (B | Bx | Bxns | Tbb | Tbh, ..) | (Mov | Add | Ldr, Operand::Register(Register::PC), _) => true,
            (Pop, Operand::List(list), _) | (Ldm | Ldmdb, _, Operand::List(list)) => list >> 15 != 0,
            _ => false,
        }
    }

    /// Whether nothing may follow it in an IT block.
    pub(super) fn ends_block(&self) -> bool {
        self.is_jump() || matches!(self.mnemonic, Mnemonic::Bl | Mnemonic::Blx | Mnemonic::Blxns)
    }
}
