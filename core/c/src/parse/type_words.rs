//! Which basic type a set of words such as `long unsigned` makes.
//!
//! They may come in any order, so they are gathered first and judged at the end.

use embcc_targets::IntegerRank;

use crate::types::{Qualifiers, Type};

/// The words of a type, as they are read.
#[derive(Clone, Copy, Default)]
pub(super) struct Words {
    /// The one specifier that the others modify.
    pub main: Option<Type>,
    /// Whether `main` is a typedef name, tag or `typeof`, which take no modifier.
    is_closed: bool,
    pub shorts: u8,
    pub longs: u8,
    pub signed: Option<bool>,
    pub is_complex: bool,
    pub is_bit_precise: bool,
    pub is_contradictory: bool,
    pub qualifiers: Qualifiers,
}

impl Words {
    pub fn is_empty(self) -> bool {
        self.main.is_none() && !self.is_modified()
    }

    fn is_modified(self) -> bool {
        self.shorts > 0 || self.longs > 0 || self.signed.is_some() || self.is_complex
    }

    pub fn set_main(&mut self, ty: Type, is_closed: bool) {
        self.is_contradictory |= self.main.replace(ty).is_some();
        self.is_closed = is_closed;
    }

    /// The type apart from `_Complex`, if the words make one.
    pub fn real_type(self) -> Option<Type> {
        if self.is_contradictory || (self.is_closed && self.is_modified()) {
            return None;
        }
        let only_complex = self.is_complex && Self { is_complex: false, ..self }.is_empty();
        let main = self.main.unwrap_or(if only_complex { Type::DOUBLE } else { Type::INT });
        let integer = |rank| Type::integer(rank, self.signed.unwrap_or(true));
        Some(match (main, self.shorts, self.longs, self.signed) {
            (Type::VOID | Type::BOOL | Type::FP16, ..) if self.is_complex => return None,
            _ if self.is_complex && self.is_bit_precise => return None,
            (_, 0, 0, None) | (Type::INT | Type::INT128, 0, 0, Some(true)) => main,
            (_, 0, 0, Some(true)) if self.is_bit_precise => main,
            (_, 0, 0, Some(false)) if self.is_bit_precise => main.unsigned_version(),
            (Type::CHAR, 0, 0, _) => integer(IntegerRank::Char),
            (Type::INT, 0, 0, _) => Type::UNSIGNED,
            (Type::INT, 1, 0, _) => integer(IntegerRank::Short),
            (Type::INT, 0, 1, _) => integer(IntegerRank::Long),
            (Type::INT, 0, 2, _) => integer(IntegerRank::LongLong),
            (Type::INT128, 0, 0, _) => Type::UNSIGNED_INT128,
            (Type::DOUBLE, 0, 1, None) => Type::LONG_DOUBLE,
            _ => return None,
        })
    }
}
