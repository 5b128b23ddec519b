//! How numbers and addresses are stored in instructions. A relocation is a [`Field`] and a [`Part`], so the
//! assembler and the linker fill fields with the same code.

use core::ops::RangeInclusive;

use embcc_link::RelocationError;
use embcc_obj::constants::*;

pub const DISPLACEMENT: u16 = 0x2c07;

/// The shape of an immediate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Byte,
    /// A byte that is stored inverted.
    Complement,
    /// What `adiw` adds.
    Step,
    Displacement,
    Port,
    LowPort,
    /// The second word of `lds` and `sts`.
    Address,
    Branch,
    /// The distance of `rjmp` and `rcall`.
    Near,
    /// The target of `jmp` and `call`.
    Far,
    /// So many bytes of data.
    Data(u8),
}

/// Which bits of a value are meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Part {
    /// None for all of them.
    pub byte: Option<u8>,
    pub is_negated: bool,
    pub unit: Unit,
}

/// What an address counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Unit {
    #[default]
    Bytes,
    /// `pm()`.
    Words,
    /// `gs()`: words, and the linker may put a jump that 16 bits reach in place of the target.
    Callable,
}

const fn part(byte: u8, is_negated: bool, unit: Unit) -> Part {
    Part { byte: Some(byte), is_negated, unit }
}

impl Part {
    pub const WHOLE: Self = Self { byte: None, is_negated: false, unit: Unit::Bytes };
    pub const FUNCTION: Self = Self { unit: Unit::Callable, ..Self::WHOLE };

    pub fn of(self, value: i64) -> i64 {
        let value = if self.is_negated { value.wrapping_neg() } else { value };
        let value = value >> u8::from(self.unit != Unit::Bytes);
        self.byte.map_or(value, |byte| value >> (8 * byte) & 0xff)
    }
}

#[rustfmt::skip]
const RELOCATIONS: &[(u32, Field, Part)] = {
    use {Field::*, Unit::*};
    &[
        (R_AVR_CALL, Far, Part::WHOLE), (R_AVR_13_PCREL, Near, Part::WHOLE), (R_AVR_7_PCREL, Branch, Part::WHOLE),
        (R_AVR_16, Data(2), Part::WHOLE), (R_AVR_32, Data(4), Part::WHOLE), (R_AVR_8, Data(1), Part::WHOLE),
        (R_AVR_16_PM, Data(2), Part::FUNCTION), (R_AVR_16_PM, Data(2), Part { unit: Words, ..Part::WHOLE }),
        (R_AVR_LO8_LDI, Byte, part(0, false, Bytes)), (R_AVR_LO8_LDI_NEG, Byte, part(0, true, Bytes)),
        (R_AVR_HI8_LDI, Byte, part(1, false, Bytes)), (R_AVR_HI8_LDI_NEG, Byte, part(1, true, Bytes)),
        (R_AVR_HH8_LDI, Byte, part(2, false, Bytes)), (R_AVR_HH8_LDI_NEG, Byte, part(2, true, Bytes)),
        (R_AVR_MS8_LDI, Byte, part(3, false, Bytes)), (R_AVR_MS8_LDI_NEG, Byte, part(3, true, Bytes)),
        (R_AVR_LO8_LDI_PM, Byte, part(0, false, Words)), (R_AVR_LO8_LDI_PM_NEG, Byte, part(0, true, Words)),
        (R_AVR_HI8_LDI_PM, Byte, part(1, false, Words)), (R_AVR_HI8_LDI_PM_NEG, Byte, part(1, true, Words)),
        (R_AVR_HH8_LDI_PM, Byte, part(2, false, Words)), (R_AVR_HH8_LDI_PM_NEG, Byte, part(2, true, Words)),
        (R_AVR_LO8_LDI_GS, Byte, part(0, false, Callable)), (R_AVR_HI8_LDI_GS, Byte, part(1, false, Callable)),
        (R_AVR_LO8_LDI_PM_NEG, Byte, part(0, true, Callable)), (R_AVR_HI8_LDI_PM_NEG, Byte, part(1, true, Callable)),
        (R_AVR_8_LO8, Data(1), part(0, false, Bytes)), (R_AVR_8_HI8, Data(1), part(1, false, Bytes)),
        (R_AVR_8_HLO8, Data(1), part(2, false, Bytes)),
        (R_AVR_LDI, Byte, Part::WHOLE), (R_AVR_6, Displacement, Part::WHOLE), (R_AVR_6_ADIW, Step, Part::WHOLE),
        (R_AVR_PORT6, Port, Part::WHOLE), (R_AVR_PORT5, LowPort, Part::WHOLE),
    ]
};

/// The relocation that stores this part in this field.
pub fn relocation(field: Field, part: Part) -> Option<u32> {
    let field = if field == Field::Address { Field::Data(2) } else { field };
    RELOCATIONS.iter().find(|row| (row.1, row.2) == (field, part)).map(|row| row.0)
}

/// What a relocation stores, and where.
pub fn meaning(kind: u32) -> Option<(Field, Part)> {
    RELOCATIONS.iter().find(|row| row.0 == kind).map(|row| (row.1, row.2))
}

/// The most that a chip without `jmp` has.
pub const SMALL_FLASH: i64 = 8 << 10;

/// The distance that a relative jump reaches and that leads to the same place in such a flash.
pub fn shorter_way_round(distance: i64) -> i64 {
    let least = *Field::Near.range().start();
    least + distance.wrapping_sub(least).rem_euclid(SMALL_FLASH)
}

/// Spreads the low bits of `value` over the bits of `mask`.
#[inline]
pub fn scatter(mut value: u16, mut mask: u16) -> u16 {
    let mut bits = 0;
    while mask != 0 {
        bits |= (value & 1) << mask.trailing_zeros();
        (value, mask) = (value >> 1, mask & (mask - 1));
    }
    bits
}

/// The opposite of [`scatter`].
pub fn gather(bits: u16, mask: u16) -> u16 {
    (0..16).rev().filter(|bit| mask >> bit & 1 != 0).fold(0, |value, bit| value << 1 | bits >> bit & 1)
}

impl Field {
    /// Its bits in an instruction's first word.
    fn mask(self) -> u16 {
        match self {
            Self::Byte | Self::Complement => 0x0f0f,
            Self::Step => 0x00cf,
            Self::Displacement => DISPLACEMENT,
            Self::Port => 0x060f,
            Self::LowPort => 0x00f8,
            Self::Branch => 0x03f8,
            Self::Near => 0x0fff,
            Self::Far => 0x01f1,
            Self::Address | Self::Data(_) => 0,
        }
    }

    /// The value that it has in an instruction.
    pub fn load(self, [first, second]: [u16; 2]) -> i64 {
        let (bits, unused) = (i64::from(gather(first, self.mask())), 64 - self.mask().count_ones());
        match self {
            Self::Complement => bits ^ 0xff,
            Self::Branch | Self::Near => 2 * (bits << unused >> unused) + 2,
            Self::Address => second.into(),
            Self::Far => bits << 17 | i64::from(second) << 1,
            _ => bits,
        }
    }

    pub fn is_distance(self) -> bool {
        matches!(self, Self::Branch | Self::Near)
    }

    /// A distance counts from the instruction itself.
    pub fn range(self) -> RangeInclusive<i64> {
        match self {
            Self::Byte | Self::Complement | Self::Data(1) => -255..=255,
            Self::Step | Self::Displacement | Self::Port => 0..=63,
            Self::LowPort => 0..=31,
            Self::Address | Self::Data(2) => -0x8000..=0xffff,
            Self::Branch => -126..=128,
            Self::Near => -4094..=4096,
            Self::Far => 0..=0x7f_fffe,
            Self::Data(_) => i32::MIN.into()..=u32::MAX.into(),
        }
    }

    /// Stores a value in the instruction or the data that starts `bytes`.
    pub fn store(self, value: i64, bytes: &mut [u8]) -> Result<(), RelocationError> {
        RelocationError::check(value, self.range(), self.is_distance())?;
        if value & 1 != 0 && (self.is_distance() || self == Self::Far) {
            return Err(RelocationError::Misaligned);
        }
        let (size, first, second) = match self {
            Self::Data(size) => {
                let place = bytes.get_mut(..size.into()).ok_or(RelocationError::OutsideSection)?;
                place.copy_from_slice(&value.to_le_bytes()[..size.into()]);
                return Ok(());
            }
            Self::Byte | Self::Step | Self::Displacement | Self::Port | Self::LowPort => (2, value, 0),
            Self::Complement => (2, !value, 0),
            Self::Branch | Self::Near => (2, value / 2 - 1, 0),
            Self::Address => (4, 0, value),
            Self::Far => (4, value >> 17, value >> 1),
        };
        let mask = self.mask();
        let place = bytes.get_mut(..size).ok_or(RelocationError::OutsideSection)?;
        let first = u16::from_le_bytes([place[0], place[1]]) & !mask | scatter(first as u16, mask);
        place.copy_from_slice(&(u32::from(first) | (second as u32) << 16).to_le_bytes()[..size]);
        Ok(())
    }
}
