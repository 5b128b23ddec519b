//! Builds the operations that a machine lacks out of those it has, or out of calls of the runtime.

use alloc::format;

use embcc_base::TargetFloat;
use embcc_ir::BinaryOp::*;
use embcc_ir::UnaryOp::*;
use embcc_ir::{
    Access, AccessKind, AtomicOp, BinaryOp, Condition, Extension, Inst, Likelihood, MemoryOrder, Type,
    UnaryOp, Value,
};

use super::Rewriter;
use super::runtime::Stem;
use crate::Refusal;

impl Rewriter<'_> {
    pub(super) fn expand(&mut self, value: Value) -> Result<(), Refusal> {
        self.builder.move_before(value);
        let (inst, ty) = (*self.builder.function.inst(value), self.builder.function.ty(value));
        let replacement = match inst {
            Inst::Unary(op, operand) => self.expand_unary(op, operand, ty),
            Inst::Binary(op, operands) => self.expand_binary(op, operands, ty),
            Inst::AtomicUpdate(op, order, operands) => Some(self.update_in_loop(value, op, order, operands)),
            _ => None,
        };
        let message = || format!("this machine cannot compute {inst:?} on {} bits", ty.bits());
        let position = self.builder.origin.position;
        self.replace(value, replacement.ok_or_else(|| Refusal { position, message: message() })?);
        Ok(())
    }

    fn expand_unary(&mut self, op: UnaryOp, operand: Value, to: Type) -> Option<Value> {
        let (from, word) = (self.builder.function.ty(operand), self.word);
        let builder = &mut self.builder;
        // Every narrower integer, signed or not, fits a signed one of the next size up.
        let signed_above = |ty: Type| if ty < Type::I32 { Type::I32 } else { word };
        match op {
            CountOnes => Some(self.count_ones(operand, to)),
            SignedToFloat if from > word => self.call_runtime(Stem::SIGNED_TO_FLOAT, &[operand], to),
            UnsignedToFloat if from > word => self.call_runtime(Stem::UNSIGNED_TO_FLOAT, &[operand], to),
            FloatToSigned if to > word => self.call_runtime(Stem::FLOAT_TO_SIGNED, &[operand], to),
            FloatToUnsigned if to > word => self.call_runtime(Stem::FLOAT_TO_UNSIGNED, &[operand], to),
            SignedToFloat | UnsignedToFloat if from < word => {
                let extension = if op == SignedToFloat { Extension::Sign } else { Extension::Zero };
                let widened = builder.resize(operand, signed_above(from), extension);
                Some(builder.unary(SignedToFloat, to, widened))
            }
            FloatToSigned | FloatToUnsigned if to < word => {
                let wide = builder.unary(FloatToSigned, signed_above(to), operand);
                Some(builder.resize(wide, to, Extension::Zero))
            }
            UnsignedToFloat => self.unsigned_word_to_float(operand, to),
            FloatToUnsigned => self.float_to_unsigned_word(operand, from),
            _ => None,
        }
    }

    fn expand_binary(&mut self, op: BinaryOp, operands: [Value; 2], ty: Type) -> Option<Value> {
        let (stem, extension) = match op {
            SignedDivide => (Some(Stem::SIGNED_DIVIDE), Extension::Sign),
            UnsignedDivide => (Some(Stem::UNSIGNED_DIVIDE), Extension::Zero),
            SignedRemainder => (Some(Stem::SIGNED_REMAINDER), Extension::Sign),
            UnsignedRemainder => (Some(Stem::UNSIGNED_REMAINDER), Extension::Zero),
            SignedMultiplyHigh => (None, Extension::Sign),
            UnsignedMultiplyHigh => (None, Extension::Zero),
            _ => return None,
        };
        let wider = Type::integer(u64::from(2 * ty.bytes())).map(|wider| wider.max(Type::I32));
        let Some(wider) = wider.filter(|_| stem.is_none() || ty < Type::I32) else {
            return self.call_runtime(stem?, &operands, ty);
        };
        let builder = &mut self.builder;
        let [left, right] = operands.map(|operand| builder.resize(operand, wider, extension));
        let mut result = builder.binary(if stem.is_some() { op } else { Multiply }, left, right);
        if stem.is_none() {
            result = builder.binary_with(UnsignedShiftRight, result, ty.bits().into());
        }
        Some(builder.resize(result, ty, extension))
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

    fn update_in_loop(
        &mut self,
        update: Value,
        op: AtomicOp,
        order: MemoryOrder,
        [address, operand]: [Value; 2],
    ) -> Value {
        let builder = &mut self.builder;
        let (ty, before) = (builder.function.ty(update), builder.current_block());
        let (again, after) = (builder.new_block(), builder.new_block());
        builder.function.move_tail(update, after);
        builder.move_to_end(before);
        builder.start_block(again);
        let access = Access { align: ty.natural_align(), kind: AccessKind::Atomic(MemoryOrder::Relaxed) };
        let old = builder.load(ty, address, 0, access);
        let new = match op {
            AtomicOp::Exchange => operand,
            AtomicOp::Add => builder.binary(Add, old, operand),
            AtomicOp::Subtract => builder.binary(Subtract, old, operand),
            AtomicOp::And | AtomicOp::Nand => builder.binary(And, old, operand),
            AtomicOp::Or => builder.binary(Or, old, operand),
            AtomicOp::Xor => builder.binary(Xor, old, operand),
        };
        let new = if op == AtomicOp::Nand { builder.unary(Not, ty, new) } else { new };
        let found = builder.push(Inst::AtomicCompareExchange(order, [address, old, new]), ty);
        let succeeded = builder.compare(Condition::Equal, Type::I32, found, old);
        builder.branch(succeeded, after, again, Likelihood::Likely);
        builder.function.order.push(after);
        old
    }
}
