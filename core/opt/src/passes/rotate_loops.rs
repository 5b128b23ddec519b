//! Moves a loop's test to its end, so that an iteration takes one branch and the body is sure to run.
//!
//! The edges into the loop get a copy of its header. The original is then reached only from inside. When size
//! matters, that is done only where the copy folds away.

use alloc::vec::Vec;

use embcc_base::OptLevel;
use embcc_ir::{Block, Function, Inst, Loop, Value};

use crate::analysis::{Graph, Inspect};
use crate::edit::Duplicator;
use crate::unit::Unit;

/// The cost of a header that is worth copying.
const HEADER_BUDGET: u32 = 12;

#[derive(Default)]
pub(crate) struct Rotator {
    duplicator: Duplicator,
    chosen: Vec<Loop>,
    entries: Vec<Block>,
}

impl Rotator {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &mut Graph, unit: &Unit<'_>) -> bool {
        if !graph.has_cycle() {
            return false;
        }
        graph.need_loops(function);
        self.chosen.clear();
        self.chosen.extend(graph.loops.all().filter(|id| is_tested_on_top(function, graph, *id)));
        if unit.options.level == OptLevel::Size {
            self.chosen.retain(|id| is_entered_for_certain(function, graph, *id));
        }
        // Later headers come first, so that a copied header never leads to one that is still to be rotated.
        for &id in &self.chosen {
            let header = graph.loops.header(id);
            self.entries.clear();
            self.entries.extend(graph.entries(id));
            self.duplicator.duplicate(
                function,
                header,
                &self.entries,
                *function.inst(function.terminator(header)),
            );
        }
        self.duplicator.finish(function, graph)
    }
}

fn is_tested_on_top(function: &Function, graph: &Graph, id: Loop) -> bool {
    let header = graph.loops.header(id);
    let is_inside = |block: Block| graph.loops.contains(id, block);
    let exits = |block: Block| function.successors(block).iter().any(|target| !is_inside(*target));
    matches!(function.inst(function.terminator(header)), Inst::Branch { .. })
        && exits(header)
        && !graph.cfg.predecessors(header).iter().any(|latch| is_inside(*latch) && exits(*latch))
        && Duplicator::can_copy(function, header, HEADER_BUDGET)
}

/// Whether the header only compares what are constants on the way in, so that its copy will vanish.
fn is_entered_for_certain(function: &Function, graph: &Graph, id: Loop) -> bool {
    let header = graph.loops.header(id);
    let Some(entry) = graph.only_entry(id) else { return false };
    let is_known = |operand: &Value| {
        function.as_bits(function.on_edge(*operand, entry, header)).is_some()
            || function.block_of(*operand) == Some(header) && function.inst(*operand).is_pure()
    };
    let mut body = function.insts(header).filter(|value| !matches!(function.inst(*value), Inst::Phi { .. }));
    body.all(|value| {
        (function.inst(value).is_pure() || function.inst(value).is_terminator())
            && function.operands(value).iter().all(is_known)
    })
}
