//! Bytes back into text. A row names some bytes if its reading of them encodes to them again, and of several
//! such rows, the alias with the fewest operands wins.

use alloc::string::String;

use embcc_asm::{Decoded, Decoder, Numbers};

use super::field::{Field, gather};
use super::table::{DESTINATION, Operand, Row, TABLE};
use super::{Instruction, Mnemonic};

/// The bits of the first word that no operand reaches.
const CLASS: u16 = 0xd000;

pub(super) struct Disassembler;

impl Decoder for Disassembler {
    fn decode(&mut self, bytes: &[u8], address: u64) -> Decoded {
        let [first, second] = [0, 2].map(|at| match bytes.get(at..) {
            Some(&[low, high, ..]) => u16::from_le_bytes([low, high]),
            _ => 0,
        });
        let rows = TABLE.iter().flat_map(|(mnemonic, _, rows)| rows.iter().map(|row| (*mnemonic, row)));
        let readings = (rows.filter(|(_, row)| first & (row.bits | CLASS) == row.bits))
            .filter_map(|(mnemonic, row)| Some((read(mnemonic, row, [first, second], bytes)?, row)));
        let Some((instruction, row)) = readings.min_by_key(|(_, row)| row.operands.len()) else {
            return Decoded::new(2, None);
        };
        let mut text = Numbers(String::with_capacity(16));
        let text = instruction.print(row, &mut text).ok().map(|()| text.0);
        let number = instruction.immediate.value.addend;
        let target = match row.field() {
            Some(Field::Far) => Some(number as u64),
            field => field.filter(|field| field.is_distance()).map(|_| address.wrapping_add_signed(number)),
        };
        Decoded { target, ..Decoded::new(instruction.mnemonic.size().into(), text) }
    }

    fn grouping(&self, _: usize) -> (usize, usize) {
        (1, 4)
    }
}

fn read(mnemonic: Mnemonic, row: &Row, words: [u16; 2], bytes: &[u8]) -> Option<Instruction> {
    let (mut instruction, field) = (Instruction::bare(mnemonic), |mask| gather(words[0], mask) as u8);
    for operand in row.operands {
        match *operand {
            Operand::First(set, mask) => instruction.first = set.range().0 + set.range().1 * field(mask),
            Operand::Second(set, mask) => instruction.second = set.range().0 + set.range().1 * field(mask),
            Operand::Twice => instruction.first = field(DESTINATION),
            Operand::Bit(mask) => instruction.second = field(mask),
            Operand::Pointer(pointer, _) | Operand::Displaced(pointer) => instruction.pointer = pointer,
            Operand::Number(_) => {}
        }
    }
    let mut encoded = u32::from(instruction.encode(row)?).to_le_bytes();
    if let Some(field) = row.field() {
        instruction = instruction.with_number(field.load(words));
        field.store(field.load(words), &mut encoded).ok()?;
    }
    bytes.starts_with(&encoded[..mnemonic.size().into()]).then_some(instruction)
}
