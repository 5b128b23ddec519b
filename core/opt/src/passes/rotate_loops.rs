//! Moves a loop's test to its end, so that an iteration takes one branch and the body is sure to run.
//!
//! The edges into the loop get a copy of its header. The original is then reached only from inside.

use alloc::vec::Vec;

use embcc_ir::{Block, Function, Inst, Loop};

use crate::analysis::{Graph, Inspect};
use crate::edit::Duplicator;

/// The cost of a header that is worth copying.
const HEADER_BUDGET: u32 = 12;

#[derive(Default)]
pub(crate) struct Rotator {
    duplicator: Duplicator,
    chosen: Vec<Loop>,
    entries: Vec<Block>,
}

impl Rotator {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &mut Graph) -> bool {
        if !graph.has_cycle() {
            return false;
        }
        graph.need_loops(function);
        self.chosen.clear();
        self.chosen.extend(graph.loops.all().filter(|id| is_tested_on_top(function, graph, *id)));
        // Later headers come first, so that a copied header never leads to one that is still to be rotated.
        for &id in &self.chosen {
            let header = graph.loops.header(id);
            self.entries.clear();
            self.entries.extend(
                graph.cfg.predecessors(header).iter().filter(|from| !graph.loops.contains(id, **from)),
            );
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
