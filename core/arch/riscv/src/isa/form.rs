//! Where an encoding keeps its operands, and how they are written.
//!
//! A compressed instruction is a row of the mnemonic that it expands to, whose form takes fewer registers and
//! constants. So choosing a short encoding is only finding the first row that fits.
//!
//! In a form's syntax, `d`, `s` and `t` are `rd`, `rs1` and `rs2`, and the capitals `D`, `S`, `T` and `R` are
//! floating-point registers. `i` is a constant, `u` an upper constant, `p` a target, `o` is `offset(rs1)`, `a` is
//! `(rs1)`, `c` a CSR, `z` a constant in place of `rs1`, `f` the two sets of a fence and `m` an optional rounding
//! mode. Aliases also use `U` for `S` and `T` at once, and `x` for `%tprel_add(symbol)`.

use super::instruction::DYNAMIC_ROUNDING;
use super::names::{RA, SP, ZERO};

/// How an encoding holds one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// It is always this one.
    Is(u8),
    /// In five bits from here.
    At(u8),
    /// The same, but it cannot be `zero`.
    NotZeroAt(u8),
    /// The same, but it can be neither `zero` nor `sp`.
    AboveStackAt(u8),
    /// One of `x8` to `x15`, in three bits from here.
    Popular(u8),
    /// It is `rd` again.
    Destination,
}

embcc_asm::fixup_kinds! {
    /// The fields that can wait for a symbol.
    pub enum Field {
        Low,
        StoreLow,
        Upper,
        /// No bits at all: the relocation only marks the instruction.
        Mark,
        Branch,
        Jump,
        ShortBranch,
        ShortJump,
        /// An `auipc` and the `jalr` after it.
        Call,
    }
}

/// How an encoding scatters a constant.
#[derive(Debug)]
pub struct Layout {
    /// Runs of bits: the first in the value, how many, and the first in the instruction.
    runs: &'static [(u8, u8, u8)],
    /// The bits of the value that are held.
    held: i64,
    /// The weight of the sign bit, or 0.
    sign: i64,
    refuses_zero: bool,
    pub field: Option<Field>,
}

impl Layout {
    pub(super) const fn unsigned(runs: &'static [(u8, u8, u8)]) -> Self {
        let (mut held, mut index) = (0, 0);
        while index < runs.len() {
            held |= ((1 << runs[index].1) - 1) << runs[index].0;
            index += 1;
        }
        Self { runs, held, sign: 0, refuses_zero: false, field: None }
    }

    const fn signed(runs: &'static [(u8, u8, u8)]) -> Self {
        let unsigned = Self::unsigned(runs);
        Self { sign: 1 << unsigned.held.ilog2(), ..unsigned }
    }

    const fn not_zero(self) -> Self {
        Self { refuses_zero: true, ..self }
    }

    const fn waiting(self, field: Field) -> Self {
        Self { field: Some(field), ..self }
    }

    #[inline]
    pub fn fits(&self, value: i64) -> bool {
        value.wrapping_add(self.sign) & !self.held == 0 && !(self.refuses_zero && value == 0)
    }

    /// The least and the greatest value that fit.
    pub fn range(&self) -> [i64; 2] {
        [-self.sign, self.held - self.sign]
    }

    #[inline]
    pub fn scatter(&self, value: i64) -> u32 {
        self.runs
            .iter()
            .fold(0, |bits, &(from, count, to)| bits | ((value >> from) as u32 & ((1 << count) - 1)) << to)
    }

    pub fn gather(&self, bits: u32) -> i64 {
        let value = self
            .runs
            .iter()
            .fold(0, |value, &(to, count, from)| value | (bits >> from & ((1 << count) - 1)) << to);
        (i64::from(value) ^ self.sign) - self.sign
    }

    /// Replaces the constant of the instruction that starts `bytes`.
    pub fn store(&self, value: i64, bytes: &mut [u8]) {
        let (mask, bits) = (self.scatter(-1).to_le_bytes(), self.scatter(value).to_le_bytes());
        for (index, byte) in bytes.iter_mut().take(4).enumerate() {
            *byte = *byte & !mask[index] | bits[index];
        }
    }
}

/// Splits a value into what `lui` gives and what twelve signed bits add to that.
#[inline]
pub fn split(value: i64) -> (i64, i64) {
    let low = value << 52 >> 52;
    (value.wrapping_sub(low) << 32 >> 44, low)
}

const NONE: Layout = Layout::unsigned(&[]);
const MARK: Layout = NONE.waiting(Field::Mark);
pub const LOW: Layout = Layout::signed(&[(0, 12, 20)]).waiting(Field::Low);
pub const STORE_LOW: Layout = Layout::signed(&[(0, 5, 7), (5, 7, 25)]).waiting(Field::StoreLow);
pub const UPPER: Layout = Layout::signed(&[(0, 20, 12)]).waiting(Field::Upper);
pub const BRANCH: Layout =
    Layout::signed(&[(1, 4, 8), (5, 6, 25), (11, 1, 7), (12, 1, 31)]).waiting(Field::Branch);
pub const JUMP: Layout =
    Layout::signed(&[(1, 10, 21), (11, 1, 20), (12, 8, 12), (20, 1, 31)]).waiting(Field::Jump);
pub const SHORT_BRANCH: Layout =
    Layout::signed(&[(1, 2, 3), (3, 2, 10), (5, 1, 2), (6, 2, 5), (8, 1, 12)]).waiting(Field::ShortBranch);
#[rustfmt::skip]
pub const SHORT_JUMP: Layout =
    Layout::signed(&[(1, 3, 3), (4, 1, 11), (5, 1, 2), (6, 1, 7), (7, 1, 6), (8, 2, 9), (10, 1, 8), (11, 1, 12)])
        .waiting(Field::ShortJump);
pub const SIX: Layout = Layout::signed(&[(0, 5, 2), (5, 1, 12)]);
pub const SIX_NOT_ZERO: Layout = SIX.not_zero();
const FIVE_BIT_COUNT: Layout = Layout::unsigned(&[(0, 5, 2)]).not_zero();
const SIX_BIT_COUNT: Layout = Layout::unsigned(&[(0, 5, 2), (5, 1, 12)]).not_zero();
const WORDS: Layout = Layout::unsigned(&[(2, 1, 6), (3, 3, 10), (6, 1, 5)]);
const DOUBLES: Layout = Layout::unsigned(&[(3, 3, 10), (6, 2, 5)]);
const LOADED_WORDS: Layout = Layout::unsigned(&[(2, 3, 4), (5, 1, 12), (6, 2, 2)]);
const LOADED_DOUBLES: Layout = Layout::unsigned(&[(3, 2, 5), (5, 1, 12), (6, 3, 2)]);
const STORED_WORDS: Layout = Layout::unsigned(&[(2, 4, 9), (6, 2, 7)]);
const STORED_DOUBLES: Layout = Layout::unsigned(&[(3, 3, 10), (6, 3, 7)]);
const STACK_STEP: Layout =
    Layout::signed(&[(4, 1, 6), (5, 1, 2), (6, 1, 5), (7, 2, 3), (9, 1, 12)]).not_zero();
const STACK_OFFSET: Layout = Layout::unsigned(&[(2, 1, 6), (3, 1, 5), (4, 2, 11), (6, 4, 7)]).not_zero();

/// The operands of an encoding.
#[derive(Debug)]
pub struct Form {
    pub syntax: &'static str,
    pub slots: [Slot; 4],
    pub layout: &'static Layout,
    /// The bits that hold the instruction's mode.
    pub mode_bits: u32,
    /// The mode that goes without saying.
    pub usual_mode: u8,
}

/// The bits of an atomic instruction's ordering.
pub const ORDERING_BITS: u32 = 3 << 25;
const ROUNDING_BITS: u32 = 7 << 12;
const NO: Slot = Slot::Is(ZERO);
const RD: Slot = Slot::At(7);
const RS1: Slot = Slot::At(15);
const RS2: Slot = Slot::At(20);

const fn form(syntax: &'static str, [rd, rs1, rs2]: [Slot; 3], layout: &'static Layout) -> Form {
    Form { syntax, slots: [rd, rs1, rs2, NO], layout, mode_bits: 0, usual_mode: 0 }
}

const fn rounded(syntax: &'static str, rs2: Slot) -> Form {
    Form { usual_mode: DYNAMIC_ROUNDING, ..exact(syntax, rs2) }
}

/// A conversion that loses nothing, whose rounding mode is left at zero.
const fn exact(syntax: &'static str, rs2: Slot) -> Form {
    Form { mode_bits: ROUNDING_BITS, ..form(syntax, [RD, RS1, rs2], &NONE) }
}

/// The forms, for the table.
#[rustfmt::skip]
pub mod forms {
    use super::Slot::*;
    use super::*;

    pub const BARE: Form = form("", [NO, NO, NO], &NONE);
    pub const REGISTERS: Form = form("dst", [RD, RS1, RS2], &NONE);
    pub const UNARY: Form = form("ds", [RD, RS1, NO], &NONE);
    pub const MARKABLE: Form = form("dst", [RD, RS1, RS2], &MARK);
    pub const IMMEDIATE: Form = form("dsi", [RD, RS1, NO], &LOW);
    pub const SHIFT_32: Form = form("dsi", [RD, RS1, NO], &Layout::unsigned(&[(0, 5, 20)]));
    pub const SHIFT_64: Form = form("dsi", [RD, RS1, NO], &Layout::unsigned(&[(0, 6, 20)]));
    pub const HIGH: Form = form("du", [RD, NO, NO], &UPPER);
    pub const LOAD: Form = form("do", [RD, RS1, NO], &LOW);
    pub const STORE: Form = form("to", [NO, RS1, RS2], &STORE_LOW);
    pub const COMPARE: Form = form("stp", [NO, RS1, RS2], &BRANCH);
    pub const LINK: Form = form("dp", [RD, NO, NO], &JUMP);
    pub const FENCE: Form = form("f", [NO, NO, NO], &Layout::unsigned(&[(0, 8, 20)]));
    pub const SOURCES: Form = form("st", [NO, RS1, RS2], &NONE);
    pub const CONTROL: Form = form("dcs", [RD, RS1, NO], &Layout::unsigned(&[(0, 12, 20)]));
    pub const CONTROL_BITS: Form = Form { syntax: "dcz", ..CONTROL };
    pub const RESERVE: Form = Form { mode_bits: ORDERING_BITS, ..form("da", [RD, RS1, NO], &NONE) };
    pub const ATOMIC: Form = Form { mode_bits: ORDERING_BITS, ..form("dta", [RD, RS1, RS2], &NONE) };

    pub const FLOAT_LOAD: Form = Form { syntax: "Do", ..LOAD };
    pub const FLOAT_STORE: Form = Form { syntax: "To", ..STORE };
    pub const FLOATS: Form = Form { syntax: "DST", ..REGISTERS };
    pub const FLOAT_TEST: Form = Form { syntax: "dST", ..REGISTERS };
    pub const FLOAT_BITS: Form = form("dS", [RD, RS1, NO], &NONE);
    pub const BITS_FLOAT: Form = form("Ds", [RD, RS1, NO], &NONE);
    pub const ARITHMETIC: Form = rounded("DSTm", RS2);
    pub const FUSED: Form = Form { slots: [RD, RS1, RS2, At(27)], ..rounded("DSTRm", RS2) };
    pub const ROUNDED: Form = rounded("DSm", NO);
    pub const WIDENED: Form = exact("DSm", NO);
    pub const TO_INTEGER: Form = rounded("dSm", NO);
    pub const FROM_INTEGER: Form = rounded("Dsm", NO);
    pub const FROM_SMALL: Form = exact("Dsm", NO);

    pub const C_STEP: Form = form("di", [NotZeroAt(7), Destination, NO], &SIX_NOT_ZERO);
    pub const C_STEP_WORD: Form = form("di", [NotZeroAt(7), Destination, NO], &SIX);
    pub const C_CONSTANT: Form = form("di", [NotZeroAt(7), NO, NO], &SIX);
    pub const C_HIGH: Form = form("du", [AboveStackAt(7), NO, NO], &SIX_NOT_ZERO);
    pub const C_STACK_STEP: Form = form("di", [Is(SP), Destination, NO], &STACK_STEP);
    pub const C_STACK_ADDRESS: Form = form("dsi", [Popular(2), Is(SP), NO], &STACK_OFFSET);
    pub const C_MASK: Form = form("di", [Popular(7), Destination, NO], &SIX);
    pub const C_LEFT_32: Form = form("di", [NotZeroAt(7), Destination, NO], &FIVE_BIT_COUNT);
    pub const C_LEFT_64: Form = form("di", [NotZeroAt(7), Destination, NO], &SIX_BIT_COUNT);
    pub const C_RIGHT_32: Form = form("di", [Popular(7), Destination, NO], &FIVE_BIT_COUNT);
    pub const C_RIGHT_64: Form = form("di", [Popular(7), Destination, NO], &SIX_BIT_COUNT);
    pub const C_COPY_FIRST: Form = form("ds", [NotZeroAt(7), NotZeroAt(2), NO], &NONE);
    pub const C_COPY_SECOND: Form = form("dt", [NotZeroAt(7), NO, NotZeroAt(2)], &NONE);
    pub const C_ADD: Form = form("dt", [NotZeroAt(7), Destination, NotZeroAt(2)], &NONE);
    pub const C_ADD_SWAPPED: Form = form("ds", [NotZeroAt(7), NotZeroAt(2), Destination], &NONE);
    pub const C_PAIR: Form = form("dt", [Popular(7), Destination, Popular(2)], &NONE);
    pub const C_SWAPPED: Form = form("ds", [Popular(7), Popular(2), Destination], &NONE);
    pub const C_LOAD_4: Form = form("do", [Popular(2), Popular(7), NO], &WORDS);
    pub const C_LOAD_8: Form = form("do", [Popular(2), Popular(7), NO], &DOUBLES);
    pub const C_STORE_4: Form = form("to", [NO, Popular(7), Popular(2)], &WORDS);
    pub const C_STORE_8: Form = form("to", [NO, Popular(7), Popular(2)], &DOUBLES);
    pub const C_RELOAD_4: Form = form("do", [NotZeroAt(7), Is(SP), NO], &LOADED_WORDS);
    pub const C_RELOAD_8: Form = form("do", [NotZeroAt(7), Is(SP), NO], &LOADED_DOUBLES);
    pub const C_SPILL_4: Form = form("to", [NO, Is(SP), At(2)], &STORED_WORDS);
    pub const C_SPILL_8: Form = form("to", [NO, Is(SP), At(2)], &STORED_DOUBLES);
    pub const CF_LOAD_4: Form = Form { syntax: "Do", ..C_LOAD_4 };
    pub const CF_LOAD_8: Form = Form { syntax: "Do", ..C_LOAD_8 };
    pub const CF_STORE_4: Form = Form { syntax: "To", ..C_STORE_4 };
    pub const CF_STORE_8: Form = Form { syntax: "To", ..C_STORE_8 };
    pub const CF_RELOAD_4: Form = form("Do", [RD, Is(SP), NO], &LOADED_WORDS);
    pub const CF_RELOAD_8: Form = form("Do", [RD, Is(SP), NO], &LOADED_DOUBLES);
    pub const CF_SPILL_4: Form = Form { syntax: "To", ..C_SPILL_4 };
    pub const CF_SPILL_8: Form = Form { syntax: "To", ..C_SPILL_8 };
    pub const C_TEST: Form = form("sp", [NO, Popular(7), NO], &SHORT_BRANCH);
    pub const C_JUMP: Form = form("p", [NO, NO, NO], &SHORT_JUMP);
    pub const C_LINK: Form = form("p", [Is(RA), NO, NO], &SHORT_JUMP);
    pub const C_JUMP_TO: Form = form("s", [NO, NotZeroAt(7), NO], &NONE);
    pub const C_LINK_TO: Form = form("s", [Is(RA), NotZeroAt(7), NO], &NONE);
}
