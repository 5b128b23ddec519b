//! Thumb scatters a number's bits over an instruction, and some numbers are not known until layout or linking.
//!
//! An instruction is handled as one word, its first halfword uppermost, and a field as a mask over that word.
//! The assembler and the linker fill the late ones through the same [`Fixup`].

use core::ops::RangeInclusive;

use embcc_obj::constants as elf;

/// Spreads the low bits of `value` over the set bits of `mask`, and gives what is left of it too.
#[inline]
pub(super) fn scatter(mut value: u32, mut mask: u32) -> (u32, u32) {
    let mut bits = 0;
    while mask != 0 {
        let start = mask.trailing_zeros();
        let length = (mask >> start).trailing_ones();
        let run = (u32::MAX >> (32 - length)) << start;
        bits |= (value << start) & run;
        (value, mask) = (value.unbounded_shr(length), mask & !run);
    }
    (bits, value)
}

/// The bits under `mask`, packed together.
pub(super) fn gather(bits: u32, mask: u32) -> u32 {
    let places = (0..32 - mask.leading_zeros()).rev().filter(|bit| mask >> bit & 1 != 0);
    places.fold(0, |value, bit| value << 1 | bits >> bit & 1)
}

/// The 12 bits that stand for `value` in a 32-bit data-processing instruction.
pub(super) fn modified_immediate(value: u32) -> Option<u32> {
    let [low, high, ..] = value.to_le_bytes().map(u32::from);
    let rotation = value.leading_zeros() + 8;
    match value {
        0..256 => Some(value),
        _ if value == low * 0x0001_0001 => Some(0x100 | low),
        _ if value == high * 0x0100_0100 => Some(0x200 | high),
        _ if value == low * 0x0101_0101 => Some(0x300 | low),
        _ => (value.rotate_left(rotation) < 256).then(|| rotation << 7 | value.rotate_left(rotation) & 0x7f),
    }
}

pub(super) fn expand_immediate(field: u32) -> u32 {
    match field >> 8 {
        pattern @ 0..4 => (field & 0xff) * [1, 0x0001_0001, 0x0100_0100, 0x0101_0101][pattern as usize],
        _ => (field & 0x7f | 0x80).rotate_right(field >> 7),
    }
}

/// Whether Thumb-2's data-processing instructions can hold `value`.
pub fn is_modified_immediate(value: u32) -> bool {
    modified_immediate(value).is_some()
}

/// The 8 bits that stand for an `f32` in `vmov`.
pub(super) fn float_immediate(bits: u32) -> Option<u32> {
    let field = bits >> 24 & 0x80 | bits >> 19 & 0x7f;
    (expand_float(field) == bits).then_some(field)
}

pub(super) fn expand_float(field: u32) -> u32 {
    (field & 0x80) << 24 | (field & 0x7f) << 19 | if field & 0x40 == 0 { 0x4000_0000 } else { 0x3c00_0000 }
}

/// Whether `vmov` can hold the number that has these bits as an `f32`.
pub fn is_float_immediate(bits: u32) -> bool {
    float_immediate(bits).is_some()
}

embcc_asm::fixup_kinds! {
    /// A field whose number may be known late. A distance counts from 4 bytes past the instruction's start.
    pub(crate) enum Fixup {
        /// Of `cbz` and `cbnz`.
        Jump6,
        Jump8,
        Jump11,
        Jump19,
        Jump24,
        Call,
        /// Of the 16-bit `ldr` and `adr`.
        Load8,
        Load12,
        /// Of `ldrd` and `vldr`.
        LoadWords,
        /// Of the 32-bit `adr`.
        Address12,
        Lower16,
        Upper16,
        Immediate8,
        Immediate16,
        Modified,
    }
}

/// The relocation types that fill an instruction: the field of each, and whether it holds a distance.
pub(crate) const RELOCATIONS: [(u32, Fixup, bool); 13] = [
    (elf::R_ARM_THM_JUMP6, Fixup::Jump6, true),
    (elf::R_ARM_THM_PC8, Fixup::Load8, true),
    (elf::R_ARM_THM_PC22, Fixup::Call, true),
    (elf::R_ARM_THM_JUMP24, Fixup::Jump24, true),
    (elf::R_ARM_THM_JUMP19, Fixup::Jump19, true),
    (elf::R_ARM_THM_PC11, Fixup::Jump11, true),
    (elf::R_ARM_THM_PC9, Fixup::Jump8, true),
    (elf::R_ARM_THM_PC12, Fixup::Load12, true),
    (elf::R_ARM_THM_ALU_PREL_11_0, Fixup::Address12, true),
    (elf::R_ARM_THM_MOVW_ABS_NC, Fixup::Lower16, false),
    (elf::R_ARM_THM_MOVT_ABS, Fixup::Upper16, false),
    (elf::R_ARM_THM_MOVW_PREL_NC, Fixup::Lower16, true),
    (elf::R_ARM_THM_MOVT_PREL, Fixup::Upper16, true),
];

const ADDS: u32 = 1 << 23;
/// The bits that turn `addw` into `subw`.
const SUBTRACTS: u32 = 0x00a0_0000;
const IMMEDIATE12: u32 = 0x0400_70ff;
const NOP: u32 = 0xbf00;

impl Fixup {
    /// The size of its instruction.
    pub const fn size(self) -> usize {
        if matches!(self, Self::Jump6 | Self::Jump8 | Self::Jump11 | Self::Load8 | Self::Immediate8) {
            2
        } else {
            4
        }
    }

    pub fn is_relative(self) -> bool {
        self as u8 <= Self::Address12 as u8
    }

    /// Whether its distance counts from the instruction's address rounded down to a word.
    pub const fn counts_from_word(self) -> bool {
        matches!(self, Self::Load8 | Self::Load12 | Self::LoadWords | Self::Address12)
    }

    /// The least and the greatest number that it holds.
    pub const fn range(self) -> RangeInclusive<i64> {
        match self {
            Self::Jump6 => 0..=126,
            Self::Jump8 => -256..=254,
            Self::Jump11 => -2048..=2046,
            Self::Jump19 => -(1 << 20)..=(1 << 20) - 2,
            Self::Jump24 | Self::Call => -(1 << 24)..=(1 << 24) - 2,
            Self::Load8 => 0..=1020,
            Self::Load12 | Self::Address12 => -4095..=4095,
            Self::LoadWords => -1020..=1020,
            Self::Immediate8 => 0..=255,
            Self::Immediate16 => 0..=0xffff,
            Self::Lower16 | Self::Upper16 | Self::Modified => -(1 << 32)..=1 << 32,
        }
    }

    /// The bits that hold `number`, if any do.
    pub fn encode(self, number: i64) -> Option<u32> {
        let (value, magnitude) = (number as u32, number.unsigned_abs() as u32);
        let (half, sign) = (value >> 1, if number < 0 { 0 } else { ADDS });
        let spread = |value, mask| scatter(value, mask).0;
        let sixteen = |value: u32| spread(value, IMMEDIATE12) | spread(value >> 12, 0x000f_0000);
        let (step, bits) = match self {
            Self::Jump6 => (2, spread(half, 0x02f8)),
            Self::Jump8 => (2, half & 0xff),
            Self::Jump11 => (2, half & 0x7ff),
            Self::Jump19 => {
                let top = (half >> 17 & 1) << 13 | (half >> 18 & 1) << 11 | (half >> 19 & 1) << 26;
                (2, spread(half, 0x003f_07ff) | top)
            }
            Self::Jump24 | Self::Call => {
                let middle = if number < 0 { half } else { !half } >> 21;
                (2, spread(half, 0x03ff_07ff) | spread(middle, 0x2800) | (value >> 31) << 26)
            }
            Self::Load8 => (4, value >> 2),
            Self::Load12 => (1, magnitude | sign),
            Self::LoadWords => (4, magnitude >> 2 | sign),
            Self::Address12 => (1, spread(magnitude, IMMEDIATE12) | if number < 0 { SUBTRACTS } else { 0 }),
            Self::Lower16 | Self::Immediate16 => (1, sixteen(value)),
            Self::Upper16 => (1, sixteen(value >> 16)),
            Self::Immediate8 => (1, value),
            Self::Modified => (1, spread(modified_immediate(value)?, IMMEDIATE12)),
        };
        (value % step == 0 && self.range().contains(&number)).then_some(bits)
    }

    /// The number that an instruction holds. Both halves of an address are signed, as addends are.
    pub fn decode(self, bits: u32) -> i64 {
        let signed = |value: u32, width: u32| i64::from((value << (32 - width)) as i32 >> (32 - width));
        let directed = |value: u32, is_negative| if is_negative { -i64::from(value) } else { value.into() };
        let sixteen = gather(bits, IMMEDIATE12) | (bits >> 16 & 15) << 12;
        let sign = bits >> 26 & 1;
        match self {
            Self::Jump6 => i64::from(gather(bits, 0x02f8)) * 2,
            Self::Jump8 => signed(bits, 8) * 2,
            Self::Jump11 => signed(bits, 11) * 2,
            Self::Jump19 => {
                let top = sign << 2 | (bits >> 11 & 1) << 1 | bits >> 13 & 1;
                signed(top << 17 | gather(bits, 0x003f_07ff), 20) * 2
            }
            Self::Jump24 | Self::Call => {
                let top = sign << 2 | gather(if sign == 1 { bits } else { !bits }, 0x2800);
                signed(top << 21 | gather(bits, 0x03ff_07ff), 24) * 2
            }
            Self::Load8 => i64::from(bits & 0xff) * 4,
            Self::Load12 => directed(bits & 0xfff, bits & ADDS == 0),
            Self::LoadWords => directed((bits & 0xff) * 4, bits & ADDS == 0),
            Self::Address12 => directed(gather(bits, IMMEDIATE12), bits & SUBTRACTS != 0),
            Self::Lower16 | Self::Upper16 => signed(sixteen, 16),
            Self::Immediate8 => (bits & 0xff).into(),
            Self::Immediate16 => sixteen.into(),
            Self::Modified => expand_immediate(gather(bits, IMMEDIATE12)).into(),
        }
    }

    /// The addend that an instruction holds for the linker. A field without a sign wraps -4 to its top.
    pub fn addend(self, bits: u32) -> i64 {
        match self {
            Self::Jump6 => (self.decode(bits) + 4) % 128 - 4,
            Self::Load8 => (self.decode(bits) + 4) % 1024 - 4,
            _ => self.decode(bits),
        }
    }

    /// Stores an addend for the linker; false if it does not fit.
    pub fn store_addend(self, addend: i64, bytes: &mut [u8]) -> bool {
        let (field, number) = match self {
            Self::Jump6 => (self, addend.rem_euclid(128)),
            Self::Load8 => (self, addend.rem_euclid(1024)),
            Self::Upper16 => (Self::Lower16, addend),
            _ => (self, addend),
        };
        field.store(number, bytes) && self.addend(read_instruction(&bytes[..self.size()])) == addend
    }

    /// The bits of an instruction that it fills.
    pub fn mask(self) -> u32 {
        match self {
            Self::Jump6 => 0x02f8,
            Self::Jump8 | Self::Load8 | Self::Immediate8 => 0xff,
            Self::Jump11 => 0x7ff,
            Self::Jump19 => 0x043f_2fff,
            Self::Jump24 | Self::Call => 0x07ff_2fff,
            Self::Load12 => ADDS | 0xfff,
            Self::LoadWords => ADDS | 0xff,
            Self::Address12 => SUBTRACTS | IMMEDIATE12,
            Self::Lower16 | Self::Upper16 | Self::Immediate16 => IMMEDIATE12 | 0x000f_0000,
            Self::Modified => IMMEDIATE12,
        }
    }

    /// Stores `number` in the instruction that starts `bytes`; false if it does not fit.
    pub fn store(self, number: i64, bytes: &mut [u8]) -> bool {
        let bytes = &mut bytes[..self.size()];
        let bits = match self.encode(number) {
            Some(field) => read_instruction(bytes) & !self.mask() | field,
            // `cbz` cannot name the next instruction, and does nothing if it would.
            None if self == Self::Jump6 && number == -2 => NOP,
            None => return false,
        };
        write_instruction(bits, bytes);
        true
    }
}

/// The instruction that fills two or four bytes.
pub(crate) fn read_instruction(bytes: &[u8]) -> u32 {
    bytes.chunks_exact(2).fold(0, |bits, half| bits << 16 | u32::from(u16::from_le_bytes([half[0], half[1]])))
}

/// Fills two or four bytes with an instruction.
pub(crate) fn write_instruction(bits: u32, bytes: &mut [u8]) {
    let ordered = if bytes.len() == 4 { bits.rotate_left(16) } else { bits };
    bytes.copy_from_slice(&ordered.to_le_bytes()[..bytes.len()]);
}
