//! Which blocks can be reached, in what order, and from where.
//!
//! One depth-first search orders the blocks. The predecessors of all blocks then share one vector, filled
//! by a counting sort.

use alloc::vec::Vec;

use cranelift_entity::EntityRef;

use crate::{Block, Function};

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry {
    rank: u32,
    first_predecessor: u32,
    predecessor_count: u32,
}

/// The control-flow graph of a function, as it was when last computed.
#[derive(Default)]
pub struct Cfg {
    order: Vec<Block>,
    entries: Vec<Entry>,
    predecessors: Vec<Block>,
    /// The open blocks of the search, each with the number of its successors still to try.
    stack: Vec<(Block, u32)>,
}

impl Cfg {
    /// Describes `function` from now on.
    pub fn compute(&mut self, function: &Function) {
        self.search(function);
        let mut edge_count = 0;
        for (rank, block) in self.order.iter().enumerate() {
            let entry = &mut self.entries[block.index()];
            (entry.rank, entry.first_predecessor) = (rank as u32, edge_count);
            edge_count += core::mem::take(&mut entry.predecessor_count);
        }
        self.predecessors.clear();
        self.predecessors.resize(edge_count as usize, function.entry());
        for &block in &self.order {
            for successor in function.successors(block) {
                let entry = &mut self.entries[successor.index()];
                let end = (entry.first_predecessor + entry.predecessor_count) as usize;
                if entry.predecessor_count == 0 || self.predecessors[end - 1] != block {
                    self.predecessors[end] = block;
                    entry.predecessor_count += 1;
                }
            }
        }
    }

    /// Orders the blocks and counts the edges into each. Successors are tried last to first, so that a
    /// block's first successor tends to follow it.
    fn search(&mut self, function: &Function) {
        self.order.clear();
        self.entries.clear();
        let unreached = Entry { rank: UNREACHED, first_predecessor: 0, predecessor_count: 0 };
        self.entries.resize(function.block_count(), unreached);
        let open = |block: Block| (block, function.successors(block).len() as u32);
        self.entries[function.entry().index()].rank = 0;
        self.stack.push(open(function.entry()));
        while let Some((block, remaining)) = self.stack.last_mut() {
            if *remaining == 0 {
                self.order.push(*block);
                self.stack.pop();
                continue;
            }
            *remaining -= 1;
            let successor = function.successors(*block)[*remaining as usize];
            let entry = &mut self.entries[successor.index()];
            entry.predecessor_count += 1;
            if core::mem::replace(&mut entry.rank, 0) == UNREACHED {
                self.stack.push(open(successor));
            }
        }
        self.order.reverse();
    }

    /// The reachable blocks, each ahead of its successors except along an edge that closes a cycle.
    #[inline]
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.order
    }

    /// The index of a reachable block in [`reverse_postorder`](Self::reverse_postorder).
    #[inline]
    pub fn rank(&self, block: Block) -> u32 {
        self.entries[block.index()].rank
    }

    /// Whether a path leads from the entry to `block`.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.rank(block) != UNREACHED
    }

    /// The distinct reachable blocks that lead to `block`, by ascending [rank](Self::rank).
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        let entry = self.entries[block.index()];
        &self.predecessors[entry.first_predecessor as usize..][..entry.predecessor_count as usize]
    }
}
