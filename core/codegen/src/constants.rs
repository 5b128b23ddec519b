//! Puts constants into registers for the operands that no move serves.
//!
//! Unoptimized, each such operand gets a copy of its own. Otherwise operands *share* a value that is defined
//! outside their loops, or when size matters where it dominates them all. That is only an offer: the home of
//! a shared value is its recipe, so wherever the allocator gives it no register it is simply made again.

use alloc::vec::Vec;

use cranelift_entity::EntityRef;

use crate::mir::{Home, Run, ValueData};
use crate::placement::Placement;
use crate::{
    Constraint, Instruction, InstructionKind, MachineBlock, MachineFunction, Operand, Options, Role,
    VirtualRegister,
};

/// An operand that is a constant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Need {
    constant: VirtualRegister,
    /// The block in which a shared value for it would be defined.
    anchor: MachineBlock,
    instruction: u32,
    operand: u32,
}

#[derive(Default)]
pub(crate) struct Constants {
    needs: Vec<Need>,
    /// New instructions, each with the index of the one that it precedes.
    added: Vec<(u32, Instruction)>,
    old: Vec<Instruction>,
}

impl Constants {
    pub fn place(&mut self, options: &Options, placement: &Placement, function: &mut MachineFunction) {
        self.added.clear();
        let mut needs = core::mem::take(&mut self.needs);
        for block in function.blocks.keys() {
            for instruction in function.blocks[block].instructions.indices() {
                for operand in function.instructions[instruction].operands() {
                    let Operand { value: constant, constraint, .. } = function.operands[operand];
                    let Home::Recipe(recipe) = function.values[constant].home else { continue };
                    let need = Need {
                        constant,
                        anchor: block,
                        instruction: instruction as u32,
                        operand: operand as u32,
                    };
                    let is_worth_sharing = match options.for_size() {
                        true => function.recipe_traits[recipe as usize].cost > 0,
                        false => options.optimizes() && !constraint.is_met_by_move(),
                    };
                    // An address counted from a stack pointer that moves is no constant.
                    if is_worth_sharing
                        && !function.class(constant).allocatable.is_empty()
                        && !function.frame.is_dynamic
                    {
                        needs.push(need);
                    } else {
                        self.copy_for(function, need);
                    }
                }
            }
        }
        if !needs.is_empty() {
            choose_anchors(options, placement, &mut needs);
            for group in needs
                .chunk_by(|first, second| (first.constant, first.anchor) == (second.constant, second.anchor))
            {
                self.share(function, group);
            }
            self.added.sort_by_key(|(before, _)| *before);
            needs.clear();
        }
        self.needs = needs;
        self.insert(function);
    }

    fn copy_for(&mut self, function: &mut MachineFunction, need: Need) {
        if !function.operands[need.operand as usize].constraint.is_met_by_move() {
            let copy = ValueData { home: Home::Unneeded, ..function.values[need.constant] };
            let in_memory = function.class(need.constant).allocatable.is_empty();
            let place = if in_memory { Constraint::Anywhere } else { Constraint::Register };
            function.operands[need.operand as usize].value = self.define(function, copy, place, need);
        }
    }

    fn share(&mut self, function: &mut MachineFunction, needs: &[Need]) {
        let anchor = function.blocks[needs[0].anchor].instructions;
        let first_there =
            needs.iter().map(|need| need.instruction).find(|at| anchor.indices().contains(&(*at as usize)));
        if let ([only], Some(_)) = (needs, first_there) {
            return self.copy_for(function, *only);
        }
        let shared = ValueData { is_shared: true, ..function.values[needs[0].constant] };
        let first = Need { instruction: first_there.unwrap_or(anchor.end - 1), ..needs[0] };
        let shared = self.define(function, shared, Constraint::Anywhere, first);
        for need in needs {
            let operand = &mut function.operands[need.operand as usize];
            operand.value = shared;
            if operand.constraint == Constraint::Anywhere {
                operand.constraint = Constraint::Register;
            }
        }
    }

    /// Defines a new value as the constant of `need`, ahead of its instruction.
    fn define(
        &mut self,
        function: &mut MachineFunction,
        data: ValueData,
        place: Constraint,
        need: Need,
    ) -> VirtualRegister {
        let (value, first_operand) = (function.values.push(data), function.operands.len() as u32);
        function.operands.push(Operand::new(value, Role::EarlyDef, place));
        function.operands.push(Operand::new(need.constant, Role::Use, Constraint::Tied(0)));
        let marker = Instruction::bare(
            InstructionKind::Marker,
            function.instructions[need.instruction as usize].origin,
        );
        self.added.push((need.instruction, Instruction { first_operand, operand_count: 2, ..marker }));
        value
    }

    fn insert(&mut self, function: &mut MachineFunction) {
        if self.added.is_empty() {
            return;
        }
        core::mem::swap(&mut function.instructions, &mut self.old);
        function.instructions.clear();
        let mut copied = 0;
        for &(before, instruction) in &self.added {
            function.instructions.extend_from_slice(&self.old[copied..before as usize]);
            function.instructions.push(instruction);
            copied = before as usize;
        }
        function.instructions.extend_from_slice(&self.old[copied..]);
        let mut passed = 0;
        for Run { start, end } in function.blocks.values_mut().map(|block| &mut block.instructions) {
            *start += passed as u32;
            passed += self.added[passed..].iter().take_while(|(before, _)| before < end).count();
            *end += passed as u32;
        }
    }
}

/// Leaves the needs sorted.
fn choose_anchors(options: &Options, placement: &Placement, needs: &mut [Need]) {
    if !options.for_size() {
        needs
            .iter_mut()
            .for_each(|need| need.anchor = MachineBlock::new(placement.coldest_above(need.anchor.index())));
        return needs.sort_unstable();
    }
    needs.sort_unstable();
    for group in needs.chunk_by_mut(|first, second| first.constant == second.constant) {
        let anchor =
            MachineBlock::new(placement.common_dominator(group.iter().map(|need| need.anchor.index())));
        group.iter_mut().for_each(|need| need.anchor = anchor);
    }
}
