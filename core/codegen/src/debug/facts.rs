//! What is known, at one place in machine code, of where things are.
//!
//! A [`Fact`] says that a *key*, a part of a variable or a virtual register, is in a spot. A move copies the facts of
//! its source, whatever they are about, and a write ends those of its destination. So a variable is found for as
//! long as any copy of its value lasts, be that dead.

use alloc::vec::Vec;

use cranelift_entity::packed_option::PackedOption;
use embcc_ir::{Reading, Slot, SymbolId, Variable};

use super::source::Storage;
use crate::{Register, RegisterSet, SpillSlot};

/// No more facts than this are kept at once.
const FACT_LIMIT: usize = 512;

/// As much of a variable as one register holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    /// None for what only passes a value on.
    pub variable: PackedOption<Variable>,
    pub offset: u32,
    /// 0 for all of a variable that has a slot.
    pub size: u8,
    pub variable_size: u32,
}

/// A spot that no instruction changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fixed {
    /// Sign-extended.
    Number(i64),
    SymbolAddress(SymbolId),
    /// Until the frame is laid out.
    SlotAddress(Slot),
    AddressOf(Storage),
    In(Storage),
    /// The variable's own slot.
    Home,
}

/// Of two that hold the same, the lesser is likely to do so for longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Spot {
    /// Indexes a table of [`Fixed`].
    Fixed(u32),
    Spill(SpillSlot),
    /// So many units of so many bytes each.
    Register {
        first: Register,
        units: u8,
        unit_bytes: u8,
    },
    /// Wherever the virtual register with this key will be, once it is computed.
    Awaited(u32),
}

impl Spot {
    #[inline]
    pub fn units(self) -> RegisterSet {
        match self {
            Self::Register { first, units, .. } => RegisterSet(((1 << units) - 1) << first),
            _ => RegisterSet::EMPTY,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Fact {
    pub key: u32,
    pub spot: Spot,
    /// How to get the key's value from what is there.
    pub reading: Reading,
}

#[derive(Default)]
pub(super) struct Facts {
    /// Sorted.
    pub all: Vec<Fact>,
    /// Those that are about to be added.
    pub pending: Vec<Fact>,
}

impl Facts {
    #[inline]
    fn range_of(&self, key: u32) -> core::ops::Range<usize> {
        let start = self.all.partition_point(|fact| fact.key < key);
        start..start + self.all[start..].iter().take_while(|fact| fact.key == key).count()
    }

    pub fn forget(&mut self, key: u32) {
        self.all.drain(self.range_of(key));
    }

    /// Makes pending, for `key`, each fact about `source` that `read` can turn into one.
    pub fn derive(&mut self, key: u32, source: u32, read: impl Fn(Reading) -> Option<Reading>) {
        let derived = |fact: &Fact| Some(Fact { key, spot: fact.spot, reading: read(fact.reading)? });
        self.pending.extend(self.all[self.range_of(source)].iter().filter_map(derived));
    }

    /// Makes pending, in `to`, the facts about what the low `bytes` of `from` hold.
    pub fn copy(&mut self, from: Spot, to: Spot, bytes: u8) {
        let held = self.all.iter().filter(|fact| fact.spot == from && fact.reading.bytes <= bytes);
        self.pending.extend(held.map(|fact| Fact { spot: to, ..*fact }));
    }

    /// Adds those that are pending.
    #[inline]
    pub fn commit(&mut self) {
        for fact in self.pending.drain(..) {
            if let (Err(index), ..FACT_LIMIT) = (self.all.binary_search(&fact), self.all.len()) {
                self.all.insert(index, fact);
            }
        }
    }

    /// Ends the facts that a write of these units, and of any of these spill slots, makes false.
    #[inline]
    pub fn overwrite(&mut self, units: RegisterSet, spills: &[Spot]) {
        if !units.is_empty() || !spills.is_empty() {
            self.all.retain(|fact| !fact.spot.units().meets(units) && !spills.contains(&fact.spot));
        }
    }

    /// Keeps in `known` only what holds here too, and says whether that was less.
    pub fn narrow(&self, known: &mut Vec<Fact>) -> bool {
        let (count, mut own) = (known.len(), self.all.iter().peekable());
        known.retain(|fact| {
            while own.next_if(|other| *other < fact).is_some() {}
            own.peek() == Some(&fact)
        });
        known.len() != count
    }
}
