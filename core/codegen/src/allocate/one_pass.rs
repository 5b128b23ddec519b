//! The allocator for unoptimized code: one walk, with no liveness analysis.
//!
//! A value stays in a register until its last use or until the register is wanted. One that is used outside
//! its block is stored as soon as it is made, so that every block starts with all registers free.

use alloc::vec::Vec;

use cranelift_entity::EntityRef;

use super::{OutOfRegisters, ParallelMove, Schedule};
use crate::mir::{Home, Run};
use crate::{
    Constraint, Location, MachineBlock, MachineFunction, Move, Operand, Register, RegisterSet, Role,
    SpillSlot, VirtualRegister,
};

#[derive(Clone, Copy)]
struct ValueState {
    defined_at: u32,
    last_use: u32,
    register: Option<Register>,
    is_in_memory: bool,
    crosses_blocks: bool,
}

#[derive(Default)]
pub(super) struct OnePass {
    values: Vec<ValueState>,
    /// Slots whose values are dead, with their sizes.
    free_slots: Vec<(SpillSlot, u32)>,
}

struct Walk<'a> {
    function: &'a mut MachineFunction,
    moves: &'a mut ParallelMove,
    values: &'a mut [ValueState],
    free_slots: &'a mut Vec<(SpillSlot, u32)>,
    holders: [VirtualRegister; 64],
    occupied: RegisterSet,
    /// The index of the instruction at hand.
    now: u32,
}

impl OnePass {
    pub fn run(
        &mut self,
        function: &mut MachineFunction,
        moves: &mut ParallelMove,
        schedule: &mut Schedule,
    ) -> Result<(), OutOfRegisters> {
        self.find_last_uses(function);
        self.free_slots.clear();
        let (values, free_slots) = (&mut self.values[..], &mut self.free_slots);
        let holders = [VirtualRegister::new(0); 64];
        let mut walk =
            Walk { function, moves, values, free_slots, holders, occupied: RegisterSet::EMPTY, now: 0 };
        for block in (0..walk.function.blocks.len()).map(MachineBlock::new) {
            let mut first_move = walk.function.moves.len();
            for index in walk.function.blocks[block].instructions.indices() {
                walk.now = index as u32;
                let has_work = walk.prepare_instruction().ok_or(OutOfRegisters(index))?;
                schedule.before.push(Run::new(first_move, walk.function.moves.len()));
                first_move = walk.function.moves.len();
                if has_work {
                    walk.settle_results();
                }
            }
            walk.leave_block(block, schedule);
        }
        Ok(())
    }

    fn find_last_uses(&mut self, function: &MachineFunction) {
        let unseen = ValueState {
            defined_at: 0,
            last_use: 0,
            register: None,
            is_in_memory: false,
            crosses_blocks: false,
        };
        self.values.clear();
        self.values.resize(function.values.len(), unseen);
        for (block, data) in &function.blocks {
            let Run { start, end } = data.instructions;
            let note_use = |state: &mut ValueState, at: u32| {
                state.last_use = at;
                // A block's first instruction defines nothing, so 0 can stand for a definition yet to come.
                state.crosses_blocks |= state.defined_at <= start;
            };
            for index in start..end {
                for operand in &function.operands[function.instructions[index as usize].operands()] {
                    let state = &mut self.values[operand.value.index()];
                    if operand.role.is_def() { state.defined_at = index } else { note_use(state, index) }
                }
            }
            for (parameter, argument) in function.outgoing(block).flat_map(|edge| function.bindings(edge)) {
                self.values[parameter.index()].crosses_blocks = true;
                note_use(&mut self.values[argument.index()], end);
            }
        }
    }
}

impl Walk<'_> {
    /// Places the operands of the instruction at hand. Says whether it has any; none if they do not fit.
    #[inline]
    fn prepare_instruction(&mut self) -> Option<bool> {
        let instruction = &self.function.instructions[self.now as usize];
        if instruction.operand_count == 0 && instruction.clobbers == 0 {
            return Some(false);
        }
        let (operands, clobbers) =
            (instruction.operands(), self.function.clobbers[instruction.clobbers as usize]);
        // What is taken before the instruction runs, what it destroys, and whether anything else is special.
        let (mut taken, mut destroyed, mut is_plain) = (clobbers.early, clobbers.early | clobbers.late, true);
        for operand in &self.function.operands[operands.clone()] {
            if let Constraint::Fixed(register) = operand.constraint {
                let (read, written) = self.function.fixed_units(operand, register);
                (taken, destroyed) = (taken | read, destroyed | written);
            }
            is_plain &= operand.role != Role::EarlyDef && !operand.constraint.is_met_by_move();
        }
        let lost = taken | destroyed;
        self.save_survivors(lost);
        let mut pinned = taken;
        for index in operands.clone() {
            let operand = self.function.operands[index];
            if !operand.role.is_def() && !operand.constraint.is_met_by_move() {
                pinned |= self.place_use(index, operand, taken, pinned)?;
            }
        }
        if !is_plain {
            destroyed |= self.place_moved_operands(operands.clone(), pinned | lost)?;
        }
        self.save_survivors(lost);
        for unit in self.occupied & (lost | destroyed) {
            self.release(self.holders[usize::from(unit)]);
        }
        self.place_results(operands, destroyed)?;
        Some(true)
    }

    /// Saves the values in `units` that are needed after the instruction at hand.
    #[inline]
    fn save_survivors(&mut self, units: RegisterSet) {
        for unit in self.occupied & units {
            let value = self.holders[usize::from(unit)];
            if !self.dies_now(value) {
                self.save(value);
            }
        }
    }

    /// Gives the units that the operand takes.
    #[inline]
    fn place_use(
        &mut self,
        index: usize,
        operand: Operand,
        taken: RegisterSet,
        pinned: RegisterSet,
    ) -> Option<RegisterSet> {
        let (class, allowed) = (self.function.class(operand.value), self.function.allowed(&operand));
        let register = match self.values[operand.value.index()].register {
            Some(register) if allowed.contains(register) && !class.units_of(register).meets(taken) => {
                register
            }
            None if operand.constraint == Constraint::Anywhere => {
                self.home(operand.value);
                return Some(RegisterSet::EMPTY);
            }
            _ => {
                let register = self.take(operand.value, allowed, pinned)?;
                self.copy(operand.value, Location::Register(register));
                self.release(operand.value);
                self.bind(operand.value, register);
                register
            }
        };
        self.function.operands[index].register = register;
        Some(class.units_of(register))
    }

    /// Places early results, and moves tied and fixed uses. Gives the units of those results.
    fn place_moved_operands(
        &mut self,
        operands: core::ops::Range<usize>,
        mut pinned: RegisterSet,
    ) -> Option<RegisterSet> {
        let mut results = RegisterSet::EMPTY;
        for index in operands.clone() {
            let result = self.function.operands[index];
            if result.role != Role::EarlyDef || result.constraint.is_met_by_move() {
                continue;
            }
            let tie = Constraint::Tied((index - operands.start) as u8);
            let source =
                self.function.operands[operands.clone()].iter().find(|operand| operand.constraint == tie);
            let source = source.map(|source| source.value);
            let (class, allowed) = (self.function.class(result.value), self.function.allowed(&result));
            let reusable = source
                .filter(|source| self.dies_now(*source))
                .and_then(|source| self.values[source.index()].register);
            let to = match reusable.filter(|register| (allowed & !class.touching(pinned)).contains(*register))
            {
                Some(register) => Location::Register(register),
                None if allowed.is_empty() => self.home(result.value),
                None => Location::Register(self.take(result.value, allowed, pinned)?),
            };
            source.into_iter().for_each(|source| self.copy(source, to));
            if let Location::Register(register) = to {
                self.function.operands[index].register = register;
                pinned |= class.units_of(register);
                results |= class.units_of(register);
            }
        }
        for index in operands {
            let operand = self.function.operands[index];
            if let Constraint::Fixed(register) = operand.constraint {
                self.function.operands[index].register = register;
                self.function.frame.written |= self.function.class(operand.value).units_of(register);
                if !operand.role.is_def() {
                    let from = self.location(operand.value);
                    self.moves.add(from, Location::Register(register), operand.value);
                }
            }
        }
        self.moves.flush(self.function, || self.occupied | pinned);
        Some(results)
    }

    /// Frees the registers of dying operands, and gives the results theirs.
    #[inline]
    fn place_results(&mut self, operands: core::ops::Range<usize>, mut destroyed: RegisterSet) -> Option<()> {
        let mut reusable = RegisterSet::EMPTY;
        for index in operands.clone() {
            let operand = self.function.operands[index];
            if !operand.role.is_def() && self.dies_now(operand.value) {
                self.release(operand.value);
                if let (Role::ReusableUse, Some(register)) = (operand.role, operand.register()) {
                    reusable |= RegisterSet::only(register);
                }
            }
        }
        for index in operands {
            let result = self.function.operands[index];
            if !result.role.is_def() {
                continue;
            }
            let (class, allowed) = (self.function.class(result.value), self.function.allowed(&result));
            let register = match result.register() {
                Some(register) => register,
                None if allowed.is_empty() => {
                    self.home(result.value);
                    self.values[result.value.index()].is_in_memory = true;
                    continue;
                }
                None => {
                    let reusable = reusable & allowed & !class.touching(destroyed | self.occupied);
                    self.take(result.value, if reusable.is_empty() { allowed } else { reusable }, destroyed)?
                }
            };
            self.function.operands[index].register = register;
            self.bind(result.value, register);
            destroyed |= class.units_of(register);
        }
        Some(())
    }

    /// Stores the results that other blocks need, and forgets the values that are dead now.
    #[inline]
    fn settle_results(&mut self) {
        for index in self.function.instructions[self.now as usize].operands() {
            let Operand { value, role, .. } = self.function.operands[index];
            let state = self.values[value.index()];
            if state.crosses_blocks && role.is_def() {
                self.store(value);
            } else if !state.crosses_blocks && state.last_use <= self.now {
                self.release(value);
                self.free_slot(value);
            }
        }
    }

    fn leave_block(&mut self, block: MachineBlock, schedule: &mut Schedule) {
        for edge in self.function.outgoing(block) {
            let count = self.function.parameters(self.function.edges[edge].to).len();
            let first_move = self.function.moves.len();
            for position in 0..count {
                let Some((parameter, argument)) = self.function.bindings(edge).nth(position) else { break };
                let (from, to) = (self.location(argument), self.home(parameter));
                self.moves.add(from, to, parameter);
            }
            if count > 0 {
                self.moves.flush(self.function, || self.occupied);
                schedule.along[edge] = Run::new(first_move, self.function.moves.len());
            }
        }
        for unit in self.occupied {
            self.release(self.holders[usize::from(unit)]);
        }
    }

    /// Whether the register of `value` is of no further use after the instruction at hand.
    #[inline]
    fn dies_now(&self, value: VirtualRegister) -> bool {
        self.values[value.index()].last_use <= self.now
    }

    /// A free register for `value` that has none of the `pinned` units, emptied if need be.
    #[inline]
    fn take(
        &mut self,
        value: VirtualRegister,
        allowed: RegisterSet,
        pinned: RegisterSet,
    ) -> Option<Register> {
        let class = self.function.class(value);
        let candidates = allowed & !class.touching(pinned);
        let free = candidates & !class.touching(self.occupied);
        let hint = self.function.values[value].hint;
        let register = match hint != Operand::IN_MEMORY && free.contains(hint) {
            true => hint,
            false => match self.function.registers.choose(class, free, self.function.frame.written) {
                Some(register) => register,
                None => self.evict(value, candidates)?,
            },
        };
        self.function.frame.written |= class.units_of(register);
        Some(register)
    }

    #[cold]
    fn evict(&mut self, value: VirtualRegister, candidates: RegisterSet) -> Option<Register> {
        let last_use =
            |register: &Register| self.values[self.holders[usize::from(*register)].index()].last_use;
        let register = candidates.max_by_key(last_use)?;
        for unit in self.function.class(value).units_of(register) & self.occupied {
            self.save(self.holders[usize::from(unit)]);
            self.release(self.holders[usize::from(unit)]);
        }
        Some(register)
    }

    #[inline]
    fn bind(&mut self, value: VirtualRegister, register: Register) {
        let units = self.function.class(value).units_of(register);
        units.for_each(|unit| self.holders[usize::from(unit)] = value);
        self.occupied |= units;
        self.values[value.index()].register = Some(register);
    }

    #[inline]
    fn release(&mut self, value: VirtualRegister) {
        if let Some(register) = self.values[value.index()].register.take() {
            self.occupied &= !self.function.class(value).units_of(register);
        }
    }

    /// Makes sure that memory holds `value`.
    fn save(&mut self, value: VirtualRegister) {
        let state = &self.values[value.index()];
        if !state.is_in_memory && !state.crosses_blocks {
            self.store(value);
        }
    }

    fn store(&mut self, value: VirtualRegister) {
        let home = self.home(value);
        self.copy(value, home);
        self.values[value.index()].is_in_memory = true;
    }

    #[inline]
    fn copy(&mut self, value: VirtualRegister, to: Location) {
        let from = self.location(value);
        if from != to && !matches!(to, Location::Constant(_)) {
            self.function.moves.push(Move { from, to, value });
        }
    }

    #[inline]
    fn location(&mut self, value: VirtualRegister) -> Location {
        self.values[value.index()].register.map_or_else(|| self.home(value), Location::Register)
    }

    #[inline]
    fn home(&mut self, value: VirtualRegister) -> Location {
        if self.function.values[value].home == Home::Unneeded {
            self.function.values[value].home = Home::Slot(self.new_slot(value));
        }
        self.function.home(value)
    }

    fn new_slot(&mut self, value: VirtualRegister) -> SpillSlot {
        let bytes = self.function.spill_bytes(value);
        let may_share = !self.values[value.index()].crosses_blocks && !self.function.frame.returns_twice;
        match self.free_slots.iter().rev().take(8).position(|(_, size)| *size == bytes).filter(|_| may_share)
        {
            Some(from_end) => self.free_slots.remove(self.free_slots.len() - 1 - from_end).0,
            None => self.function.frame.new_spill_slot(bytes),
        }
    }

    #[inline]
    fn free_slot(&mut self, value: VirtualRegister) {
        if core::mem::take(&mut self.values[value.index()].is_in_memory)
            && let Home::Slot(slot) = self.function.values[value].home
        {
            self.free_slots.push((slot, self.function.spill_bytes(value)));
        }
    }
}
