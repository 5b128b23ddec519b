//! The ways into, round and out of a loop.

use cranelift_entity::EntitySet;
use embcc_ir::{Block, Function, Inst, Loop, Value};

use super::Graph;

/// An innermost loop with one way in and one way back, whose blocks can be copied and reordered.
#[derive(Clone, Copy)]
pub(crate) struct SimpleLoop {
    pub(crate) id: Loop,
    /// The block outside that leads to the header.
    pub(crate) entry: Block,
    pub(crate) header: Block,
    pub(crate) latch: Block,
}

impl SimpleLoop {
    /// A loop with more blocks than this does not count.
    const BLOCK_LIMIT: usize = 40;

    pub(crate) fn of(graph: &Graph, id: Loop) -> Option<Self> {
        let (header, blocks) = (graph.loops.header(id), graph.loops.blocks(id));
        // Predecessors come in reverse postorder, and the blocks of inner loops come last.
        let &[entry, latch] = graph.cfg.predecessors(header) else { return None };
        let is_simple =
            blocks.len() <= Self::BLOCK_LIMIT && blocks[1..].iter().all(|block| !graph.is_cycle_head(*block));
        is_simple.then_some(Self { id, entry, header, latch })
    }

    /// In reverse postorder, which is the order in which an iteration meets them.
    pub(crate) fn blocks(self, graph: &Graph) -> &[Block] {
        graph.loops.blocks(self.id)
    }

    pub(crate) fn contains(self, graph: &Graph, block: Block) -> bool {
        graph.loops.contains(self.id, block)
    }

    /// Whether every iteration that goes round passes `block`.
    pub(crate) fn always_passes(self, graph: &Graph, block: Block) -> bool {
        graph.dominators.dominates(block, self.latch)
    }

    /// Each edge that leaves it.
    pub(crate) fn exits(self, function: &Function, graph: &Graph) -> impl Iterator<Item = [Block; 2]> {
        let edges = |&from| function.successors(from).iter().map(move |to| [from, *to]);
        self.blocks(graph).iter().flat_map(edges).filter(move |[_, to]| !self.contains(graph, *to))
    }

    /// The blocks that every iteration passes and that end in a branch out of the loop, each with its target
    /// inside and its target outside.
    pub(crate) fn tests(self, function: &Function, graph: &Graph) -> impl Iterator<Item = [Block; 3]> {
        self.exits(function, graph).filter_map(move |[block, outside]| {
            let Inst::Branch { targets, .. } = *function.inst(function.terminator(block)) else {
                return None;
            };
            let inside = targets[usize::from(targets[0] == outside)];
            self.always_passes(graph, block).then_some([block, inside, outside])
        })
    }
}

impl Graph {
    /// Finds the values that are used outside their innermost loop, or in a loop within it.
    pub(crate) fn find_lasting(&self, function: &Function, lasting: &mut EntitySet<Value>) {
        lasting.clear();
        for &block in &function.order {
            let place = self.loops.innermost(block);
            let is_elsewhere = |operand: &&Value| {
                function
                    .block_of(**operand)
                    .is_some_and(|home| home != block && self.loops.innermost(home) != place)
            };
            lasting.extend(
                function.insts(block).flat_map(|user| function.operands(user)).filter(is_elsewhere).copied(),
            );
        }
    }

    /// The blocks outside a loop that lead into it.
    pub(crate) fn entries(&self, id: Loop) -> impl DoubleEndedIterator<Item = Block> + Clone {
        let predecessors = self.cfg.predecessors(self.loops.header(id));
        predecessors.iter().copied().filter(move |from| !self.loops.contains(id, *from))
    }

    /// The one of those, if there is only one.
    pub(crate) fn only_entry(&self, id: Loop) -> Option<Block> {
        let mut entries = self.entries(id);
        entries.next().filter(|_| entries.next().is_none())
    }

    /// Whether `value` is computed in a loop.
    #[inline]
    pub(crate) fn is_inside(&self, function: &Function, id: Loop, value: Value) -> bool {
        function.block_of(value).is_some_and(|home| self.loops.contains(id, home))
    }

    /// Whether no operand of `value` is computed in a loop.
    pub(crate) fn is_invariant(&self, function: &Function, id: Loop, value: Value) -> bool {
        !function.operands(value).iter().any(|operand| self.is_inside(function, id, *operand))
    }

    /// The block that alone leads into a loop, and nowhere else.
    pub(crate) fn preheader(&self, function: &Function, id: Loop) -> Option<Block> {
        let entry = self.only_entry(id)?;
        matches!(function.inst(function.terminator(entry)), Inst::Jump(_)).then_some(entry)
    }
}
