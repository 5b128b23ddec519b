//! Floating types of 16 bits. A value is its bits, in an `I16`.
//!
//! Each operation is done in `float` and then rounded. `float` has more than twice their precision, so the
//! result is the correctly rounded one.

use embcc_base::FloatFormat;
use embcc_ir as ir;
use embcc_ir::{BinaryOp, Extension, Value};

use super::function::Lowerer;
use crate::tree::Conversion;
use crate::types::{Class, Type};

impl Lowerer<'_, '_> {
    pub fn half_negate(&mut self, half: Value) -> Value {
        self.builder.binary_with(BinaryOp::Xor, half, i16::MIN.into())
    }

    pub fn half_to_float(&mut self, ty: Type, half: Value) -> Value {
        if self.types.float_format(ty) == Some(FloatFormat::Binary16) {
            return self.call_runtime("__extendhfsf2", Type::FLOAT, &[(ty, half)]);
        }
        let bits = self.builder.resize(half, ir::Type::I32, Extension::Zero);
        let bits = self.builder.binary_with(BinaryOp::ShiftLeft, bits, 16);
        self.builder.reinterpret(bits, ir::Type::F32)
    }

    pub fn round_to_half(&mut self, from: Type, to: Type, value: Value) -> Value {
        let [source, target] =
            [from, to].map(|ty| self.types.float_format(ty).map_or("", FloatFormat::mode_letter));
        self.call_runtime(&["__trunc", source, "f", target, "f2"].concat(), to, &[(from, value)])
    }

    /// Converts between two real types, of which one is a half and neither is wide.
    pub fn convert_half(&mut self, from: Type, to: Type, value: Value) -> Value {
        let types = self.types;
        let by_float = |this: &mut Self, from, to, value| {
            this.convert(Conversion::between_reals(types, from, to), from, to, value)
        };
        if types.float_format(from) == types.float_format(to) {
            value
        } else if types.is(from, Class::HALF) {
            let float = self.half_to_float(from, value);
            by_float(self, Type::FLOAT, to, float)
        } else if types.is(from, Class::FLOAT) {
            self.round_to_half(from, to, value)
        } else if types.bits_of(from) > 16 && types.float_format(to) == Some(FloatFormat::BFloat16) {
            // By way of `float` it would be rounded twice. In binary16, such integers overflow anyway.
            self.convert_wide(from, to, value)
        } else {
            let float = by_float(self, from, Type::FLOAT, value);
            self.round_to_half(Type::FLOAT, to, float)
        }
    }

    /// A value as a call passes it. A half is the low part of a `float`, which is otherwise a NaN.
    #[inline]
    pub fn as_passed(&mut self, ty: Type, value: Value) -> Value {
        if self.types.is(ty, Class::HALF) { self.boxed_half(value) } else { value }
    }

    #[inline(never)]
    fn boxed_half(&mut self, half: Value) -> Value {
        let bits = self.builder.resize(half, ir::Type::I32, Extension::Zero);
        let boxed = self.builder.binary_with(BinaryOp::Or, bits, -1 << 16);
        self.builder.reinterpret(boxed, ir::Type::F32)
    }

    /// The value of what a call has passed.
    #[inline]
    pub fn as_received(&mut self, ty: Type, value: Value) -> Value {
        if !self.types.is(ty, Class::HALF) {
            return self.reduced(ty, value);
        }
        let bits = self.builder.bits_of(value);
        self.builder.resize(bits, ir::Type::I16, Extension::Zero)
    }
}
