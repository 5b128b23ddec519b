//! Members that `scalar_storage_order` stores in the other byte order: each access swaps the bytes.

use embcc_ir as ir;
use embcc_ir::{UnaryOp, Value};

use super::function::Lowerer;
use super::place::Place;
use crate::types::Class;

impl Lowerer<'_, '_> {
    /// Takes an integer to the byte order of a place, or from it.
    pub fn in_order_of(&mut self, place: &Place, bits: Value) -> Value {
        let ty = self.builder.function.ty(bits);
        if place.ty.is_reversed() && ty > ir::Type::I8 {
            self.builder.unary(UnaryOp::SwapBytes, ty, bits)
        } else {
            bits
        }
    }

    fn complex_part(&self, place: &Place, index: u64) -> Place {
        let part = self.types.element(place.ty);
        place.part((index * self.types.size_of(part)) as i64, part)
    }

    pub fn load_reversed(&mut self, place: &Place) -> Value {
        if self.types.is(place.ty, Class::COMPLEX) {
            return self.build_elements(place.ty, |this, index| this.load(&this.complex_part(place, index)));
        }
        let ty = self.scalar_type(place.ty);
        let bits = self.builder.load(ty.as_integer(), place.address, place.offset, place.access());
        let bits = self.in_order_of(place, bits);
        let value = self.builder.reinterpret(bits, ty);
        self.reduced(place.ty, value)
    }

    pub fn store_reversed(&mut self, place: &Place, value: Value) {
        if self.types.is(place.ty, Class::COMPLEX) {
            for (index, part) in [0, 1].map(|index| (index, self.element(place.ty, value, index))) {
                self.store_reversed(&self.complex_part(place, index), part);
            }
        } else if self.types.is(place.ty, Class::ARRAY) {
            // A wide string initializes it.
            let (source, unit) = (self.place_of_value(place.ty, value), self.types.element(place.ty));
            for offset in (0..self.types.size_of(place.ty) as i64).step_by(self.types.size_of(unit) as usize)
            {
                let unit_value = self.load(&source.part(offset, unit.unqualified()));
                self.store_reversed(&place.part(offset, unit), unit_value);
            }
        } else {
            let bits = self.builder.bits_of(value);
            let bits = self.in_order_of(place, bits);
            self.builder.store(place.address, place.offset, bits, place.access());
        }
    }
}
