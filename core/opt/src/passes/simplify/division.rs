//! Division and remainder by constants: shifts for powers of two, and otherwise the upper half of a product
//! with a scaled reciprocal, after Granlund and Montgomery.

use embcc_base::OptLevel;
use embcc_ir::BinaryOp::{self, *};
use embcc_ir::{Condition, Extension, Inst, Type, UnaryOp, Value};

use super::{Mode, Simplifier};
use crate::analysis::{mask_of, sign_bit_of};

/// The least `shift` for which `n * multiplier >> (width + shift)` is `n / divisor` for every `n` of
/// `precision` bits, and that multiplier, which may have `width + 1` bits. The divisor is below 2⁶³.
fn reciprocal(divisor: u64, width: u32, precision: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    let mut shift = 0;
    loop {
        let multiplier = (1u128 << (width + shift)).div_ceil(divisor);
        let error = multiplier * divisor - (1 << (width + shift));
        if error <= 1 << (width + shift - precision) {
            return (multiplier, shift);
        }
        shift += 1;
    }
}

impl Simplifier<'_> {
    pub(super) fn divide(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Option<Value> {
        let (is_signed, is_quotient) =
            (matches!(op, SignedDivide | SignedRemainder), matches!(op, SignedDivide | UnsignedDivide));
        if is_signed && self.signed_range(left).0 >= 0 && self.signed_range(right).0 >= 0 {
            return Some(self.binary(
                if is_quotient { UnsignedDivide } else { UnsignedRemainder },
                left,
                right,
            ));
        }
        let divisor = self.function.as_integer(right).filter(|divisor| *divisor != 0)?;
        let magnitude = if is_signed { divisor.unsigned_abs() } else { divisor as u64 & mask_of(ty) };
        let is_worth_expanding = self.unit.options.level != OptLevel::Size
            && (self.unit.options.machine.has_multiply_high || 2 * ty.bits() <= self.function.pointer.bits());
        let quotient = match op {
            UnsignedRemainder if magnitude.is_power_of_two() => {
                return Some(self.binary_with(And, left, (magnitude - 1) as i64));
            }
            UnsignedDivide if magnitude.is_power_of_two() => {
                self.binary_with(UnsignedShiftRight, left, magnitude.ilog2().into())
            }
            _ if magnitude == 1 => left,
            _ if self.mode != Mode::Strength => return None,
            _ if magnitude.is_power_of_two() => {
                self.signed_shift_towards_zero(ty, left, magnitude.ilog2().into())
            }
            _ if magnitude > sign_bit_of(ty) => {
                self.build(Inst::Compare(Condition::UnsignedGreaterOrEqual, [left, right]), ty)
            }
            _ if !is_worth_expanding || ty > self.function.pointer => return None,
            _ if is_signed => self.signed_quotient(ty, left, magnitude),
            _ => self.unsigned_quotient(ty, left, magnitude),
        };
        if !is_quotient {
            let product = self.binary_with(Multiply, quotient, magnitude as i64);
            return Some(self.binary(Subtract, left, product));
        }
        Some(if is_signed && divisor < 0 { self.unary(UnaryOp::Negate, ty, quotient) } else { quotient })
    }

    fn signed_shift_towards_zero(&mut self, ty: Type, value: Value, count: i64) -> Value {
        let width = i64::from(ty.bits());
        let sign = if count == 1 { value } else { self.binary_with(SignedShiftRight, value, width - 1) };
        let bias = self.binary_with(UnsignedShiftRight, sign, width - count);
        let biased = self.binary(Add, value, bias);
        self.binary_with(SignedShiftRight, biased, count)
    }

    /// `value * multiplier >> (width + shift)`, where the multiplier has at most the type's width.
    fn scaled(&mut self, ty: Type, value: Value, extension: Extension, multiplier: i64, shift: u32) -> Value {
        let (high_product, shift_right) = match extension {
            Extension::Zero => (UnsignedMultiplyHigh, UnsignedShiftRight),
            Extension::Sign => (SignedMultiplyHigh, SignedShiftRight),
        };
        if ty == self.function.pointer {
            let high = self.binary_with(high_product, value, multiplier);
            return self.binary_with(shift_right, high, shift.into());
        }
        let wide = self.resize(value, self.function.pointer, extension);
        let product = self.binary_with(Multiply, wide, multiplier);
        let high = self.binary_with(shift_right, product, (ty.bits() + shift).into());
        self.resize(high, ty, extension)
    }

    fn unsigned_quotient(&mut self, ty: Type, value: Value, divisor: u64) -> Value {
        let (multiplier, shift) = reciprocal(divisor, ty.bits(), 64 - self.possible(value).leading_zeros());
        let low_bits = (multiplier as u64 & mask_of(ty)) as i64;
        if multiplier <= mask_of(ty).into() {
            return self.scaled(ty, value, Extension::Zero, low_bits, shift);
        }
        // The multiplier's top bit adds the value itself, in halves so that the sum cannot overflow.
        let high = self.scaled(ty, value, Extension::Zero, low_bits, 0);
        let difference = self.binary(Subtract, value, high);
        let half = self.binary_with(UnsignedShiftRight, difference, 1);
        let mean = self.binary(Add, half, high);
        self.binary_with(UnsignedShiftRight, mean, (shift - 1).into())
    }

    fn signed_quotient(&mut self, ty: Type, value: Value, divisor: u64) -> Value {
        let (multiplier, shift) = reciprocal(divisor, ty.bits(), ty.bits() - 1);
        let floor = if ty == self.function.pointer && multiplier >= sign_bit_of(ty).into() {
            // Read as signed, the multiplier is short by 2 to the width.
            let high = self.scaled(ty, value, Extension::Sign, multiplier as i64, 0);
            let sum = self.binary(Add, high, value);
            self.binary_with(SignedShiftRight, sum, shift.into())
        } else {
            self.scaled(ty, value, Extension::Sign, multiplier as i64, shift)
        };
        let sign = self.binary_with(SignedShiftRight, value, (ty.bits() - 1).into());
        self.binary(Subtract, floor, sign)
    }
}
