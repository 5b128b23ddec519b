//! Lets blocks that end in the same instructions share them.
//!
//! Among the blocks that jump to one place, and among those that leave the function, each is compared from the
//! end with a few before it. When size matters, any common tail is kept once and jumped to. Otherwise only a
//! block that is all tail goes, since that adds no jump to any path.

use alloc::sync::Arc;
use alloc::vec::Vec;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};

use crate::mir::{BlockData, Edge, Run};
use crate::{Code, Constraint, Instruction, InstructionKind, Location, MachineBlock, Options, Site};

/// How many earlier blocks each is compared with.
const MOST_COMPARED: usize = 48;

struct Merger<'a, Op> {
    code: &'a mut Code<Op>,
    for_size: bool,
    /// The block that was cut off the end of another, and must follow it.
    cut_from: SecondaryMap<MachineBlock, PackedOption<MachineBlock>>,
    /// Blocks with the place that they jump to.
    jumps: Vec<(Option<MachineBlock>, MachineBlock)>,
}

pub(crate) fn merge<Op: PartialEq>(options: &Options, code: &mut Code<Op>) {
    let mut merger =
        Merger { code, for_size: options.for_size(), cut_from: SecondaryMap::new(), jumps: Vec::new() };
    let order = core::mem::take(&mut merger.code.function.order);
    // A jump to the opening would build the frame again.
    let opening = merger.code.function.frame.opening;
    // A block that falls into its target has no jump to reuse, so it comes first and is the one kept.
    for falls_through in [true, false] {
        for (position, &block) in order.iter().enumerate().filter(|(_, block)| Some(**block) != opening) {
            let target =
                merger.code.function.final_jump(block).map(|edge| merger.code.function.edges[edge].to);
            let leaves = merger.for_size && merger.code.function.blocks[block].edges.is_empty();
            if (target.is_some() || leaves) && falls_through == (target.as_ref() == order.get(position + 1)) {
                merger.jumps.push((target, block));
            }
        }
    }
    while !merger.jumps.is_empty() {
        let mut jumps = core::mem::take(&mut merger.jumps);
        jumps.sort_by_key(|(target, _)| *target);
        jumps
            .chunk_by(|first, second| first.0 == second.0)
            .filter(|group| group.len() > 1)
            .for_each(|group| merger.merge_group(group));
    }
    let with_tails =
        |block: MachineBlock| core::iter::successors(Some(block), |block| merger.cut_from[*block].expand());
    merger.code.function.order = order.into_iter().flat_map(with_tails).collect();
}

impl<Op: PartialEq> Merger<'_, Op> {
    fn merge_group(&mut self, group: &[(Option<MachineBlock>, MachineBlock)]) {
        // Without a jump to spare, sharing a single instruction gains nothing.
        let least = if group[0].0.is_some() { 1 } else { 2 };
        let mut kept: Vec<MachineBlock> = Vec::new();
        for &(_, block) in group {
            let whole = self.body(block).len();
            let least = if self.for_size { least } else { whole.max(1) };
            let lengths = kept
                .iter()
                .enumerate()
                .rev()
                .take(MOST_COMPARED)
                .map(|(index, other)| (self.common_tail(block, *other), index));
            let Some((length, index)) = lengths.max().filter(|(length, _)| *length >= least) else {
                kept.push(block);
                continue;
            };
            let longer = kept[index];
            let sites = self.merged_sites(longer, block, length);
            if length < self.body(longer).len() {
                kept[index] = self.cut_off(longer, length);
                self.jumps.push((Some(kept[index]), longer));
            }
            let end = self.code.function.blocks[kept[index]].instructions.start as usize + length;
            let shared = self.code.function.instructions[..end].iter_mut().rev();
            shared.zip(sites).for_each(|(instruction, site)| instruction.origin = site);
            self.end_with_jump(block, whole - length, kept[index]);
            self.jumps.extend((length < whole).then_some((Some(kept[index]), block)));
        }
    }

    /// For a debugger, the sites of the last `length` instructions that two blocks will share, last first.
    fn merged_sites(&mut self, kept: MachineBlock, dropped: MachineBlock, length: usize) -> Vec<Site> {
        let Some(mut source) = self.code.function.source.take() else { return Vec::new() };
        let pairs = self.body(kept).iter().rev().zip(self.body(dropped).iter().rev()).take(length);
        let sites = pairs
            .map(|(kept, dropped)| Arc::make_mut(&mut source).merged(kept.origin, dropped.origin))
            .collect();
        self.code.function.source = Some(source);
        sites
    }

    /// A block's instructions, without a final jump.
    fn body(&self, block: MachineBlock) -> &[Instruction] {
        let all = self.code.function.instructions_of(block);
        &all[..all.len() - usize::from(self.code.function.final_jump(block).is_some())]
    }

    fn common_tail(&self, first: MachineBlock, second: MachineBlock) -> usize {
        let pairs = self.body(first).iter().rev().zip(self.body(second).iter().rev());
        pairs.take_while(|(first, second)| self.are_alike(first, second)).count()
    }

    fn are_alike(&self, first: &Instruction, second: &Instruction) -> bool {
        let Code { function, ops, recipes } = &*self.code;
        match (first.kind, second.kind) {
            (InstructionKind::Move(first), InstructionKind::Move(second)) => {
                let [first, second] = [first, second].map(|index| function.moves[index as usize]);
                let has_same_source = match (first.from, second.from) {
                    (Location::Constant(first), Location::Constant(second)) => {
                        recipes[first as usize] == recipes[second as usize]
                    }
                    (first, second) => first == second,
                };
                has_same_source
                    && first.to == second.to
                    && function.ty(first.value) == function.ty(second.value)
            }
            (InstructionKind::Ops, InstructionKind::Ops) => {
                let places = |instruction: &Instruction| {
                    let placed = function.operands[instruction.operands()]
                        .iter()
                        .filter(|operand| !matches!(operand.constraint, Constraint::Tied(_)));
                    placed.map(|operand| {
                        (
                            function.location(operand),
                            (!operand.constraint.is_met_by_move()).then(|| function.ty(operand.value)),
                        )
                    })
                };
                ops[first.ops()] == ops[second.ops()] && places(first).eq(places(second))
            }
            _ => false,
        }
    }

    /// Makes the last `length` instructions of a block's body, and its way out, a block of their own.
    fn cut_off(&mut self, block: MachineBlock, length: usize) -> MachineBlock {
        let head = self.body(block).len() - length;
        let function = &mut self.code.function;
        let whole @ BlockData { instructions, .. } = function.blocks[block];
        let start = function.instructions.len();
        function
            .instructions
            .extend_from_within(instructions.start as usize + head..instructions.end as usize);
        let instructions = Run::new(start, function.instructions.len());
        let tail = function.blocks.push(BlockData { instructions, is_aligned: false, ..whole });
        self.cut_from[tail] = core::mem::replace(&mut self.cut_from[block], tail.into());
        self.end_with_jump(block, head, tail);
        tail
    }

    /// Keeps the first `head` instructions of a block, and then jumps.
    fn end_with_jump(&mut self, block: MachineBlock, head: usize, to: MachineBlock) {
        let function = &mut self.code.function;
        let data = &mut function.blocks[block];
        let edge = function.edges.push(Edge { from: block, to, frequency: data.frequency, arguments: 0 });
        data.edges = Run::new(edge.index(), edge.index() + 1);
        data.instructions.end = data.instructions.start + head as u32 + 1;
        let jump = &mut function.instructions[data.instructions.end as usize - 1];
        *jump = Instruction::bare(InstructionKind::Jump(edge), jump.origin);
    }
}
