//! What the branches on the way to a block say about integers.
//!
//! Blocks are entered in the preorder of the dominator tree. One with a single way in learns the test
//! of that edge. Each value has a stack of such facts, from which those that no longer dominate are dropped
//! when it is next looked at; the newest few give it a range, and its order relative to another value.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_ir::{BinaryOp, Block, Case, Condition, Function, Inst, Type, UnaryOp, Value};

use super::{Graph, Inspect, KnownBits, mask_of, reset, sign_bit_of};
use crate::unit::Unit;

/// How many facts about one value are consulted.
const FACTS_CONSULTED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    Value(Value),
    /// Sign-extended.
    Constant(i64),
}

/// A comparison of integers of at most 64 bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Test {
    pub(crate) condition: Condition,
    pub(crate) left: Value,
    pub(crate) right: Operand,
}

impl Test {
    pub(crate) fn new(function: &Function, condition: Condition, left: Value, right: Value) -> Option<Self> {
        let is_backwards = function.as_integer(left).is_some() && function.as_integer(right).is_none();
        let (condition, left, right) =
            if is_backwards { (condition.swapped(), right, left) } else { (condition, left, right) };
        let right = function.as_integer(right).map_or(Operand::Value(right), Operand::Constant);
        (function.ty(left) <= Type::I64).then_some(Self { condition, left, right })
    }

    /// The test that holds when `value` is not zero.
    pub(crate) fn of(function: &Function, value: Value) -> Option<Self> {
        match *function.inst(value) {
            Inst::Compare(condition, [left, right]) if function.ty(left) <= Type::I64 => {
                Self::new(function, condition, left, right)
            }
            _ if function.ty(value) == Type::I128 => None,
            _ => Some(Self { condition: Condition::NotEqual, left: value, right: Operand::Constant(0) }),
        }
    }

    /// The test that holds when a branch at the end of `from` goes to `to`.
    pub(crate) fn on_edge(function: &Function, from: Block, to: Block) -> Option<Self> {
        match *function.inst(function.last(from)?) {
            Inst::Branch { condition, targets, .. } if targets[0] != targets[1] => {
                let test = Self::of(function, condition)?;
                Some(if targets[0] == to { test } else { test.negated() })
            }
            _ => None,
        }
    }

    pub(crate) fn negated(self) -> Self {
        Self { condition: self.condition.inverse().expect("integer conditions have inverses"), ..self }
    }

    /// The same test of the values from before an extension, if there is one.
    pub(crate) fn narrowed(self, function: &Function) -> Option<Self> {
        let Inst::Unary(op @ (UnaryOp::ZeroExtend | UnaryOp::SignExtend), left) = *function.inst(self.left)
        else {
            return None;
        };
        let ty = function.ty(left);
        let right = match self.right {
            Operand::Constant(constant) => {
                let narrow = ty.sign_extend(constant as u128) as i64;
                let fits = if op == UnaryOp::SignExtend {
                    narrow == constant
                } else {
                    constant as u64 <= mask_of(ty)
                };
                fits.then_some(Operand::Constant(narrow))?
            }
            Operand::Value(right) => match *function.inst(right) {
                Inst::Unary(same, right) if same == op && function.ty(right) == ty => Operand::Value(right),
                _ => return None,
            },
        };
        let condition = match self.condition {
            same if op == UnaryOp::SignExtend => same,
            Condition::SignedLess => Condition::UnsignedLess,
            Condition::SignedLessOrEqual => Condition::UnsignedLessOrEqual,
            Condition::SignedGreater => Condition::UnsignedGreater,
            Condition::SignedGreaterOrEqual => Condition::UnsignedGreaterOrEqual,
            same => same,
        };
        Some(Self { condition, left, right })
    }

    fn normalized(self, function: &Function) -> Self {
        self.narrowed(function).unwrap_or(self)
    }

    fn swapped(self) -> Option<Self> {
        let Operand::Value(left) = self.right else { return None };
        Some(Self { condition: self.condition.swapped(), left, right: Operand::Value(self.left) })
    }
}

const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;

/// The outcomes of a three-way comparison for which a condition holds.
fn outcomes(condition: Condition) -> u8 {
    use Condition::*;
    match condition {
        Equal => EQUAL,
        SignedLess | UnsignedLess => LESS,
        SignedLessOrEqual | UnsignedLessOrEqual => LESS | EQUAL,
        SignedGreater | UnsignedGreater => GREATER,
        SignedGreaterOrEqual | UnsignedGreaterOrEqual => GREATER | EQUAL,
        _ => LESS | GREATER,
    }
}

/// Whether a condition speaks of the signed order, or of the unsigned one. Equality speaks of both.
fn speaks_of(condition: Condition, signed: bool) -> bool {
    matches!(condition, Condition::Equal | Condition::NotEqual) || condition.is_signed() == signed
}

/// The least and the greatest that a value can be, read as unsigned and as signed.
#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub(crate) bounds: [(i128, i128); 2],
}

impl Range {
    fn of_bits(ty: Type, possible: u64) -> Self {
        let sign = sign_bit_of(ty);
        Self { bounds: [(0, possible.into()), (-i128::from(possible & sign), (possible & !sign).into())] }
    }

    fn of_operand(ty: Type, operand: Operand) -> Self {
        let Operand::Constant(constant) = operand else { return Self::of_bits(ty, mask_of(ty)) };
        Self {
            bounds: [i128::from(constant as u64 & mask_of(ty)), constant.into()].map(|bound| (bound, bound)),
        }
    }

    pub(crate) fn signed(self) -> (i64, i64) {
        (self.bounds[1].0 as i64, self.bounds[1].1 as i64)
    }

    fn restrict(&mut self, condition: Condition, other: Self) {
        let allowed = outcomes(condition);
        let strict = i128::from(allowed & EQUAL == 0);
        for signed in [false, true].into_iter().filter(|signed| speaks_of(condition, *signed)) {
            let ((low, high), (other_low, other_high)) =
                (&mut self.bounds[usize::from(signed)], other.bounds[usize::from(signed)]);
            let is_excluded =
                |bound: i128| allowed == LESS | GREATER && (other_low, other_high) == (bound, bound);
            if allowed & GREATER == 0 || is_excluded(*high) {
                *high = (other_high - strict).min(*high);
            }
            if allowed & LESS == 0 || is_excluded(*low) {
                *low = (other_low + strict).max(*low);
            }
        }
    }

    /// Where the value is not negative, both readings agree.
    fn reconcile(&mut self, ty: Type) {
        let [(unsigned_low, unsigned_high), (low, high)] = self.bounds;
        if low >= 0 || unsigned_high < sign_bit_of(ty).into() {
            self.bounds = [(low.max(unsigned_low), high.min(unsigned_high)); 2];
        }
    }
}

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
