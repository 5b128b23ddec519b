//! The types `_BitInt(N)`.
//!
//! One that fits a standard type is laid out as the narrowest such; a wider one, as an array of `long long`
//! or of `__int128`.

use embcc_targets::{IntegerRank, ScalarLayout};

use super::{Class, Type, TypeKind, Types};

impl Types {
    /// `_BitInt(width)`, with a width of at least 1.
    pub fn bit_int(&mut self, width: u32, is_signed: bool) -> Type {
        let kind = TypeKind::BitInt(width);
        let signed = self.derived.get(&kind).copied().unwrap_or_else(|| {
            let ranks = [IntegerRank::Char, IntegerRank::Short, IntegerRank::Int, IntegerRank::Long];
            let holds = |layout: &ScalarLayout| 8 * u32::from(layout.size) >= width;
            let unit = ranks.map(|rank| self.model.integer(rank)).into_iter().find(holds);
            let wide =
                if unit.is_some() || holds(&self.model.long_long) { Class::empty() } else { Class::WIDE };
            let widest = self.model.int128.filter(|_| self.model.bit_ints_use_int128);
            let unit = unit.or(widest).unwrap_or(self.model.long_long);
            let size = width.div_ceil(8).next_multiple_of(unit.size.into()).into();
            let class = Class::INTEGER | Class::BIT_PRECISE | Class::COMPLETE | wide;
            // As among the basic types, the signed one has an even index and the unsigned one follows it.
            if self.entries.len() % 2 == 1 {
                self.add(TypeKind::Error, 1, 1, Class::empty(), 0);
            }
            let [signed, _] = [Class::SIGNED, Class::empty()]
                .map(|sign| self.add(kind, size, unit.align.into(), class | sign, 0));
            self.derived.insert(kind, signed);
            signed
        });
        if is_signed { signed } else { signed.unsigned_version() }
    }

    /// Whether a bit-precise type ranks below another real type.
    pub(super) fn ranks_below(&self, bit_precise: Type, other: Type) -> bool {
        let rank = |ty| (self.is(ty, Class::FLOAT), self.bits_of(ty), !self.is(ty, Class::BIT_PRECISE));
        rank(bit_precise) < rank(other)
    }
}
