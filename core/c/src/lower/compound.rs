//! Arithmetic on complex numbers and vectors, element by element through memory. When optimizing, the
//! temporaries fall apart into scalars like any other structure.

use embcc_ir::{BinaryOp, Value};

use super::function::Lowerer;
use crate::tree::{BinaryOperator, Comparison, Conversion, UnaryOperator};
use crate::types::{Class, Type};

impl Lowerer<'_, '_> {
    /// A lane of a vector, or a part of a complex number.
    pub fn element(&mut self, ty: Type, value: Value, index: u64) -> Value {
        let element = self.types.element(ty.unqualified());
        let place =
            self.place_of_value(ty, value).part((index * self.types.size_of(element)) as i64, element);
        self.load(&place)
    }

    /// A vector or complex number whose elements `make` gives.
    pub fn build_elements(&mut self, ty: Type, mut make: impl FnMut(&mut Self, u64) -> Value) -> Value {
        let result = self.temporary(ty);
        let element = self.types.element(result.ty);
        let size = self.types.size_of(element);
        for index in 0..self.types.size_of(ty) / size {
            let value = make(self, index);
            self.store(&result.part((index * size) as i64, element), value);
        }
        result.address
    }

    #[inline(never)]
    pub fn complex(&mut self, ty: Type, parts: [Value; 2]) -> Value {
        self.build_elements(ty, |_, index| parts[index as usize])
    }

    #[inline(never)]
    pub fn compound_unary(&mut self, operator: UnaryOperator, ty: Type, operand: Value) -> Value {
        let conjugates = operator == UnaryOperator::Complement && self.types.is(ty, Class::COMPLEX);
        let operator = if conjugates { UnaryOperator::Negate } else { operator };
        self.build_elements(ty, |this, index| {
            let element = this.element(ty, operand, index);
            if conjugates && index == 0 {
                element
            } else {
                this.unary(operator, this.types.element(ty), element)
            }
        })
    }

    #[inline(never)]
    pub fn compound_compare(
        &mut self,
        comparison: Comparison,
        ty: Type,
        result: Type,
        operands: [Value; 2],
    ) -> Value {
        let truth = self.types.element(result);
        let compare = |this: &mut Self, index| {
            let [left, right] = operands.map(|operand| this.element(ty, operand, index));
            this.compare(comparison, this.types.element(ty), truth, left, right)
        };
        if self.types.is(ty, Class::COMPLEX) {
            let [real, imaginary] = [0, 1].map(|index| compare(self, index));
            let op = if comparison == Comparison::Equal { BinaryOp::And } else { BinaryOp::Or };
            return self.builder.binary(op, real, imaginary);
        }
        self.build_elements(result, |this, index| {
            let holds = compare(this, index);
            this.unary(UnaryOperator::Negate, truth, holds)
        })
    }

    /// Each operand comes with its own type, since one of a complex operation may be real.
    #[inline(never)]
    pub fn compound_binary(
        &mut self,
        operator: BinaryOperator,
        ty: Type,
        left: (Type, Value),
        right: (Type, Value),
    ) -> Value {
        use BinaryOperator::{Add, Divide, Multiply, Subtract};
        let part = self.types.element(ty);
        if self.types.is(ty, Class::VECTOR) {
            return self.build_elements(ty, |this, index| {
                let [left, right] = [left, right].map(|(ty, operand)| this.element(ty, operand, index));
                this.binary(operator, part, left, right)
            });
        }
        let [(a, b), (c, d)] = [left, right].map(|(ty, operand)| match self.types.is(ty, Class::COMPLEX) {
            true => (self.element(ty, operand, 0), Some(self.element(ty, operand, 1))),
            false => (operand, None),
        });
        let imaginary = match (operator, b, d) {
            (Multiply | Divide, Some(b), Some(d)) => return self.complex_product(operator, ty, [a, b, c, d]),
            (_, Some(b), Some(d)) => self.binary(operator, part, b, d),
            (Add | Subtract, Some(b), None) => b,
            (_, Some(b), None) => self.binary(operator, part, b, c),
            (Add, None, Some(d)) => d,
            (Subtract, None, Some(d)) => self.unary(UnaryOperator::Negate, part, d),
            (_, None, Some(d)) => self.binary(operator, part, a, d),
            (_, None, None) => self.builder.integer(self.scalar_type(part), 0),
        };
        let real = self.binary(operator, part, a, c);
        self.complex(ty, [real, imaginary])
    }

    /// `a + bi` multiplied or divided by `c + di`. The runtime does it for floats, minding infinities.
    fn complex_product(&mut self, operator: BinaryOperator, ty: Type, [a, b, c, d]: [Value; 4]) -> Value {
        use BinaryOperator::{Add, Divide, Multiply, Subtract};
        let part = self.types.element(ty);
        if let Some(format) = self.types.float_format(part) {
            let mode = format.mode_letter();
            let name = [if operator == Multiply { "__mul" } else { "__div" }, mode, "c3"].concat();
            return self.call_runtime(&name, ty, &[a, b, c, d].map(|value| (part, value)));
        }
        // Narrow parts are promoted, so that the products which are divided do not wrap.
        let wide = if self.types.size_of(part) < self.types.size_of(Type::INT) { Type::INT } else { part };
        let resize = |this: &mut Self, from, to, value| this.convert(Conversion::Integer, from, to, value);
        let [a, b, c, d] = [a, b, c, d].map(|value| resize(self, part, wide, value));
        let mut combine = |first: [Value; 2], operator, second: [Value; 2]| {
            let [first, second] = [first, second].map(|[x, y]| self.binary(Multiply, wide, x, y));
            self.binary(operator, wide, first, second)
        };
        let parts = if operator == Multiply {
            [combine([a, c], Subtract, [b, d]), combine([a, d], Add, [b, c])]
        } else {
            let norm = combine([c, c], Add, [d, d]);
            let scaled = [combine([a, c], Add, [b, d]), combine([b, c], Subtract, [a, d])];
            scaled.map(|value| self.binary(Divide, wide, value, norm))
        };
        let parts = parts.map(|value| resize(self, wide, part, value));
        self.complex(ty, parts)
    }
}
