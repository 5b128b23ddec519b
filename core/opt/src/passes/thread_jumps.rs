//! Sends an edge past a test whose outcome is known on it.
//!
//! The test ends a small block where paths meet. It is evaluated for each way in, with the phis' inputs from
//! there and the facts that hold there. The predecessors that agree on a target share a copy of the block.

use alloc::vec::Vec;

use embcc_base::OptLevel;
use embcc_ir::{Block, Function, Inst, UnaryOp, Value};

use crate::analysis::{Facts, Graph, Inspect, Operand, Point, Test, fold};
use crate::edit::Duplicator;
use crate::unit::Unit;

/// The cost of a block that is worth copying to save a test, when optimizing for speed and otherwise.
const COPY_BUDGETS: [u32; 2] = [8, 1];
/// Phi inputs are searched linearly, so a block with more predecessors than this is left alone.
const PREDECESSOR_LIMIT: usize = 256;
/// How many operations deep a condition is evaluated.
const EVALUATION_DEPTH: u32 = 3;

#[derive(Default)]
pub(crate) struct Threader {
    facts: Facts,
    duplicator: Duplicator,
    /// The block with the test, where it goes, and the predecessor for which it does.
    threads: Vec<[Block; 3]>,
    predecessors: Vec<Block>,
}

/// An edge into a block with a test.
struct Edge<'pass> {
    function: &'pass Function,
    graph: &'pass Graph,
    unit: &'pass Unit<'pass>,
    facts: &'pass mut Facts,
    from: Block,
    block: Block,
}

impl Threader {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &mut Graph, unit: &Unit<'_>) -> bool {
        graph.need_dominators(function);
        self.facts.start(function);
        self.threads.clear();
        let budget = COPY_BUDGETS[usize::from(unit.options.level != OptLevel::Speed)];
        for &from in graph.dominators.preorder() {
            self.facts.enter(function, graph, from);
            for &block in function.successors(from) {
                // Going past the head of a loop would give the loop a second way in.
                if (2..=PREDECESSOR_LIMIT).contains(&graph.cfg.predecessors(block).len())
                    && !graph.is_cycle_head(block)
                    && Duplicator::can_copy(function, block, budget)
                    && let Some(target) =
                        (Edge { function, graph, unit, facts: &mut self.facts, from, block }).target()
                {
                    self.threads.push([block, target, from]);
                }
            }
        }
        self.threads.sort_unstable();
        self.threads.dedup();
        for group in self.threads.chunk_by(|first, second| first[..2] == second[..2]) {
            self.predecessors.clear();
            self.predecessors.extend(group.iter().map(|[.., from]| *from));
            self.duplicator.duplicate(function, group[0][0], &self.predecessors, Inst::Jump(group[0][1]));
        }
        self.duplicator.finish(function, graph)
    }
}

impl Edge<'_> {
    fn target(&mut self) -> Option<Block> {
        let function = self.function;
        match *function.inst(function.terminator(self.block)) {
            Inst::Branch { condition, targets, .. } => {
                let holds = match self.constant(condition, EVALUATION_DEPTH) {
                    Some(bits) => bits != 0,
                    None => self.decide(Test::of(function, self.before_block(condition)?)?)?,
                };
                Some(targets[usize::from(!holds)])
            }
            Inst::Switch(selector, table) => {
                let bits = self.constant(selector, EVALUATION_DEPTH)?;
                Some(function.jump_tables[table].target_for(function.ty(selector).sign_extend(bits) as i64))
            }
            _ => None,
        }
    }

    /// What `value` is on this edge, unless the block itself computes it.
    fn before_block(&self, value: Value) -> Option<Value> {
        let known = self.function.on_edge(value, self.from, self.block);
        (self.function.block_of(known) != Some(self.block)).then_some(known)
    }

    fn decide(&mut self, test: Test) -> Option<bool> {
        self.facts.decide(Point::on_edge(self.function, self.graph, self.from, self.block), self.unit, test)
    }

    /// The bits of `value` on this edge, if they are certain.
    fn constant(&mut self, value: Value, depth: u32) -> Option<u128> {
        let function = self.function;
        if let Some(known) = self.before_block(value) {
            return function.as_bits(known);
        }
        // Edges that bring different constants may come to share a copy, in which the value is no constant.
        if let Inst::Unary(UnaryOp::IsConstant, _) = function.inst(value) {
            return None;
        }
        let depth = depth.checked_sub(1)?;
        fold(function, value, |operand| self.constant(operand, depth)).or_else(|| {
            let Inst::Compare(condition, [left, right]) = *function.inst(value) else { return None };
            let test = Test::new(function, condition, left, right)?;
            let mut test = test.narrowed(function).unwrap_or(test);
            test.left = self.before_block(test.left)?;
            if let Operand::Value(right) = test.right {
                test = Test::new(function, test.condition, test.left, self.before_block(right)?)?;
            }
            self.decide(test).map(u128::from)
        })
    }
}
