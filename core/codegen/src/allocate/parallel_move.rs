//! Turns moves that are meant to happen at once into a sequence.
//!
//! A move is made as soon as nothing else still reads its destination. What then remains are cycles, and
//! each is broken by setting one value aside: in a free register if there is one, else in the frame.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;

use crate::mir::ValueData;
use crate::{Location, MachineFunction, Move, RegisterSet, SpillSlot, VirtualRegister};

#[derive(Default)]
pub(super) struct ParallelMove {
    pending: Vec<Move>,
    readers: Readers,
    /// The function's slots for setting values aside, with their sizes and whether they are taken.
    scratch: Vec<(SpillSlot, u32, bool)>,
}

/// How many pending moves read each location.
#[derive(Default)]
struct Readers {
    units: Vec<u32>,
    slots: SecondaryMap<SpillSlot, u32>,
}

impl Readers {
    fn change(&mut self, function: &MachineFunction, step: &Move, by: i32) {
        let add = |count: &mut u32| *count = count.wrapping_add_signed(by);
        match step.from {
            Location::Register(register) => {
                function
                    .class(step.value)
                    .units_of(register)
                    .for_each(|unit| add(&mut self.units[usize::from(unit)]));
            }
            Location::Memory(slot) => add(&mut self.slots[slot]),
            Location::Constant(_) => {}
        }
    }

    fn block(&self, function: &MachineFunction, step: &Move) -> bool {
        match step.to {
            Location::Register(register) => {
                // A machine whose registers overlap in part moves between those in the right order.
                let class = function.class(step.value);
                let own = if let Location::Register(from) = step.from {
                    class.units_of(from)
                } else {
                    RegisterSet::EMPTY
                };
                class.units_of(register).any(|unit| self.units[usize::from(unit)] > own.contains(unit).into())
            }
            Location::Memory(slot) => self.slots[slot] > 0,
            Location::Constant(_) => false,
        }
    }
}

impl ParallelMove {
    pub fn reset(&mut self) {
        self.pending.clear();
        self.scratch.clear();
        self.readers.units.resize(64, 0);
    }

    #[inline]
    pub fn add(&mut self, from: Location, to: Location, value: VirtualRegister) {
        if from != to {
            self.pending.push(Move { from, to, value });
        }
    }

    #[inline]
    pub fn pending(&self) -> &[Move] {
        &self.pending
    }

    /// Appends the pending moves to the function's. `busy` gives the units that hold anything before or after.
    #[inline]
    pub fn flush(&mut self, function: &mut MachineFunction, busy: impl FnOnce() -> RegisterSet) {
        match self.pending[..] {
            [] => {}
            [only] if is_direct(function, &only) => {
                function.moves.push(only);
                self.pending.clear();
            }
            _ => self.sequence(function, busy),
        }
    }

    fn sequence(&mut self, function: &mut MachineFunction, busy: impl FnOnce() -> RegisterSet) {
        let unsaved = function.registers.callee_saved & !function.frame.written;
        let (mut busy, mut unavailable) = (Some(busy), unsaved);
        let mut unavailable = |taken: RegisterSet| {
            unavailable |= busy.take().map_or(RegisterSet::EMPTY, |busy| busy()) | taken;
            unavailable
        };
        self.pending.iter().for_each(|step| self.readers.change(function, step, 1));
        while !self.pending.is_empty() {
            let mut kept = 0;
            for index in 0..self.pending.len() {
                let step = self.pending[index];
                if self.readers.block(function, &step) {
                    self.pending[kept] = step;
                    kept += 1;
                } else {
                    self.readers.change(function, &step, -1);
                    self.make(function, step, &mut unavailable);
                }
            }
            if kept == self.pending.len() {
                self.break_cycle(function, &mut unavailable);
            }
            self.pending.truncate(kept);
        }
        self.scratch.iter_mut().for_each(|(_, _, is_taken)| *is_taken = false);
    }

    /// Sets aside the source of the first pending move, and sends that move to the back.
    fn break_cycle(
        &mut self,
        function: &mut MachineFunction,
        unavailable: &mut dyn FnMut(RegisterSet) -> RegisterSet,
    ) {
        self.pending.rotate_left(1);
        let Some(&step) = self.pending.last() else { return };
        let class = function.class(step.value);
        let aside = match (function.allocatable(step.value)
            & !class.touching(unavailable(RegisterSet::EMPTY)))
        .next()
        {
            Some(register) => {
                function.frame.written |= class.units_of(register);
                unavailable(class.units_of(register));
                Location::Register(register)
            }
            None => Location::Memory(self.scratch_slot(function, step.value)),
        };
        self.make(function, Move { to: aside, ..step }, unavailable);
        self.readers.change(function, &step, -1);
        self.readers.change(function, &Move { from: aside, ..step }, 1);
        self.pending.last_mut().into_iter().for_each(|step| step.from = aside);
    }

    /// Appends one move, by way of a register if it must be.
    fn make(
        &mut self,
        function: &mut MachineFunction,
        step: Move,
        unavailable: &mut dyn FnMut(RegisterSet) -> RegisterSet,
    ) {
        if is_direct(function, &step) {
            return function.moves.push(step);
        }
        let (class, mut allocatable) = (function.class(step.value), function.allocatable(step.value));
        let free = (allocatable & !class.touching(unavailable(RegisterSet::EMPTY))).next();
        let Some(register) = free.or_else(|| allocatable.next()) else { return };
        function.frame.written |= class.units_of(register);
        let through = Location::Register(register);
        let steps = [Move { to: through, ..step }, Move { from: through, ..step }];
        if free.is_some() {
            return function.moves.extend(steps);
        }
        let value = function.values.push(ValueData { ty: class.widest, ..function.values[step.value] });
        let slot = self.scratch_slot(function, value);
        function.moves.push(Move { from: through, to: Location::Memory(slot), value });
        function.moves.extend(steps);
        function.moves.push(Move { from: Location::Memory(slot), to: through, value });
        self.scratch.iter_mut().for_each(|(other, _, is_taken)| *is_taken &= *other != slot);
    }

    fn scratch_slot(&mut self, function: &mut MachineFunction, value: VirtualRegister) -> SpillSlot {
        let bytes = function.spill_bytes(value);
        if let Some((slot, _, is_taken)) =
            self.scratch.iter_mut().find(|(_, size, is_taken)| *size == bytes && !is_taken)
        {
            *is_taken = true;
            return *slot;
        }
        let slot = function.frame.new_spill_slot(bytes);
        self.scratch.push((slot, bytes, true));
        slot
    }
}

/// Whether a machine makes this move in one go.
#[inline]
fn is_direct(function: &MachineFunction, step: &Move) -> bool {
    match (step.from, step.to) {
        (Location::Register(_), _) | (_, Location::Register(_)) => true,
        (Location::Constant(recipe), _) if function.recipe_traits[recipe as usize].is_storable => true,
        _ => function.class(step.value).allocatable.is_empty(),
    }
}
