//! `__builtin_add_overflow` and its kin, for any three integer types and with no wider type to help.
//!
//! When the result's type holds both operands, the usual short tests do. Otherwise a sum is worked out with
//! one more digit that holds its sign, and a product by sign and magnitude.

use embcc_ir as ir;
use embcc_ir::{BinaryOp, Condition, Extension, UnaryOp, Value};

use super::function::Lowerer;
use super::layouts::extension;
use super::place::low_bits;
use crate::tree::BinaryOperator;
use crate::types::Type;

type Operand = (Type, Value);

impl Lowerer<'_, '_> {
    /// The low bits of the exact result, and as an `int` whether they differ from it.
    pub fn checked_arithmetic(
        &mut self,
        operator: BinaryOperator,
        operands: [Operand; 2],
        ty: Type,
    ) -> (Value, Value) {
        let result = self.scalar_type(ty);
        let has_short_test = operands.iter().all(|operand| self.holds(ty, *operand))
            && (operator != BinaryOperator::Multiply || result != ir::Type::I128);
        let widest = operands.iter().map(|operand| self.scalar_type(operand.0)).fold(result, ir::Type::max);
        let work = if has_short_test { result } else { widest };
        let [left, right] =
            operands.map(|(ty, value)| (ty, self.builder.resize(value, work, extension(self.types, ty))));
        let low = self.binary(operator, ty, left.1, right.1);
        let wrapped = self.builder.resize(low, result, Extension::Zero);
        let overflows = match operator {
            _ if has_short_test => self.overflows_own_type(operator, ty, [left.1, right.1], low),
            BinaryOperator::Multiply => self.product_overflows([left, right], ty),
            _ => self.sum_overflows(operator, [left, right], low, (ty, wrapped)),
        };
        (wrapped, overflows)
    }

    /// Whether `ty` can represent every value that the operand may have.
    fn holds(&self, ty: Type, (from, value): Operand) -> bool {
        let magnitude_bits = |ty| self.types.bits_of(ty) - u32::from(self.types.is_signed(ty));
        match self.builder.function.as_integer(value) {
            Some(small @ 0..) => 64 - small.leading_zeros() <= magnitude_bits(ty),
            _ => {
                magnitude_bits(from) <= magnitude_bits(ty)
                    && self.types.is_signed(from) <= self.types.is_signed(ty)
            }
        }
    }

    fn overflows_own_type(
        &mut self,
        operator: BinaryOperator,
        ty: Type,
        [left, right]: [Value; 2],
        result: Value,
    ) -> Value {
        match (operator, self.types.is_signed(ty)) {
            (BinaryOperator::Multiply, true) => {
                let high = self.builder.binary(BinaryOp::SignedMultiplyHigh, left, right);
                let sign = self.builder.binary_with(
                    BinaryOp::SignedShiftRight,
                    result,
                    (self.types.bits_of(ty) - 1).into(),
                );
                self.test(Condition::NotEqual, high, sign)
            }
            (BinaryOperator::Multiply, false) => self.unsigned_product_overflows(left, right, result),
            (BinaryOperator::Add, false) => self.test(Condition::UnsignedLess, result, left),
            (_, false) => self.test(Condition::UnsignedLess, left, right),
            (_, true) => {
                // A sum overflows when its sign differs from both its terms'; `left` is `result + right` in a
                // subtraction.
                let (sum, term) =
                    if operator == BinaryOperator::Add { (result, left) } else { (left, result) };
                let [first, second] = [term, right].map(|term| self.builder.binary(BinaryOp::Xor, sum, term));
                let differences = self.builder.binary(BinaryOp::And, first, second);
                self.is_negative(differences)
            }
        }
    }

    fn unsigned_product_overflows(&mut self, left: Value, right: Value, product: Value) -> Value {
        let (ty, truth) = (self.builder.function.ty(left), self.scalar_type(Type::INT));
        if ty != ir::Type::I128 {
            let high = self.builder.binary(BinaryOp::UnsignedMultiplyHigh, left, right);
            return self.compare_with_zero(Condition::NotEqual, truth, high);
        }
        let is_zero = self.compare_with_zero(Condition::Equal, truth, left);
        let one = self.builder.integer(ty, 1);
        let divisor = self.builder.select(is_zero, one, left);
        let quotient = self.builder.binary(BinaryOp::UnsignedDivide, product, divisor);
        let differs = self.test(Condition::NotEqual, quotient, right);
        self.test(Condition::UnsignedGreater, differs, is_zero)
    }

    /// 1 if the operand is negative, else 0.
    fn sign_of(&mut self, (ty, value): Operand) -> Value {
        if self.types.is_signed(ty) {
            self.is_negative(value)
        } else {
            self.builder.integer(self.scalar_type(Type::INT), 0)
        }
    }

    fn sum_overflows(
        &mut self,
        operator: BinaryOperator,
        [left, right]: [Operand; 2],
        low: Value,
        wrapped: Operand,
    ) -> Value {
        // The digits above the working width are kept negated, so a negative operand's is 1.
        let [left_sign, right_sign, wrapped_sign] =
            [left, right, wrapped].map(|operand| self.sign_of(operand));
        let carry = self.overflows_own_type(operator, Type::UNSIGNED, [left.1, right.1], low);
        let rest = self.builder.binary(BinaryOp::Subtract, right_sign, carry);
        let high = self.binary(operator, Type::INT, left_sign, rest);
        let widened =
            self.builder.resize(wrapped.1, self.builder.function.ty(low), extension(self.types, wrapped.0));
        let differences =
            [(high, wrapped_sign), (low, widened)].map(|(a, b)| self.test(Condition::NotEqual, a, b));
        self.builder.binary(BinaryOp::Or, differences[0], differences[1])
    }

    fn product_overflows(&mut self, operands: [Operand; 2], ty: Type) -> Value {
        let work = self.builder.function.ty(operands[0].1);
        let [(left_sign, left), (right_sign, right)] = operands.map(|operand| {
            let (sign, negated) =
                (self.sign_of(operand), self.builder.unary(UnaryOp::Negate, work, operand.1));
            (sign, self.builder.select(sign, negated, operand.1))
        });
        let magnitude = self.builder.binary(BinaryOp::Multiply, left, right);
        let is_huge = self.unsigned_product_overflows(left, right, magnitude);
        let is_signed = self.types.is_signed(ty);
        let largest = low_bits(self.types.bits_of(ty) as u8 - u8::from(is_signed));
        let [above, below] = [largest, if is_signed { largest + 1 } else { 0 }]
            .map(|bits| self.builder.function.constant(work, bits));
        let is_negative = self.builder.binary(BinaryOp::Xor, left_sign, right_sign);
        let limit = self.builder.select(is_negative, below, above);
        let is_beyond = self.test(Condition::UnsignedGreater, magnitude, limit);
        self.builder.binary(BinaryOp::Or, is_huge, is_beyond)
    }
}
