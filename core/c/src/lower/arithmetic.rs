//! C's operators and conversions on reals and pointers.

use embcc_ir as ir;
use embcc_ir::{BinaryOp, Condition, UnaryOp, Value};

use super::function::{Lowerer, no_value};
use super::layouts::{EMULATED, IN_MEMORY, extension};
use crate::tree::{BinaryOperator, Comparison, Conversion, UnaryOperator};
use crate::types::{Class, Type};

impl Lowerer<'_, '_> {
    /// The one of three that suits a type's arithmetic.
    #[inline]
    fn by_type<T>(&self, ty: Type, signed: T, unsigned: T, float: T) -> T {
        match self.types.class(ty) {
            class if class.contains(Class::SIGNED) => signed,
            class if class.contains(Class::FLOAT) => float,
            _ => unsigned,
        }
    }

    pub fn unary(&mut self, operator: UnaryOperator, ty: Type, operand: Value) -> Value {
        let op = match operator {
            _ if self.types.is(ty, Class::HALF) => return self.half_negate(operand),
            _ if self.types.is(ty, Class::BIT_PRECISE) => {
                return self.bit_precise_unary(operator, ty, operand);
            }
            _ if self.types.is(ty, IN_MEMORY) => return self.compound_unary(operator, ty, operand),
            UnaryOperator::Negate => self.by_type(ty, UnaryOp::Negate, UnaryOp::Negate, UnaryOp::FloatNegate),
            UnaryOperator::Complement => UnaryOp::Not,
        };
        self.builder.unary(op, self.scalar_type(ty), operand)
    }

    #[inline]
    pub fn binary(&mut self, operator: BinaryOperator, ty: Type, left: Value, right: Value) -> Value {
        if self.types.is(ty, EMULATED) {
            return self.emulated_binary(operator, ty, left, right);
        }
        self.native_binary(operator, ty, left, right)
    }

    #[inline(never)]
    fn emulated_binary(&mut self, operator: BinaryOperator, ty: Type, left: Value, right: Value) -> Value {
        if self.types.is(ty, Class::WIDE) {
            return self.wide_binary(operator, ty, left, right);
        } else if self.types.is(ty, Class::HALF) {
            let [left, right] = [left, right].map(|half| self.half_to_float(ty, half));
            let result = self.native_binary(operator, Type::FLOAT, left, right);
            return self.round_to_half(Type::FLOAT, ty, result);
        }
        let result = self.native_binary(operator, ty, left, right);
        self.reduced(ty, result)
    }

    #[inline]
    fn native_binary(&mut self, operator: BinaryOperator, ty: Type, left: Value, right: Value) -> Value {
        use BinaryOp::*;
        let [signed, unsigned, float] = match operator {
            BinaryOperator::Add => [Add, Add, FloatAdd],
            BinaryOperator::Subtract => [Subtract, Subtract, FloatSubtract],
            BinaryOperator::Multiply => [Multiply, Multiply, FloatMultiply],
            BinaryOperator::Divide => [SignedDivide, UnsignedDivide, FloatDivide],
            BinaryOperator::Remainder => [SignedRemainder, UnsignedRemainder, UnsignedRemainder],
            BinaryOperator::And => [And; 3],
            BinaryOperator::Or => [Or; 3],
            BinaryOperator::Xor => [Xor; 3],
            BinaryOperator::ShiftLeft => [ShiftLeft; 3],
            BinaryOperator::ShiftRight => [SignedShiftRight, UnsignedShiftRight, UnsignedShiftRight],
        };
        self.builder.binary(self.by_type(ty, signed, unsigned, float), left, right)
    }

    /// Compares two values of type `ty`, giving type `result`.
    #[inline]
    pub fn compare(
        &mut self,
        comparison: Comparison,
        ty: Type,
        result: Type,
        left: Value,
        right: Value,
    ) -> Value {
        use Condition::*;
        let [signed, unsigned, float] = match comparison {
            _ if self.types.is(ty, IN_MEMORY | Class::HALF) => {
                return self.emulated_compare(comparison, ty, result, [left, right]);
            }
            Comparison::Equal => [Equal, Equal, FloatEqual],
            Comparison::NotEqual => [NotEqual, NotEqual, FloatNotEqual],
            Comparison::Less => [SignedLess, UnsignedLess, FloatLess],
            Comparison::LessOrEqual => [SignedLessOrEqual, UnsignedLessOrEqual, FloatLessOrEqual],
            Comparison::Greater => [SignedGreater, UnsignedGreater, FloatGreater],
            Comparison::GreaterOrEqual => [SignedGreaterOrEqual, UnsignedGreaterOrEqual, FloatGreaterOrEqual],
        };
        self.builder.compare(self.by_type(ty, signed, unsigned, float), self.scalar_type(result), left, right)
    }

    #[inline(never)]
    fn emulated_compare(
        &mut self,
        comparison: Comparison,
        ty: Type,
        result: Type,
        operands: [Value; 2],
    ) -> Value {
        let (ty, [left, right]) = if self.types.is(ty, Class::HALF) {
            (Type::FLOAT, operands.map(|half| self.half_to_float(ty, half)))
        } else if self.types.is(ty, Class::WIDE) {
            (Type::INT, [self.wide_order(ty, operands), self.builder.integer(self.scalar_type(Type::INT), 0)])
        } else {
            return self.compound_compare(comparison, ty, result, operands);
        };
        self.compare(comparison, ty, result, left, right)
    }

    pub fn compare_with_zero(&mut self, condition: Condition, result: ir::Type, value: Value) -> Value {
        let zero = self.builder.integer(self.builder.function.ty(value), 0);
        self.builder.compare(condition, result, value, zero)
    }

    #[inline]
    pub fn convert(&mut self, conversion: Conversion, from: Type, to: Type, value: Value) -> Value {
        if conversion == Conversion::Integer
            && !self.types.is(from, Class::WIDE)
            && !self.types.is(to, EMULATED)
        {
            return self.builder.resize(value, self.scalar_type(to), extension(self.types, from));
        }
        self.convert_unusual(conversion, from, to, value)
    }

    #[inline(never)]
    fn convert_unusual(&mut self, conversion: Conversion, from: Type, to: Type, value: Value) -> Value {
        let (result, part) = (self.scalar_type(to), self.types.element(from));
        let either = self.types.class(from) | self.types.class(to);
        let changes_number = matches!(
            conversion,
            Conversion::Integer | Conversion::Float | Conversion::IntegerToFloat | Conversion::FloatToInteger
        );
        let op = match conversion {
            _ if changes_number && either.contains(Class::WIDE) => return self.convert_wide(from, to, value),
            _ if changes_number && either.contains(Class::HALF) => return self.convert_half(from, to, value),
            Conversion::Integer => {
                let resized = self.builder.resize(value, result, extension(self.types, from));
                return self.reduced(to, resized);
            }
            Conversion::IntegerToFloat if self.types.is_signed(from) => UnaryOp::SignedToFloat,
            Conversion::IntegerToFloat => UnaryOp::UnsignedToFloat,
            Conversion::FloatToInteger if self.types.is_signed(to) => UnaryOp::FloatToSigned,
            Conversion::FloatToInteger => UnaryOp::FloatToUnsigned,
            Conversion::Float if self.scalar_type(from) != result => UnaryOp::FloatConvert,
            Conversion::Float => return value,
            Conversion::ToVoid => return no_value(),
            Conversion::ToBool => {
                let mut zero = self.number(part, 0);
                if self.types.is(from, Class::COMPLEX) {
                    zero = self.complex(from, [zero; 2]);
                }
                return self.compare(Comparison::NotEqual, from, to, value, zero);
            }
            Conversion::Reinterpret => {
                let place = self.in_memory(from, value);
                return self.load(&place.part(0, to));
            }
            Conversion::RealToComplex => {
                let zero = self.builder.integer(self.scalar_type(from), 0);
                return self.complex(to, [value, zero]);
            }
            Conversion::ComplexToReal => return self.element(from, value, 0),
            Conversion::Splat => return self.build_elements(to, |_, _| value),
            Conversion::Elementwise => {
                let target = self.types.element(to);
                let conversion = Conversion::between_reals(self.types, part, target);
                return self.build_elements(to, |this, index| {
                    let element = this.element(from, value, index);
                    this.convert(conversion, part, target, element)
                });
            }
        };
        let converted = self.builder.unary(op, result, value);
        self.reduced(to, converted)
    }
}
