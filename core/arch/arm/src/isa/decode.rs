//! Bytes back into text. A row names some bits if its reading of them encodes to them again.

use alloc::string::String;
use core::fmt::{self, Write};

use embcc_asm::{Value, ValueSink};

use super::emit::PC_OFFSET;
use super::field::{gather, read_instruction};
use super::row::Row;
use super::select::{Setting, is_predictable, select};
use super::slot::Kind;
use super::table::TABLE;
use super::{Condition, Features, Flags, Instruction, Mnemonic, Operand, Width, print};

/// The text and size of the instruction that starts `bytes`, read as if at an aligned address outside an IT
/// block. A target is given as its distance from `.`.
pub fn disassemble(bytes: &[u8]) -> Option<(String, usize)> {
    let size = if *bytes.get(1)? >= 0xe8 { 4 } else { 2 };
    let bits = read_instruction(bytes.get(..size)?);
    let mut rows = TABLE.iter().flat_map(|(mnemonic, _, rows)| rows.iter().map(|row| (*mnemonic, row)));
    rows.find_map(|(mnemonic, row)| {
        let instruction = decode(mnemonic, row, bits).filter(|_| usize::from(row.size) == size)?;
        Some((text(&instruction, row), size))
    })
}

pub(super) fn decode(mnemonic: Mnemonic, row: &'static Row, bits: u32) -> Option<Instruction> {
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
    if row.condition_mask != 0 {
        instruction.condition = Condition::numbered(gather(bits, row.condition_mask));
    }
    if row.sets_flags_outside_block || bits & row.flags_mask != 0 {
        instruction.flags = Flags::Set;
    }
    instruction.types = row.types(&instruction);
    let shortest = select(&mut { instruction }, Setting { features: Features::all(), is_in_block: false })?;
    // llvm-mc takes a bare `udf` for the 16-bit one, whatever its number.
    if shortest.row.size < row.size || mnemonic == Mnemonic::Udf && row.size == 4 {
        instruction.width = Width::Wide;
    }
    (row.encode(&instruction, false)?.fields.bits | late_bits == bits && is_predictable(&instruction))
        .then_some(instruction)
}

pub(super) fn text(instruction: &Instruction, row: &Row) -> String {
    let mut text = Text(String::new());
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
