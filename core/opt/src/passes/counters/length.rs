//! How many iterations a loop takes, from a test of a counter against a bound.
//!
//! A counter that steps by a power of two and is in range at the start leaves the range after a known number of
//! steps, or else wraps round and never does. The branches on the way to the loop must show that it is in range.

use embcc_ir::Condition::{self, *};
use embcc_ir::{BinaryOp, Block, Builder, Extension, Function, Inst, Type, UnaryOp, Value};

use super::Counter;
use crate::analysis::{Facts, Graph, Inspect, Operand, Point, SimpleLoop, Test, mask_of};
use crate::unit::Unit;

/// A test that keeps a loop going while a counter is in range.
#[derive(Clone, Copy)]
pub(super) struct Length {
    /// The block that ends in it.
    pub(super) block: Block,
    pub(super) inside: Block,
    pub(super) counter: Counter,
    /// Whether it is sure to end the loop. If not, it does so after the same number of iterations or never.
    pub(super) is_certain: bool,
    /// Whether it asks only whether the stepped counter is zero.
    pub(super) counts_to_zero: bool,
    /// The type in which it compares, and what follows is in that type.
    pub(super) ty: Type,
    pub(super) step: i64,
    condition: Condition,
    bound: Value,
    /// A start and an offset, whose sum is in range.
    first: (Value, i64),
    /// Whether that sum is itself tested, and not only the steps after it.
    tests_first: bool,
}

/// What is needed to ask about the entry of a loop.
pub(super) struct Entry<'pass> {
    pub(super) graph: &'pass Graph,
    pub(super) unit: &'pass Unit<'pass>,
    pub(super) facts: &'pass mut Facts,
    pub(super) shape: SimpleLoop,
}

impl Entry<'_> {
    pub(super) fn length(&mut self, function: &mut Function, counters: &[Counter]) -> Option<Length> {
        let tests: smallvec::SmallVec<[_; 4]> = self.shape.tests(function, self.graph).collect();
        tests.into_iter().rev().find_map(|[block, inside, _]| {
            let test = Test::on_edge(function, block, inside)?;
            let Test { condition, left, right } = test.narrowed(function).unwrap_or(test);
            let right = match right {
                Operand::Value(right) => right,
                Operand::Constant(bound) => function.constant(function.ty(left), bound as u128),
            };
            [(condition, [left, right]), (condition.swapped(), [right, left])]
                .into_iter()
                .find_map(|comparison| self.length_by(function, counters, [block, inside], comparison))
        })
    }

    fn length_by(
        &mut self,
        function: &mut Function,
        counters: &[Counter],
        [block, inside]: [Block; 2],
        (condition, [tested, bound]): (Condition, [Value; 2]),
    ) -> Option<Length> {
        let ty = function.ty(tested);
        let (mut phi, mut offset) = function.base_and_offset(tested);
        if let Inst::Unary(UnaryOp::Truncate, wide) = *function.inst(phi) {
            let (base, more) = function.base_and_offset(wide);
            (phi, offset) = (base, offset.wrapping_add(more));
        }
        let counter = *counters.iter().find(|counter| counter.phi == phi)?;
        let step = ty.sign_extend(function.as_integer(counter.step)? as u128) as i64;
        let is_towards_bound = match condition {
            SignedLess | SignedLessOrEqual | UnsignedLess | UnsignedLessOrEqual => step > 0,
            SignedGreater | SignedGreaterOrEqual | UnsignedGreater | UnsignedGreaterOrEqual => step < 0,
            _ => condition == NotEqual,
        };
        if !is_towards_bound
            || !step.unsigned_abs().is_power_of_two()
            || ty > function.pointer
            || self.graph.is_inside(function, self.shape.id, bound)
        {
            return None;
        }
        let start = match *function.inst(counter.start) {
            _ if function.ty(phi) == ty => counter.start,
            Inst::Integer(start) => function.constant(ty, start as u128),
            Inst::Unary(UnaryOp::SignExtend | UnaryOp::ZeroExtend, narrow) if function.ty(narrow) == ty => {
                narrow
            }
            _ => return None,
        };
        let (first, tests_first) = [(offset.wrapping_sub(step), false), (offset, true)]
            .into_iter()
            .map(|(offset, tests_first)| ((start, offset), tests_first))
            .find(|&(first, tests_first)| match condition {
                NotEqual => tests_first,
                _ => self.is_in_range(function, first, condition, bound),
            })?;
        let counts_to_zero = condition == NotEqual && offset == step && function.as_integer(bound) == Some(0);
        let length = Length {
            block,
            inside,
            counter,
            is_certain: false,
            counts_to_zero,
            ty,
            step,
            condition,
            bound,
            first,
            tests_first,
        };
        Some(Length { is_certain: self.is_certain(function, &length), ..length })
    }

    fn is_in_range(
        &mut self,
        function: &mut Function,
        (start, offset): (Value, i64),
        condition: Condition,
        bound: Value,
    ) -> bool {
        let first = match function.as_integer(start) {
            Some(number) => function.constant(function.ty(start), number.wrapping_add(offset) as u128),
            None if offset == 0 => start,
            None => return false,
        };
        let at = Point::inside(function, self.graph, self.shape.entry);
        Test::new(function, condition, first, bound).and_then(|test| self.facts.decide(at, self.unit, test))
            == Some(true)
    }

    fn is_certain(&mut self, function: &Function, length: &Length) -> bool {
        let &Length { ty, step, condition, bound, first: (start, offset), .. } = length;
        if condition == NotEqual {
            let ends = function.as_integer(bound).zip(function.as_integer(start));
            let divides = |(bound, start): (i64, i64)| {
                bound.wrapping_sub(start).wrapping_sub(offset).trailing_zeros() >= step.trailing_zeros()
            };
            return step.unsigned_abs() == 1 || ends.is_some_and(divides);
        }
        let range = self.facts.range(Point::inside(function, self.graph, self.shape.entry), bound);
        let (low, high) = range.bounds[usize::from(condition.is_signed())];
        let largest = i128::from(mask_of(ty));
        let least = if condition.is_signed() { !(largest / 2) } else { 0 };
        let overshoot = i128::from(step.unsigned_abs()) - i128::from(length.is_strict());
        if step > 0 { high + overshoot <= least + largest } else { low - overshoot >= least }
    }
}

impl Length {
    fn is_strict(&self) -> bool {
        matches!(self.condition, SignedLess | UnsignedLess | SignedGreater | UnsignedGreater)
    }

    /// If the counter runs between constants, a number that the length does not exceed.
    pub(super) fn largest(&self, function: &Function) -> Option<u64> {
        let first = function.as_integer(self.first.0)?.wrapping_add(self.first.1);
        let distance = function.as_integer(self.bound)?.wrapping_sub(first).wrapping_mul(self.step.signum());
        (distance as u64 & mask_of(self.ty)).checked_add(2)
    }

    /// Computes how often the test is reached, in the type of an address.
    pub(super) fn build(&self, builder: &mut Builder<'_>) -> Value {
        let first = builder.binary_with(BinaryOp::Add, self.first.0, self.first.1);
        let [low, high] = if self.step > 0 { [first, self.bound] } else { [self.bound, first] };
        let distance = builder.binary(BinaryOp::Subtract, high, low);
        let distance = builder.binary_with(BinaryOp::Add, distance, -i64::from(self.is_strict()));
        let steps =
            builder.binary_with(BinaryOp::UnsignedShiftRight, distance, self.step.trailing_zeros().into());
        let in_range = builder.binary_with(BinaryOp::Add, steps, (self.condition != NotEqual).into());
        let in_range = builder.resize(in_range, builder.function.pointer, Extension::Zero);
        builder.binary_with(BinaryOp::Add, in_range, self.tests_first.into())
    }
}
