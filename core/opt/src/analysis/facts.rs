//! What the branches on the way to a block say about integers.
//!
//! Blocks are entered in the preorder of the dominator tree. One with a single way in learns the test
//! of that edge. Each value has a stack of such facts, from which those that no longer dominate are dropped
//! when it is next looked at; the newest few give it a range, and its order relative to another value.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_ir::{BinaryOp, Block, Case, Condition, Function, Inst, UnaryOp, Value};

use super::range::{EQUAL, GREATER, LESS, outcomes, speaks_of};
use super::{Graph, Inspect, KnownBits, Operand, Range, Test, mask_of, reset, sign_bit_of};
use crate::unit::Unit;

/// How many facts about one value are consulted.
const FACTS_CONSULTED: usize = 8;

/// Where a question is asked: in the block last entered, and perhaps on one edge out of it.
#[derive(Clone, Copy)]
pub(crate) struct Point<'pass> {
    function: &'pass Function,
    graph: &'pass Graph,
    block: Block,
    assumed: Option<Test>,
}

impl<'pass> Point<'pass> {
    pub(crate) fn inside(function: &'pass Function, graph: &'pass Graph, block: Block) -> Self {
        Self { function, graph, block, assumed: None }
    }

    pub(crate) fn on_edge(function: &'pass Function, graph: &'pass Graph, block: Block, to: Block) -> Self {
        let assumed = Test::on_edge(function, block, to).map(|test| test.normalized(function));
        Self { function, graph, block, assumed }
    }
}

#[derive(Clone, Copy)]
struct Fact {
    test: Test,
    block: Block,
    /// The fact below it on its value's stack, counted from 1.
    below: u32,
}

#[derive(Default)]
pub(crate) struct Facts {
    facts: Vec<Fact>,
    /// The top of each value's stack, counted from 1.
    tops: SecondaryMap<Value, u32>,
    /// For the target of a switch, the hull of its cases.
    cases: SecondaryMap<Block, Option<Case>>,
    pub(crate) bits: KnownBits,
}

impl Facts {
    pub(crate) fn start(&mut self, function: &Function) {
        self.facts.clear();
        self.cases.clear();
        reset(&mut self.tops, function.value_count());
        self.bits.start(function);
    }

    /// Learns what holds in `block`, the next in preorder.
    pub(crate) fn enter(&mut self, function: &Function, graph: &Graph, block: Block) {
        let [from, others @ ..] = graph.cfg.predecessors(block) else { return };
        // What was tested on the way into a loop does not change in it.
        let Some(&from) =
            others.iter().all(|latch| graph.dominators.dominates(block, *latch)).then_some(from)
        else {
            return;
        };
        if let Some(test) = Test::on_edge(function, from, block) {
            self.learn(function, graph, block, test);
        } else if let Inst::Switch(left, table) = *function.inst(function.terminator(from)) {
            let table = &function.jump_tables[table];
            if table.targets[0] == block {
                return;
            } else if self.cases[block].is_none() {
                for (case, target) in table.cases.iter().zip(&table.targets[1..]) {
                    self.cases[*target].get_or_insert(*case).high = case.high;
                }
            }
            let Some(Case { low, high }) = self.cases[block] else { return };
            for (condition, bound) in
                [(Condition::SignedGreaterOrEqual, low), (Condition::SignedLessOrEqual, high)]
            {
                self.learn(function, graph, block, Test { condition, left, right: Operand::Constant(bound) });
            }
        }
    }

    fn learn(&mut self, function: &Function, graph: &Graph, block: Block, test: Test) {
        let test = test.normalized(function);
        for test in [Some(test), test.swapped()].into_iter().flatten() {
            let below = self.top(graph, block, test.left);
            self.facts.push(Fact { test, block, below });
            self.tops[test.left] = self.facts.len() as u32;
        }
    }

    fn fact(&self, number: u32) -> Option<&Fact> {
        self.facts.get((number as usize).wrapping_sub(1))
    }

    #[inline]
    fn top(&mut self, graph: &Graph, block: Block, value: Value) -> u32 {
        while let Some(&fact) =
            self.fact(self.tops[value]).filter(|fact| !graph.dominators.dominates(fact.block, block))
        {
            self.tops[value] = fact.below;
        }
        self.tops[value]
    }

    /// What is known of `value`, newest first.
    fn about(&mut self, at: Point<'_>, value: Value) -> impl Iterator<Item = Test> {
        let top = self.top(at.graph, at.block, value);
        let stack = core::iter::successors(self.fact(top), |fact| self.fact(fact.below));
        let assumed =
            at.assumed.and_then(|test| if test.left == value { Some(test) } else { test.swapped() });
        assumed
            .filter(|test| test.left == value)
            .into_iter()
            .chain(stack.take(FACTS_CONSULTED).map(|fact| fact.test))
    }

    /// The range of an integer of at most 64 bits.
    pub(crate) fn range(&mut self, at: Point<'_>, value: Value) -> Range {
        let function = at.function;
        let ty = function.ty(value);
        let mut range = self.own_range(at, value);
        let derived = match (*function.inst(value), function.with_constant(value)) {
            (Inst::Unary(op @ (UnaryOp::ZeroExtend | UnaryOp::SignExtend), inner), _) => {
                Some(self.own_range(at, inner).bounds[usize::from(op == UnaryOp::SignExtend)])
            }
            (_, Some((BinaryOp::Add, inner, constant))) => {
                let (low, high) = self.own_range(at, inner).bounds[1];
                Some((low + i128::from(constant), high + i128::from(constant)))
            }
            _ => None,
        };
        let limit = i128::from(sign_bit_of(ty));
        if let Some((low, high)) = derived.filter(|(low, high)| *low >= -limit && *high < limit) {
            range.bounds[1] = (low.max(range.bounds[1].0), high.min(range.bounds[1].1));
            range.reconcile(ty);
        }
        range
    }

    fn own_range(&mut self, at: Point<'_>, value: Value) -> Range {
        let function = at.function;
        let ty = function.ty(value);
        if let Some(constant) = function.as_integer(value) {
            return Range::of_operand(ty, Operand::Constant(constant));
        }
        let mut range = Range::of_bits(ty, self.bits.possible(function, value));
        if let Some(start) = start_of_rising_counter(at, value) {
            range.bounds[1].0 = range.bounds[1].0.max(start.into());
        }
        for fact in self.about(at, value) {
            range.restrict(fact.condition, Range::of_operand(ty, fact.right));
        }
        range.reconcile(ty);
        range
    }

    /// The outcome of `test`, if it is certain.
    pub(crate) fn decide(&mut self, at: Point<'_>, unit: &Unit<'_>, test: Test) -> Option<bool> {
        let function = at.function;
        let Test { condition, left, right } = test.normalized(function);
        if let (Condition::Equal | Condition::NotEqual, Operand::Constant(0)) = (condition, right)
            && unit.is_never_null(function, left)
        {
            return Some(condition == Condition::NotEqual);
        }
        // The outcomes that remain possible in the unsigned order and in the signed one.
        let mut possible = [if right == Operand::Value(left) { EQUAL } else { LESS | EQUAL | GREATER }; 2];
        for fact in self.about(at, left).filter(|fact| fact.right == right) {
            for signed in [false, true].into_iter().filter(|signed| speaks_of(fact.condition, *signed)) {
                possible[usize::from(signed)] &= outcomes(fact.condition);
            }
        }
        if let Operand::Constant(constant) = right {
            let (ty, bits) = (function.ty(left), self.bits.possible(function, left));
            let (range, constant_range) = (self.range(at, left), Range::of_operand(ty, right));
            for (possible, ((low, high), (bound, _))) in
                possible.iter_mut().zip(range.bounds.into_iter().zip(constant_range.bounds))
            {
                let may_equal = (low..=high).contains(&bound) && constant as u64 & mask_of(ty) & !bits == 0;
                *possible &= u8::from(low < bound) * LESS
                    + u8::from(may_equal) * EQUAL
                    + u8::from(high > bound) * GREATER;
            }
        }
        let wanted = outcomes(condition);
        let mut orders = [false, true].into_iter().filter(|signed| speaks_of(condition, *signed));
        orders.find_map(|signed| match possible[usize::from(signed)] {
            possible if possible & wanted == 0 => Some(false),
            possible => (possible & !wanted == 0).then_some(true),
        })
    }
}

/// The constant from which a counter starts, if it only steps by one while it is less than something.
fn start_of_rising_counter(Point { function, graph, .. }: Point<'_>, counter: Value) -> Option<i64> {
    let mut inputs = function.phi_inputs(counter);
    let (first, second) = (inputs.next()?, inputs.next().filter(|_| inputs.next().is_none())?);
    let ((_, start), (latch, next)) =
        if function.inst(first.1).is_leaf() { (first, second) } else { (second, first) };
    let (start, header) = (function.as_integer(start)?, function.block_of(counter)?);
    let body = *function.successors(header).first()?;
    let Test { condition, left, .. } = Test::on_edge(function, header, body)?;
    let is_bounded = (condition, left) == (Condition::SignedLess, counter)
        && graph.only_predecessor(body).is_some()
        && graph.dominators.dominates(body, latch);
    (is_bounded && function.with_constant(next)? == (BinaryOp::Add, counter, 1)).then_some(start)
}
