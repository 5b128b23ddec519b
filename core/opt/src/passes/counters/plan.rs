//! Chooses the families that get counters of their own, by what an iteration would then cost.
//!
//! Families share their computations, and a counter goes only when all its users have. So both ends are priced,
//! no family and all of them, and the better one is improved a family at a time.

use cranelift_entity::SecondaryMap;
use embcc_ir::{BinaryOp, Function, Inst, MachineTraits, Value};

use super::length::Length;
use super::survey::{Family, Survey};
use crate::analysis::{Graph, Inspect, SimpleLoop};

/// The price of an instruction that every iteration runs. One that only some run costs half.
const INSTRUCTION: u32 = 4;
/// The price of a new counter for starting it, so that a tie changes nothing.
const START: u32 = 1;
/// How many registers an iteration needs for passing values.
const TEMPORARIES: u32 = 3;

/// What becomes of the test that gives the loop's length.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Kept,
    /// It asks whether the counter of this family has reached its last value.
    ByFamily(usize),
    /// It counts the remaining iterations.
    CountedDown,
}

#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// A bit for each family that gets a counter.
    pub(super) reduced: u32,
    pub(super) ending: Ending,
    price: u32,
}

impl Plan {
    pub(super) fn reduces(&self, family: usize) -> bool {
        self.reduced >> family & 1 != 0
    }
}

/// The values that the plan being priced needs.
#[derive(Default)]
pub(super) struct Marks {
    last_needed_by: SecondaryMap<Value, u32>,
    plans: u32,
}

impl Marks {
    /// Whether it was not needed before.
    fn need(&mut self, value: Value) -> bool {
        core::mem::replace(&mut self.last_needed_by[value], self.plans) != self.plans
    }

    fn is_needed(&self, value: Value) -> bool {
        self.last_needed_by[value] == self.plans
    }
}

pub(super) struct Planner<'pass> {
    pub(super) function: &'pass Function,
    pub(super) graph: &'pass Graph,
    pub(super) machine: &'pass MachineTraits,
    pub(super) survey: &'pass Survey,
    pub(super) shape: SimpleLoop,
    pub(super) length: Option<Length>,
    pub(super) has_one_exit: bool,
}

impl Planner<'_> {
    pub(super) fn choose(&self, marks: &mut Marks) -> Plan {
        let families = self.survey.families.iter().enumerate();
        let choices = families.filter(|(_, family)| family.counter.is_none()).map(|(index, _)| 1 << index);
        let better = |best: Plan, other: Plan| if other.price < best.price { other } else { best };
        let best = better(self.price(marks, 0), self.price(marks, choices.clone().sum()));
        choices.fold(best, |best, bit| better(best, self.price(marks, best.reduced ^ bit)))
    }

    fn price(&self, marks: &mut Marks, reduced: u32) -> Plan {
        let (function, survey) = (self.function, self.survey);
        let mut plan = Plan { reduced, ending: Ending::Kept, price: 0 };
        let mut registers = TEMPORARIES;
        marks.plans += 1;
        for phi in function.phis(self.shape.header).filter(|phi| survey.counter(*phi).is_none()) {
            marks.need(function.on_edge(phi, self.shape.latch, self.shape.header));
            registers += 1;
        }
        for &(value, is_regular) in survey.body.iter().rev() {
            let is_phi = matches!(function.inst(value), Inst::Phi { .. });
            if survey.lasting.contains(value) && !self.has_known_end(value) {
                marks.need(value);
            }
            if is_phi && function.block_of(value) == Some(self.shape.header)
                || function.inst(value).is_pure() && !marks.is_needed(value)
                || survey.members[value].family.is_some_and(|family| plan.reduces(family.into()))
                || self.length.is_some_and(|length| function.terminator(length.block) == value)
            {
                continue;
            }
            plan.price += self.cost(value) * if is_regular { INSTRUCTION } else { INSTRUCTION / 2 };
            for &operand in function.operands(value) {
                let is_outside = match function.block_of(operand) {
                    Some(home) => !self.shape.contains(self.graph, home),
                    None => matches!(function.inst(operand), Inst::SymbolAddress(_)),
                };
                registers += u32::from(marks.need(operand) && is_outside);
            }
        }
        for (_, family) in survey.families.iter().enumerate().filter(|(index, _)| reduced >> index & 1 != 0) {
            plan.price += START + if family.steps_for_free { 0 } else { INSTRUCTION };
            registers += 1 + u32::from(family.step.as_constant().is_none());
        }
        if let Some(length) = self.length {
            plan.ending = self.ending(marks, &plan, &length);
            if !matches!(plan.ending, Ending::ByFamily(_)) {
                marks.need(length.counter.phi);
            }
            registers += u32::from(plan.ending != Ending::CountedDown);
        }
        let counters = survey.counters.iter().filter(|counter| marks.is_needed(counter.phi)).count() as u32;
        // Only about half of the registers survive a call.
        let available =
            if survey.has_calls { self.machine.registers / 2 + TEMPORARIES } else { self.machine.registers };
        plan.price += INSTRUCTION * (counters + (registers + counters).saturating_sub(available));
        plan
    }

    /// Whether a value's uses after the loop can be computed from the loop's length.
    pub(super) fn has_known_end(&self, value: Value) -> bool {
        self.has_one_exit
            && self.length.is_some_and(|Length { counter, ty, .. }| {
                [counter.phi, counter.next].contains(&value) && self.function.ty(value) == ty
            })
    }

    /// How many instructions a linear value takes. The steps of counters are priced apart.
    fn cost(&self, value: Value) -> u32 {
        let member = self.survey.members[value];
        match *self.function.inst(value) {
            _ if member.form.is_none()
                || self.survey.counters.iter().any(|counter| counter.next == value) =>
            {
                0
            }
            Inst::Binary(BinaryOp::Add, _) => (member.uses != member.indexed_uses).into(),
            Inst::Binary(BinaryOp::ShiftLeft, [_, count]) => {
                let fits = self.function.as_integer(count) <= self.machine.largest_index_shift.map(i64::from);
                (!fits || member.uses > 1 && !self.machine.adds_offset_to_index).into()
            }
            Inst::Binary(BinaryOp::Multiply, _) => 2,
            _ => 1,
        }
    }

    fn ending(&self, marks: &Marks, plan: &Plan, length: &Length) -> Ending {
        if marks.is_needed(length.counter.phi) {
            return Ending::Kept;
        }
        let is_present = |(index, family): &(usize, &Family)| {
            plan.reduces(*index) || family.counter.is_some_and(|counter| marks.is_needed(counter.phi))
        };
        let mut present = self.survey.families.iter().enumerate().filter(is_present);
        match present.find(|(_, family)| self.can_end(family, length)) {
            Some((index, _)) => Ending::ByFamily(index),
            None if length.is_certain && !length.counts_to_zero && length.block == self.shape.latch => {
                Ending::CountedDown
            }
            None => Ending::Kept,
        }
    }

    /// Whether a family's counter takes the value that it has in the last iteration in no earlier one.
    fn can_end(&self, family: &Family, length: &Length) -> bool {
        let Some(step) = family.step.as_constant().map(i64::unsigned_abs) else { return false };
        let bits = self.function.pointer.bits();
        let is_short = step < 1 << (bits / 2);
        let cannot_wrap = step.trailing_zeros() + length.ty.bits() <= bits + length.step.trailing_zeros()
            || is_short && length.largest(self.function).is_some_and(|largest| largest < 1 << (bits / 2));
        // To come round to a value again, accesses would have to run through all of memory.
        let leaves_its_object = family.sweeps && is_short && self.has_one_exit && !self.survey.has_events;
        length.is_certain && cannot_wrap || leaves_its_object
    }
}
