//! Places phis: in the iterated dominance frontier of a piece's definitions, where the piece is live.
//!
//! Most pieces are used in one block, or defined once above all their uses, and need neither search.

use alloc::vec::Vec;
use core::iter;

use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_ir::{Block, Function, Value};

use super::pieces::{Partition, PieceId};
use crate::analysis::{Graph, reset};
use crate::edit::Edit;

/// A function whose dominance frontiers have more entries than this keeps its slots.
const FRONTIER_LIMIT: usize = 1 << 22;
/// After this many steps of liveness searches in one function, pieces count as live everywhere.
const LIVENESS_LIMIT: usize = 1 << 24;

/// A stack of items for each key, all in one vector.
struct Stacks<K: EntityRef, T> {
    /// Counted from 1, as are the links.
    tops: SecondaryMap<K, u32>,
    items: Vec<(T, u32)>,
}

impl<K: EntityRef, T> Default for Stacks<K, T> {
    fn default() -> Self {
        Self { tops: SecondaryMap::new(), items: Vec::new() }
    }
}

impl<K: EntityRef, T: Copy> Stacks<K, T> {
    fn reset(&mut self, keys: usize) {
        reset(&mut self.tops, keys);
        self.items.clear();
    }

    fn push(&mut self, key: K, item: T) {
        self.items.push((item, self.tops[key]));
        self.tops[key] = self.items.len() as u32;
    }

    fn top_mut(&mut self, key: K) -> Option<&mut T> {
        self.items.get_mut((self.tops[key] as usize).wrapping_sub(1)).map(|(item, _)| item)
    }

    fn iter(&self, key: K) -> impl Iterator<Item = T> + Clone {
        let entry = |number: u32| self.items.get((number as usize).wrapping_sub(1));
        iter::successors(entry(self.tops[key]), move |(_, below)| entry(*below)).map(|(item, _)| *item)
    }
}

/// What one block does with a piece.
#[derive(Clone, Copy)]
struct Visit {
    block: Block,
    reads_first: bool,
    writes: bool,
}

/// The last piece for which each property held of a block.
#[derive(Clone, Copy, Default)]
struct Marks {
    defines: Option<PieceId>,
    is_live_in: Option<PieceId>,
    is_in_frontier: Option<PieceId>,
}

#[derive(Default)]
pub(super) struct PhiPlacer {
    visits: Stacks<PieceId, Visit>,
    frontiers: Stacks<Block, Block>,
    phis: Stacks<Block, (PieceId, Value)>,
    marks: SecondaryMap<Block, Marks>,
    pending: Vec<Block>,
    liveness_steps: usize,
}

impl PhiPlacer {
    pub(super) fn phis_of(&self, block: Block) -> impl Iterator<Item = (PieceId, Value)> {
        self.phis.iter(block)
    }

    /// Adds the phis, without inputs; false if the function is too tangled.
    pub(super) fn place(&mut self, function: &mut Function, graph: &Graph, partition: &Partition) -> bool {
        self.visits.reset(partition.pieces.len());
        self.phis.reset(function.block_count());
        reset(&mut self.marks, function.block_count());
        self.liveness_steps = 0;
        for access in &partition.accesses {
            let (block, writes) = (access.block, access.is_write);
            for piece in partition.pieces_of(access) {
                match self.visits.top_mut(piece).filter(|visit| visit.block == block) {
                    Some(visit) => visit.writes |= writes,
                    None => self.visits.push(piece, Visit { block, reads_first: !writes, writes }),
                }
            }
        }
        if !self.find_frontiers(function, graph) {
            return false;
        }
        for (id, piece) in &partition.pieces {
            if !self.may_need_phis(graph, id) {
                continue;
            }
            let is_liveness_known = self.mark_live_blocks(graph, id);
            self.pending.extend(self.visits.iter(id).filter(|visit| visit.writes).map(|visit| visit.block));
            while let Some(definer) = self.pending.pop() {
                for block in self.frontiers.iter(definer) {
                    let marks = &mut self.marks[block];
                    if marks.is_in_frontier.replace(id) != Some(id)
                        && (marks.is_live_in == Some(id) || !is_liveness_known)
                    {
                        let phi = function.add_phi(block, piece.ty);
                        piece.give_name(function, phi);
                        self.phis.push(block, (id, phi));
                        self.pending.extend((marks.defines != Some(id)).then_some(block));
                    }
                }
            }
        }
        true
    }

    fn find_frontiers(&mut self, function: &Function, graph: &Graph) -> bool {
        self.frontiers.reset(function.block_count());
        graph.cfg.reverse_postorder().iter().all(|&block| {
            let parent = graph.dominators.parent(block);
            for &predecessor in graph.cfg.predecessors(block) {
                let mut runner = Some(predecessor);
                while let Some(below) = runner.filter(|_| runner != parent) {
                    if self.frontiers.top_mut(below).is_some_and(|top| *top == block) {
                        break;
                    }
                    self.frontiers.push(below, block);
                    runner = graph.dominators.parent(below);
                }
            }
            self.frontiers.items.len() <= FRONTIER_LIMIT
        })
    }

    fn may_need_phis(&self, graph: &Graph, piece: PieceId) -> bool {
        let mut writers = self.visits.iter(piece).filter(|visit| visit.writes).map(|visit| visit.block);
        let mut readers = self.visits.iter(piece).filter(|visit| visit.reads_first).map(|visit| visit.block);
        match (writers.next(), writers.next()) {
            (None, _) => false,
            (Some(only), None) => {
                readers.any(|reader| reader == only || !graph.dominators.dominates(only, reader))
            }
            _ => readers.next().is_some(),
        }
    }

    /// Marks the blocks that define `piece` and those that it is live into; false if it gave up on those.
    fn mark_live_blocks(&mut self, graph: &Graph, piece: PieceId) -> bool {
        let is_affordable = self.liveness_steps < LIVENESS_LIMIT;
        for visit in self.visits.iter(piece) {
            let marks = &mut self.marks[visit.block];
            marks.defines = visit.writes.then_some(piece);
            if visit.reads_first && is_affordable {
                marks.is_live_in = Some(piece);
                self.pending.push(visit.block);
            }
        }
        while let Some(block) = self.pending.pop() {
            for &predecessor in graph.cfg.predecessors(block) {
                self.liveness_steps += 1;
                let marks = &mut self.marks[predecessor];
                if marks.defines != Some(piece) && marks.is_live_in.replace(piece) != Some(piece) {
                    self.pending.push(predecessor);
                }
            }
        }
        is_affordable
    }
}
