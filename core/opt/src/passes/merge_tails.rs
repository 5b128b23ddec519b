//! Lets blocks that end alike share their ending, to save space.
//!
//! Blocks are grouped by how they leave: by a jump to one target, by returning, or not at all. Two of a
//! group are compared backwards for as long as their instructions do the same. Operands that differ need a
//! phi, so the shared part starts where the instructions saved most outweigh those phis.

use alloc::vec::Vec;
use core::iter;

use embcc_ir::{BinaryOp, Block, Function, Inst, Type, Value};
use smallvec::SmallVec;

use crate::analysis::{Graph, Inspect};
use crate::edit::{Cursor, Edit};

/// How many instructions of two blocks are compared.
const LENGTH_LIMIT: usize = 32;
/// How many earlier endings of its group a block is compared with.
const RIVAL_LIMIT: usize = 12;
/// Phi inputs are searched linearly, so a target with more predecessors than this is left alone.
const PREDECESSOR_LIMIT: usize = 256;

/// The corresponding instructions of two blocks, last first.
type Pairs = SmallVec<[[Value; 2]; LENGTH_LIMIT]>;

#[derive(Default)]
pub(crate) struct TailMerger {
    /// Each block, after a key that is equal for those that may end alike.
    endings: Vec<([u32; 2], Block)>,
    rivals: Vec<Block>,
    placements: Vec<(Block, Block)>,
}

impl TailMerger {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &mut Graph) -> bool {
        self.endings.clear();
        self.endings
            .extend(function.order.iter().filter_map(|block| Some((key(function, graph, *block)?, *block))));
        self.endings.sort_unstable();
        for group in self.endings.chunk_by(|first, second| first.0 == second.0) {
            self.rivals.clear();
            for &(_, block) in group {
                let rivals = self.rivals.iter().enumerate().rev().take(RIVAL_LIMIT);
                let matches = rivals
                    .filter_map(|(index, rival)| Some((index, best_ending(function, [*rival, block])?)));
                match matches.max_by_key(|(_, (saving, _))| *saving) {
                    Some((index, (_, pairs))) => {
                        let shared = share(function, [self.rivals[index], block], &pairs);
                        self.placements.push((core::mem::replace(&mut self.rivals[index], shared), shared));
                    }
                    None => self.rivals.push(block),
                }
            }
        }
        let has_changed = !self.placements.is_empty();
        if has_changed {
            function.place_blocks(&mut self.placements);
            graph.invalidate();
        }
        has_changed
    }
}

fn key(function: &Function, graph: &Graph, block: Block) -> Option<[u32; 2]> {
    let terminator = function.terminator(block);
    let exit = match *function.inst(terminator) {
        // The block ahead of a loop dominates the others, which may use what it computes.
        Inst::Jump(target) if graph.is_cycle_head(target) => return None,
        Inst::Jump(target) if (2..=PREDECESSOR_LIMIT).contains(&graph.cfg.predecessors(target).len()) => {
            target.as_u32()
        }
        Inst::Return(_) => u32::MAX,
        Inst::Unreachable => u32::MAX - 1,
        _ => return None,
    };
    let callee = function.previous(terminator).and_then(|last| function.direct_callee(last));
    Some([exit, callee.map_or(u32::MAX, |callee| callee.as_u32())])
}

/// Whether an instruction sets or clears constant bits of a volatile byte at a constant address, or stores that
/// result. A machine may have one instruction for all of it, which programs count on not to be interrupted.
fn changes_port_bits(function: &Function, value: Value) -> bool {
    let changed =
        if let Inst::Store { operands: [_, stored], .. } = *function.inst(value) { stored } else { value };
    let Some((BinaryOp::And | BinaryOp::Or, old, _)) = function.with_constant(changed) else { return false };
    function.ty(old) == Type::I8
        && matches!(*function.inst(old), Inst::Load { address, access, .. } if !access.is_plain() && function.as_integer(address).is_some())
}

/// What it costs, in half instructions, to take an operand of two `users` from a phi; none if it cannot be.
fn phi_cost(function: &Function, users: [Value; 2], index: usize, operands: [Value; 2]) -> Option<i32> {
    let has_leaf = operands.iter().any(|operand| function.inst(*operand).is_leaf());
    match (*function.inst(users[0]), index) {
        _ if users.iter().any(|user| changes_port_bits(function, *user)) => None,
        (Inst::Call { .. }, 0) | (Inst::MemoryCopy(..) | Inst::MemoryFill(..), 2) | (Inst::Select(_), 0) => {
            None
        }
        (Inst::Binary(op, _), _) if has_leaf && (op.is_shift() || op.is_division()) => None,
        // The value has to be moved into place anyway.
        (Inst::Call { .. } | Inst::MemoryCopy(..) | Inst::MemoryFill(..) | Inst::Return(_), _) => Some(2),
        (Inst::Jump(_), _) => Some(0),
        _ => Some(if has_leaf { 4 } else { 2 }),
    }
}

/// The operands of two corresponding instructions. Those of a jump are the inputs of its target's phis.
fn operand_pairs(
    function: &Function,
    blocks: [Block; 2],
    [first, second]: [Value; 2],
) -> SmallVec<[[Value; 2]; 8]> {
    match *function.inst(first) {
        Inst::Jump(target) => {
            function.phis(target).map(|phi| blocks.map(|from| function.on_edge(phi, from, target))).collect()
        }
        _ => iter::zip(function.operands(first), function.operands(second))
            .map(|(one, other)| [*one, *other])
            .collect(),
    }
}

/// The ending that is most worth sharing, and what that saves in half instructions.
fn best_ending(function: &Function, blocks: [Block; 2]) -> Option<(i32, Pairs)> {
    let [first, second] =
        blocks.map(|block| iter::successors(function.last(block), |value| function.previous(*value)));
    let (mut pairs, mut saving, mut best) = (Pairs::new(), 0, (0, 0));
    // The differing operands that nothing in the ending defines so far, each with the cost of its phi.
    let mut open: SmallVec<[([Value; 2], Option<i32>); 16]> = SmallVec::new();
    for pair in iter::zip(first, second).map(<[Value; 2]>::from).take(LENGTH_LIMIT) {
        open.retain(|(operands, _)| *operands != pair);
        if !function.are_alike(pair[0], pair[1])
            || open.iter().any(|(operands, _)| operands[0] == pair[0] || operands[1] == pair[1])
        {
            break;
        }
        pairs.push(pair);
        saving += match function.inst(pair[0]) {
            // A jump takes its place.
            Inst::Unreachable => -2,
            Inst::Return(_) => 2,
            _ => 2 * function.cost(pair[0]) as i32,
        };
        for (index, operands) in operand_pairs(function, blocks, pair).into_iter().enumerate() {
            if operands[0] != operands[1] {
                open.push((operands, phi_cost(function, pair, index, operands)));
            } else if matches!(function.inst(pair[0]), Inst::Jump(_)) && function.inst(operands[0]).is_leaf()
            {
                saving += 2;
            }
        }
        if let Some(cost) = open.iter().map(|(_, cost)| *cost).sum::<Option<i32>>() {
            best = if saving - cost > best.0 { (saving - cost, pairs.len()) } else { best };
        }
    }
    pairs.truncate(best.1);
    (best.0 > 0).then_some((best.0, pairs))
}

/// Moves the first block's ending to a new block that both jump to, and gives that.
fn share(function: &mut Function, blocks: [Block; 2], pairs: &Pairs) -> Block {
    let shared = function.new_block();
    let operands: Vec<_> = pairs.iter().map(|pair| operand_pairs(function, blocks, *pair)).collect();
    // Only the notes ahead of the whole ending can stay with their own paths.
    let (start, later) = (pairs[pairs.len() - 1][0], &pairs[..pairs.len() - 1]);
    function.leave_notes_behind(start);
    later.iter().for_each(|pair| pair.iter().for_each(|value| function.blur_notes(*value, pair[0])));
    function.move_tail(start, shared);
    for (&[kept, dropped], operands) in pairs.iter().zip(operands) {
        function.remove(dropped);
        let target =
            function.successors(shared).first().copied().filter(|_| function.inst(kept).is_terminator());
        let mut phis = target.map(|target| Cursor::over(function, target));
        for (index, [first, second]) in operands.into_iter().enumerate() {
            let user_phi = phis.as_mut().and_then(|phis| phis.next_phi(function));
            if first == second || pairs.contains(&[first, second]) {
                continue;
            }
            let phi = function.add_phi(shared, function.ty(first));
            function.add_phi_input(phi, blocks[0], first);
            function.add_phi_input(phi, blocks[1], second);
            match user_phi {
                Some(user) => function.set_phi_input(user, shared, phi),
                None => function.operands_mut(kept)[index] = phi,
            }
        }
    }
    for (block, ending) in iter::zip(blocks, pairs[0]) {
        function.end_with_jump(block, shared, function.origin(ending));
    }
    shared
}
