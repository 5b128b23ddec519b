//! The table spells each encoding as the architecture manual draws it. This file turns that spelling into masks
//! while the compiler is built, and encodes an instruction by one row.
//!
//! In a pattern, digits are fixed bits and each letter marks the bits of a field, most significant first. A
//! capital holds the upper bits of its small letter's field. `S` is the bit that sets the flags, and `c` the
//! condition of a branch. A leading `~` marks a 16-bit encoding that sets the flags exactly when it is outside
//! an IT block, and `!` one that cannot stand inside.

use super::field::scatter;
use super::slot::{Fields, Kind, Slot};
use super::{Condition, DataType, Features, Flags, Instruction, Operand, Register};

/// A [`Kind`] of operand, with the letters of its fields.
pub(super) type Letters = (Kind, &'static str);

/// One encoding of a mnemonic.
#[derive(Debug)]
pub(super) struct Row {
    pub needs: Features,
    pub size: u8,
    /// The [shapes](super::shape) of operand that it may take.
    pub shapes: u64,
    pub bits: u32,
    /// Which of `bits` are fixed.
    pub fixed: u32,
    pub flags_mask: u32,
    pub condition_mask: u32,
    pub sets_flags_outside_block: bool,
    pub is_only_outside_block: bool,
    /// Its suffixes when its registers are singles.
    types: [DataType; 2],
    pub slots: &'static [Slot],
}

/// An instruction's bits, but for what its fixup adds.
#[derive(Clone, Copy)]
pub(super) struct Encoding {
    pub row: &'static Row,
    pub fields: Fields,
}

/// The bits of a pattern that are marked `letter`, under a 1 that shows its length.
const fn marked(pattern: &str, letter: u8) -> u64 {
    let (mut rest, mut mask) = (pattern.as_bytes(), 1);
    while let [first, others @ ..] = rest {
        if first.is_ascii_alphanumeric() {
            mask = mask << 1 | (*first == letter) as u64;
        }
        rest = others;
    }
    mask
}

const fn mask(pattern: &str, letter: u8) -> u32 {
    let marked = marked(pattern, letter);
    (marked ^ 1 << marked.ilog2()) as u32
}

pub(super) const fn slots<const COUNT: usize>(pattern: &str, operands: [Letters; COUNT]) -> [Slot; COUNT] {
    let mut slots = [Slot { kind: Kind::Block, masks: [0; 3], upper: 0 }; COUNT];
    let mut index = 0;
    while index < COUNT {
        let (slot, letters) = (&mut slots[index], operands[index].1.as_bytes());
        slot.kind = operands[index].0;
        let mut field = 0;
        while field < letters.len() {
            slot.masks[field] = mask(pattern, letters[field]);
            field += 1;
        }
        if let [first, ..] = letters {
            slot.upper = mask(pattern, first.to_ascii_uppercase());
        }
        index += 1;
    }
    slots
}

impl Row {
    pub const fn new(needs: Features, pattern: &str, types: &[DataType], slots: &'static [Slot]) -> Self {
        let (length, bits) = (marked(pattern, b' ').ilog2(), mask(pattern, b'1'));
        assert!(length == 16 || length == 32, "a pattern has 16 or 32 bits");
        Self {
            needs,
            shapes: super::shape::of_row(slots),
            size: length as u8 / 8,
            bits,
            fixed: bits | mask(pattern, b'0'),
            flags_mask: mask(pattern, b'S'),
            condition_mask: mask(pattern, b'c'),
            sets_flags_outside_block: pattern.as_bytes()[0] == b'~',
            is_only_outside_block: matches!(pattern.as_bytes(), [b'!', ..] | [_, b'!', ..]),
            types: match (types, slots) {
                (&[result, source], _) => [result, source],
                (_, [Slot { kind: Kind::Float, .. }, ..]) => [DataType::F32, DataType::None],
                _ => [DataType::None; 2],
            },
            slots,
        }
    }

    /// Its suffixes with these operands.
    pub fn types(&self, instruction: &Instruction) -> [DataType; 2] {
        let is_double = self.slots.iter().zip(instruction.operands).any(|(slot, operand)| {
            slot.kind == Kind::Float && matches!(operand, Operand::Register(Register::Double(_)))
        });
        self.types.map(|each| if each == DataType::F32 && is_double { DataType::F64 } else { each })
    }

    /// What it does to the flags, for an instruction that it has encoded.
    pub fn flags(&self, asked: Flags, is_in_block: bool) -> Flags {
        let sets =
            self.sets_flags_outside_block && !is_in_block || self.flags_mask != 0 && asked == Flags::Set;
        if sets { Flags::Set } else { Flags::Keep }
    }

    /// Encodes an instruction whose operands are all written out, whatever the processor and the width asked.
    #[inline]
    pub fn encode(&'static self, instruction: &Instruction, is_in_block: bool) -> Option<Encoding> {
        let flags = self.flags(instruction.flags, is_in_block);
        let holds_condition = instruction.condition != Condition::Always && !is_in_block;
        if flags != instruction.flags && instruction.flags != Flags::Either
            || holds_condition != (self.condition_mask != 0)
            || is_in_block && self.is_only_outside_block
            || instruction.operands.get(self.slots.len()).is_some_and(|extra| !matches!(extra, Operand::None))
        {
            return None;
        }
        let mut fields = Fields::default();
        for (index, slot) in self.slots.iter().enumerate() {
            slot.encode(instruction, index, &mut fields)?;
        }
        let has_right_types = match (self.types, instruction.types) {
            ([DataType::None, _], _) | ([_, DataType::None], [DataType::None, _]) => true,
            (_, stated) => stated == self.types(instruction),
        };
        fields.bits |= self.bits | scatter(instruction.condition as u32, self.condition_mask).0;
        fields.bits |= if flags == Flags::Set { self.flags_mask } else { 0 };
        fields.needs |= self.needs;
        has_right_types.then_some(Encoding { row: self, fields })
    }
}
