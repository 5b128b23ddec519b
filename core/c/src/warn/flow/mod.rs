//! The warnings that depend on which way control can go.
//!
//! They share a small graph of the function, made from its tree. The IR would not do: it has lost the names and
//! the written order, and differs from one level of optimization to the next.

mod build;
mod fallthrough;
mod returns;
mod uninitialized;

use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::{Position, Warning};

use super::Analysis;
use crate::tree::{ExprId, LabelId, LocalId};
use crate::unit::{FunctionDefinition, GlobalFlags};

/// An index into [`Graph::blocks`]. The first ones are those of the labels, in their order.
type BlockId = usize;

/// Something that happens in a block.
#[derive(Clone, Copy)]
enum Event {
    /// A local's declaration leaves it without a value.
    Unset(LocalId),
    Set(LocalId),
    Read(LocalId, Position),
    OutOfBounds(ExprId),
    /// The function calls itself.
    Recursion(Position),
    Return(Position),
}

#[derive(Clone, Default)]
struct Block {
    events: Range<usize>,
    /// After a condition, where it goes if that holds and then if not.
    successors: Range<usize>,
    /// The condition that ends it, unless that may be a constant in disguise.
    condition: Option<Position>,
    is_reachable: bool,
}

/// A `case` that the statement before it may run into.
#[derive(Clone, Copy)]
struct Fall {
    from: BlockId,
    last_statement: Position,
    label: LabelId,
}

/// Its buffers are kept from one function to the next.
#[derive(Default)]
pub(super) struct Graph {
    blocks: Vec<Block>,
    /// The blocks in the order of the source, from the entry to the one that holds the closing brace.
    order: Vec<BlockId>,
    events: Vec<Event>,
    successors: Vec<BlockId>,
    falls: Vec<Fall>,
}

impl Graph {
    fn events(&self, block: BlockId) -> &[Event] {
        &self.events[self.blocks[block].events.clone()]
    }

    fn successors(&self, block: BlockId) -> &[BlockId] {
        &self.successors[self.blocks[block].successors.clone()]
    }

    fn reachable(&self) -> impl Iterator<Item = BlockId> {
        self.order.iter().copied().filter(|&block| self.blocks[block].is_reachable)
    }

    fn reachable_events(&self) -> impl Iterator<Item = Event> {
        self.reachable().flat_map(|block| self.events(block)).copied()
    }

    /// Which blocks can be entered, if only those that `is_passable` accepts can be left.
    fn search(&self, is_passable: impl Fn(BlockId) -> bool) -> Vec<bool> {
        let (mut is_seen, mut waiting) = (alloc::vec![false; self.blocks.len()], alloc::vec![self.order[0]]);
        while let Some(block) = waiting.pop() {
            if !core::mem::replace(&mut is_seen[block], true) && is_passable(block) {
                waiting.extend(self.successors(block));
            }
        }
        is_seen
    }
}

impl Analysis<'_> {
    #[inline]
    pub(super) fn check_flow(&mut self, definition: FunctionDefinition) {
        let flags = self.unit.globals[definition.global].flags;
        let is_wanted = self.context.diagnostics.policy.is_thorough()
            || (flags.contains(GlobalFlags::NO_RETURN) && self.wants(Warning::InvalidNoreturn));
        if is_wanted && !flags.contains(GlobalFlags::NAKED) {
            self.check_graph(definition);
        }
    }

    fn check_graph(&mut self, definition: FunctionDefinition) {
        let mut graph = core::mem::take(&mut self.facts.graph);
        build::build(self, definition, &mut graph);
        for (is_reachable, block) in graph.search(|_| true).into_iter().zip(&mut graph.blocks) {
            block.is_reachable = is_reachable;
        }
        for event in graph.reachable_events() {
            if let Event::OutOfBounds(element) = event {
                self.report_out_of_bounds(element);
            }
        }
        self.check_uninitialized(&graph);
        self.check_fallthrough(&graph);
        self.check_returns(&graph, definition);
        self.facts.graph = graph;
    }
}
