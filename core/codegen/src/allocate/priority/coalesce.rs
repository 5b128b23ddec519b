//! Joins a block's parameters with their arguments, and tied results with their sources, hottest first,
//! wherever their intervals do not overlap. What cannot be joined remains a wish for the same register.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::iter;

use cranelift_entity::EntityRef;

use super::liveness::Liveness;
use super::{Interval, Point};
use crate::{Constraint, MachineFunction, Register, Role, VirtualRegister};

const NONE: u32 = u32::MAX;

/// A register that would save a move.
#[derive(Clone, Copy)]
pub(super) enum Wish {
    Register(Register),
    SameAs(VirtualRegister),
    /// Any of a subset.
    Among(u8),
}

#[derive(Clone, Copy)]
struct Member {
    /// Itself, if it stands for its group.
    parent: VirtualRegister,
    /// The members of a group form a ring.
    next: VirtualRegister,
    /// For a group of several, its entry of [`Groups::joined`].
    joined: u32,
    /// The group's newest entry of [`Groups::wishes`].
    wishes: u32,
    last_register: Option<Register>,
}

#[derive(Default)]
pub(super) struct Groups {
    members: Vec<Member>,
    /// The intervals of groups of several values. Entries from `joined_count` on are spare memory.
    joined: Vec<Vec<Interval>>,
    joined_count: usize,
    /// Each with its weight and the entry before it.
    wishes: Vec<(Wish, u32, u32)>,
    copies: Vec<(u32, VirtualRegister, VirtualRegister)>,
}

impl Groups {
    pub fn coalesce(&mut self, function: &MachineFunction, liveness: &Liveness) {
        let alone =
            |value| Member { parent: value, next: value, joined: NONE, wishes: NONE, last_register: None };
        self.members.clear();
        self.members.extend(function.values.keys().map(alone));
        self.joined_count = 0;
        self.wishes.clear();
        self.list_copies(function, liveness);
        let mut copies = core::mem::take(&mut self.copies);
        copies.sort_by_key(|(frequency, ..)| Reverse(*frequency));
        // What passes into the frame may change its register there.
        let passing = function.frame.opening.and_then(|opening| function.outgoing(opening).next());
        let passing = passing.map_or(&[][..], |edge| function.parameters(function.edges[edge].to));
        copies.retain(|&(_, to, from)| passing.contains(&to) || !self.join(function, liveness, to, from));
        for value in function.values.keys() {
            self.members[value.index()].parent = self.find(value);
        }
        copies
            .drain(..)
            .for_each(|(frequency, to, from)| self.wish_each_other(liveness, to, from, frequency));
        self.copies = copies;
        self.note_operand_wishes(function, liveness);
    }

    /// The value that stands for the group of `value`.
    #[inline]
    pub fn of(&self, value: VirtualRegister) -> VirtualRegister {
        self.members[value.index()].parent
    }

    pub fn members(&self, group: VirtualRegister) -> impl Iterator<Item = VirtualRegister> + '_ {
        iter::successors(Some(group), move |value| {
            Some(self.members[value.index()].next).filter(|next| *next != group)
        })
    }

    #[inline]
    pub fn intervals<'a>(&'a self, liveness: &'a Liveness, group: VirtualRegister) -> &'a [Interval] {
        self.joined
            .get(self.members[group.index()].joined as usize)
            .map_or_else(|| liveness.intervals(group), Vec::as_slice)
    }

    /// The group's wishes, with their weights.
    pub fn wishes(&self, group: VirtualRegister) -> impl Iterator<Item = (Wish, u32)> + '_ {
        let newest = self.wishes.get(self.members[group.index()].wishes as usize);
        iter::successors(newest, |(_, _, before)| self.wishes.get(*before as usize))
            .map(|(wish, weight, _)| (*wish, *weight))
    }

    /// The register that was last given to any part of the group of `value`.
    pub fn last_register(&self, value: VirtualRegister) -> Option<Register> {
        self.members[self.of(value).index()].last_register
    }

    pub fn set_last_register(&mut self, group: VirtualRegister, register: Register) {
        self.members[group.index()].last_register = Some(register);
    }

    fn list_copies(&mut self, function: &MachineFunction, liveness: &Liveness) {
        // Edges come first, so that among equally hot copies they win: theirs may cost a jump as well.
        for edge in function.edges.keys() {
            let frequency = liveness.edge_frequency(function, edge).saturating_mul(2);
            self.copies.extend(
                function.bindings(edge).map(|(parameter, argument)| (frequency, parameter, argument)),
            );
        }
        for (index, instruction) in function.instructions.iter().enumerate() {
            let operands = &function.operands[instruction.operands()];
            for operand in operands {
                if let Constraint::Tied(result) = operand.constraint {
                    let frequency = liveness.frequency(function, liveness.block_at(2 * index as Point));
                    self.copies.push((frequency, operands[usize::from(result)].value, operand.value));
                }
            }
        }
        self.copies.retain(|(_, _, from)| !function.is_constant(*from));
    }

    fn note_operand_wishes(&mut self, function: &MachineFunction, liveness: &Liveness) {
        for (block, data) in &function.blocks {
            let frequency = liveness.frequency(function, block);
            for instruction in &function.instructions[data.instructions.indices()] {
                let operands = &function.operands[instruction.operands()];
                for operand in operands {
                    if let Constraint::Rather(subset) = operand.constraint {
                        self.wish(operand.value, Wish::Among(subset), frequency / 2);
                    }
                    if let Constraint::Fixed(register) = operand.constraint {
                        self.wish(operand.value, Wish::Register(register), frequency);
                    } else if operand.role == Role::ReusableUse {
                        self.wish_each_other(liveness, operands[0].value, operand.value, frequency / 2 + 1);
                    }
                }
            }
        }
    }

    fn wish_each_other(
        &mut self,
        liveness: &Liveness,
        to: VirtualRegister,
        from: VirtualRegister,
        weight: u32,
    ) {
        // A value that never leaves the register it was born in has no bundle to ask.
        let life = &liveness.lives[from.index()];
        let source =
            life.born_in.filter(|_| life.intervals.is_empty()).map_or(Wish::SameAs(from), Wish::Register);
        self.wish(to, source, weight);
        self.wish(from, Wish::SameAs(to), weight);
    }

    fn wish(&mut self, value: VirtualRegister, wish: Wish, weight: u32) {
        let group = self.of(value);
        let before = core::mem::replace(&mut self.members[group.index()].wishes, self.wishes.len() as u32);
        self.wishes.push((wish, weight, before));
    }

    fn find(&mut self, mut value: VirtualRegister) -> VirtualRegister {
        while self.of(value) != value {
            self.members[value.index()].parent = self.of(self.of(value));
            value = self.of(value);
        }
        value
    }

    /// Whether the two are in one group afterwards.
    fn join(
        &mut self,
        function: &MachineFunction,
        liveness: &Liveness,
        to: VirtualRegister,
        from: VirtualRegister,
    ) -> bool {
        let mut groups = [self.find(to), self.find(from)];
        if groups[0] == groups[1] {
            return true;
        }
        groups.sort_by_key(|group| self.intervals(liveness, *group).len());
        let [small, large] = groups;
        let all = self.intervals(liveness, large);
        let overlaps = |interval: &Interval| {
            all.get(all.partition_point(|other| other.to <= interval.from))
                .is_some_and(|other| other.from < interval.to)
        };
        let is_alike = function.values[to].class == function.values[from].class
            && function.spill_bytes(to) == function.spill_bytes(from)
            && !function.values[from].is_shared;
        if !is_alike || self.intervals(liveness, small).iter().any(overlaps) {
            return false;
        }
        let index = self.own_intervals(liveness, large);
        let mut all = core::mem::take(&mut self.joined[index]);
        merge_into(&mut all, self.intervals(liveness, small));
        self.joined[index] = all;
        self.members[small.index()].parent = large;
        let [after_small, after_large] = groups.map(|group| self.members[group.index()].next);
        (self.members[small.index()].next, self.members[large.index()].next) = (after_large, after_small);
        true
    }

    /// The entry of `joined` for a group, made if it has none.
    fn own_intervals(&mut self, liveness: &Liveness, group: VirtualRegister) -> usize {
        let member = &mut self.members[group.index()];
        if member.joined == NONE {
            member.joined = self.joined_count as u32;
            self.joined_count += 1;
            self.joined.resize_with(self.joined.len().max(self.joined_count), Vec::new);
            let intervals = &mut self.joined[member.joined as usize];
            intervals.clear();
            intervals.extend_from_slice(liveness.intervals(group));
        }
        member.joined as usize
    }
}

/// Merges two ascending lists from the back, moving whole runs.
fn merge_into(all: &mut Vec<Interval>, added: &[Interval]) {
    let mut unmoved = all.len();
    all.extend_from_slice(added);
    for (before, interval) in added.iter().enumerate().rev() {
        let position = all[..unmoved].partition_point(|other| other.from < interval.from);
        all.copy_within(position..unmoved, position + before + 1);
        all[position + before] = *interval;
        unmoved = position;
    }
}
