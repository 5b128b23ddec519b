//! Floating-point arithmetic, conversions and comparisons.

use embcc_codegen::{Role, VirtualRegister};
use embcc_ir::{BinaryOp, Condition, Type, UnaryOp, Value};

use super::{NOWHERE, Selection, Source, Target, ZERO};
use crate::codegen::op::{Op, by_precision};
use crate::isa::Mnemonic::{self, *};

const TOWARDS_ZERO: u8 = 1;

/// By sign, then by the integer's width, then by precision.
const FROM_INTEGER: [[[Mnemonic; 2]; 2]; 2] =
    [[[FcvtSW, FcvtDW], [FcvtSL, FcvtDL]], [[FcvtSWu, FcvtDWu], [FcvtSLu, FcvtDLu]]];
const TO_INTEGER: [[[Mnemonic; 2]; 2]; 2] =
    [[[FcvtWS, FcvtWD], [FcvtLS, FcvtLD]], [[FcvtWuS, FcvtWuD], [FcvtLuS, FcvtLuD]]];

impl Selection<'_, '_> {
    pub(super) fn float_binary(&mut self, value: Value, op: BinaryOp, operands: [Value; 2]) {
        let mnemonics = match op {
            BinaryOp::FloatAdd => [FaddS, FaddD],
            BinaryOp::FloatSubtract => [FsubS, FsubD],
            BinaryOp::FloatMultiply => [FmulS, FmulD],
            _ => [FdivS, FdivD],
        };
        let (target, sources) = (self.target(value), operands.map(|operand| self.source(operand)));
        self.compute(target, by_precision(self.ty(value), mnemonics), sources, 0);
    }

    pub(super) fn float_unary(&mut self, value: Value, op: UnaryOp, operand: Value) {
        let (to, from) = (self.ty(value), self.ty(operand));
        let (result, input) = (self.output(value), self.input(operand));
        let source = Source::Virtual(input);
        let is_unsigned = usize::from(matches!(op, UnaryOp::UnsignedToFloat | UnaryOp::FloatToUnsigned));
        let (mnemonics, second) = match op {
            UnaryOp::FloatNegate => ([FsgnjnS, FsgnjnD], source),
            UnaryOp::FloatAbsolute => ([FsgnjxS, FsgnjxD], source),
            UnaryOp::FloatSquareRoot => ([FsqrtS, FsqrtD], ZERO),
            UnaryOp::FloatConvert => ([FcvtSD, FcvtDS], ZERO),
            UnaryOp::Reinterpret => return self.transfer(result, input),
            _ if to.is_float() => (FROM_INTEGER[is_unsigned][usize::from(from == Type::I64)], ZERO),
            _ => {
                let mnemonic = by_precision(from, TO_INTEGER[is_unsigned][usize::from(to == Type::I64)]);
                let places = [self.define(value), self.read(source, Role::Use), NOWHERE];
                return self.complete(Op::Moded(mnemonic, places, TOWARDS_ZERO));
            }
        };
        self.compute(Some(result), by_precision(to, mnemonics), [source, second], 0);
    }

    /// Moves bits from one kind of register to the other, or from a word to an `I32`.
    pub fn transfer(&mut self, to: VirtualRegister, from: VirtualRegister) {
        let mnemonic = match [to, from].map(|register| self.type_of(register)) {
            [to, _] if to.is_float() => by_precision(to, [FmvWX, FmvDX]),
            [_, from] if from.is_float() => by_precision(from, [FmvXW, FmvXD]),
            _ => Addiw,
        };
        self.with_number(Some(to), mnemonic, Source::Virtual(from), 0);
    }

    /// Whether `condition` holds; or if it is [`is_negative`], whether it does not.
    pub(super) fn compare_floats(
        &mut self,
        target: Target,
        condition: Condition,
        operands: [Value; 2],
    ) -> Source {
        let ty = self.ty(operands[0]);
        let [left, right] = operands.map(|operand| self.source(operand));
        let (mnemonics, sources) = match condition {
            Condition::FloatEqual | Condition::FloatNotEqual => ([FeqS, FeqD], [left, right]),
            Condition::FloatLess => ([FltS, FltD], [left, right]),
            Condition::FloatLessOrEqual => ([FleS, FleD], [left, right]),
            Condition::FloatGreater => ([FltS, FltD], [right, left]),
            Condition::FloatGreaterOrEqual => ([FleS, FleD], [right, left]),
            _ => {
                let are_numbers = [left, right]
                    .map(|each| self.compute(None, by_precision(ty, [FeqS, FeqD]), [each; 2], 0));
                return self.compute(target, And, are_numbers, 0);
            }
        };
        self.compute(target, by_precision(ty, mnemonics), sources, 0)
    }
}

/// Whether only the opposite of a floating-point condition has instructions.
pub(super) fn is_negative(condition: Condition) -> bool {
    matches!(condition, Condition::FloatNotEqual | Condition::FloatUnordered)
}
