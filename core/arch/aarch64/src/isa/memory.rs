//! The ways to write an address, and the bits that choose among them.

use super::field::Field;
use super::slot::{Fitting, require};
use super::{Indexing, Operand, Register, Shift, View};

/// What an instruction allows in its address. A number is the logarithm of the access's size; without one, the
/// row's view gives it.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    /// Every form that `ldr` has.
    Any(Option<u8>),
    /// Nine bits of offset.
    Unscaled,
    /// Those of `ldp`.
    Pair(Option<u8>),
    /// Those of `ldnp`.
    StreamedPair,
    /// A base alone.
    Bare,
    /// A base that may move on afterwards: by whole vectors, or else by one lane.
    Structure { is_whole: bool },
}

/// `number` in a signed field of so many bits, counted in units of a scale.
#[inline]
fn signed(number: i64, bits: u32, scale: u32) -> Option<u32> {
    let units = number >> scale;
    (units << scale == number && matches!(units >> (bits - 1), 0 | -1))
        .then_some(units as u32 & ((1 << bits) - 1))
}

impl Fitting<'_> {
    #[inline]
    pub(super) fn memory(&mut self, access: Access) -> Option<u32> {
        let Operand::Base(base, indexing) = self.take() else { return None };
        require(base != Register::ZERO)?;
        let own_scale = self.view.map_or(0, View::scale);
        let scale = |given: Option<u8>| given.map_or(own_scale, u32::from);
        let mode = match (access, indexing) {
            (Access::Any(given), Indexing::Offset) => self.offset_or_index(scale(given))?,
            // A prefetch has no view, and cannot move its base.
            (Access::Any(_), _) if self.view.is_some() => {
                signed(self.number()?, 9, 0)? << 12
                    | if indexing == Indexing::Before { 3 << 10 } else { 1 << 10 }
            }
            (Access::Unscaled, Indexing::Offset) => signed(self.offset()?, 9, 0)? << 12,
            (Access::Pair(given), _) => {
                signed(self.offset()?, 7, scale(given))? << 15 | [2, 3, 1][indexing as usize] << 23
            }
            (Access::StreamedPair, Indexing::Offset) => signed(self.offset()?, 7, own_scale)? << 15,
            (Access::Bare | Access::Structure { .. }, Indexing::Offset) => {
                require(self.offset()? == 0).map(|()| 0)?
            }
            (Access::Structure { is_whole }, Indexing::After) => {
                let step = match self.peek() {
                    Operand::Register(Register { view: View::X, number: ..31 }) => self.register()?.number,
                    _ => {
                        let bytes = if is_whole { self.listed_bytes } else { 1 << own_scale };
                        require(self.number()? == bytes).map(|()| 31)?
                    }
                };
                1 << 23 | u32::from(step) << 16
            }
            _ => return None,
        };
        Some(mode | u32::from(base.min(31)) << 5)
    }

    #[inline]
    fn offset(&mut self) -> Option<i64> {
        if self.peek() == Operand::None { Some(0) } else { self.number() }
    }

    #[inline]
    fn offset_or_index(&mut self, scale: u32) -> Option<u32> {
        const SCALED: u32 = 1 << 24;
        let field = Field::offset(scale);
        if self.waits(field) {
            return Some(SCALED);
        }
        let Operand::Register(index) = self.peek() else {
            let offset = self.offset()?;
            return field
                .encode(offset)
                .map(|bits| SCALED | bits)
                .or_else(|| Some(signed(offset, 9, 0)? << 12));
        };
        self.take();
        let (extension, by) = match (index.view, self.take()) {
            (View::X, Operand::None) => (3, None),
            (View::X, Operand::Shift(Shift::Lsl, by @ Some(_))) => (3, by),
            (View::X, Operand::Shift(shift @ Shift::Sxtx, by))
            | (View::W, Operand::Shift(shift @ (Shift::Uxtw | Shift::Sxtw), by)) => (shift.extension()?, by),
            _ => return None,
        };
        let is_scaled = by == Some(scale as u8);
        require((is_scaled || by.unwrap_or(0) == 0) && index.number != Register::STACK)?;
        Some(1 << 21 | u32::from(index.number) << 16 | extension << 13 | u32::from(is_scaled) << 12 | 2 << 10)
    }
}
