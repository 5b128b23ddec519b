//! Orders blocks so that fewer of them end in a jump.
//!
//! Blocks that fall into each other form chains. A block that ends a chain claims a successor that starts
//! another; or one whose present predecessor can fall into its other successor instead. Chains keep their
//! order, so that most branches stay short.

use alloc::vec::Vec;
use core::iter::successors;

use cranelift_entity::SecondaryMap;

use crate::{MachineBlock, MachineFunction};

/// How far a chain is followed to rule out a cycle.
const LONGEST_CHAIN: usize = 128;

#[derive(Default)]
struct Chains {
    next: SecondaryMap<MachineBlock, Option<MachineBlock>>,
    previous: SecondaryMap<MachineBlock, Option<MachineBlock>>,
}

/// The successors that a block could fall into.
fn targets(function: &MachineFunction, block: MachineBlock) -> impl Iterator<Item = MachineBlock> {
    let data = &function.blocks[block];
    let count = if data.edges.count() > 2 || data.is_dispatch { 0 } else { 2 };
    let all = function.outgoing(block).take(count).map(|edge| function.edges[edge].to);
    all.filter(|target| *target != function.order[0])
}

pub(crate) fn run(function: &mut MachineFunction) {
    let mut chains = Chains::default();
    for pair in function.order.windows(2) {
        if targets(function, pair[0]).any(|target| target == pair[1]) {
            chains.link(pair[0], pair[1]);
        }
    }
    for &block in &function.order {
        if chains.next[block].is_none()
            && !targets(function, block).any(|target| chains.try_link(block, target))
        {
            targets(function, block).any(|target| chains.try_taking(function, block, target));
        }
    }
    let heads = function.order.iter().filter(|block| chains.previous[**block].is_none());
    function.order =
        Vec::from_iter(heads.flat_map(|head| successors(Some(*head), |block| chains.next[*block])));
}

impl Chains {
    fn link(&mut self, from: MachineBlock, to: MachineBlock) {
        (self.next[from], self.previous[to]) = (Some(to), Some(from));
    }

    fn cut_after(&mut self, block: MachineBlock) {
        self.next[block].take().inspect(|next| self.previous[*next] = None);
    }

    /// Links the end of one chain to `to`, if that starts another.
    fn try_link(&mut self, from: MachineBlock, to: MachineBlock) -> bool {
        let onwards = successors(Some(to), |block| self.next[*block]).take(LONGEST_CHAIN);
        let is_possible = self.previous[to].is_none()
            && onwards.last().is_some_and(|end| end != from && self.next[end].is_none());
        if is_possible {
            self.link(from, to);
        }
        is_possible
    }

    /// Takes `target` from the block that falls into it, if that has another to fall into.
    fn try_taking(&mut self, function: &MachineFunction, block: MachineBlock, target: MachineBlock) -> bool {
        let Some(rival) = self.previous[target] else { return false };
        let Some(other) = targets(function, rival).find(|other| self.previous[*other].is_none()) else {
            return false;
        };
        self.cut_after(rival);
        let is_done = self.try_link(rival, other) && self.try_link(block, target);
        if !is_done {
            self.cut_after(rival);
            self.link(rival, target);
        }
        is_done
    }
}
