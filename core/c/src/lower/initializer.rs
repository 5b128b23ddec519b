//! Declarations of locals, with the stores that the parser has chosen to initialize them by.

use super::function::Lowerer;
use super::place::Place;
use crate::tree::{Initializer, LocalId, Store};
use crate::types::Qualifiers;

impl Lowerer<'_, '_> {
    #[inline(never)]
    pub fn declaration(&mut self, id: LocalId, initializer: Initializer) {
        // The value of a range is worked out before the declaration, and may be the variable's own address.
        if self.shared.scratch.locals[id].is_none() || self.body[id].name.is_none() {
            self.declare(id);
        }
        self.name_variable_array(id, initializer);
        let place = self.local_place(id);
        match initializer {
            _ if !self.builder.is_open() => {}
            Initializer::None => {}
            Initializer::Value(value) => self.evaluate_into(&place, value),
            Initializer::Stores(stores) => self.stores(&place, &self.body[stores], false),
            Initializer::ZeroThenStores(stores) => self.stores(&place, &self.body[stores], true),
        }
    }

    #[inline(never)]
    fn stores(&mut self, local: &Place, stores: &[Store], starts_zeroed: bool) {
        if starts_zeroed {
            self.builder.zero_memory(local.address, self.types.size_of(local.ty), local.access());
        }
        for store in stores {
            let order = if store.is_reversed { Qualifiers::REVERSED } else { Qualifiers::empty() };
            let ty = self.body[store.value].ty.with(local.ty.qualifiers() | order);
            let part = Place { bit_field: store.bit_field, ..local.part(store.offset as i64, ty) };
            self.evaluate_into(&part, store.value);
        }
    }
}
