//! Splits every integer of one type into two halves.
//!
//! Calls and returns have been cut into word-sized pieces by the calling convention, and division and
//! conversion are calls by now, so only plain arithmetic is left. The builder's folding removes most of what
//! extensions and constant shifts leave behind.

use alloc::format;
use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_base::ByteOrder;
use embcc_ir::BinaryOp::*;
use embcc_ir::{AsmId, BinaryOp, Builder, Cfg, Condition, Extension, Inst, Type, UnaryOp, Value, ValueList};

use crate::Refusal;

/// The low half, then the high one.
type Pair = [Value; 2];

struct Splitter<'a, 'function> {
    builder: &'a mut Builder<'function>,
    whole: Type,
    half: Type,
    /// The offsets of the halves in memory.
    offsets: [i64; 2],
    splits_asm: bool,
    pairs: SecondaryMap<Value, Option<Pair>>,
    phis: Vec<(Value, Pair)>,
}

pub(super) fn split(
    builder: &mut Builder<'_>,
    cfg: &Cfg,
    whole: Type,
    half: Type,
    byte_order: ByteOrder,
    splits_asm: bool,
) -> Result<(), Refusal> {
    let offsets = match byte_order {
        ByteOrder::Little => [0, half.bytes().into()],
        ByteOrder::Big => [half.bytes().into(), 0],
    };
    let mut splitter =
        Splitter { builder, whole, half, offsets, splits_asm, pairs: SecondaryMap::new(), phis: Vec::new() };
    for &block in cfg.reverse_postorder() {
        let mut cursor = splitter.builder.function.first(block);
        while let Some(value) = cursor {
            let function = &*splitter.builder.function;
            // Further results are dealt with along with their instruction.
            cursor = core::iter::successors(function.next(value), |value| function.next(*value))
                .find(|next| !splits_asm || !matches!(function.inst(*next), Inst::ExtraResult(..)));
            splitter.visit(value).ok_or_else(|| Refusal {
                position: splitter.builder.origin.position,
                message: format!("an integer of {} bits does not fit in a register here", whole.bits()),
            })?;
        }
    }
    for (phi, halves) in core::mem::take(&mut splitter.phis) {
        let inputs: Vec<_> =
            splitter.builder.function.phi_inputs(phi).filter(|(from, _)| cfg.is_reachable(*from)).collect();
        for (from, input) in inputs {
            let [low, high] = splitter.pair(input);
            splitter.builder.function.add_phi_input(halves[0], from, low);
            splitter.builder.function.add_phi_input(halves[1], from, high);
        }
    }
    let notes = &mut splitter.builder.function.notes;
    if !notes.is_empty() {
        splitter.pairs.iter().for_each(|(value, pair)| notes.halves[value] = pair.or(notes.halves[value]));
    }
    builder.function.resolve_aliases();
    Ok(())
}

impl Splitter<'_, '_> {
    fn is_wide(&self, value: Value) -> bool {
        self.builder.function.ty(value) == self.whole
    }

    fn pair(&mut self, value: Value) -> Pair {
        match (self.pairs[value], self.builder.function.as_bits(value)) {
            (Some(pair), _) => pair,
            (_, Some(bits)) => {
                [bits, bits >> self.half.bits()].map(|bits| self.builder.function.constant(self.half, bits))
            }
            _ => [self.builder.undefined(self.half); 2],
        }
    }

    /// A count of bits in the half type.
    fn count(&mut self, value: Value) -> Value {
        let low = if self.is_wide(value) { self.pair(value)[0] } else { value };
        self.builder.resize(low, self.half, Extension::Zero)
    }

    /// A value that is zero exactly when `value` is.
    fn truth(&mut self, value: Value) -> Value {
        if !self.is_wide(value) {
            return value;
        }
        let [low, high] = self.pair(value);
        self.builder.binary(Or, low, high)
    }

    /// None if the instruction cannot be split.
    fn visit(&mut self, value: Value) -> Option<()> {
        self.builder.function.resolve_operands(value);
        if let Inst::Asm(asm, _) = *self.builder.function.inst(value)
            && self.splits_asm
        {
            self.split_asm(value, asm);
            return Some(());
        } else if let Inst::AsmGoto(asm, _, table) = *self.builder.function.inst(value)
            && self.splits_asm
        {
            *self.builder.function.inst_mut(value) = Inst::AsmGoto(asm, self.split_arguments(value), table);
            return Some(());
        } else if !self.is_wide(value)
            && !self.builder.function.operands(value).iter().any(|operand| self.is_wide(*operand))
        {
            return Some(());
        }
        self.builder.move_before(value);
        let (inst, ty) = (*self.builder.function.inst(value), self.builder.function.ty(value));
        if ty == self.whole {
            self.pairs[value] = Some(self.wide_result(value, inst)?);
            self.builder.function.remove(value);
            return Some(());
        }
        match inst {
            Inst::Store { operands: [address, stored], offset, access } => {
                for (half, at) in self.pair(stored).into_iter().zip(self.offsets) {
                    self.builder.store(address, i64::from(offset) + at, half, access.at_offset(at));
                }
                self.builder.function.remove(value);
            }
            Inst::Unary(UnaryOp::Truncate, operand) => {
                let low = self.pair(operand)[0];
                let narrow = self.builder.resize(low, ty, Extension::Zero);
                self.builder.function.replace(value, narrow);
            }
            Inst::Compare(condition, operands) => {
                let holds = self.compare(condition, ty, operands);
                self.builder.function.replace(value, holds);
            }
            // An input that shares the register of a narrow output gives its low half.
            Inst::Asm(asm, _) => {
                let declared = self.builder.function.asms[asm].clone();
                let inputs = declared.operands.iter().filter(|operand| operand.kind.takes_argument());
                for (index, input) in inputs.enumerate() {
                    let argument = self.builder.function.operands(value)[index];
                    if self.is_wide(argument) {
                        input.constraint.parse::<u8>().ok()?;
                        self.builder.function.operands_mut(value)[index] = self.pair(argument)[0];
                    }
                }
            }
            Inst::Binary(_, [_, count]) => self.builder.function.operands_mut(value)[1] = self.count(count),
            Inst::Branch { condition, .. } | Inst::Select([condition, ..]) => {
                self.builder.function.operands_mut(value)[0] = self.truth(condition);
            }
            _ => return None,
        }
        Some(())
    }

    /// The arguments of an `asm`, with both halves for each wide one.
    fn split_arguments(&mut self, asm: Value) -> ValueList {
        let mut arguments = Vec::new();
        for argument in self.builder.function.operands(asm).to_vec() {
            if self.is_wide(argument) {
                arguments.extend(self.pair(argument))
            } else {
                arguments.push(argument)
            }
        }
        self.builder.function.value_list(&arguments)
    }

    /// Gives each wide operand two arguments or two results, the low half first.
    fn split_asm(&mut self, old: Value, asm: AsmId) {
        let operands = &self.builder.function.asms[asm].operands;
        if operands.iter().all(|operand| operand.ty != self.whole) {
            return;
        }
        self.builder.move_before(old);
        let (mut types, mut starts) = (Vec::new(), Vec::new());
        for ty in self.builder.function.asms[asm].result_types() {
            starts.push(types.len());
            if ty == self.whole { types.extend([self.half; 2]) } else { types.push(ty) }
        }
        let inst = Inst::Asm(asm, self.split_arguments(old));
        let results = self.builder.push_with_results(inst, types.into_iter());
        let function = &*self.builder.function;
        let extra =
            core::iter::successors(function.next(old), |value| function.next(*value)).map_while(|value| {
                if let Inst::ExtraResult(_, index) = *function.inst(value) {
                    Some((value, index as usize))
                } else {
                    None
                }
            });
        for (value, index) in extra.chain([(old, 0)]).collect::<Vec<_>>() {
            match starts.get(index) {
                Some(&start) if !self.is_wide(value) => self.builder.function.replace(value, results[start]),
                start => {
                    self.pairs[value] = start.map(|&start| [results[start], results[start + 1]]);
                    self.builder.function.remove(value);
                }
            }
        }
    }

    fn wide_result(&mut self, value: Value, inst: Inst) -> Option<Pair> {
        let (half, zero) = (self.half, self.builder.integer(self.half, 0));
        Some(match inst {
            Inst::Phi { .. } => {
                let halves = [self.builder.phi(half, &[]), self.builder.phi(half, &[])];
                self.phis.push((value, halves));
                halves
            }
            Inst::Load { address, offset, access } => self
                .offsets
                .map(|at| self.builder.load(half, address, i64::from(offset) + at, access.at_offset(at))),
            Inst::Select([condition, if_not_zero, if_zero]) => {
                let (condition, first, second) =
                    (self.truth(condition), self.pair(if_not_zero), self.pair(if_zero));
                [0, 1].map(|index| self.builder.select(condition, first[index], second[index]))
            }
            Inst::Compare(condition, operands) => [self.compare(condition, half, operands), zero],
            Inst::Unary(UnaryOp::ZeroExtend, operand) => {
                [self.builder.resize(operand, half, Extension::Zero), zero]
            }
            Inst::Unary(UnaryOp::SignExtend, operand) => {
                let low = self.builder.resize(operand, half, Extension::Sign);
                [low, self.sign_of(low)]
            }
            Inst::Unary(UnaryOp::Negate, operand) => {
                let operand = self.pair(operand);
                self.add(Subtract, [zero, zero], operand)
            }
            Inst::Unary(UnaryOp::Not, operand) => {
                self.pair(operand).map(|part| self.builder.unary(UnaryOp::Not, half, part))
            }
            Inst::Unary(UnaryOp::SwapBytes, operand) => {
                let [low, high] = self.pair(operand);
                [high, low].map(|part| self.builder.unary(UnaryOp::SwapBytes, half, part))
            }
            Inst::Binary(op @ (ShiftLeft | SignedShiftRight | UnsignedShiftRight), [operand, count]) => {
                let (operand, count) = (self.pair(operand), self.count(count));
                self.shift(op, operand, count)
            }
            Inst::Binary(Multiply, operands) => self.multiply(operands),
            Inst::Binary(op, operands) => match (op, operands.map(|operand| self.pair(operand))) {
                (Add | Subtract, [left, right]) => self.add(op, left, right),
                (And | Or | Xor, [left, right]) => {
                    [0, 1].map(|index| self.builder.binary(op, left[index], right[index]))
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    fn sign_of(&mut self, high: Value) -> Value {
        self.builder.binary_with(SignedShiftRight, high, (self.half.bits() - 1).into())
    }

    fn add(&mut self, op: BinaryOp, left: Pair, right: Pair) -> Pair {
        let [low, high] = [0, 1].map(|index| self.builder.binary(op, left[index], right[index]));
        let carry = self.builder.compare(
            Condition::UnsignedLess,
            self.half,
            if op == Add { low } else { left[0] },
            right[0],
        );
        [low, self.builder.binary(op, high, carry)]
    }

    fn multiply(&mut self, operands: [Value; 2]) -> Pair {
        let [left, right] = operands.map(|operand| self.pair(operand));
        let builder = &mut *self.builder;
        let low = builder.binary(Multiply, left[0], right[0]);
        if operands
            .iter()
            .all(|operand| matches!(builder.function.inst(*operand), Inst::Unary(UnaryOp::SignExtend, _)))
        {
            return [low, builder.binary(SignedMultiplyHigh, left[0], right[0])];
        }
        let mut high = builder.binary(UnsignedMultiplyHigh, left[0], right[0]);
        for (first, second) in [(left[0], right[1]), (left[1], right[0])] {
            let product = builder.binary(Multiply, first, second);
            high = builder.binary(Add, high, product);
        }
        [low, high]
    }

    /// Bits flow from the `source` half, which is only shifted, into the other.
    fn shift(&mut self, op: BinaryOp, [low, high]: Pair, count: Value) -> Pair {
        let width = i64::from(self.half.bits());
        let vacated =
            if op == SignedShiftRight { self.sign_of(high) } else { self.builder.integer(self.half, 0) };
        let (source, other, forwards, backwards) = match op {
            ShiftLeft => (low, high, ShiftLeft, UnsignedShiftRight),
            _ => (high, low, UnsignedShiftRight, ShiftLeft),
        };
        let builder = &mut *self.builder;
        let (within, is_far) =
            (builder.binary_with(And, count, width - 1), builder.binary_with(And, count, width));
        let shifted = builder.binary(op, source, within);
        let carried = match builder.function.as_integer(within) {
            Some(0) => builder.integer(self.half, 0),
            Some(known) => builder.binary_with(backwards, source, width - known),
            // In two steps, since a shift by the whole width would not give 0.
            None => {
                let (once, rest) =
                    (builder.binary_with(backwards, source, 1), builder.binary_with(Xor, within, width - 1));
                builder.binary(backwards, once, rest)
            }
        };
        let kept = builder.binary(forwards, other, within);
        let merged = builder.binary(Or, kept, carried);
        let (source, other) =
            (builder.select(is_far, vacated, shifted), builder.select(is_far, shifted, merged));
        if op == ShiftLeft { [source, other] } else { [other, source] }
    }

    fn compare(&mut self, condition: Condition, ty: Type, operands: [Value; 2]) -> Value {
        use Condition::*;
        if !self.is_wide(operands[0]) {
            return self.builder.compare(condition, ty, operands[0], operands[1]);
        }
        let [left, right] = operands.map(|operand| self.pair(operand));
        let builder = &mut *self.builder;
        if let Equal | NotEqual = condition {
            let [low, high] = [0, 1].map(|index| builder.binary(Xor, left[index], right[index]));
            let (difference, zero) = (builder.binary(Or, low, high), builder.integer(self.half, 0));
            return builder.compare(condition, ty, difference, zero);
        }

        let (low, high) = (
            builder.compare(condition.unsigned(), ty, left[0], right[0]),
            builder.compare(condition, ty, left[1], right[1]),
        );
        let is_tied = builder.compare(Equal, ty, left[1], right[1]);
        builder.select(is_tied, low, high)
    }
}
