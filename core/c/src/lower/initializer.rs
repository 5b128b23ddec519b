//! Declarations of locals. A table of constants is copied from read-only data instead of being stored
//! piece by piece.

use alloc::vec::Vec;

use super::function::Lowerer;
use super::place::{Place, low_bits};
use crate::tree::{ExprKind, Initializer, LocalId, Store};
use crate::types::{Class, Qualifiers, Type};

/// An image pays once it stands for this many stores.
const LEAST_STORES_FOR_IMAGE: usize = 8;
/// And while it takes no more bytes for each than the store would.
const IMAGE_BYTES_PER_STORE: u64 = 16;

impl Lowerer<'_, '_> {
    #[inline(never)]
    pub fn declaration(&mut self, id: LocalId, initializer: Initializer) {
        self.declare(id);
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
        let remaining = self.copy_image(local, stores);
        if remaining.is_none() && starts_zeroed {
            self.builder.zero_memory(local.address, self.types.size_of(local.ty), local.access());
        }
        for store in remaining.as_deref().unwrap_or(stores) {
            let ty = self.stored_type(store).with(local.ty.qualifiers());
            let part = Place { bit_field: store.bit_field, ..local.part(store.offset as i64, ty) };
            self.evaluate_into(&part, store.value);
        }
    }

    fn stored_type(&self, store: &Store) -> Type {
        let ty = self.body[store.value].ty;
        if store.is_reversed { ty.with(Qualifiers::REVERSED) } else { ty }
    }

    fn constant_bits(&self, store: &Store) -> Option<u128> {
        match self.body[store.value].kind {
            _ if self.types.is(self.body[store.value].ty, Class::WIDE) => None,
            ExprKind::Integer(value) => Some(value as u128),
            ExprKind::Bits(bits) => Some(self.body[bits]),
            _ => None,
        }
    }

    /// Sets the whole local from an image of its constant parts if that pays, and gives the other stores.
    #[inline(never)]
    fn copy_image(&mut self, local: &Place, stores: &[Store]) -> Option<Vec<Store>> {
        let size = self.types.size_of(local.ty);
        let constants =
            stores.iter().filter(|store| self.constant_bits(store).is_some_and(|bits| bits != 0)).count();
        if constants < LEAST_STORES_FOR_IMAGE || size > constants as u64 * IMAGE_BYTES_PER_STORE {
            return None;
        }
        let (mut image, mut remaining, mut computed_end) = (alloc::vec![0; size as usize], Vec::new(), 0);
        for store in stores {
            let ty = self.stored_type(store);
            let order = self.types.byte_order(ty);
            // A constant that may override a computed part has to follow it.
            let Some(bits) = self.constant_bits(store).filter(|_| store.offset >= computed_end) else {
                let length = store.bit_field.map_or(self.types.size_of(ty), |field| field.unit_bytes.into());
                computed_end = computed_end.max(store.offset + length);
                remaining.push(*store);
                continue;
            };
            let length =
                store.bit_field.map_or(self.scalar_type(ty).bytes(), |field| field.unit_bytes.into());
            let bytes = image.get_mut(store.offset as usize..)?.get_mut(..length as usize)?;
            let (mask, shift) = store.bit_field.map_or((!0, 0), |field| (low_bits(field.width), field.shift));
            order.write(bytes, order.read(bytes) & !(mask << shift) | (bits & mask) << shift);
        }
        let symbol = self.shared.symbols.constant(image, local.align);
        let source = self.builder.symbol_address(symbol);
        self.builder.copy_memory(local.address, source, size, local.access());
        Some(remaining)
    }
}
