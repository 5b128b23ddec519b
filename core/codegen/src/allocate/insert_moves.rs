//! Makes the scheduled moves into instructions, and settles the order of the blocks.
//!
//! The moves of an edge go to the end of a block that has no other way out, or to the top of one that has no
//! other way in. Otherwise they get a block of their own.

use alloc::vec::Vec;

use cranelift_entity::EntityRef;

use super::Schedule;
use crate::mir::{BlockData, Edge, Run};
use crate::{EdgeId, Instruction, InstructionKind, MachineBlock, MachineFunction, Site};

pub(super) fn run(function: &mut MachineFunction, schedule: &Schedule, old: &mut Vec<Instruction>) {
    core::mem::swap(&mut function.instructions, old);
    function.instructions.clear();
    let mut far_stubs: Vec<MachineBlock> = Vec::new();
    for block in (0..function.blocks.len()).map(MachineBlock::new) {
        let (start, run) = (function.instructions.len(), function.blocks[block].instructions);
        if let [edge] = *function.incoming(block)
            && !schedule.along[edge].is_empty()
            && moves_at_target(function, edge)
        {
            push_moves(function, schedule.along[edge], old[run.start as usize].origin);
        }
        let mut ends_in_jump = false;
        for (instruction, moves) in old[run.indices()].iter().zip(&schedule.before[run.indices()]) {
            push_moves(function, *moves, instruction.origin);
            match instruction.kind {
                InstructionKind::Marker => continue,
                InstructionKind::Jump(edge) => {
                    push_moves(function, schedule.along[edge], instruction.origin);
                    ends_in_jump = true;
                }
                InstructionKind::Ops | InstructionKind::Move(_) => {}
            }
            function.instructions.push(*instruction);
        }
        function.blocks[block].instructions = Run::new(start, function.instructions.len());
        function.order.push(block);
        if !ends_in_jump {
            add_stubs(function, schedule, block, old[run.end as usize - 1].origin, &mut far_stubs);
        }
    }
    function.order.append(&mut far_stubs);
}

/// A computed jump goes to its label whatever the edge says, so a block in between would never run.
#[inline]
fn moves_at_target(function: &MachineFunction, edge: EdgeId) -> bool {
    let Edge { from, to, .. } = function.edges[edge];
    let from = &function.blocks[from];
    function.incoming(to).len() == 1 && (from.edges.count() > 1 || from.is_dispatch)
}

#[inline]
fn push_moves(function: &mut MachineFunction, moves: Run, origin: Site) {
    for index in moves.start..moves.end {
        function.instructions.push(Instruction::bare(InstructionKind::Move(index), origin));
    }
}

/// Gives a block of their own to those edges out of `block` whose moves have no other place.
fn add_stubs(
    function: &mut MachineFunction,
    schedule: &Schedule,
    block: MachineBlock,
    origin: Site,
    far_stubs: &mut Vec<MachineBlock>,
) {
    let mut leading_on = None;
    for edge in function.outgoing(block).filter(|edge| !schedule.along[*edge].is_empty()) {
        let Edge { to, frequency, .. } = function.edges[edge];
        if moves_at_target(function, edge) {
            continue;
        }
        let stub = new_stub(function, edge, schedule.along[edge], origin);
        if to.index() == block.index() + 1 {
            leading_on = Some(stub);
        } else if u64::from(frequency) * 2 > u64::from(function.blocks[block].frequency) {
            function.order.push(stub);
        } else {
            far_stubs.push(stub);
        }
    }
    function.order.extend(leading_on);
}

fn new_stub(function: &mut MachineFunction, edge: EdgeId, moves: Run, origin: Site) -> MachineBlock {
    let (stub, start) = (function.blocks.next_key(), function.instructions.len());
    let onward = function.edges.push(Edge { from: stub, ..function.edges[edge] });
    function.edges[edge].to = stub;
    push_moves(function, moves, origin);
    function.instructions.push(Instruction::bare(InstructionKind::Jump(onward), origin));
    function.blocks.push(BlockData {
        instructions: Run::new(start, function.instructions.len()),
        edges: Run::new(onward.index(), onward.index() + 1),
        frequency: function.edges[edge].frequency,
        ..BlockData::default()
    })
}
