//! Which of an initializer's values count, when later ones override earlier ones.
//!
//! Without designators the list is already in order and disjoint, and one pass does. With them, the values go
//! through a sorted map, where each drops those that lie inside it. One that lies inside an earlier value, such as
//! a member of a copied structure, changes only that part of it.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use embcc_base::{HashMap, Position};

use super::{Effect, Entry, Initialization, Slot};
use crate::parse::Parser;
use crate::tree::{ExprId, ExprKind};
use crate::types::Class;

/// Values that are in ascending order, and overlap only where one lies inside an earlier one.
pub(in crate::parse) type Values = Vec<(Slot, ExprId)>;

/// The outermost aggregates that have been given a value as a whole: the bit where each starts, and its end.
#[derive(Default)]
struct Wholes(BTreeMap<u128, u128>);

impl Wholes {
    /// Whether one holds these bits and more.
    fn surround(&self, bits: (u128, u128)) -> bool {
        let last = self.0.range(..=bits.0).next_back();
        last.is_some_and(|(&start, &end)| bits.1 <= end && (start, end) != bits)
    }

    fn insert(&mut self, bits @ (start, end): (u128, u128)) {
        if !self.surround(bits) {
            self.0.extract_if(start..end, |_, _| true).for_each(drop);
            self.0.insert(start, end);
        }
    }
}

impl Parser<'_> {
    /// The bits of a slot, counted in memory order.
    pub(in crate::parse) fn extent(&self, slot: Slot) -> (u128, u128) {
        let start = u128::from(slot.offset) * 8;
        let Some(field) = slot.bit_field else {
            return (start, start + u128::from(self.types().size_of(slot.ty)) * 8);
        };
        let before = u128::from(field.start(self.types().byte_order(slot.ty)));
        (start + before, start + before + u128::from(field.width))
    }

    pub(in crate::parse) fn final_values(
        &mut self,
        initialization: Initialization,
        position: Position,
    ) -> Values {
        let entries = initialization.entries.into_iter();
        if !initialization.has_designators {
            return entries.filter_map(|entry| Some((entry.slot, entry.value()?))).collect();
        }
        let (mut live, mut chosen_members, mut wholes) =
            (BTreeMap::new(), HashMap::default(), Wholes::default());
        for (order, entry @ Entry { slot, effect }) in entries.enumerate() {
            if let Effect::Choose(member) = effect {
                let union = (slot.offset, self.types().as_record(slot.ty));
                if chosen_members.insert(union, member).is_none_or(|earlier| earlier == member) {
                    continue;
                }
            }
            let (mut value, bits @ (start, end)) = (entry.value(), self.extent(slot));
            if start < end {
                let inside = (start, Reverse(end), 0)..(end, Reverse(u128::MAX), 0);
                live.extract_if(inside, |_, _| true).for_each(drop);
                if value.is_none() && wholes.surround(bits) {
                    value = Some(self.zeros(slot, position));
                } else if value.is_some() && !self.types().is(slot.ty, Class::SCALAR) {
                    wholes.insert(bits);
                }
            }
            live.extend(value.map(|value| ((start, Reverse(end), order), (slot, value))));
        }
        live.into_values().collect()
    }

    /// The value that clears an aggregate.
    #[cold]
    fn zeros(&mut self, slot: Slot, position: Position) -> ExprId {
        let ty = slot.ty.unqualified();
        let place = self.aggregate_place(ty, [], position);
        self.node(ExprKind::Load(place), ty, position)
    }
}
