//! Folds constants, applies identities and shares equal computations, in one walk of the dominator tree.
//!
//! Operands are met ahead of their users, so each is already as simple as it gets. A rule gives a value to
//! stand for an instruction; what it builds on the way is simplified and shared in turn. Branches are folded
//! as they are met, so that blocks behind dead edges are skipped and phis lose their inputs in the same walk.
//!
//! The rules are in the files beside this one. Apart from constant folding, they leave `I128` alone.

mod arithmetic;
mod bitwise;
mod bytes;
mod comparisons;
mod control;
mod conversions;
mod division;
mod library;
mod memory;

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_base::HashMap;
use embcc_ir::{BinaryOp, Block, Condition, Extension, Function, Inst, Type, UnaryOp, Value, evaluate};

use self::control::Progress;
use crate::analysis::{Facts, Graph, Inspect, Memory, Record, reset};
use crate::edit::{Cursor, clear_table};
use crate::unit::Unit;

/// How many rules may fire on behalf of one instruction.
const FUEL: u32 = 40;

/// What is done besides simplifying.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Plain,
    /// Reuses what memory is known to hold.
    Loads,
    /// Expands divisions and narrows comparisons, which would hide them from other rules.
    Strength,
}

#[derive(Default)]
pub(crate) struct Scratch {
    facts: Facts,
    memory: Memory,
    /// The newest instruction that computes each expression.
    numbers: HashMap<(u64, u64), Value>,
    /// Roughly; they only ever decide whether a rule pays.
    uses: SecondaryMap<Value, u32>,
    progress: SecondaryMap<Block, Progress>,
    dead_edges: Vec<Block>,
    /// The loads that no dominating access made redundant.
    loads: Vec<Record>,
}

impl Scratch {
    pub(crate) fn run(
        &mut self,
        function: &mut Function,
        graph: &mut Graph,
        unit: &Unit<'_>,
        mode: Mode,
    ) -> bool {
        graph.need_dominators(function);
        self.facts.start(function);
        clear_table(&mut self.numbers, function);
        reset(&mut self.progress, function.block_count());
        reset(&mut self.uses, function.value_count());
        function
            .placed()
            .flat_map(|user| function.operands(user))
            .for_each(|operand| self.uses[*operand] += 1);
        if mode == Mode::Loads {
            self.memory.start(function, graph, unit);
        }
        let block = function.entry();
        let (place, may_share) = (function.terminator(block), !unit.summaries[function.symbol].may_resume);
        let mut simplifier = Simplifier {
            function,
            graph,
            unit,
            scratch: self,
            mode,
            may_share,
            block,
            place,
            fuel: 0,
            has_changed: false,
            has_cut_edges: false,
        };
        for &block in graph.dominators.preorder() {
            simplifier.visit_block(block);
        }
        simplifier.merge_loads();
        let Simplifier { has_changed, has_cut_edges, .. } = simplifier;
        if has_cut_edges {
            graph.invalidate();
            graph.refresh(function);
        }
        if has_changed {
            function.resolve_aliases();
        }
        has_changed || has_cut_edges
    }
}

struct Simplifier<'pass> {
    function: &'pass mut Function,
    graph: &'pass Graph,
    unit: &'pass Unit<'pass>,
    scratch: &'pass mut Scratch,
    mode: Mode,
    may_share: bool,
    block: Block,
    /// The instruction being simplified, ahead of which new ones go.
    place: Value,
    fuel: u32,
    has_changed: bool,
    has_cut_edges: bool,
}

impl Simplifier<'_> {
    fn visit_block(&mut self, block: Block) {
        self.block = block;
        if !self.enter_block() {
            return;
        }
        self.scratch.facts.enter(self.function, self.graph, block);
        if self.mode == Mode::Loads {
            self.scratch.memory.enter(block);
        }
        let mut cursor = Cursor::over(self.function, block);
        while let Some(value) = cursor.next(self.function) {
            (self.place, self.fuel) = (value, FUEL);
            self.function.resolve_operands(value);
            if let Some(better) = self.visit(value).filter(|better| *better != value) {
                self.replace(value, better);
            }
        }
    }

    /// Simplifies an instruction in place, or gives a value to stand for it.
    #[inline]
    fn visit(&mut self, value: Value) -> Option<Value> {
        let (inst, ty) = (*self.function.inst(value), self.function.ty(value));
        match inst {
            _ if inst.is_pure() => {
                let simpler = self.fold_into_phi(value).or_else(|| self.rewrite(inst, ty));
                return Some(simpler.unwrap_or_else(|| self.share(inst, ty, Some(value))));
            }
            Inst::Phi { .. } => return self.phi(value),
            Inst::Load { .. } => return self.load(value),
            Inst::Store { .. } => self.store(value),
            Inst::MemoryCopy(..) | Inst::MemoryFill(..) => self.copy_or_fill(value),
            Inst::Call { .. } => {
                self.pass_write(value);
                return self.call(value);
            }
            Inst::Branch { .. } => self.branch(value),
            Inst::Switch(..) => self.switch(value),
            _ => self.pass_write(value),
        }
        None
    }

    fn replace(&mut self, value: Value, better: Value) {
        self.scratch.uses[better] += self.scratch.uses[value];
        if self.inst(value).is_pure() {
            for operand in self.function.operands(value) {
                self.scratch.uses[*operand] = self.scratch.uses[*operand].saturating_sub(1);
            }
        }
        self.function.replace(value, better);
        self.has_changed = true;
    }

    /// A simpler value for a pure instruction, if a rule has one.
    fn rewrite(&mut self, inst: Inst, ty: Type) -> Option<Value> {
        self.fuel = self.fuel.checked_sub(1)?;
        match inst {
            Inst::Unary(op, operand) => self.rewrite_unary(op, ty, operand),
            Inst::Binary(op, [left, right]) => self.rewrite_binary(op, ty, left, right),
            Inst::Compare(condition, [left, right]) => self.rewrite_compare(condition, ty, left, right),
            Inst::Select([condition, first, second]) => self.rewrite_select(ty, condition, first, second),
            _ => None,
        }
    }

    fn rewrite_binary(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Option<Value> {
        use BinaryOp::*;
        match (self.bits(left), self.bits(right)) {
            (Some(left), Some(right)) => {
                return evaluate::binary(op, ty, left, right).map(|bits| self.function.constant(ty, bits));
            }
            (Some(_), None) if op.is_commutative() => return Some(self.binary(op, right, left)),
            _ => {}
        }
        match op {
            _ if self.inst(right) == Inst::Undefined => {
                let zero = self.constant(self.function.ty(right), 0);
                Some(self.binary(op, left, zero))
            }
            FloatMultiply | FloatDivide => self.float_scaling(op, ty, left, right),
            _ if ty > Type::I64 => None,
            Add => self.add(ty, left, right),
            Subtract => self.subtract(ty, left, right),
            Multiply => self.multiply(ty, left, right),
            And => self.and(ty, left, right),
            Or | Xor => self.or_or_xor(op, ty, left, right),
            _ if op.is_shift() => self.shift(op, ty, left, right),
            _ if op.is_division() => self.divide(op, ty, left, right),
            _ => None,
        }
    }

    /// The value of a pure instruction that no rule applies to: a dominating twin, or else `existing`, or
    /// else a new instruction.
    fn share(&mut self, inst: Inst, ty: Type, existing: Option<Value>) -> Value {
        let key = self.key_of_extreme(inst, ty).or_else(|| key_of(inst, ty)).filter(|_| self.may_share);
        // A comparison is cheaper to repeat than to keep, since a branch uses it directly.
        if let Some(twin) = key.and_then(|key| self.twin(key, matches!(inst, Inst::Compare(..)))) {
            return twin;
        }
        let value = existing.unwrap_or_else(|| {
            let value = self.function.add_before(inst, ty, self.place);
            self.function.operands(value).iter().for_each(|operand| self.scratch.uses[*operand] += 1);
            self.has_changed = true;
            value
        });
        if self.scratch.facts.bits.note(self.function, value) == 0 {
            return self.constant(ty, 0);
        }
        self.scratch.numbers.extend(key.map(|key| (key, value)));
        value
    }

    /// A choice between the operands of its own comparison is the same whichever copy of that it uses.
    #[inline]
    fn key_of_extreme(&self, inst: Inst, ty: Type) -> Option<(u64, u64)> {
        let Inst::Select([condition, first, second]) = inst else { return None };
        let Inst::Compare(condition, compared) = self.inst(condition) else { return None };
        (compared == [first, second] || compared == [second, first])
            .then(|| pack([EXTREME_KIND, condition as u8, ty as u8], [first, second, compared[0]]))
    }

    fn twin(&self, key: (u64, u64), must_be_local: bool) -> Option<Value> {
        let twin = *self.scratch.numbers.get(&key)?;
        let home = self.function.block_of(twin)?;
        (home == self.block || !must_be_local && self.graph.dominators.dominates(home, self.block))
            .then_some(twin)
    }

    fn build(&mut self, inst: Inst, ty: Type) -> Value {
        self.rewrite(inst, ty).unwrap_or_else(|| self.share(inst, ty, None))
    }

    fn constant(&mut self, ty: Type, value: i64) -> Value {
        self.function.constant(ty, value as u128)
    }

    fn unary(&mut self, op: UnaryOp, ty: Type, operand: Value) -> Value {
        self.build(Inst::Unary(op, operand), ty)
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.build(Inst::Binary(op, [left, right]), self.function.ty(left))
    }

    fn binary_with(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.constant(self.function.ty(left), right);
        self.binary(op, left, right)
    }

    fn compare_with(&mut self, condition: Condition, ty: Type, left: Value, right: i64) -> Value {
        let right = self.constant(self.function.ty(left), right);
        self.build(Inst::Compare(condition, [left, right]), ty)
    }

    fn resize(&mut self, value: Value, ty: Type, extension: Extension) -> Value {
        match extension {
            _ if self.function.ty(value) == ty => value,
            _ if self.function.ty(value) > ty => self.unary(UnaryOp::Truncate, ty, value),
            Extension::Zero => self.unary(UnaryOp::ZeroExtend, ty, value),
            Extension::Sign => self.unary(UnaryOp::SignExtend, ty, value),
        }
    }

    #[inline]
    fn inst(&self, value: Value) -> Inst {
        *self.function.inst(value)
    }

    /// The bits of a constant. What is undefined is taken as zero.
    #[inline]
    fn bits(&self, value: Value) -> Option<u128> {
        if let Inst::Undefined = self.function.inst(value) { Some(0) } else { self.function.as_bits(value) }
    }

    /// The bits of an integer that may be set.
    #[inline]
    fn possible(&self, value: Value) -> u64 {
        self.scratch.facts.bits.possible(self.function, value)
    }

    fn is_boolean(&self, value: Value) -> bool {
        self.function.ty(value) <= Type::I64 && self.possible(value) <= 1
    }

    #[inline]
    fn has_one_use(&self, value: Value) -> bool {
        self.scratch.uses[value] <= 1
    }
}

/// An operation with its type and its operands, packed for hashing.
#[inline]
fn key_of(inst: Inst, ty: Type) -> Option<(u64, u64)> {
    let (kind, op, operands) = match inst {
        Inst::Unary(op, operand) => (0, op as u8, [operand; 3]),
        Inst::Binary(op, [left, right]) if op.is_commutative() && left > right => {
            (1, op as u8, [right, left, left])
        }
        Inst::Binary(op, [left, right]) => (1, op as u8, [left, right, right]),
        Inst::Compare(condition, [left, right]) => (2, condition as u8, [left, right, right]),
        Inst::Select(operands) => (3, 0, operands),
        Inst::ThreadLocalAddress(symbol) => (4, 0, [Value::from_u32(symbol.as_u32()); 3]),
        _ => return None,
    };
    Some(pack([kind, op, ty as u8], operands))
}

/// The kinds in the keys of a call, and of a minimum or maximum.
const CALL_KIND: u8 = 5;
const EXTREME_KIND: u8 = 6;

#[inline]
fn pack([kind, op, ty]: [u8; 3], operands: [Value; 3]) -> (u64, u64) {
    let [first, second, third] = operands.map(|operand| u64::from(operand.as_u32()));
    (first << 32 | u64::from(u32::from_le_bytes([kind, op, ty, 0])), second << 32 | third)
}
