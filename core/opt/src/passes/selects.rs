//! Replaces a branch by selections when its arms are tiny and only choose the inputs of a few phis.

use embcc_base::OptLevel;
use embcc_ir::{BinaryOp, Block, Function, Inst, Likelihood, Value};
use smallvec::SmallVec;

use crate::analysis::{Graph, Inspect};
use crate::edit::Edit;
use crate::unit::Unit;

/// How many selections and speculated instructions may stand in for one branch at most.
const BUDGET: u32 = 4;
/// Phi inputs are searched linearly, so a block with more predecessors than this is left alone.
const PREDECESSOR_LIMIT: usize = 64;

pub(crate) fn run(function: &mut Function, graph: &mut Graph, unit: &Unit<'_>) -> bool {
    let is_for_speed = unit.options.level == OptLevel::Speed;
    let budget = if is_for_speed { unit.options.machine.selections_per_branch } else { BUDGET };
    let blocks = graph.cfg.reverse_postorder().iter().rev();
    let has_changed = blocks
        .fold(false, |has_changed, block| convert(function, graph, *block, budget).is_some() | has_changed);
    if has_changed {
        graph.invalidate();
    }
    has_changed
}

/// Where an arm leads and what it costs, if it is safe to run whatever the condition.
fn speculation(function: &Function, graph: &Graph, arm: Block) -> Option<(Block, u32)> {
    graph.only_predecessor(arm)?;
    let mut cost = 0;
    for value in function.insts(arm).take(BUDGET as usize + 2) {
        match *function.inst(value) {
            Inst::Jump(target) => return Some((target, cost)),
            Inst::Binary(op, _) if op.is_division() || op == BinaryOp::Multiply => return None,
            // Materializing a comparison in order to select it costs more than the branch.
            Inst::FrameAddress(_) | Inst::Compare(..) => return None,
            inst if inst.is_pure() && is_in_register(function, value) => cost += function.cost(value),
            _ => return None,
        }
    }
    None
}

/// Whether a value and its operands are integers of at most a register's width.
fn is_in_register(function: &Function, value: Value) -> bool {
    function
        .operands(value)
        .iter()
        .take(3)
        .chain([&value])
        .all(|value| function.ty(*value) <= function.pointer)
}

fn convert(function: &mut Function, graph: &Graph, block: Block, budget: u32) -> Option<()> {
    let branch = function.terminator(block);
    let Inst::Branch { condition, targets, likelihood: Likelihood::Unknown } = *function.inst(branch) else {
        return None;
    };
    let (join, sources, cost) = match targets.map(|arm| speculation(function, graph, arm)) {
        [Some((join, first)), Some((same, second))] if same == join => (join, targets, first + second),
        [Some((join, cost)), _] if join == targets[1] => (join, [targets[0], block], cost),
        [_, Some((join, cost))] if join == targets[0] => (join, [block, targets[1]], cost),
        _ => return None,
    };
    if graph.cfg.predecessors(join).len() > PREDECESSOR_LIMIT || targets[0] == targets[1] {
        return None;
    }
    let inputs_of = |phi: Value| (phi, sources.map(|from| function.on_edge(phi, from, join)));
    let phis: SmallVec<[(Value, [Value; 2]); 8]> = function.phis(join).map(inputs_of).collect();
    let chosen = phis.iter().filter(|(_, [first, second])| first != second).map(|(phi, _)| *phi);
    if cost + chosen.clone().count() as u32 > budget
        || !chosen.clone().all(|phi| is_in_register(function, phi))
    {
        return None;
    }
    for arm in sources.into_iter().filter(|arm| *arm != block) {
        while let Some(value) = function.first(arm).filter(|value| !function.inst(*value).is_terminator()) {
            function.move_before(value, branch);
        }
        function.skip_notes(block, arm, join);
    }
    for (phi, [first, second]) in phis {
        let select = Inst::Select([condition, first, second]);
        let input =
            if first == second { first } else { function.add_before(select, function.ty(phi), branch) };
        function.set_phi_input(phi, block, input);
    }
    function.set_terminator(block, Inst::Jump(join));
    Some(())
}
