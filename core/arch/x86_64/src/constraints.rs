//! GCC's constraint letters for x86-64.

use core::ops::RangeInclusive;

use embcc_codegen::RegisterSet;
use embcc_ir::ConstraintKinds;

use crate::registers::{GENERAL, LEGACY, RAX, RBX, RCX, RDI, RDX, RSI, SSE, ST0, ST1, WITH_HIGH_BYTE};

/// Everything that one operand's constraint allows. Of several alternatives, only the first is read.
#[derive(Debug, Default)]
pub(crate) struct Constraint {
    pub registers: RegisterSet,
    pub memory: bool,
    /// The constants allowed.
    pub integers: Option<RangeInclusive<i64>>,
    /// Whether the address of a symbol is allowed as a constant.
    pub symbols: bool,
    /// Whether it names another operand, to share its place.
    pub matches: bool,
    /// For `=@ccz` and the like, whether the result is a condition flag.
    pub flag: bool,
}

const ANY_INTEGER: RangeInclusive<i64> = i64::MIN..=i64::MAX;

impl Constraint {
    /// None if it has a letter that this machine lacks.
    pub fn parse(text: &str) -> Option<Self> {
        let mut allowed = Self::default();
        let text = text.split(',').next()?.trim_start_matches(['=', '+', '&', '%']);
        if text.starts_with("@cc") {
            return Some(Self { registers: GENERAL, flag: true, ..allowed });
        } else if text.starts_with('[') {
            return Some(Self { matches: true, ..allowed });
        }
        for letter in text.chars() {
            match letter {
                '=' | '+' | '&' | '%' | '?' | '!' | '*' | ' ' => {}
                '0'..='9' => allowed.matches = true,
                'r' | 'q' | 'l' | 'p' => allowed.registers |= GENERAL,
                'Q' => allowed.registers |= WITH_HIGH_BYTE,
                'R' => allowed.registers |= LEGACY,
                'a' | 'A' => allowed.registers |= RegisterSet::only(RAX),
                'b' => allowed.registers |= RegisterSet::only(RBX),
                'c' => allowed.registers |= RegisterSet::only(RCX),
                'd' => allowed.registers |= RegisterSet::only(RDX),
                'S' => allowed.registers |= RegisterSet::only(RSI),
                'D' => allowed.registers |= RegisterSet::only(RDI),
                'x' | 'v' => allowed.registers |= SSE,
                't' => allowed.registers |= RegisterSet::only(ST0),
                'u' => allowed.registers |= RegisterSet::only(ST1),
                'f' => allowed.registers |= RegisterSet::of(&[ST0, ST1]),
                'm' | 'o' | 'V' | '<' | '>' => allowed.memory = true,
                'g' | 'X' => {
                    (allowed.memory, allowed.symbols) = (true, true);
                    allowed.registers |= GENERAL;
                    allowed.allow(i32::MIN.into()..=i32::MAX.into());
                }
                'i' => {
                    allowed.symbols = true;
                    allowed.allow(ANY_INTEGER);
                }
                's' => allowed.symbols = true,
                'n' => allowed.allow(ANY_INTEGER),
                'I' => allowed.allow(0..=31),
                'J' => allowed.allow(0..=63),
                'K' => allowed.allow(-128..=127),
                'M' => allowed.allow(0..=3),
                'N' => allowed.allow(0..=255),
                'O' => allowed.allow(0..=127),
                'e' => allowed.allow(i32::MIN.into()..=i32::MAX.into()),
                'Z' => allowed.allow(0..=u32::MAX.into()),
                _ => return None,
            }
        }
        Some(allowed)
    }

    /// All the ranges hold 0, so their union is a range too.
    fn allow(&mut self, range: RangeInclusive<i64>) {
        let old = self.integers.take().unwrap_or(0..=0);
        self.integers = Some(*old.start().min(range.start())..=*old.end().max(range.end()));
    }

    pub fn kinds(&self) -> ConstraintKinds {
        let mut kinds = ConstraintKinds::empty();
        kinds.set(ConstraintKinds::REGISTER, !self.registers.is_empty() || self.matches || self.flag);
        kinds.set(ConstraintKinds::MEMORY, self.memory);
        kinds.set(ConstraintKinds::IMMEDIATE, self.integers.is_some() || self.symbols);
        kinds
    }
}
