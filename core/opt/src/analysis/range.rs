//! The interval in which an integer lies, and how a comparison narrows it.
//!
//! A condition is taken as the set of outcomes for which it holds, so that one rule serves them all.

use embcc_ir::{Condition, Type};

use super::{Operand, mask_of, sign_bit_of};

pub(super) const LESS: u8 = 1;
pub(super) const EQUAL: u8 = 2;
pub(super) const GREATER: u8 = 4;

/// The outcomes of a three-way comparison for which a condition holds.
pub(super) fn outcomes(condition: Condition) -> u8 {
    use Condition::*;
    match condition {
        Equal => EQUAL,
        SignedLess | UnsignedLess => LESS,
        SignedLessOrEqual | UnsignedLessOrEqual => LESS | EQUAL,
        SignedGreater | UnsignedGreater => GREATER,
        SignedGreaterOrEqual | UnsignedGreaterOrEqual => GREATER | EQUAL,
        _ => LESS | GREATER,
    }
}

/// Whether a condition speaks of the signed order, or of the unsigned one. Equality speaks of both.
pub(super) fn speaks_of(condition: Condition, signed: bool) -> bool {
    matches!(condition, Condition::Equal | Condition::NotEqual) || condition.is_signed() == signed
}

/// The least and the greatest that a value can be, read as unsigned and as signed.
#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub(crate) bounds: [(i128, i128); 2],
}

impl Range {
    pub(super) fn of_bits(ty: Type, possible: u64) -> Self {
        let sign = sign_bit_of(ty);
        Self { bounds: [(0, possible.into()), (-i128::from(possible & sign), (possible & !sign).into())] }
    }

    pub(super) fn of_operand(ty: Type, operand: Operand) -> Self {
        let Operand::Constant(constant) = operand else { return Self::of_bits(ty, mask_of(ty)) };
        Self {
            bounds: [i128::from(constant as u64 & mask_of(ty)), constant.into()].map(|bound| (bound, bound)),
        }
    }

    pub(crate) fn signed(self) -> (i64, i64) {
        (self.bounds[1].0 as i64, self.bounds[1].1 as i64)
    }

    pub(super) fn restrict(&mut self, condition: Condition, other: Self) {
        let allowed = outcomes(condition);
        let strict = i128::from(allowed & EQUAL == 0);
        for signed in [false, true].into_iter().filter(|signed| speaks_of(condition, *signed)) {
            let ((low, high), (other_low, other_high)) =
                (&mut self.bounds[usize::from(signed)], other.bounds[usize::from(signed)]);
            let is_excluded =
                |bound: i128| allowed == LESS | GREATER && (other_low, other_high) == (bound, bound);
            if allowed & GREATER == 0 || is_excluded(*high) {
                *high = (other_high - strict).min(*high);
            }
            if allowed & LESS == 0 || is_excluded(*low) {
                *low = (other_low + strict).max(*low);
            }
        }
    }

    /// Where the value is not negative, both readings agree.
    pub(super) fn reconcile(&mut self, ty: Type) {
        let [(unsigned_low, unsigned_high), (low, high)] = self.bounds;
        if low >= 0 || unsigned_high < sign_bit_of(ty).into() {
            self.bounds = [(low.max(unsigned_low), high.min(unsigned_high)); 2];
        }
    }
}
