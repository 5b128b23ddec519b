//! Which numbers an instruction can hold, and how any other is built.

use embcc_asm::Value;
use smallvec::SmallVec;

use super::{Instruction, Mnemonic, Operand, Register, Shift};

/// Whether `add` and `sub` take it: twelve bits, perhaps shifted by twelve.
#[inline]
pub fn is_arithmetic_immediate(number: i64) -> bool {
    number & !0xfff == 0 || number & !0xff_f000 == 0
}

/// The fields `N`, `immr` and `imms` of a logical instruction `width` bits wide, if `mask` repeats a rotated run
/// of ones.
pub fn mask_encoding(mask: u64, width: u32) -> Option<u32> {
    let mask = if width == 32 { mask << 32 | mask & 0xffff_ffff } else { mask };
    if mask == 0 || mask == u64::MAX {
        return None;
    }
    // Turned so that a run starts at the lowest bit, it shows the run's length and the gap's at its two ends.
    let rotation = (mask & mask.wrapping_add(1)).trailing_zeros() % 64;
    let turned = mask.rotate_right(rotation);
    let (ones, period) = (turned.trailing_ones(), turned.trailing_ones() + turned.leading_zeros());
    let lengths = (2 * period).wrapping_neg() & 0x3f | (ones - 1);
    (mask.rotate_right(period) == mask)
        .then_some((period >> 6) << 12 | (rotation.wrapping_neg() & (period - 1)) << 6 | lengths)
}

/// The fields `hw` and `imm16` of `movz`, if only one halfword of `number` has bits.
#[inline]
pub(super) fn halfword_encoding(number: u64) -> Option<u32> {
    let index = number.trailing_zeros() % 64 / 16;
    (number >> (16 * index) <= 0xffff).then_some(index << 16 | (number >> (16 * index)) as u32)
}

/// The eight bits of `fmov` for a double: its sign, three bits of exponent and four of fraction.
pub fn float_immediate(double: u64) -> Option<u32> {
    let is_small = double << 16 == 0 && matches!(double >> 54 & 0x1ff, 0x100 | 0xff);
    is_small.then_some((double >> 56 & 0x80 | double >> 48 & 0x7f) as u32)
}

/// One `mov` that gets the most halfwords right, and a `movk` for each of the others.
pub fn load_constant(to: Register, number: u64) -> SmallVec<[Instruction; 2]> {
    let (width, all) = (to.view.bits(), u64::MAX >> (64 - to.view.bits()));
    let number = number & all;
    let shifts = || (0..width).step_by(16);
    let wrong = |start: u64| shifts().filter(move |shift| (start ^ number) >> shift & 0xffff != 0);
    let with_first = |fill: u64| match wrong(fill).next() {
        Some(shift) => fill & !(0xffff << shift) | number & 0xffff << shift,
        None => fill,
    };
    let mut start = with_first(0);
    if start != number {
        // A mask may be one or two halfwords away: a half repeated, or one halfword copied from its like.
        let repeated = [number << 32 | number & 0xffff_ffff, number >> 32 | number & !0xffff_ffff];
        let copied =
            shifts().map(|shift| number & !(0xffff << shift) | number.rotate_left(32) & 0xffff << shift);
        let masks = [number].into_iter().chain(copied).chain(repeated).map(|mask| mask & all);
        let starts = [start, with_first(all)]
            .into_iter()
            .chain(masks.filter(|mask| mask_encoding(*mask, width).is_some()));
        start = starts.min_by_key(|start| wrong(*start).count()).unwrap_or(start);
    }
    let signed = if width == 32 { (start as i32).into() } else { start as i64 };
    let first =
        Instruction::new(Mnemonic::Mov, [to.into(), Operand::Value]).with_value(Value::number(signed));
    let patches = wrong(start).map(|shift| {
        let halfword = Operand::Number((number >> shift & 0xffff) as i32);
        Instruction::new(Mnemonic::Movk, [to.into(), halfword, Operand::Shift(Shift::Lsl, Some(shift as u8))])
    });
    [first].into_iter().chain(patches).collect()
}
