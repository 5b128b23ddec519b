//! What a debugger must know of optimized code: where statements start, and what variables hold there.
//!
//! A [`Note`] stands between two instructions, in a table beside them, so no pass sees one and none can change the
//! code. It stays in its place when instructions are moved or removed around it, and it keeps no value alive. At a
//! statement's note, the notes before it on the path taken have said what the source program's variables hold.
//!
//! So a pass need only speak up if it lets a path [skip](Function::skip_notes) a block, or makes code serve
//! [paths that it did not serve before](Function::blur_notes), or [copies](Function::copy_notes) code.

use alloc::vec::Vec;
use core::iter;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use embcc_base::define_id;
use serde::{Deserialize, Serialize};

use crate::{Block, Content, Function, Inst, Origin, Scope, Source, Type, Value, Variable};

/// Skipping a block copies its notes. A function that comes to have more than this loses them.
const NOTES_PER_VALUE: usize = 16;
const NOTE_ALLOWANCE: usize = 1 << 16;
/// How many of the notes in one place are searched for a holder.
const SEARCH_LIMIT: usize = 32;

define_id! {
    /// Something that notes give values to.
    #[derive(Serialize, Deserialize)]
    pub struct Holder, "holder"
}
define_id! {
    #[derive(Serialize, Deserialize)]
    struct NoteId, "note"
}

/// A variable or a piece of one; or else a nameless place, in which one note leaves a value for another.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HolderData {
    /// The variable.
    pub variable: PackedOption<Variable>,
    /// Where the piece starts in it.
    pub offset: u32,
    /// The size of the variable.
    pub variable_size: u32,
    /// The type of the piece. `Void` stands for all of a variable that has a slot.
    pub ty: Type,
}

/// What happens, in the source program, between two instructions.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Note {
    /// A statement starts.
    Statement(Origin),
    /// A holder gets a value.
    Binding(Holder, Content),
}

/// The last of a ring of notes.
type Ring = PackedOption<NoteId>;

/// The notes of a function.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Notes {
    /// What they give values to.
    pub holders: PrimaryMap<Holder, HolderData>,
    /// The low and high halves of each integer that has been split.
    #[serde(skip)]
    pub halves: SecondaryMap<Value, Option<[Value; 2]>>,
    /// The values of which only the bits that the code needs are still right.
    #[serde(skip)]
    pub is_partial: SecondaryMap<Value, bool>,
    /// Each with the next of its ring.
    all: PrimaryMap<NoteId, (Note, NoteId)>,
    before: SecondaryMap<Value, Ring>,
    /// Those after a block's last instruction, while it has no terminator.
    #[serde(skip)]
    trailing: SecondaryMap<Block, Ring>,
}

impl Notes {
    /// Whether there never was one.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.holders.clear();
        self.halves.clear();
        self.is_partial.clear();
        self.all.clear();
        self.before.clear();
        self.trailing.clear();
    }

    /// Gives back the room that is not used.
    pub fn shrink(&mut self) {
        self.all.shrink_to_fit();
    }

    /// Makes room for copies of `other` among so many values.
    pub fn reserve_for(&mut self, other: &Self, value_count: usize) {
        self.holders.reserve(other.holders.len());
        self.all.reserve(other.all.len());
        self.before.resize(value_count);
    }

    /// Those just ahead of an instruction, in order.
    #[inline]
    pub fn before(&self, value: Value) -> impl Iterator<Item = Note> + '_ {
        let last = self.before[value].expand();
        let ids = iter::successors(last.map(|last| self.all[last].1), move |id| {
            (Some(*id) != last).then(|| self.all[*id].1)
        });
        ids.map(|id| self.all[id].0)
    }

    /// Adds one ahead of an instruction, after those that are there.
    pub fn add(&mut self, value: Value, note: Note) {
        let ring = self.ring_of(note);
        self.before[value] = self.join(self.before[value], ring);
    }

    /// Adds one ahead of those that are ahead of an instruction.
    pub fn add_first(&mut self, value: Value, note: Note) {
        let ring = self.ring_of(note);
        self.before[value] = self.join(ring, self.before[value]);
    }

    /// Adds one ahead of whatever is put at the end of a block next.
    pub(crate) fn add_at_end(&mut self, block: Block, note: Note) {
        let ring = self.ring_of(note);
        self.trailing[block] = self.join(self.trailing[block], ring);
    }

    /// Every one that was ever made, to change in place.
    pub(crate) fn all_mut(&mut self) -> impl Iterator<Item = &mut Note> {
        self.all.values_mut().map(|(note, _)| note)
    }

    fn ring_of(&mut self, note: Note) -> Ring {
        self.all.push((note, self.all.next_key())).into()
    }

    fn join(&mut self, first: Ring, second: Ring) -> Ring {
        let Some((first, second)) = first.expand().zip(second.expand()) else {
            return if first.is_some() { first } else { second };
        };
        (self.all[first].1, self.all[second].1) = (self.all[second].1, self.all[first].1);
        second.into()
    }

    #[inline]
    fn take(&mut self, value: Value) -> Ring {
        if self.before[value].is_some() { core::mem::take(&mut self.before[value]) } else { None.into() }
    }

    /// Gives `value` the notes of the place where it has been put.
    pub(crate) fn adopt(&mut self, value: Value, block: Block, next: Option<Value>) {
        let ring = match next {
            Some(next) => self.take(next),
            None if self.trailing[block].is_some() => core::mem::take(&mut self.trailing[block]),
            None => return,
        };
        if ring.is_some() {
            self.before[value] = self.join(ring, self.before[value]);
        }
    }
}

impl Function {
    /// Makes the notes ahead of an instruction follow it instead.
    pub fn pass_notes_on(&mut self, value: Value) {
        let (ring, next, block) = (self.notes.take(value), self.next(value), self.block_of(value));
        match (next, block) {
            _ if ring.is_none() => {}
            (Some(next), _) => self.notes.before[next] = self.notes.join(ring, self.notes.before[next]),
            (_, Some(block)) => {
                self.notes.trailing[block] = self.notes.join(ring, self.notes.trailing[block])
            }
            _ => {}
        }
    }

    /// Gives the notes ahead of an instruction to whatever ends its block, once it and all after it have left.
    pub fn leave_notes_behind(&mut self, value: Value) {
        if let Some(block) = self.block_of(value).filter(|_| !self.notes.is_empty()) {
            self.notes.trailing[block] = self.notes.take(value);
        }
    }

    /// Moves an instruction, and the notes ahead of it, to the end of a block.
    #[inline]
    pub fn move_with_notes(&mut self, value: Value, to: Block) {
        let ring = self.notes.take(value);
        self.remove(value);
        if ring.is_some() {
            self.notes.before[value] = ring;
        }
        self.insert(value, to, None);
    }

    /// Changes each binding ahead of an instruction. `change` sees values as they [now are](Self::simplified).
    pub fn change_bindings(&mut self, value: Value, mut change: impl FnMut(&mut Self, Content) -> Content) {
        let Some(last) = self.notes.before[value].expand() else { return };
        let mut id = last;
        loop {
            id = self.notes.all[id].1;
            if let Note::Binding(holder, content) = self.notes.all[id].0 {
                let content = self.simplified(content, |value| self.block_of(value).is_some());
                self.notes.all[id].0 = Note::Binding(holder, change(self, content));
            }
            if id == last {
                return;
            }
        }
    }

    /// Gives `copy` the notes of `original`. `rename` gives the value that stands for each in the copied code.
    pub fn copy_notes(&mut self, original: Value, copy: Value, rename: impl Fn(&Self, Value) -> Value) {
        for mut note in smallvec::SmallVec::<[Note; 8]>::from_iter(self.notes.before(original)) {
            if let Note::Binding(_, content) = &mut note {
                *content = self.simplified(*content, |value| self.block_of(value).is_some());
                if let Source::Value(value) = &mut content.source {
                    *value = rename(self, *value);
                }
            }
            self.notes.add(copy, note);
        }
    }

    /// Says that the way from `from` to `target` no longer leads through `skipped`.
    ///
    /// What was bound there can be bound at the end of `from` if no other way out of that cares. The rest is
    /// unknown at `target`, until the notes of its phis say better.
    pub fn skip_notes(&mut self, from: Block, skipped: Block, target: Block) {
        let (Some(end), Some(top), false) = (self.last(from), self.first(target), self.notes.is_empty())
        else {
            return;
        };
        if self.notes.all.len() > NOTES_PER_VALUE * self.value_count() + NOTE_ALLOWANCE {
            return self.forget_notes();
        }
        let is_only_way = matches!(self.inst(end), Inst::Jump(_));
        let notes = self.insts(skipped).flat_map(|value| self.notes.before(value));
        let notes = Vec::from_iter(notes);
        for note in notes {
            let Note::Binding(holder, content) = note else {
                if is_only_way {
                    self.notes.add(end, note);
                }
                continue;
            };
            let is_here = |value| self.block_of(value) == Some(skipped);
            let mut content = self.simplified(content, |value| self.block_of(value).is_some());
            if let Source::Value(value) = content.source
                && is_here(value)
            {
                let input = self.phi_inputs(value).find(|(source, _)| *source == from);
                content.source = input.map_or(Source::Unknown, |(_, input)| Source::Value(input));
            }
            let variable = self.notes.holders[holder].variable.expand();
            let scope = variable.map(|variable| self.variables[variable].origin.scope);
            let binds = |note: Note| matches!(note, Note::Binding(own, _) if own == holder);
            let is_private = matches!(self.inst(end), Inst::Branch { .. })
                && scope.is_some_and(|scope| !self.encloses(scope, self.origin(end).scope))
                && self.notes.before(end).zip(0..).all(|(note, count)| count < SEARCH_LIMIT && !binds(note));
            let at_top = self.notes.before(top).take_while(|note| matches!(note, Note::Binding(..)));
            let is_bound_anew = at_top.take(SEARCH_LIMIT).any(binds);
            if is_only_way || is_private {
                self.notes.add(end, Note::Binding(holder, content));
            } else if !is_bound_anew {
                self.notes.add_first(top, Note::Binding(holder, Content::UNKNOWN));
            }
        }
    }

    /// Says that an instruction now runs on paths where the notes ahead of it do not hold. What they bind becomes
    /// unknown, ahead of `instead`.
    pub fn blur_notes(&mut self, value: Value, instead: Value) {
        let notes = Vec::from_iter(self.notes.before(value));
        self.notes.take(value);
        for note in notes {
            if let Note::Binding(holder, _) = note {
                self.notes.add_first(instead, Note::Binding(holder, Content::UNKNOWN));
            }
        }
    }

    /// Leaves every variable that notes describe unknown for good.
    fn forget_notes(&mut self) {
        self.notes.before.clear();
        self.notes.all.clear();
        self.notes.trailing.clear();
        self.notes.holders.values_mut().for_each(|holder| holder.variable = None.into());
    }

    fn encloses(&self, outer: Scope, inner: Scope) -> bool {
        let mut outwards = iter::successors(Some(inner), |scope| Some(self.scopes[*scope].parent));
        outwards.find(|scope| *scope <= outer) == Some(outer)
    }
}
