//! Builds the integer operations that a machine lacks out of those it has, or out of calls of the runtime.

use embcc_ir::BinaryOp::*;
use embcc_ir::{BinaryOp, Builder, Extension, Type, UnaryOp, Value};

use super::Rewriter;
use super::runtime::Stem;

impl Rewriter<'_> {
    pub(super) fn expand_unary(&mut self, op: UnaryOp, operand: Value, to: Type) -> Option<Value> {
        let stem = match op {
            UnaryOp::CountOnes => return Some(self.count_ones(operand, to)),
            UnaryOp::SwapBytes => return self.swap_bytes(operand, to),
            UnaryOp::CountLeadingZeros => Stem::LEADING_ZEROS,
            UnaryOp::CountTrailingZeros => Stem::TRAILING_ZEROS,
            _ => return None,
        };
        let count = self.call_runtime(stem, &[operand], self.int())?;
        Some(self.builder.resize(count, to, Extension::Zero))
    }

    pub(super) fn expand_binary(
        &mut self,
        op: BinaryOp,
        [left, mut right]: [Value; 2],
        ty: Type,
    ) -> Option<Value> {
        let (stem, extension) = match op {
            RotateLeft => return Some(self.rotate(left, right, ty)),
            SignedMultiplyHigh => return self.multiply_high([left, right], ty, Extension::Sign),
            UnsignedMultiplyHigh => return self.multiply_high([left, right], ty, Extension::Zero),
            Multiply => (Stem::MULTIPLY, Extension::Zero),
            SignedDivide => (Stem::DIVIDE, Extension::Sign),
            UnsignedDivide => (Stem::UNSIGNED_DIVIDE, Extension::Zero),
            SignedRemainder => (Stem::REMAINDER, Extension::Sign),
            UnsignedRemainder => (Stem::UNSIGNED_REMAINDER, Extension::Zero),
            ShiftLeft => (Stem::SHIFT_LEFT, Extension::Zero),
            SignedShiftRight => (Stem::SHIFT_RIGHT, Extension::Sign),
            UnsignedShiftRight => (Stem::UNSIGNED_SHIFT_RIGHT, Extension::Zero),
            _ => return None,
        };
        let int = self.int();
        if ty < int {
            let [left, right] = [left, right].map(|operand| self.builder.resize(operand, int, extension));
            let result = self.builder.binary(op, left, right);
            return Some(self.builder.resize(result, ty, extension));
        } else if op.is_shift() {
            right = self.builder.resize(right, int, Extension::Zero);
        }
        self.call_runtime(stem, &[left, right], ty)
    }

    fn multiply_high(&mut self, operands: [Value; 2], ty: Type, extension: Extension) -> Option<Value> {
        if ty > self.word {
            return Some(self.multiply_high_by_halves(operands, ty, extension));
        }
        let (builder, wider) = (&mut self.builder, Type::integer((2 * ty.bytes()).into())?);
        let [left, right] = operands.map(|operand| builder.resize(operand, wider, extension));
        let product = builder.binary(Multiply, left, right);
        let high = builder.binary_with(UnsignedShiftRight, product, ty.bits().into());
        Some(builder.resize(high, ty, extension))
    }

    /// Long multiplication, in which no product of two halves overflows.
    fn multiply_high_by_halves(
        &mut self,
        [left, right]: [Value; 2],
        ty: Type,
        extension: Extension,
    ) -> Value {
        let (builder, half) = (&mut self.builder, i64::from(ty.bits() / 2));
        let halves = |builder: &mut Builder<'_>, whole: Value| {
            [
                builder.binary_with(And, whole, (1 << half) - 1),
                builder.binary_with(UnsignedShiftRight, whole, half),
            ]
        };
        let add_product = |builder: &mut Builder<'_>, first: Value, second: Value, carried: Value| {
            let product = builder.binary(Multiply, first, second);
            builder.binary(Add, product, carried)
        };
        let ([left_low, left_high], [right_low, right_high]) =
            (halves(builder, left), halves(builder, right));
        let lowest = builder.binary(Multiply, left_low, right_low);
        let [_, carried] = halves(builder, lowest);
        let middle = add_product(builder, left_high, right_low, carried);
        let [kept, carried] = halves(builder, middle);
        let middle = add_product(builder, left_low, right_high, kept);
        let [_, also_carried] = halves(builder, middle);
        let high = add_product(builder, left_high, right_high, carried);
        let mut high = builder.binary(Add, high, also_carried);
        if extension == Extension::Sign {
            for (signed, other) in [(left, right), (right, left)] {
                let sign = builder.binary_with(SignedShiftRight, signed, 2 * half - 1);
                let excess = builder.binary(And, sign, other);
                high = builder.binary(Subtract, high, excess);
            }
        }
        high
    }

    fn rotate(&mut self, bits: Value, count: Value, ty: Type) -> Value {
        let builder = &mut self.builder;
        let rest = builder.unary(UnaryOp::Negate, builder.function.ty(count), count);
        let [left, right] =
            [count, rest].map(|count| builder.binary_with(And, count, (ty.bits() - 1).into()));
        let (high, low) =
            (builder.binary(ShiftLeft, bits, left), builder.binary(UnsignedShiftRight, bits, right));
        builder.binary(Or, high, low)
    }

    fn swap_bytes(&mut self, bits: Value, ty: Type) -> Option<Value> {
        if ty > Type::I16 {
            return self.call_runtime(Stem::SWAP_BYTES, &[bits], ty);
        }
        let byte = self.builder.integer(ty, 8);
        Some(self.builder.binary(RotateLeft, bits, byte))
    }

    /// Adds neighbouring bits, pairs and nibbles, and then all bytes at once by a multiplication.
    fn count_ones(&mut self, mut bits: Value, to: Type) -> Value {
        let builder = &mut self.builder;
        let width = builder.function.ty(bits).bits();
        let repeated = |byte: u8| i64::from_le_bytes([byte; 8]);
        for (shift, mask) in [(1, 0x55), (2, 0x33), (4, 0x0f)] {
            let shifted = builder.binary_with(UnsignedShiftRight, bits, shift);
            let [low, high] = [bits, shifted].map(|part| builder.binary_with(And, part, repeated(mask)));
            bits = builder.binary(Add, low, high);
        }
        let sums = builder.binary_with(Multiply, bits, repeated(1));
        let count = builder.binary_with(UnsignedShiftRight, sums, (width - 8).into());
        builder.resize(count, to, Extension::Zero)
    }
}
