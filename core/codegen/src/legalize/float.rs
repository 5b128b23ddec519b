//! Floating point that a machine lacks: conversions from those it has, and the rest from the runtime.

use alloc::sync::Arc;

use embcc_base::TargetFloat;
use embcc_ir::BinaryOp::*;
use embcc_ir::UnaryOp::*;
use embcc_ir::{Access, BinaryOp, Condition, Extension, Inst, Type, UnaryOp, Value};

use super::Rewriter;
use super::runtime::Stem;

impl Rewriter<'_> {
    pub(super) fn expand_float_unary(&mut self, op: UnaryOp, operand: Value, to: Type) -> Option<Value> {
        let from = self.builder.function.ty(operand);
        let (float, integer) = if from.is_float() { (from, to) } else { (to, from) };
        let needs_runtime = !(self.has_float)(float) || float == Type::F128 || integer > self.word;
        let stem = match op {
            FloatNegate | FloatAbsolute => {
                let (builder, sign) = (&mut self.builder, 1 << (to.bits() - 1));
                let (op, mask) = if op == FloatNegate { (Xor, sign) } else { (And, sign - 1) };
                let (bits, mask) =
                    (builder.bits_of(operand), builder.function.constant(to.as_integer(), mask));
                let changed = builder.binary(op, bits, mask);
                return Some(builder.reinterpret(changed, to));
            }
            Reinterpret => {
                let access = Access::plain(to.natural_align());
                let slot = self.builder.new_slot(to.bytes().into(), access.align, None);
                self.builder.store(slot, 0, operand, access);
                return Some(self.builder.load(to, slot, 0, access));
            }
            FloatSquareRoot => Stem::SQUARE_ROOT,
            FloatConvert if to > from => Stem::EXTEND,
            FloatConvert => Stem::TRUNCATE,
            // Every narrower integer, signed or not, fits a signed one of the next size up.
            _ if integer < Type::I32 => return Some(self.convert_through(op, operand, Type::I32, to)),
            _ if integer < self.word && !needs_runtime => {
                return Some(self.convert_through(op, operand, self.word, to));
            }
            UnsignedToFloat if !needs_runtime => return self.unsigned_word_to_float(operand, to),
            FloatToUnsigned if !needs_runtime => return self.float_to_unsigned_word(operand, from),
            SignedToFloat => Stem::SIGNED_TO_FLOAT,
            UnsignedToFloat => Stem::UNSIGNED_TO_FLOAT,
            FloatToSigned => Stem::FLOAT_TO_SIGNED,
            FloatToUnsigned => Stem::FLOAT_TO_UNSIGNED,
            _ => return None,
        };
        self.call_runtime(stem, &[operand], to)
    }

    pub(super) fn expand_float_binary(
        &mut self,
        op: BinaryOp,
        operands: [Value; 2],
        ty: Type,
    ) -> Option<Value> {
        let stem = match op {
            FloatAdd => Stem::ADD,
            FloatSubtract => Stem::SUBTRACT,
            FloatMultiply => Stem::MULTIPLY,
            _ => Stem::DIVIDE,
        };
        self.call_runtime(stem, &operands, ty)
    }

    /// Each routine gives an integer that compares with 0 as its operands do, and fails the test for a NaN.
    pub(super) fn compare_floats(
        &mut self,
        condition: Condition,
        operands: [Value; 2],
        ty: Type,
    ) -> Option<Value> {
        let (stem, with_zero) = match condition {
            Condition::FloatEqual => (Stem::EQUAL, Condition::Equal),
            Condition::FloatNotEqual => (Stem::EQUAL, Condition::NotEqual),
            Condition::FloatLess => (Stem::LESS, Condition::SignedLess),
            Condition::FloatLessOrEqual => (Stem::LESS, Condition::SignedLessOrEqual),
            Condition::FloatGreater => (Stem::GREATER, Condition::SignedGreater),
            Condition::FloatGreaterOrEqual => (Stem::GREATER, Condition::SignedGreaterOrEqual),
            Condition::FloatOrdered => (Stem::UNORDERED, Condition::Equal),
            _ => (Stem::UNORDERED, Condition::NotEqual),
        };
        let result = if self.favours_bytes { Type::I8 } else { self.int() };
        let (order, zero) = (self.call_runtime(stem, &operands, result)?, self.builder.integer(result, 0));
        Some(self.builder.compare(with_zero, ty, order, zero))
    }

    /// Gives the values of the types without registers the integer type of their width. By now they are only
    /// moved about.
    pub(super) fn retype_soft_floats(&mut self) {
        let function = &mut *self.builder.function;
        let is_soft = |ty: Type| ty.is_float() && !(self.has_float)(ty);
        let asm_operands = function.asms.values_mut().flat_map(|asm| &mut Arc::make_mut(asm).operands);
        asm_operands
            .filter(|operand| is_soft(operand.ty))
            .for_each(|operand| operand.ty = operand.ty.as_integer());
        for value in function.values() {
            let ty = function.ty(value);
            let replacement = match *function.inst(value) {
                // Its operand may have been retyped already.
                Inst::Unary(Reinterpret, operand)
                    if is_soft(ty) || !ty.is_float() && !(self.has_float)(float_like(ty)) =>
                {
                    operand
                }
                _ if !is_soft(ty) => continue,
                Inst::Undefined => function.leaf(Inst::Undefined, ty.as_integer()),
                _ => match function.as_bits(value) {
                    Some(bits) => function.constant(ty.as_integer(), bits),
                    None => {
                        function.set_type(value, ty.as_integer());
                        continue;
                    }
                },
            };
            function.replace(value, replacement);
        }
        function.resolve_aliases();
    }

    /// Converts by way of a wider, signed integer.
    fn convert_through(&mut self, op: UnaryOp, operand: Value, wider: Type, to: Type) -> Value {
        if to.is_integer() {
            let wide = self.builder.unary(FloatToSigned, wider, operand);
            return self.builder.resize(wide, to, Extension::Zero);
        }
        let wide = self.builder.resize(
            operand,
            wider,
            if op == SignedToFloat { Extension::Sign } else { Extension::Zero },
        );
        self.builder.unary(SignedToFloat, to, wide)
    }

    fn unsigned_word_to_float(&mut self, integer: Value, to: Type) -> Option<Value> {
        let (builder, format) = (&mut self.builder, to.format()?);
        let zero = builder.integer(self.word, 0);
        let is_large = builder.compare(Condition::SignedLess, Type::I32, integer, zero);
        if to.bits() > self.word.bits() {
            // The format holds every word exactly, so the sign can be put right afterwards.
            let [wrap, none] = [1 << self.word.bits(), 0]
                .map(|n| builder.float(TargetFloat::from_integer(format, n, false)));
            let (signed, correction) =
                (builder.unary(SignedToFloat, to, integer), builder.select(is_large, wrap, none));
            return Some(builder.binary(FloatAdd, signed, correction));
        }
        // Halving keeps the lowest bit as a sticky one, so that the conversion still rounds correctly.
        let (half, odd) =
            (builder.binary_with(UnsignedShiftRight, integer, 1), builder.binary_with(And, integer, 1));
        let halved = builder.binary(Or, half, odd);
        let in_range = builder.select(is_large, halved, integer);
        let converted = builder.unary(SignedToFloat, to, in_range);
        let doubled = builder.binary(FloatAdd, converted, converted);
        Some(builder.select(is_large, doubled, converted))
    }

    fn float_to_unsigned_word(&mut self, float: Value, from: Type) -> Option<Value> {
        let (builder, format, top_bit) = (&mut self.builder, from.format()?, self.word.bits() - 1);
        let [limit, none] =
            [1 << top_bit, 0].map(|n| builder.float(TargetFloat::from_integer(format, n, false)));
        let is_large = builder.compare(Condition::FloatGreaterOrEqual, self.word, float, limit);
        let excess = builder.select(is_large, limit, none);
        let in_range = builder.binary(FloatSubtract, float, excess);
        let (low, high) = (
            builder.unary(FloatToSigned, self.word, in_range),
            builder.binary_with(ShiftLeft, is_large, top_bit.into()),
        );
        Some(builder.binary(Xor, low, high))
    }
}

/// The floating-point type as wide as an integer type.
fn float_like(integer: Type) -> Type {
    match integer {
        Type::I32 => Type::F32,
        Type::I64 => Type::F64,
        _ => Type::F128,
    }
}
