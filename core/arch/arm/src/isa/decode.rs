//! Bytes back into text. A row names some bits if its reading of them encodes to them again.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

use embcc_asm::{Decoded, Decoder, Value, ValueSink};
use embcc_base::HashMap;

use super::emit::PC_OFFSET;
use super::field::{gather, read_instruction};
use super::machine::State;
use super::row::Row;
use super::select::{Setting, is_predictable, select};
use super::slot::Kind;
use super::table::TABLE;
use super::{Condition, Features, Flags, Instruction, Mnemonic, Operand, Width, print};

/// The text and size of the instruction that starts `bytes`, read as if at an aligned address outside an IT
/// block. A target is given as its distance from `.`.
pub fn disassemble(bytes: &[u8]) -> Option<(String, usize)> {
    let decoded = Disassembler::default().decode(bytes, 0);
    Some((decoded.text?, decoded.length))
}

#[derive(Default)]
pub(super) struct Disassembler {
    state: State,
    /// By the leading bits of an instruction, the rows that they allow.
    rows: HashMap<u32, Vec<(Mnemonic, &'static Row)>>,
}

impl Decoder for Disassembler {
    fn decode(&mut self, bytes: &[u8], address: u64) -> Decoded {
        let (size, leading) =
            if matches!(bytes, [_, 0xe8..=0xff, ..]) { (4, 0xfff0_0000) } else { (2, 0xff00) };
        let block = self.state.advance_block();
        let Some(bits) = bytes.get(..size).map(read_instruction) else { return Decoded::new(size, None) };
        let rows = self.rows.entry(bits & leading).or_insert_with(|| {
            let rows = TABLE.iter().flat_map(|(mnemonic, _, rows)| rows.iter().map(|row| (*mnemonic, row)));
            rows.filter(|(_, row)| {
                usize::from(row.size) == size && (bits ^ row.bits) & row.fixed & leading == 0
            })
            .collect()
        });
        let read = |&(mnemonic, row)| Some((decode(mnemonic, row, bits, block)?, row));
        let Some((instruction, row)) = rows.iter().find_map(read) else { return Decoded::new(size, None) };
        if let Operand::Block(opened) = instruction.operands[0] {
            self.state.block = opened;
        }
        let target = row.slots.iter().find_map(|slot| {
            let Kind::Target(fixup) = slot.kind else { return None };
            let origin = if fixup.counts_from_word() { address & !3 } else { address };
            Some(origin.wrapping_add_signed(instruction.value.addend))
        });
        let reaches = instruction.operands.iter().find_map(|operand| match *operand {
            Operand::Memory(15, offset, _) => {
                Some((address & !3).wrapping_add_signed(PC_OFFSET + i64::from(offset)))
            }
            _ => None,
        });
        Decoded { target, reaches, ..Decoded::new(size, Some(text(&instruction, row))) }
    }

    fn restart(&mut self) {
        self.state.block = 0;
    }

    fn grouping(&self, _: usize) -> (usize, usize) {
        (2, 4)
    }
}

/// `block` is what remains of the IT block that the instruction is in, or 0.
pub(super) fn decode(mnemonic: Mnemonic, row: &'static Row, bits: u32, block: u8) -> Option<Instruction> {
    if bits & row.fixed != row.bits {
        return None;
    }
    let (mut instruction, mut previous, mut late_bits) = (Instruction::new(mnemonic, []), Operand::None, 0);
    for (slot, operand) in row.slots.iter().zip(&mut instruction.operands) {
        previous = slot.decode(bits, previous);
        *operand = previous;
        if let Kind::Target(fixup) = slot.kind {
            late_bits = fixup.encode(fixup.decode(bits))?;
            instruction.value = Value::number(fixup.decode(bits) + PC_OFFSET);
        }
    }
    let is_in_block = block != 0;
    if is_in_block {
        instruction.condition = Condition::numbered(u32::from(block >> 4));
    } else if row.condition_mask != 0 {
        instruction.condition = Condition::numbered(gather(bits, row.condition_mask));
    }
    if row.sets_flags_outside_block && !is_in_block || bits & row.flags_mask != 0 {
        instruction.flags = Flags::Set;
    }
    instruction.types = row.types(&instruction);
    let shortest = select(&mut { instruction }, Setting { features: Features::all(), is_in_block })?;
    // llvm-mc takes a bare `udf` for the 16-bit one, whatever its number.
    if shortest.row.size < row.size || mnemonic == Mnemonic::Udf && row.size == 4 {
        instruction.width = Width::Wide;
    }
    (row.encode(&instruction, is_in_block)?.fields.bits | late_bits == bits && is_predictable(&instruction))
        .then_some(instruction)
}

pub(super) fn text(instruction: &Instruction, row: &Row) -> String {
    let mut text = Text(String::with_capacity(32));
    let result = print::write(&mut text, instruction, row);
    debug_assert!(result.is_ok());
    text.0
}

struct Text(String);

impl Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write_str(text)
    }
}

impl ValueSink for Text {
    fn write_value(&mut self, value: Value) -> fmt::Result {
        write!(self, ".{:+}", value.addend)
    }
}
