//! Sums and products. Constants move outwards, where they meet each other or become an access's offset.

use embcc_base::TargetFloat;
use embcc_ir::BinaryOp::{self, *};
use embcc_ir::{Inst, Type, UnaryOp, Value};

use super::Simplifier;
use crate::analysis::{Inspect, mask_of};

impl Simplifier<'_> {
    /// `value` as a term plus a constant, if taking the sum apart leaves nothing behind that costs.
    pub(super) fn loose_sum(&self, value: Value) -> Option<(Value, i64)> {
        let (Add, term, constant) = self.function.with_constant(value)? else { return None };
        let is_counter = self.function.ty(term) == self.function.pointer
            && i16::try_from(constant).is_ok()
            && matches!(self.inst(term), Inst::Phi { .. })
            && self.function.operands(term).contains(&value);
        (self.has_one_use(value) || self.inst(term).is_leaf() || is_counter).then_some((term, constant))
    }

    /// `(left op right) + constant`.
    fn offset_result(&mut self, op: BinaryOp, left: Value, right: Value, constant: i64) -> Option<Value> {
        let result = self.binary(op, left, right);
        Some(self.binary_with(Add, result, constant))
    }

    pub(super) fn add(&mut self, ty: Type, left: Value, right: Value) -> Option<Value> {
        if let Some(constant) = self.function.as_integer(right) {
            return match (self.inst(left), self.function.with_constant(left)) {
                _ if constant == 0 => Some(left),
                (_, Some((Add, term, other))) => {
                    Some(self.binary_with(Add, term, constant.wrapping_add(other)))
                }
                (Inst::Unary(UnaryOp::Not, term), _) if constant == 1 => {
                    Some(self.unary(UnaryOp::Negate, ty, term))
                }
                (Inst::Binary(Subtract, [first, term]), _) => {
                    let sum = self.constant(ty, self.function.as_integer(first)?.wrapping_add(constant));
                    Some(self.binary(Subtract, sum, term))
                }
                _ => None,
            };
        }
        for (first, second) in [(left, right), (right, left)] {
            match self.inst(second) {
                Inst::Unary(UnaryOp::Negate, term) => return Some(self.binary(Subtract, first, term)),
                Inst::Binary(Subtract, [whole, part]) if part == first => return Some(whole),
                _ => {}
            }
        }
        if let Some((term, constant)) = self.loose_sum(left) {
            return self.offset_result(Add, term, right, constant);
        } else if let Some((term, constant)) = self.loose_sum(right) {
            return self.offset_result(Add, left, term, constant);
        }
        self.rotation(Add, ty, left, right)
    }

    pub(super) fn subtract(&mut self, ty: Type, left: Value, right: Value) -> Option<Value> {
        if let Some(constant) = self.function.as_integer(right) {
            return Some(self.binary_with(Add, left, constant.wrapping_neg()));
        }
        let [(left_base, left_offset), (right_base, right_offset)] =
            [left, right].map(|term| self.function.base_and_offset(term));
        Some(match (self.inst(left), self.inst(right)) {
            _ if left_base == right_base => self.constant(ty, left_offset.wrapping_sub(right_offset)),
            (Inst::Integer(0), _) => self.unary(UnaryOp::Negate, ty, right),
            (_, Inst::Unary(UnaryOp::Negate, term)) => self.binary(Add, left, term),
            (Inst::Binary(Add, [same, rest] | [rest, same]), _) if same == right => rest,
            (_, Inst::Binary(Subtract, [same, rest])) if same == left => rest,
            (_, Inst::Binary(Add, [same, rest] | [rest, same])) if same == left => {
                self.unary(UnaryOp::Negate, ty, rest)
            }
            (Inst::Binary(Add, [base, first]), Inst::Binary(Add, [same, second])) if same == base => {
                self.binary(Subtract, first, second)
            }
            _ => match self.loose_sum(left) {
                Some((term, constant)) => self.offset_result(Subtract, term, right, constant)?,
                None => {
                    let (term, constant) = self.loose_sum(right)?;
                    self.offset_result(Subtract, left, term, constant.wrapping_neg())?
                }
            },
        })
    }

    pub(super) fn multiply(&mut self, ty: Type, left: Value, right: Value) -> Option<Value> {
        let factor = self.function.as_integer(right)?;
        let bits = factor as u64 & mask_of(ty);
        Some(match self.function.with_constant(left) {
            _ if factor == 0 => right,
            _ if bits.is_power_of_two() => self.binary_with(ShiftLeft, left, bits.ilog2().into()),
            _ if factor == -1 => self.unary(UnaryOp::Negate, ty, left),
            Some((Multiply, term, other)) if self.has_one_use(left) => {
                self.binary_with(Multiply, term, factor.wrapping_mul(other))
            }
            _ => self.distribute(Multiply, ty, left, right, factor)?,
        })
    }

    /// Scales the terms of an index separately, where `op` by `right` multiplies by `factor`.
    pub(super) fn distribute(
        &mut self,
        op: BinaryOp,
        ty: Type,
        left: Value,
        right: Value,
        factor: i64,
    ) -> Option<Value> {
        let (term, constant) = self.loose_sum(left).filter(|_| ty == self.function.pointer)?;
        let offset = constant.checked_mul(factor).filter(|offset| i32::try_from(*offset).is_ok())?;
        self.offset_result(op, term, right, offset)
    }

    /// A product with 1, and a quotient by a power of two, whose reciprocal is exact.
    pub(super) fn float_scaling(
        &mut self,
        op: BinaryOp,
        ty: Type,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        let (format, bits) = (ty.format()?, self.function.as_bits(right)?);
        let one = TargetFloat::from_integer(format, 1, false);
        if bits == one.bits {
            return Some(left);
        }
        let divisor = TargetFloat { format, bits };
        let whole = divisor
            .to_integer(64, false)
            .ok()
            .filter(|whole| op == FloatDivide && whole.is_power_of_two())?;
        (TargetFloat::from_integer(format, whole, false) == divisor).then(|| {
            let reciprocal = self.function.constant(ty, (one / divisor).bits);
            self.binary(FloatMultiply, left, reciprocal)
        })
    }
}
