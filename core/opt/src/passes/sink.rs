//! Moves computations towards their uses, so that paths that do not need them skip them, and so that the
//! code generator finds a comparison beside its branch.
//!
//! Blocks and their instructions are walked backwards, so that all uses of a value are met before it. It
//! then moves to the nearest block that dominates them, but never into a loop.

use cranelift_entity::SecondaryMap;
use embcc_ir::{BinaryOp, Block, Function, Inst, Value};

use crate::analysis::{Graph, Inspect, reset};

/// How far up the dominator tree a place for two uses is sought.
const CLIMB_LIMIT: usize = 24;

#[derive(Clone, Copy, Default)]
struct Uses {
    /// A block that dominates all that have been met.
    block: Option<Block>,
    /// The one met last, if it is no phi.
    latest: Option<Value>,
}

#[derive(Default)]
pub(crate) struct Sinker {
    uses: SecondaryMap<Value, Uses>,
}

impl Sinker {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &mut Graph) -> bool {
        graph.need_loops(function);
        reset(&mut self.uses, function.value_count());
        for phi in function.order.iter().flat_map(|block| function.phis(*block)) {
            function.phi_inputs(phi).for_each(|(from, input)| self.note_use(function, graph, input, from));
        }
        let mut has_changed = false;
        for &block in graph.cfg.reverse_postorder().iter().rev() {
            has_changed |= self.sweep(function, graph, block);
        }
        has_changed
    }

    fn note_use(&mut self, function: &Function, graph: &Graph, value: Value, block: Block) {
        let Some(home) = function.block_of(value) else { return };
        let above = core::iter::successors(self.uses[value].block.or(Some(block)), |block| {
            graph.dominators.parent(*block)
        });
        let common = above.take(CLIMB_LIMIT).find(|above| graph.dominators.dominates(*above, block));
        self.uses[value].block = Some(common.unwrap_or(home));
    }

    fn sweep(&mut self, function: &mut Function, graph: &Graph, block: Block) -> bool {
        let (mut has_changed, mut has_writes_after) = (false, false);
        let mut cursor = function.last(block);
        while let Some(value) = cursor.filter(|value| !matches!(function.inst(*value), Inst::Phi { .. })) {
            let inst = *function.inst(value);
            cursor = function.previous(value);
            if inst.is_pure() && self.uses[value].block.is_none() {
                function.remove(value);
                has_changed = true;
                continue;
            }
            if let Some(place) = self.better_place(function, graph, value, block, has_writes_after) {
                function.move_before(value, place);
                function.pass_notes_on(value);
                has_changed = true;
            }
            has_writes_after |=
                function.has_side_effects(value) && !matches!(inst, Inst::Branch { .. } | Inst::Switch(..));
            let comparison = bring_comparison(function, value);
            has_changed |= comparison.is_some();
            [value].into_iter().chain(comparison).for_each(|user| self.note_operands(function, graph, user));
        }
        has_changed
    }

    fn note_operands(&mut self, function: &Function, graph: &Graph, user: Value) {
        let Some(block) = function.block_of(user) else { return };
        for &operand in function.operands(user) {
            self.note_use(function, graph, operand, block);
            if function.block_of(operand) == Some(block) {
                self.uses[operand].latest = Some(user);
            }
        }
    }

    /// The instruction that `value` should move ahead of.
    fn better_place(
        &self,
        function: &Function,
        graph: &Graph,
        value: Value,
        home: Block,
        has_writes_after: bool,
    ) -> Option<Value> {
        let is_load = matches!(function.inst(value), Inst::Load { access, .. } if access.is_plain() && !has_writes_after);
        let mut target = self.uses[value].block.filter(|_| is_load || function.inst(value).is_pure())?;
        // Two operands kept alive for one result, or memory that may change, allow only a short move.
        let is_bound = is_load
            || function.operands(value).iter().filter(|operand| !function.inst(**operand).is_leaf()).count()
                > 1;
        for _ in 0..CLIMB_LIMIT {
            if target == home {
                return self.later_place(function, value, home);
            }
            let is_as_rare = graph.loops.innermost(target).is_none_or(|id| graph.loops.contains(id, home))
                && !graph.is_cycle_head(target);
            if is_as_rare && (!is_bound || graph.only_predecessor(target) == Some(home)) {
                return Some(function.after_phis(target));
            }
            target = graph.dominators.parent(target)?;
        }
        None
    }

    /// A counter steps as late as it can, so that its old and new values can share a register.
    fn later_place(&self, function: &Function, value: Value, home: Block) -> Option<Value> {
        let (BinaryOp::Add, counter, _) = function.with_constant(value)? else { return None };
        let Inst::Phi { .. } = function.inst(counter) else { return None };
        let mut place = self.uses[value].latest.unwrap_or(function.terminator(home));
        // What feeds a test stays next to it, where the test may reuse its flags.
        while let Some(previous) = function
            .previous(place)
            .filter(|previous| *previous != value && function.inst(*previous).is_pure())
            && function.operands(place).first() == Some(&previous)
            && matches!(
                function.inst(place),
                Inst::Branch { .. } | Inst::Select(_) | Inst::Compare(..) | Inst::Unary(..)
            )
        {
            place = previous;
        }
        Some(place).filter(|place| function.next(value) != Some(*place))
    }
}

/// Gives a branch or a selection its own copy of its comparison, just ahead of it.
fn bring_comparison(function: &mut Function, user: Value) -> Option<Value> {
    let (Inst::Branch { condition, .. } | Inst::Select([condition, ..])) = *function.inst(user) else {
        return None;
    };
    let comparison @ Inst::Compare(kind, [_, right]) = *function.inst(condition) else { return None };
    let is_cheap = function.block_of(condition) == function.block_of(user)
        || !kind.is_float() && function.inst(right).is_leaf();
    (is_cheap && function.previous(user) != Some(condition)).then(|| {
        let copy = function.add_before(comparison, function.ty(condition), user);
        function.set_origin(copy, function.origin(condition));
        function.inherit_name(copy, condition);
        function.operands_mut(user)[0] = copy;
        copy
    })
}
