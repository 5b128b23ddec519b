//! The dominator tree: which blocks lie on every path to a block.
//!
//! Parents come from the iteration of Cooper, Harvey and Kennedy over ranks in reverse postorder. Numbering
//! the tree in preorder then makes each subtree an interval, so that dominance is one comparison.

use alloc::vec::Vec;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;

use crate::{Block, Cfg, Function};

const UNKNOWN: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Node {
    parent: PackedOption<Block>,
    preorder: u32,
    /// Of its subtree; 0 for an unreachable block.
    size: u32,
    depth: u32,
}

/// The dominator tree of a function's reachable blocks.
#[derive(Default)]
pub struct Dominators {
    nodes: Vec<Node>,
    preorder: Vec<Block>,
    /// By rank: first the parent's rank, later the next free preorder number.
    by_rank: Vec<u32>,
    /// By rank: the last search for a parent that passed the block.
    last_climbs: Vec<u32>,
}

impl Dominators {
    /// Describes `function`, whose graph is `cfg`, from now on.
    pub fn compute(&mut self, function: &Function, cfg: &Cfg) {
        let order = cfg.reverse_postorder();
        self.find_parents(cfg);
        self.nodes.clear();
        self.nodes.resize(function.block_count(), Node::default());
        for (block, parent_rank) in order.iter().zip(&self.by_rank).skip(1).rev() {
            let (node, parent) = (&mut self.nodes[block.index()], order[*parent_rank as usize]);
            (node.parent, node.size) = (parent.into(), node.size + 1);
            self.nodes[parent.index()].size += self.nodes[block.index()].size;
        }
        self.nodes[function.entry().index()].size += 1;
        self.preorder.clear();
        self.preorder.resize(order.len(), function.entry());
        self.by_rank[0] = 1;
        for (rank, block) in order.iter().enumerate().skip(1) {
            let parent_rank = self.by_rank[rank] as usize;
            let depth = self.nodes[order[parent_rank].index()].depth + 1;
            let node = &mut self.nodes[block.index()];
            (node.preorder, node.depth) = (self.by_rank[parent_rank], depth);
            self.by_rank[parent_rank] += node.size;
            self.by_rank[rank] = node.preorder + 1;
            self.preorder[node.preorder as usize] = *block;
        }
    }

    fn find_parents(&mut self, cfg: &Cfg) {
        let parents = &mut self.by_rank;
        parents.clear();
        parents.resize(cfg.reverse_postorder().len(), UNKNOWN);
        parents[0] = 0;
        self.last_climbs.clear();
        self.last_climbs.resize(parents.len(), 0);
        let (mut must_repeat, mut climb) = (true, 0);
        while core::mem::take(&mut must_repeat) {
            for (rank, block) in cfg.reverse_postorder().iter().enumerate().skip(1) {
                let mut common = UNKNOWN;
                climb += 1;
                for predecessor in cfg.predecessors(*block) {
                    let mut other = cfg.rank(*predecessor);
                    if parents[other as usize] == UNKNOWN {
                        must_repeat = true;
                        continue;
                    } else if common == UNKNOWN {
                        common = other;
                    }
                    // What was passed for an earlier predecessor lies under `common` already.
                    while common != other && (other < common || self.last_climbs[other as usize] != climb) {
                        let deeper = if common > other { &mut common } else { &mut other };
                        self.last_climbs[*deeper as usize] = climb;
                        *deeper = parents[*deeper as usize];
                    }
                }
                let old = core::mem::replace(&mut parents[rank], common);
                must_repeat |= old != UNKNOWN && old != common;
            }
        }
    }

    /// The immediate dominator; none for the entry or an unreachable block.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block.index()].parent.expand()
    }

    /// How many blocks strictly dominate `block`.
    #[inline]
    pub fn depth(&self, block: Block) -> u32 {
        self.nodes[block.index()].depth
    }

    /// Whether both are reachable and every path to `block` passes `dominator`, which may be `block` itself.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let (outer, inner) = (self.nodes[dominator.index()], self.nodes[block.index()]);
        inner.preorder.wrapping_sub(outer.preorder) < outer.size && inner.size > 0
    }

    /// The nearest block that dominates two reachable blocks.
    pub fn common_dominator(&self, mut first: Block, second: Block) -> Block {
        while let (false, Some(parent)) = (self.dominates(first, second), self.parent(first)) {
            first = parent;
        }
        first
    }

    /// The reachable blocks, each followed by its subtree. Siblings keep their reverse postorder.
    #[inline]
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// The blocks that `block` dominates, in preorder.
    #[inline]
    pub fn subtree(&self, block: Block) -> &[Block] {
        let node = self.nodes[block.index()];
        &self.preorder[node.preorder as usize..][..node.size as usize]
    }
}
