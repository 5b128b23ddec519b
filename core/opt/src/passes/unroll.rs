//! Unrolls small innermost loops whose number of iterations is constant.
//!
//! That number is found by running the loop's test on the constants that its counters start from. A short loop is
//! replaced by copies of its body, in which the counters then fold and arrays that they index can be promoted. A
//! long one with a tiny body gets two or four bodies for each test, if that many divide its length.

mod explain;

use alloc::vec::Vec;

use cranelift_entity::{EntitySet, SecondaryMap};
use embcc_ir::{Block, Function, Inst, Value};
use smallvec::SmallVec;

use self::explain::{Obstacle, Unrolled};
use crate::analysis::{Graph, Inspect, SimpleLoop, fold};
use crate::edit::{Duplicator, Edit};
use crate::unit::Unit;

/// The most copies that replace a loop, and their greatest cost together.
const COPY_LIMIT: u32 = 17;
const WHOLE_BUDGET: u32 = 100;
/// The greatest cost of the bodies that share one test.
const PARTIAL_BUDGET: u32 = 24;
/// No loop is followed for more iterations.
const ITERATION_LIMIT: u32 = 1024;
/// How much one run of the pass may add to a function.
const FUNCTION_BUDGET: u32 = 2000;
/// How many counters are followed, and through how many operations.
const COUNTER_LIMIT: usize = 4;
const EVALUATION_DEPTH: u32 = 4;

/// How far to unroll.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Whole,
    Partial,
}

#[derive(Default)]
pub(crate) struct Unroller {
    duplicator: Duplicator,
    /// The values that depend on nothing but counters and what is outside the loop.
    foreseen: EntitySet<Value>,
    /// The loop's blocks, with their terminators as they were.
    body: Vec<(Block, Inst)>,
    /// The copy of each block in the iteration being made.
    copies: SecondaryMap<Block, Option<Block>>,
}

/// The phis of a header that are constant in some iteration, with their bits in it.
type Counters = SmallVec<[(Value, u128); COUNTER_LIMIT]>;

impl Unroller {
    pub(crate) fn run(
        &mut self,
        function: &mut Function,
        graph: &mut Graph,
        unit: &Unit<'_>,
        extent: Extent,
    ) -> bool {
        if !graph.has_cycle() {
            return false;
        }
        graph.need_loops(function);
        self.foreseen.clear();
        let mut budget = FUNCTION_BUDGET;
        // Later headers come first, so that no copy leads to a loop that is still to be unrolled.
        for id in graph.loops.all() {
            let origin = function.origin(function.terminator(graph.loops.header(id)));
            let shape = SimpleLoop::of(graph, id).ok_or(Obstacle::Shape);
            let verdict = shape.and_then(|shape| self.unroll(function, graph, shape, extent, budget));
            budget = budget.saturating_sub(verdict.map_or(0, |made| made.copies * made.cost));
            explain::verdict(function, unit, origin, extent, verdict);
        }
        self.duplicator.finish(function, graph)
    }

    fn unroll(
        &mut self,
        function: &mut Function,
        graph: &Graph,
        shape: SimpleLoop,
        extent: Extent,
        budget: u32,
    ) -> Result<Unrolled, Obstacle> {
        let start_of = |phi| Some((phi, function.as_bits(function.on_edge(phi, shape.entry, shape.header))?));
        let is_counter = |&(phi, bits): &(Value, u128)| step(function, shape, &[(phi, bits)], phi).is_some();
        let counters: Counters =
            function.phis(shape.header).filter_map(start_of).filter(is_counter).take(COUNTER_LIMIT).collect();
        let cost = self.cost_of_body(function, graph, shape, &counters).ok_or(Obstacle::Body)?;
        if counters.is_empty() {
            return Err(Obstacle::NoCounter);
        }
        let most = match extent {
            Extent::Whole => COPY_LIMIT.min(WHOLE_BUDGET.min(budget) / cost + 1),
            Extent::Partial => {
                (2 * cost <= PARTIAL_BUDGET.min(budget)).then_some(ITERATION_LIMIT).ok_or(Obstacle::Body)?
            }
        };
        let ([test, inside, outside], length) = shape
            .tests(function, graph)
            .find_map(|edges| Some((edges, iterations(function, shape, counters.clone(), edges, most)?)))
            .ok_or(Obstacle::Length { cost, most })?;
        let terminated = |block: &Block| (*block, *function.inst(function.terminator(*block)));
        self.body.clear();
        self.body.extend(shape.blocks(graph).iter().map(terminated));
        let (copies, mut from, last_test) = match extent {
            Extent::Whole => (length, shape.entry, Inst::Jump(outside)),
            Extent::Partial => {
                let factor =
                    [4, 2].into_iter().find(|factor| length % factor == 0 && factor * cost <= PARTIAL_BUDGET);
                (factor.ok_or(Obstacle::Body)? - 1, shape.latch, terminated(&test).1)
            }
        };
        for remaining in (0..copies).rev() {
            let ending = if remaining == 0 { last_test } else { Inst::Jump(inside) };
            from = self.copy_iteration(function, graph, from, (test, ending)).unwrap_or(from);
        }
        if extent == Extent::Partial {
            let stays = function
                .successors(test)
                .iter()
                .copied()
                .find(|target| *target != outside)
                .ok_or(Obstacle::Shape)?;
            function.set_terminator(test, Inst::Jump(stays));
        }
        Ok(Unrolled { length, copies, cost })
    }

    /// What one copy would cost once the counters are folded; none if the loop is not to be copied.
    fn cost_of_body(
        &mut self,
        function: &Function,
        graph: &Graph,
        shape: SimpleLoop,
        counters: &Counters,
    ) -> Option<u32> {
        self.foreseen.extend(counters.iter().map(|(phi, _)| *phi));
        let mut cost = 1;
        for value in shape.blocks(graph).iter().flat_map(|block| function.insts(*block)) {
            let is_foreseen = function.operands(value).iter().all(|operand| {
                self.foreseen.contains(*operand) || !graph.is_inside(function, shape.id, *operand)
            });
            match function.inst(value) {
                inst if inst.is_pure() && is_foreseen => _ = self.foreseen.insert(value),
                Inst::Branch { .. } if is_foreseen => {}
                Inst::Phi { .. }
                | Inst::Load { .. }
                | Inst::Store { .. }
                | Inst::Jump(_)
                | Inst::Branch { .. } => cost += function.cost(value),
                inst if inst.is_pure() && function.ty(value) <= function.pointer => {
                    cost += function.cost(value)
                }
                // It may take many instructions, or a call of the runtime.
                inst if inst.is_pure() => cost += 2,
                _ => return None,
            }
            if cost > WHOLE_BUDGET {
                return None;
            }
        }
        // A loop that does nothing is there to take time.
        (cost > 1).then_some(cost)
    }

    /// Leads `from` through a copy of the body whose test has another terminator, and gives the copy of the latch.
    fn copy_iteration(
        &mut self,
        function: &mut Function,
        graph: &Graph,
        from: Block,
        (test, ending): (Block, Inst),
    ) -> Option<Block> {
        let mut last = None;
        for (index, &(block, terminator)) in self.body.iter().enumerate() {
            let predecessors: SmallVec<[Block; 4]> = if index == 0 {
                SmallVec::from_slice(&[from])
            } else {
                let copies = graph.cfg.predecessors(block).iter().filter_map(|source| self.copies[*source]);
                copies.filter(|copy| function.successors(*copy).contains(&block)).collect()
            };
            let terminator = if block == test { ending } else { terminator };
            last = (!predecessors.is_empty())
                .then(|| self.duplicator.duplicate(function, block, &predecessors, terminator));
            self.copies[block] = last;
        }
        last
    }
}

fn evaluate(function: &Function, counters: &[(Value, u128)], value: Value, depth: u32) -> Option<u128> {
    let known = counters.iter().find(|(phi, _)| *phi == value).map(|(_, bits)| *bits);
    known.or_else(|| function.as_bits(value)).or_else(|| {
        let depth = depth.checked_sub(1)?;
        fold(function, value, |operand| evaluate(function, counters, operand, depth))
    })
}

/// The bits of a counter in the next iteration.
fn step(function: &Function, shape: SimpleLoop, counters: &[(Value, u128)], phi: Value) -> Option<u128> {
    evaluate(function, counters, function.on_edge(phi, shape.latch, shape.header), EVALUATION_DEPTH)
}

/// How often a test is reached until it leaves the loop, if that is at most `most` times.
fn iterations(
    function: &Function,
    shape: SimpleLoop,
    mut counters: Counters,
    [test, inside, _]: [Block; 3],
    most: u32,
) -> Option<u32> {
    let Inst::Branch { condition, targets, .. } = *function.inst(function.terminator(test)) else {
        return None;
    };
    for count in 1..=most {
        if targets[usize::from(evaluate(function, &counters, condition, EVALUATION_DEPTH)? == 0)] != inside {
            return Some(count);
        }
        let stepped = |&(phi, _): &(Value, u128)| Some((phi, step(function, shape, &counters, phi)?));
        counters = counters.iter().filter_map(stepped).collect();
    }
    None
}
