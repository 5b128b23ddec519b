//! Carry chains. A 64-bit sum arrives as two sums and a comparison that finds the carry, and a 64-bit
//! comparison as a choice between those of the halves; here they become `adds` and `adc`, or `cmp` and `sbcs`.

use embcc_codegen::Role;
use embcc_ir::{BinaryOp, Condition, Inst, Type, Value};

use super::conditions::{Probe, Test};
use super::{Selection, Source};
use crate::isa::{self, Mnemonic};

/// A comparison of words as "the first is less than the second", or as the opposite of that.
#[derive(Clone, Copy)]
struct Ordering {
    operands: [Value; 2],
    is_less: bool,
    is_signed: bool,
}

impl Selection<'_, '_> {
    fn as_ordering(&self, value: Value) -> Option<Ordering> {
        use Condition::*;
        let Inst::Compare(condition, [left, right]) = self.foldable(value)? else { return None };
        let (operands, is_less) = match condition {
            SignedLess | UnsignedLess => ([left, right], true),
            SignedGreater | UnsignedGreater => ([right, left], true),
            SignedGreaterOrEqual | UnsignedGreaterOrEqual => ([left, right], false),
            SignedLessOrEqual | UnsignedLessOrEqual => ([right, left], false),
            _ => return None,
        };
        (self.ty(left) == Type::I32).then_some(Ordering {
            operands,
            is_less,
            is_signed: condition.is_signed(),
        })
    }

    /// The source of an `adc` or an `sbc`, with the one of those two that takes it.
    fn carry_source(&mut self, mnemonic: Mnemonic, value: Option<Value>) -> (Mnemonic, Source) {
        let opposite = if mnemonic == Mnemonic::Adc { Mnemonic::Sbc } else { Mnemonic::Adc };
        match (value.map_or(Some(0), |value| self.word(value)), value) {
            (Some(word), _) if self.is_immediate(word) => (mnemonic, Source::Number(word as i32)),
            (Some(word), _) if self.is_immediate(!word) => (opposite, Source::Number(!word as i32)),
            (Some(u32::MAX), _) => (opposite, Source::Register(self.number(0))),
            (_, Some(value)) => (mnemonic, Source::Register(self.input(value))),
            (_, None) => (mnemonic, Source::Register(self.number(0))),
        }
    }

    /// Selects `value` as the upper half of a sum or a difference, if it is one.
    #[inline]
    pub(super) fn carry_chain(&mut self, value: Value, op: BinaryOp, [left, right]: [Value; 2]) -> bool {
        self.ty(value) == Type::I32
            && (self.chain(value, op, left, right).is_some()
                || op == BinaryOp::Add && self.chain(value, op, right, left).is_some())
    }

    fn chain(&mut self, value: Value, op: BinaryOp, upper: Value, carry: Value) -> Option<()> {
        let function = self.function;
        let Ordering { operands: compared, is_less: true, is_signed: false } = self.as_ordering(carry)?
        else {
            return None;
        };
        // A sum that takes a carry of its own is the end of another chain.
        let upper_operands = self
            .folded(op, upper)
            .filter(|[_, last]| !matches!(function.inst(*last), Inst::Compare(Condition::UnsignedLess, _)));
        // The lower half can be computed here only if nothing between needs it.
        let is_folded = |between: &Value| *between == carry || *between == upper && upper_operands.is_some();
        let before = core::iter::successors(function.previous(value), |value| function.previous(*value));
        let nearest = before.take(3).find(|earlier| !is_folded(earlier));
        let (lower, lower_operands) = match (op, *function.inst(compared[0])) {
            (BinaryOp::Subtract, _) => {
                (nearest.filter(|lower| *function.inst(*lower) == Inst::Binary(op, compared)), compared)
            }
            (_, Inst::Binary(BinaryOp::Add, terms)) if terms.contains(&compared[1]) => {
                (nearest.filter(|lower| *lower == compared[0]), terms)
            }
            _ => return None,
        };
        let (upper_left, upper_right) =
            upper_operands.map_or((upper, None), |[left, right]| (left, Some(right)));
        let lower = lower.filter(|lower| ![Some(upper_left), upper_right].contains(&Some(*lower)));
        let lower = lower.filter(|lower| super::constant_of(function, *lower).is_none());
        let upper_operands = (upper_left, upper_right);
        if op != BinaryOp::Add || self.accumulate_long(value, lower, lower_operands, upper_operands).is_none()
        {
            self.both_halves(value, op, lower, lower_operands, upper_operands);
        }
        Some(())
    }

    /// Selects the upper half `value` and the lower one as one instruction, whose ops pass the carry on.
    fn both_halves(
        &mut self,
        value: Value,
        op: BinaryOp,
        lower: Option<Value>,
        lower_operands: [Value; 2],
        (upper_left, upper_right): (Value, Option<Value>),
    ) {
        let [first, opposite, second] = match op {
            BinaryOp::Add => [Mnemonic::Add, Mnemonic::Sub, Mnemonic::Adc],
            _ => [Mnemonic::Sub, Mnemonic::Add, Mnemonic::Sbc],
        };
        let fits = |word: u32| word < 256 || self.is_immediate(word);
        let (first, lower_right) = match self.word(lower_operands[1]) {
            Some(word) if fits(word) => (first, Source::Number(word as i32)),
            Some(word) if fits(word.wrapping_neg()) => (opposite, Source::Number(word.wrapping_neg() as i32)),
            _ => (first, Source::Register(self.input(lower_operands[1]))),
        };
        let (second, upper_right) = self.carry_source(second, upper_right);
        let (result, upper_left, lower_left) =
            (self.output(value), self.input(upper_left), self.input(lower_operands[0]));
        let [result, upper_left] = match self.has_thumb2() {
            true => [self.write(result), self.reuse(upper_left)],
            false => [self.overwrite(result, upper_left); 2],
        };
        let lower = match lower {
            Some(lower) => self.take_over(lower),
            None => self.new_word(),
        };
        let lower = self.overwrite(lower, lower_left);
        let [[lower_right, _], [upper_right, _]] =
            [lower_right, upper_right].map(|source| self.read_source(source, Role::Use));
        self.setting_step(first, [lower, lower, lower_right]);
        self.short_step(second, [result, upper_left, upper_right]);
        self.finish();
    }

    /// Selects both halves of a sum as one `smlal` or `umlal`, if a term is the whole product of two words.
    fn accumulate_long(
        &mut self,
        value: Value,
        lower: Option<Value>,
        lower_terms: [Value; 2],
        upper_terms: (Value, Option<Value>),
    ) -> Option<()> {
        let (function, lower) = (self.function, lower?);
        let orders = [Some(upper_terms), upper_terms.1.map(|second| (second, Some(upper_terms.0)))];
        let (mnemonic, factors, upper_rest) =
            orders.into_iter().flatten().find_map(|(product, rest)| match self.foldable(product)? {
                Inst::Binary(BinaryOp::SignedMultiplyHigh, factors) => Some((Mnemonic::Smlal, factors, rest)),
                Inst::Binary(BinaryOp::UnsignedMultiplyHigh, factors) => {
                    Some((Mnemonic::Umlal, factors, rest))
                }
                _ => None,
            })?;
        let is_product = |term: &Value| *function.inst(*term) == Inst::Binary(BinaryOp::Multiply, factors);
        let lower_rest = self.input(lower_terms[1 - lower_terms.iter().position(is_product)?]);
        let upper_rest = match upper_rest {
            Some(rest) => self.input(rest),
            None => self.number(0),
        };
        let (lower, upper) = (self.take_over(lower), self.output(value));
        let arguments = [
            self.overwrite(lower, lower_rest),
            self.overwrite(upper, upper_rest),
            self.read_value(factors[0]),
            self.read_value(factors[1]),
        ];
        self.instruction_of(mnemonic, arguments);
        Some(())
    }

    /// The test for a choice that orders two 64-bit integers.
    pub(super) fn wide_ordering(&mut self, [is_tied, lower, upper]: [Value; 3]) -> Option<Test> {
        let Inst::Compare(Condition::Equal, [first, second]) = self.foldable(is_tied)? else { return None };
        let (lower, upper) = (self.as_ordering(lower)?, self.as_ordering(upper)?);
        let is_about_uppers = upper.operands == [first, second] || upper.operands == [second, first];
        if !is_about_uppers || lower.is_signed || lower.is_less != upper.is_less {
            return None;
        }
        let ([mut lower_left, mut lower_right], [mut upper_left, mut upper_right]) =
            (lower.operands, upper.operands);
        let mut holds = if upper.is_signed { isa::Condition::Lt } else { isa::Condition::Lo };
        let mut is_less = upper.is_less;
        // `constant < x` is the opposite of `x < constant + 1`.
        let bumped = self.word(lower_left).filter(|word| *word < 255 && self.word(upper_left).is_some());
        if bumped.is_some() {
            (lower_left, lower_right, upper_left, upper_right) =
                (lower_right, lower_left, upper_right, upper_left);
            is_less = !is_less;
        }
        if !is_less {
            holds = holds.inverse();
        }
        let lower_right = match bumped.map(|word| word + 1).or(self.word(lower_right)) {
            Some(0) if upper.is_signed && self.word(upper_right) == Some(0) => {
                let holds = if is_less { isa::Condition::Mi } else { isa::Condition::Pl };
                return Some(Test { probe: Probe::Zero(self.input(upper_left)), holds });
            }
            Some(word) if word < 256 || self.is_immediate(word) => Source::Number(word as i32),
            _ => Source::Register(self.input(lower_right)),
        };
        let (mnemonic, upper_right) = self.carry_source(Mnemonic::Sbc, Some(upper_right));
        let halves = [(self.input(lower_left), lower_right), (self.input(upper_left), upper_right)];
        Some(Test { probe: Probe::Borrow(mnemonic, halves), holds })
    }

    /// The probe for whether a value is zero, if it joins the differences of two pairs of words.
    pub(super) fn wide_equality(&mut self, value: Value) -> Option<Probe> {
        let halves = self.folded(BinaryOp::Or, value).filter(|_| self.ty(value) == Type::I32)?;
        let differences = halves.map(|half| self.folded(BinaryOp::Xor, half));
        differences.iter().any(Option::is_some).then(|| {
            Probe::BothEqual([0, 1].map(|index| match differences[index] {
                Some([left, right]) => {
                    match self.word(right).filter(|word| *word < 256 || self.is_immediate(*word)) {
                        Some(word) => (self.input(left), Source::Number(word as i32)),
                        None => (self.input(left), Source::Register(self.input(right))),
                    }
                }
                None => (self.input(halves[index]), Source::Number(0)),
            }))
        })
    }
}
