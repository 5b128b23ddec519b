//! Tidies control flow once all moves are in place: edges skip the blocks that only jump on, and each jump to
//! a short computed jump gets a copy of it, which the processor then predicts on its own.

use alloc::vec::Vec;

use cranelift_entity::{EntityRef, EntitySet};

use crate::mir::Run;
use crate::{InstructionKind, MachineBlock, MachineFunction, Options};

/// The most instructions in a block that is copied.
const LONGEST_DISPATCH: usize = 6;
/// A longer chain of jumps is left partly in place, and so is an endless loop.
const LONGEST_CHAIN: usize = 16;

pub(crate) fn clean_up(options: &Options, function: &mut MachineFunction) {
    // Unoptimized, a debugger must be able to stop at every `goto` and `break`.
    if !options.optimizes() {
        return;
    }
    for edge in function.edges.keys() {
        function.edges[edge].to = destination(function, function.edges[edge].to);
    }
    for index in 0..function.labels.len() {
        function.labels[index].0 = function.labels[index].0.map(|block| destination(function, block));
    }
    function.labels.sort_unstable();
    if !options.for_size() {
        copy_dispatch(function);
    }
    drop_unreachable(function);
}

/// Where a block leads if it does nothing else.
fn destination(function: &MachineFunction, mut block: MachineBlock) -> MachineBlock {
    for _ in 0..LONGEST_CHAIN {
        match function.instructions[function.blocks[block].instructions.indices()]
            .first()
            .map(|first| first.kind)
        {
            Some(InstructionKind::Jump(edge)) => block = function.edges[edge].to,
            _ => break,
        }
    }
    block
}

fn copy_dispatch(function: &mut MachineFunction) {
    for block in function.blocks.keys() {
        let own = function.blocks[block].instructions.indices();
        let Some(InstructionKind::Jump(edge)) =
            function.instructions[own.clone()].last().map(|last| last.kind)
        else {
            continue;
        };
        let target = function.blocks[function.edges[edge].to];
        if target.is_dispatch && target.instructions.count() <= LONGEST_DISPATCH {
            let start = function.instructions.len();
            function.instructions.extend_from_within(own.start..own.end - 1);
            function.instructions.extend_from_within(target.instructions.indices());
            function.blocks[block].instructions = Run::new(start, function.instructions.len());
            function.blocks[block].edges = Run::default();
        }
    }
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
