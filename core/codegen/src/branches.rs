//! Saves jumps once all moves are in place: edges pass over empty blocks, and short blocks are copied to their users.

use alloc::vec::Vec;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

use crate::mir::{BlockData, Edge, Run};
use crate::placement::ENTRY_FREQUENCY;
use crate::{EdgeId, Instruction, InstructionKind, MachineBlock, MachineFunction, Options};

/// The most instructions in a block that is copied for its computed jump.
const LONGEST_DISPATCH: usize = 6;
/// The most instructions in a block that is copied for its return.
const LONGEST_EXIT: usize = 3;
/// The most instructions in a block of a loop that is copied for its branch.
const LONGEST_TEST: usize = 4;
/// A longer chain of jumps is left partly in place, and so is an endless loop.
const LONGEST_CHAIN: usize = 16;

/// Leads every edge past the blocks that only jump on.
pub(crate) fn skip_empty_blocks(function: &mut MachineFunction) {
    for edge in function.edges.keys() {
        function.edges[edge].to = destination(function, function.edges[edge].to);
    }
    for index in 0..function.labels.len() {
        function.labels[index].0 = function.labels[index].0.map(|block| destination(function, block));
    }
    function.labels.sort_unstable();
    drop_unreachable(function);
}

/// Where a block leads if it does nothing else.
fn destination(function: &MachineFunction, mut block: MachineBlock) -> MachineBlock {
    for _ in 0..LONGEST_CHAIN {
        match function.instructions_of(block).first().map(|first| first.kind) {
            Some(InstructionKind::Jump(edge)) if function.frame.opening != Some(block) => {
                block = function.edges[edge].to
            }
            _ => break,
        }
    }
    block
}

/// Replaces a jump to a short block that returns by a copy of that block; likewise for one that makes a
/// computed jump, which the processor then predicts on its own, and for one that branches within a loop.
pub(crate) fn copy_short_ends(options: &Options, function: &mut MachineFunction) {
    if options.for_size() {
        return;
    }
    let mut places = SecondaryMap::with_capacity(function.blocks.len());
    function.order.iter().zip(0u32..).for_each(|(block, place)| places[*block] = place);
    // Twice for each block, since a copy may end in a jump too.
    for position in (0..function.order.len()).flat_map(|position| [position; 2]) {
        let block = function.order[position];
        let own = function.blocks[block].instructions.indices();
        let Some(edge) = function.final_jump(block) else { continue };
        let to = function.edges[edge].to;
        let (target, is_taken) = (function.blocks[to], function.order.get(position + 1) != Some(&to));
        let is_usual_exit =
            target.edges.is_empty() && is_taken && function.blocks[block].frequency >= ENTRY_FREQUENCY / 8;
        let ends_in_taken_jump = target.edges.count() == 1
            && places[function.edges[EdgeId::new(target.edges.start as usize)].to] != places[to] + 1;
        let is_hot_test = (target.edges.count() == 2 || ends_in_taken_jump)
            && is_taken
            && to != block
            && function.blocks[block].frequency > ENTRY_FREQUENCY;
        let longest = match () {
            () if target.is_dispatch => LONGEST_DISPATCH,
            () if is_hot_test => LONGEST_TEST,
            () => LONGEST_EXIT,
        };
        if (target.is_dispatch || is_usual_exit || is_hot_test)
            && target.instructions.count() <= longest
            && !target.has_assembly
            && function.frame.opening != Some(to)
        {
            let start = function.instructions.len();
            function.instructions.extend_from_within(own.start..own.end - 1);
            function.instructions.extend_from_within(target.instructions.indices());
            function.blocks[block].instructions = Run::new(start, function.instructions.len());
            function.blocks[block].edges = target.edges;
        }
    }
    drop_unreachable(function);
}

/// A naked function has no return, so every way out of it jumps to its end, and runs on from there.
pub(crate) fn lead_to_end(function: &mut MachineFunction) {
    let end = function.blocks.push(BlockData::default());
    for block in function.order.clone() {
        let BlockData { instructions, edges, frequency, .. } = function.blocks[block];
        if !edges.is_empty() || function.order.last() == Some(&block) {
            continue;
        }
        let origin = function.instructions_of(block).last().map(|last| last.origin).unwrap_or_default();
        let edge = function.edges.push(Edge { from: block, to: end, frequency, arguments: 0 });
        let start = function.instructions.len();
        function.instructions.extend_from_within(instructions.indices());
        function.instructions.push(Instruction::bare(InstructionKind::Jump(edge), origin));
        function.blocks[block].instructions = Run::new(start, function.instructions.len());
        function.blocks[block].edges = Run::new(edge.index(), edge.index() + 1);
    }
    function.order.push(end);
    skip_empty_blocks(function);
}

fn drop_unreachable(function: &mut MachineFunction) {
    let mut reached = EntitySet::with_capacity(function.blocks.len());
    let mut waiting: Vec<MachineBlock> = function.labels.iter().filter_map(|(block, _)| *block).collect();
    waiting.push(MachineBlock::new(0));
    while let Some(block) = waiting.pop() {
        if reached.insert(block) {
            waiting.extend(function.outgoing(block).map(|edge| function.edges[edge].to));
        }
    }
    function.order.retain(|block| reached.contains(*block));
}
