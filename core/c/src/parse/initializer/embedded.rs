//! The bytes of `#embed` in an initializer.
//!
//! The preprocessor gives them as numbers and commas, one at a time. Where they fill an array, a run of them is
//! taken at once instead, and becomes a single value, as a string does.

use embcc_base::TargetFloat;

use super::{Effect, Entry, Initialization, Path, Slot};
use crate::parse::Parser;
use crate::parse::initial_values::LARGEST_DATA;
use crate::tree::ExprKind;
use crate::types::{Class, Length, Type};

/// The most elements in a run, which bounds the copies on the way to the object.
const LONGEST_RUN: u64 = 1 << 18;
/// The most bytes of runs in one unit, all of which are held in memory.
const MOST_BYTES: u64 = 1 << 30;

impl Parser<'_> {
    /// Gives a run of the bytes of `#embed` to the array at the end of the path, if there is one.
    #[inline(never)]
    pub(super) fn fill_from_embedded(&mut self, path: &mut Path, initialization: &mut Initialization) {
        if let Some(cursor) = path.last_mut().filter(|cursor| self.types().is(cursor.ty, Class::ARRAY))
            && let Some(first) = self.slot_at(cursor, initialization)
        {
            cursor.index +=
                self.embedded_run(first, self.element_count(cursor.ty) - cursor.index, initialization);
            self.note_length(cursor.ty, cursor.offset, cursor.index, initialization);
        }
    }

    /// After an element and at its comma, fills at most `room` elements from `first` on, and gives how many.
    #[inline(never)]
    fn embedded_run(&mut self, first: Slot, room: u64, initialization: &mut Initialization) -> u64 {
        let types = &self.unit.types;
        let (element, size) = (first.ty.unqualified(), types.size_of(first.ty));
        let is_bool = types.underlying(element) == Type::BOOL;
        let holds_every_byte = !is_bool && types.wrap(element, 255) == 255;
        // Overriding settles only values that lie one inside the other, so runs must not overlap.
        if self.lookahead.is_some()
            || !types.is(element, Class::REAL)
            || types.is(element, Class::WIDE)
            || first.ty.is_reversed()
            || first.offset < initialization.embedded_end
            || initialization.is_constant && !holds_every_byte
        {
            return 0;
        }
        let (format, order, used) =
            (types.float_format(element), types.model.byte_order, types.value_bytes(element));
        let bytes = self.preprocessor.take_embedded(room.min(LONGEST_RUN) as usize);
        let count = bytes.len() as u64;
        if count == 0 {
            return 0;
        }
        self.text.clear();
        if size == 1 && !is_bool && types.wrap(element, 127) == 127 {
            self.text.extend_from_slice(bytes);
        } else {
            self.text.resize((count * size) as usize, 0);
            for (&byte, cell) in bytes.iter().zip(self.text.chunks_exact_mut(size as usize)) {
                let bits = match format {
                    Some(format) => TargetFloat::from_integer(format, byte.into(), false).bits,
                    None if is_bool => (byte != 0).into(),
                    None => types.wrap(element, byte.into()) as u128,
                };
                order.write(&mut cell[..used], bits);
            }
        }
        let position = self.token.position;
        initialization.embedded_end = first.offset.saturating_add(count * size);
        self.embedded_bytes += count * size;
        if initialization.embedded_end > LARGEST_DATA || self.embedded_bytes > MOST_BYTES {
            self.error(position, "#embed can fill at most 256 MiB of an object, and 1 GiB in all", &[]);
            self.give_up();
            return 0;
        }
        let string = self.string_of_text(element, position);
        let ty = self.unit.types.array_of(element, Length::Fixed(count));
        let effect = Effect::Store(self.node(ExprKind::Load(string), ty, position));
        initialization.entries.push(Entry { slot: Slot { ty, ..first }, effect });
        count
    }
}
