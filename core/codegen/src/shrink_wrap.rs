//! Builds the frame only on the paths that need one, so that an early return saves and restores nothing.
//!
//! The *opening* is a block that dominates every call and every use of a slot, and from which no path leads to a
//! block that it does not dominate. The blocks before it are *frameless*. Values pass into its part through copies,
//! so that they may live in a saved register there and in a free one before. The allocator only prefers that; if a
//! frameless block ends up needing the frame after all, the frame is built at the entry as usual.
//!
//! The prologue stands at the opening's label without being among its instructions. So no later step may copy that
//! block, pass over it or lead another edge to it.

use alloc::vec::Vec;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use embcc_base::SortCompactly;
use embcc_ir::{Block, Cfg, Dominators, Function, Inst, Place, Value};

use crate::mir::Home;
use crate::placement::Placement;
use crate::{InstructionKind, Location, Machine, MachineBlock, MachineFunction, Operand, returns};

/// No more instructions than this go without a frame.
const FRAMELESS_LIMIT: usize = 160;

#[derive(Default)]
pub(crate) struct Wrapper {
    /// The blocks that could do without a frame, and the first blocks after them that could not.
    plain: Vec<Block>,
    frontier: Vec<Block>,
    seen: EntitySet<Block>,
    cfg: Cfg,
    dominators: Dominators,
    copies: SecondaryMap<Value, Option<Value>>,
    opening: Option<Block>,
}

impl Wrapper {
    /// Chooses the opening, if the function gains by one, and copies the values that pass it.
    pub fn prepare(&mut self, machine: &impl Machine, function: &mut Function) {
        self.opening = None;
        let is_in_register = |parameter: &embcc_ir::Parameter| matches!(parameter.place, Place::Register(_));
        if !function.signature.parameters.iter().all(is_in_register)
            || function.signature.variadic.is_some()
            || !self.explore(function)
        {
            return;
        }
        self.cfg.compute(function);
        self.dominators.compute(function, &self.cfg);
        let Some(opening) = self.choose_opening(function) else { return };
        let is_framed = |block: &Block| self.dominators.dominates(opening, *block);
        let framed: Vec<Block> = self.dominators.subtree(opening).into();
        for &block in self.plain.iter().filter(|block| !is_framed(block)) {
            if self.cfg.predecessors(block).iter().any(is_framed) {
                let early: Vec<Block> =
                    self.cfg.predecessors(block).iter().copied().filter(|from| !is_framed(from)).collect();
                returns::copy_for(function, block, &early);
                self.frontier.push(block);
            }
        }
        // The returns that were shared are now left with the framed paths alone.
        let shared = self.frontier.iter().copied().filter(|block| !is_framed(block));
        let framed: Vec<Block> = framed.into_iter().chain(shared).collect();
        self.copy_values(machine, function, opening, &framed);
        self.opening = Some(opening);
    }

    /// Whether some path returns through plain blocks alone, and some other does not.
    fn explore(&mut self, function: &Function) -> bool {
        self.seen.clear();
        self.plain.clear();
        self.frontier.clear();
        let (mut size, mut pending) = (0, alloc::vec![function.entry()]);
        while let Some(block) = pending.pop() {
            if function.insts(block).all(|value| {
                size += 1;
                size <= FRAMELESS_LIMIT && is_plain(function, value)
            }) {
                self.plain.push(block);
                pending.extend(function.successors(block).iter().filter(|next| self.seen.insert(**next)));
            } else {
                self.frontier.push(block);
            }
        }
        size <= FRAMELESS_LIMIT
            && !self.frontier.is_empty()
            && self.plain.iter().any(|block| returns(function, *block))
    }

    fn choose_opening(&self, function: &Function) -> Option<Block> {
        let dominators = &self.dominators;
        let mut opening =
            self.frontier.iter().copied().reduce(|all, block| dominators.common_dominator(all, block))?;
        loop {
            let is_framed = |block: &Block| dominators.dominates(opening, *block);
            let is_entered_from_frame = |block: Block| self.cfg.predecessors(block).iter().any(is_framed);
            let mut frameless = self.plain.iter().copied().filter(|block| !is_framed(block));
            // The inputs of the opening's phis are made ahead of it, so none may be an address in the frame.
            if !is_entered_from_frame(opening)
                && function.phis(opening).all(|phi| is_plain(function, phi))
                && frameless
                    .clone()
                    .all(|block| !is_entered_from_frame(block) || returns::only_returns(function, block))
            {
                return frameless.any(|block| returns(function, block)).then_some(opening);
            }
            opening = dominators.parent(opening)?;
        }
    }

    /// Leaves the opening its phis and a jump. The rest goes to a new block, whose phis are the copies.
    fn copy_values(
        &mut self,
        machine: &impl Machine,
        function: &mut Function,
        opening: Block,
        framed: &[Block],
    ) {
        let body = function.new_block();
        function.order.push(body);
        let first = function.after_phis(opening);
        function.move_tail(first, body);
        function.end_with_jump(opening, body, function.origin(first));
        let blocks = framed.iter().copied().filter(|block| *block != opening).chain([body]);
        self.seen.clear();
        self.seen.extend(blocks.clone());
        self.copies.clear();
        for block in blocks {
            // The copies go in ahead of `first`, and are not looked at.
            let mut cursor = if block == body { Some(first) } else { function.first(block) };
            while let Some(user) = cursor {
                cursor = function.next(user);
                for index in 0..function.operands(user).len() {
                    let value = function.operands(user)[index];
                    if function.block_of(value).is_some_and(|home| !self.seen.contains(home))
                        && machine.recipe(function, value).is_none()
                    {
                        function.operands_mut(user)[index] = *self.copies[value].get_or_insert_with(|| {
                            let copy = function.new_phi(function.ty(value), function.origin(first));
                            function.add_phi_input(copy, opening, value);
                            function.inherit_name(copy, value);
                            function.insert(copy, body, Some(first));
                            copy
                        });
                    }
                }
            }
        }
    }

    /// Tells the allocator which of the selected blocks are frameless.
    pub fn mark(&mut self, machine: &impl Machine, placement: &Placement, function: &mut MachineFunction) {
        let Some(chosen) = self.opening.take().filter(|_| !function.frame.has_frame_pointer) else { return };
        let Some(opening) = placement.order.iter().position(|block| *block == chosen).map(MachineBlock::new)
        else {
            return;
        };
        (function.frame.opening, function.frame.saved_by_prologue) =
            (Some(opening), machine.saved_registers());
        frameless_blocks(function, opening)
            .iter()
            .chain([opening])
            .for_each(|block| function.blocks[block].shuns_saved_registers = true);
    }
}

fn returns(function: &Function, block: Block) -> bool {
    matches!(function.inst(function.terminator(block)), Inst::Return(_))
}

/// Whether an instruction can run without a frame, given registers for its values.
fn is_plain(function: &Function, value: Value) -> bool {
    use Inst::*;
    let is_simple = matches!(
        function.inst(value),
        Parameter(_)
            | Phi { .. }
            | Unary(..)
            | Binary(..)
            | Compare(..)
            | Select(_)
            | Load { .. }
            | Store { .. }
            | Jump(_)
            | Branch { .. }
            | Switch(..)
            | Return(_)
            | Unreachable
    );
    is_simple
        && !function.operands(value).iter().any(|operand| matches!(function.inst(*operand), SlotAddress(_)))
}

fn frameless_blocks(function: &MachineFunction, opening: MachineBlock) -> EntitySet<MachineBlock> {
    let (mut found, mut pending) = (EntitySet::new(), alloc::vec![MachineBlock::new(0)]);
    while let Some(block) = pending.pop() {
        if block != opening && found.insert(block) {
            pending.extend(function.outgoing(block).map(|edge| function.edges[edge].to));
        }
    }
    found
}

/// After allocation: puts the frameless blocks first and the opening next, unless one of them needs the frame.
pub(crate) fn confirm(function: &mut MachineFunction) {
    let Some(opening) = function.frame.opening else { return };
    let frameless = frameless_blocks(function, opening);
    let is_in_frame = |value, location| match location {
        Location::Register(register) => {
            function.class(value).units_of(register).meets(function.frame.saved_by_prologue)
        }
        Location::Memory(_) => true,
        Location::Constant(_) => false,
    };
    let mut instructions = frameless.iter().flat_map(|block| function.instructions_of(block));
    let needs_frame = instructions.any(|instruction| match instruction.kind {
        InstructionKind::Move(index) => {
            let copy = function.moves[index as usize];
            is_in_frame(copy.value, copy.from) || is_in_frame(copy.value, copy.to)
        }
        _ => {
            let is_spilled = |operand: &Operand| {
                operand.register().is_none() && matches!(function.values[operand.value].home, Home::Slot(_))
            };
            let [read, written] = function.traffic(instruction);
            (read | written).meets(function.frame.saved_by_prologue)
                || function.operands[instruction.operands()].iter().any(is_spilled)
        }
    });
    if needs_frame {
        function.frame.opening = None;
    } else {
        function.order.sort_compactly_by_key(|block| (!frameless.contains(*block), *block != opening));
    }
}

/// Once the order is final.
pub(crate) fn place_prologue(function: &mut MachineFunction) {
    if let Some(opening) = function.frame.opening {
        function.frame.blocks_before_prologue =
            1 + function.order.iter().take_while(|block| **block != opening).count();
    }
}
