//! Finds a loop's counters and the values that are linear in them, and sorts those into families.

use alloc::vec::Vec;

use cranelift_entity::{EntitySet, SecondaryMap};
use embcc_ir::{BinaryOp, Function, Inst, MachineTraits, UnaryOp, Value};

use super::Counter;
use super::linear::Linear;
use crate::analysis::{Graph, Inspect, SimpleLoop};

/// A loop with more instructions than this is left alone.
const SIZE_LIMIT: usize = 400;
/// Values of further families stay as they are.
pub(super) const FAMILY_LIMIT: usize = 12;

/// Values that differ only by constants, so that one counter could serve them all.
pub(super) struct Family {
    /// With the least constant that an access uses, or else that of the first member.
    pub(super) form: Linear,
    pub(super) step: Linear,
    /// The counter, if the family is just that.
    pub(super) counter: Option<Counter>,
    is_accessed: bool,
    /// Whether every iteration makes a plain access through it.
    pub(super) sweeps: bool,
    /// Whether such an access could do the step.
    pub(super) steps_for_free: bool,
}

/// What is known of one value in the loop.
#[derive(Clone, Copy, Default)]
pub(super) struct Member {
    /// Indexes [`Survey::forms`].
    pub(super) form: Option<u16>,
    /// Set if anything but a linear value uses it.
    pub(super) family: Option<u8>,
    pub(super) uses: u16,
    /// How many of those are addresses that could add two registers for themselves.
    pub(super) indexed_uses: u16,
}

#[derive(Default)]
pub(super) struct Survey {
    /// The loop's instructions, each with whether every iteration runs it.
    pub(super) body: Vec<(Value, bool)>,
    pub(super) counters: Vec<Counter>,
    pub(super) forms: Vec<Linear>,
    pub(super) families: Vec<Family>,
    pub(super) members: SecondaryMap<Value, Member>,
    /// The values that are used outside their innermost loop.
    pub(super) lasting: EntitySet<Value>,
    /// Whether it has a call or a volatile access, or anything else that might end it or that may be seen.
    pub(super) has_events: bool,
    pub(super) has_calls: bool,
}

impl Survey {
    /// False if the loop has nothing to offer.
    pub(super) fn take(
        &mut self,
        function: &Function,
        graph: &Graph,
        shape: SimpleLoop,
        machine: &MachineTraits,
    ) -> bool {
        self.body.drain(..).for_each(|(value, _)| self.members[value] = Member::default());
        self.counters.clear();
        self.forms.clear();
        self.families.clear();
        (self.has_events, self.has_calls) = (false, false);
        for &block in shape.blocks(graph) {
            let is_regular = shape.always_passes(graph, block);
            self.body.extend(function.insts(block).map(|value| (value, is_regular)));
        }
        if self.body.len() > SIZE_LIMIT {
            return false;
        }
        let is_inside = |value| graph.is_inside(function, shape.id, value);
        for &(phi, _) in &self.body[..function.phis(shape.header).count()] {
            let [start, next] =
                [shape.entry, shape.latch].map(|from| function.on_edge(phi, from, shape.header));
            if let Inst::Binary(BinaryOp::Add, [left, right]) = *function.inst(next)
                && (left == phi || right == phi)
                && let step = if left == phi { right } else { left }
                && !is_inside(step)
            {
                self.counters.push(Counter { phi, start, step, next });
            }
        }
        if self.counters.is_empty() {
            return false;
        }
        for index in 0..self.body.len() {
            let (value, is_regular) = self.body[index];
            if let Some(form) = self.form_of(function, value, &is_inside) {
                self.members[value].form = Some(self.forms.len() as u16);
                self.forms.push(form);
            }
            if !matches!(function.inst(value), Inst::Phi { .. }) {
                self.note_uses(function, value, is_regular, machine, &is_inside);
            }
        }
        for index in 0..self.body.len() {
            let value = self.body[index].0;
            if matches!(function.inst(value), Inst::Phi { .. }) && self.counter(value).is_none() {
                self.note_uses(function, value, false, machine, &is_inside);
            }
        }
        true
    }

    pub(super) fn counter(&self, phi: Value) -> Option<Counter> {
        self.counters.iter().find(|counter| counter.phi == phi).copied()
    }

    pub(super) fn form(&self, value: Value) -> Option<&Linear> {
        self.members[value].form.map(|index| &self.forms[usize::from(index)])
    }

    fn form_of(
        &self,
        function: &Function,
        value: Value,
        is_inside: &dyn Fn(Value) -> bool,
    ) -> Option<Linear> {
        let of = |operand: Value| {
            if is_inside(operand) { self.form(operand).cloned() } else { Some(invariant(function, operand)) }
        };
        match *function.inst(value) {
            _ if function.ty(value) != function.pointer => None,
            Inst::Phi { .. } => self.counter(value).map(|_| Linear::sum(value, 0)),
            Inst::Unary(UnaryOp::Negate, operand) => of(operand)?.scaled(-1),
            Inst::Binary(BinaryOp::Add, [left, right]) => of(left)?.plus(&of(right)?, 1),
            Inst::Binary(BinaryOp::Subtract, [left, right]) => of(left)?.plus(&of(right)?, -1),
            Inst::Binary(BinaryOp::ShiftLeft, [left, count]) => {
                let count = function
                    .as_integer(count)
                    .filter(|count| (0..function.pointer.bits().into()).contains(count));
                of(left)?.scaled(1 << count?)
            }
            Inst::Binary(BinaryOp::Multiply, [left, right]) => match function.as_integer(right) {
                Some(factor) => of(left)?.scaled(factor),
                None if !is_inside(right) => of(left)?.times(right),
                None if !is_inside(left) => of(right)?.times(left),
                None => None,
            },
            _ => None,
        }
    }

    fn note_uses(
        &mut self,
        function: &Function,
        user: Value,
        is_regular: bool,
        machine: &MachineTraits,
        is_inside: &dyn Fn(Value) -> bool,
    ) {
        let inst = *function.inst(user);
        let access = match inst {
            Inst::Load { offset, access, .. } => Some((offset, access, function.ty(user))),
            Inst::Store { offset, access, operands } => Some((offset, access, function.ty(operands[1]))),
            _ => None,
        };
        self.has_calls |= matches!(inst, Inst::Call { .. } | Inst::Asm(..));
        self.has_events |= match access {
            Some((_, access, _)) => !access.is_plain(),
            None => {
                function.has_side_effects(user)
                    && !matches!(inst, Inst::Jump(_) | Inst::Branch { .. } | Inst::Switch(..))
            }
        };
        for (index, &operand) in
            function.operands(user).iter().enumerate().filter(|(_, operand)| is_inside(**operand))
        {
            let access = access.filter(|_| index == 0);
            let member = &mut self.members[operand];
            member.uses = member.uses.saturating_add(1);
            member.indexed_uses += u16::from(access.is_some_and(|(offset, _, ty)| {
                machine.adds_offset_to_index
                    || offset == 0 && ty.is_integer() && machine.largest_index_shift.is_some()
            }));
            if self.members[user].form.is_some() {
                continue;
            }
            let Some(family) = self.join_family(function, operand) else { continue };
            if let (Some((offset, access, ty)), Some(form)) = (access, self.members[operand].form) {
                let family = &mut self.families[family];
                let step = family.step.as_constant().filter(|_| is_regular);
                let stepping_offset = step.and_then(|step| {
                    [0, step].into_iter().find(|offset| machine.can_step(ty, *offset, step))
                });
                let constant = self.forms[usize::from(form)]
                    .constant
                    .wrapping_add(offset.into())
                    .wrapping_sub(stepping_offset.unwrap_or(0));
                if !core::mem::replace(&mut family.is_accessed, true) || constant < family.form.constant {
                    family.form.constant = constant;
                }
                family.sweeps |= is_regular && access.is_plain();
                family.steps_for_free |= stepping_offset.is_some();
            }
        }
    }

    fn join_family(&mut self, function: &Function, value: Value) -> Option<usize> {
        let form = self.form(value)?;
        let index = self.families.iter().position(|family| family.form.terms == form.terms);
        if index.is_none() {
            let step = self.step_of(function, form).filter(|_| self.families.len() < FAMILY_LIMIT)?;
            let counter = match form.terms[..] {
                [term] if term.factor == 1 && term.times.is_none() => self.counter(term.value),
                _ => None,
            };
            let form = form.clone();
            self.families.push(Family {
                form,
                step,
                counter,
                is_accessed: false,
                sweeps: false,
                steps_for_free: false,
            });
        }
        let index = index.unwrap_or(self.families.len() - 1);
        self.members[value].family = Some(index as u8);
        Some(index)
    }

    /// How much a form grows with each iteration, unless that is nothing.
    fn step_of(&self, function: &Function, form: &Linear) -> Option<Linear> {
        let mut total = Linear::default();
        for term in &form.terms {
            let Some(counter) = self.counter(term.value) else { continue };
            let step = invariant(function, counter.step);
            let step = term.times.map_or(Some(step.clone()), |times| step.times(times))?;
            total = total.plus(&step, term.factor)?;
        }
        total.constant = function.pointer.sign_extend(total.constant as u128) as i64;
        (total != Linear::default()).then_some(total)
    }
}

fn invariant(function: &Function, value: Value) -> Linear {
    let (base, offset) = function.base_and_offset(value);
    function.as_integer(value).map_or_else(|| Linear::sum(base, offset), Linear::constant)
}
