//! Runs the blocks of a function until what holds at the top of each holds on every way in.
//!
//! Blocks are taken in reverse postorder, so one that is in no loop is run once. Loops that overlap in that order are
//! swept together until their facts stop shrinking, and are then run a last time.

use alloc::vec::Vec;
use core::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_base::SortCompactly;

use super::facts::{Fact, Facts};
use super::track::Walk;
use crate::placement::Placement;
use crate::{MachineBlock, MachineFunction};

/// If facts still change after so many sweeps, none is trusted beyond its own block.
const SWEEP_LIMIT: usize = 48;
/// How many lists are kept for the next function.
const SPARE_LIMIT: usize = 32;

#[derive(Clone, Default)]
struct State {
    rank: usize,
    /// One more than the highest rank from which an edge leads back here.
    loop_end: usize,
    /// None until a way in has been run.
    at_top: Option<Vec<Fact>>,
    is_stale: bool,
}

#[derive(Default)]
pub(super) struct Flow {
    order: Vec<MachineBlock>,
    states: SecondaryMap<MachineBlock, State>,
    /// Lists that can be used again.
    spare: Vec<Vec<Fact>>,
    at_bottom: Vec<Fact>,
}

impl Flow {
    /// `walk` starts with the facts at the function's entry.
    pub fn run(&mut self, placement: &Placement, code: &MachineFunction, walk: &mut Walk<'_>) {
        self.order.clear();
        self.order.extend(code.blocks.keys());
        self.order.sort_compactly_by_key(|block| placement.rank(placement.order[block.index()]));
        self.states.clear();
        self.order.iter().enumerate().for_each(|(rank, block)| self.states[*block].rank = rank);
        for (rank, &block) in self.order.iter().enumerate() {
            for edge in code.outgoing(block) {
                let target = &mut self.states[code.edges[edge].to];
                target.loop_end = if target.rank <= rank { rank + 1 } else { target.loop_end };
            }
        }
        self.arrive(MachineBlock::new(0), walk.facts);
        let mut start = 0;
        while start < self.order.len() {
            let (mut end, mut limit) = (start, start + 1);
            while end < limit {
                limit = limit.max(self.states[self.order[end]].loop_end);
                end += 1;
            }
            let is_settled = self.states[self.order[start]].loop_end == 0 || self.settle(start..end, walk);
            walk.is_recording = true;
            for rank in start..end {
                let known = self.states[self.order[rank]].at_top.take().filter(|_| is_settled);
                let old = core::mem::replace(&mut walk.facts.all, known.unwrap_or_default());
                self.spare.push(old);
                self.run_block(self.order[rank], end..self.order.len(), walk);
            }
            start = end;
        }
        self.spare.truncate(SPARE_LIMIT);
    }

    /// Says whether the facts of the blocks with these ranks have stopped changing.
    fn settle(&mut self, ranks: Range<usize>, walk: &mut Walk<'_>) -> bool {
        walk.is_recording = false;
        (0..SWEEP_LIMIT).any(|_| {
            let mut is_settled = true;
            for rank in ranks.clone() {
                let state = &mut self.states[self.order[rank]];
                if let Some(known) = state.at_top.as_ref().filter(|_| core::mem::take(&mut state.is_stale)) {
                    is_settled = false;
                    walk.facts.all.clone_from(known);
                    self.run_block(self.order[rank], ranks.clone(), walk);
                }
            }
            is_settled
        })
    }

    /// Only successors with the given ranks are told.
    fn run_block(&mut self, block: MachineBlock, ranks: Range<usize>, walk: &mut Walk<'_>) {
        let mut at_bottom = core::mem::take(&mut self.at_bottom);
        walk.block(block, &mut at_bottom, |to, facts| {
            if ranks.contains(&self.states[to].rank) {
                self.arrive(to, facts);
            }
        });
        self.at_bottom = at_bottom;
    }

    fn arrive(&mut self, block: MachineBlock, facts: &Facts) {
        let state = &mut self.states[block];
        state.is_stale |= match &mut state.at_top {
            Some(known) => facts.narrow(known),
            unseen => {
                unseen.insert(self.spare.pop().unwrap_or_default()).clone_from(&facts.all);
                true
            }
        };
    }
}
