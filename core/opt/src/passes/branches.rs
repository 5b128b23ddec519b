//! Tidies the graph: merges a block into its only predecessor, sends edges past blocks that only jump, and
//! reduces branches and switches that no longer choose.

use cranelift_entity::SecondaryMap;
use embcc_ir::{
    BinaryOp, Block, Condition, Function, Inst, JumpTableId, Likelihood, SymbolFlags, Type, Value,
};

use crate::analysis::{Graph, Inspect, reset};
use crate::edit::{Cursor, Edit, TailMover};
use crate::unit::Unit;

/// A reduced branch can allow more merging; this many rounds are tried.
const ROUND_LIMIT: usize = 4;
/// Phi inputs are searched linearly, so a phi with more than this many is given no more.
const INPUT_LIMIT: usize = 256;

#[derive(Default)]
pub(crate) struct Branches {
    /// Whether a block's phis are used other than by phis on the edges out of it. Empty until needed.
    has_lasting_phis: SecondaryMap<Block, bool>,
    mover: TailMover,
}

impl Branches {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &mut Graph, unit: &Unit<'_>) -> bool {
        let runs_on = unit.module.symbols[function.symbol].flags.contains(SymbolFlags::NAKED);
        let mut has_changed = false;
        for _ in 0..ROUND_LIMIT {
            let mut has_new_edges = merge_chains(function, graph, &mut self.mover);
            let mut has_reduced = false;
            self.has_lasting_phis.clear();
            for &block in graph.cfg.reverse_postorder().iter().rev() {
                if function.first(block).is_some() {
                    has_new_edges |= self.bypass_successors(function, graph, block);
                    has_reduced |= reduce_terminator(function, block, runs_on);
                }
            }
            if has_new_edges || has_reduced {
                has_changed = true;
                graph.invalidate();
                graph.refresh(function);
            }
            if !has_reduced {
                break;
            }
        }
        has_changed
    }

    fn bypass_successors(&mut self, function: &mut Function, graph: &Graph, block: Block) -> bool {
        if let Inst::IndirectJump(..) = function.inst(function.terminator(block)) {
            return false;
        }
        let mut has_changed = false;
        for index in 0..function.successors(block).len() {
            let empty = function.successors(block)[index];
            let Inst::Jump(target) = *function.inst(function.after_phis(empty)) else { continue };
            // A loop keeps its one way in and its one way back.
            let is_funnel = graph.is_cycle_head(target) && graph.only_predecessor(empty).is_none();
            if is_funnel || graph.is_cycle_head(empty) || self.has_lasting_phis(function, empty) {
                continue;
            }
            let first_phi = function.phis(target).next();
            if let Some(first_phi) = first_phi {
                let through = |function: &Function, phi| {
                    function.on_edge(function.on_edge(phi, empty, target), block, empty)
                };
                let agrees = |phi| through(function, phi) == function.on_edge(phi, block, target);
                if function.operands(first_phi).len() > INPUT_LIMIT
                    || function.successors(block).contains(&target) && !function.phis(target).all(agrees)
                {
                    continue;
                }
                let mut cursor = Cursor::over(function, target);
                while let Some(phi) = cursor.next_phi(function) {
                    function.set_phi_input(phi, block, through(function, phi));
                }
            }
            function.skip_notes(block, empty, target);
            function.successors_mut(block)[index] = target;
            has_changed = true;
        }
        has_changed
    }

    fn has_lasting_phis(&mut self, function: &Function, block: Block) -> bool {
        if function.phis(block).next().is_none() {
            return false;
        } else if self.has_lasting_phis.is_empty() {
            reset(&mut self.has_lasting_phis, function.block_count());
            for user in function.placed() {
                let mut edges = function.phi_inputs(user).map(|(from, _)| from);
                for &operand in function.operands(user) {
                    let edge = edges.next();
                    if let (Inst::Phi { .. }, Some(home)) =
                        (function.inst(operand), function.block_of(operand))
                    {
                        self.has_lasting_phis[home] |= edge != Some(home);
                    }
                }
            }
        }
        self.has_lasting_phis[block]
    }
}

/// Appends to each block the blocks that only it jumps to. Those are left empty.
fn merge_chains(function: &mut Function, graph: &Graph, mover: &mut TailMover) -> bool {
    let (mut has_merged, mut has_aliases) = (false, false);
    for &block in graph.cfg.reverse_postorder() {
        while let Some(jump) = function.last(block)
            && let Inst::Jump(next) = *function.inst(jump)
            && graph.only_predecessor(next).is_some()
        {
            let mut cursor = Cursor::over(function, next);
            while let Some(phi) = cursor.next_phi(function) {
                function.replace(phi, function.operands(phi)[0]);
                has_aliases = true;
            }
            function.remove(jump);
            mover.move_tail(function, function.after_phis(next), block);
            has_merged = true;
        }
    }
    if has_merged {
        mover.finish(function, function.value_count());
    }
    if has_aliases {
        function.resolve_aliases();
    }
    has_merged
}

/// A function that `runs_on` into the code after it does reach its end.
fn reduce_terminator(function: &mut Function, block: Block, runs_on: bool) -> bool {
    let is_never_reached =
        |block: Block| !runs_on && matches!(function.inst(function.after_phis(block)), Inst::Unreachable);
    let target = match *function.inst(function.terminator(block)) {
        Inst::Branch { targets: [first, second], .. } if first == second || is_never_reached(second) => first,
        Inst::Branch { targets: [first, second], .. } if is_never_reached(first) => second,
        Inst::Switch(selector, table) => return reduce_switch(function, block, selector, table),
        _ => return false,
    };
    function.set_terminator(block, Inst::Jump(target));
    true
}

/// Drops cases that do as the default does and joins neighbours; true if it is a switch no more.
fn reduce_switch(function: &mut Function, block: Block, selector: Value, table: JumpTableId) -> bool {
    let table = &mut function.jump_tables[table];
    let (default, mut kept) = (table.targets[0], 0);
    for index in 0..table.cases.len() {
        let (case, target) = (table.cases[index], table.targets[index + 1]);
        if target == default {
            continue;
        } else if target == table.targets[kept] && table.cases[kept - 1].high + 1 == case.low {
            table.cases[kept - 1].high = case.high;
        } else {
            (table.cases[kept], table.targets[kept + 1]) = (case, target);
            kept += 1;
        }
    }
    table.cases.truncate(kept);
    table.targets.truncate(kept + 1);
    let terminator = match (&table.cases[..], &table.targets[..]) {
        ([], _) => Inst::Jump(default),
        (&[case], &[_, target]) => {
            let condition =
                build_range_test(function, block, selector, case.low, case.high.wrapping_sub(case.low));
            Inst::Branch { condition, targets: [target, default], likelihood: Likelihood::Unknown }
        }
        _ => return false,
    };
    function.set_terminator(block, terminator);
    true
}

/// Asks, at the end of `block`, whether `value` is one of `low` to `low + span`, with wrapping.
pub(super) fn build_range_test(
    function: &mut Function,
    block: Block,
    mut value: Value,
    low: i64,
    span: i64,
) -> Value {
    let (ty, terminator) = (function.ty(value), function.terminator(block));
    if span != 0 && low != 0 {
        let shift = function.constant(ty, low.wrapping_neg() as u128);
        value = function.add_before(Inst::Binary(BinaryOp::Add, [value, shift]), ty, terminator);
    }
    let (condition, bound) =
        if span == 0 { (Condition::Equal, low) } else { (Condition::UnsignedLessOrEqual, span) };
    let bound = function.constant(ty, bound as u128);
    function.add_before(Inst::Compare(condition, [value, bound]), Type::I32, terminator)
}
