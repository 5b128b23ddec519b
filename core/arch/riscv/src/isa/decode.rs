//! Bytes back into text, with the addresses that `lui` or `auipc` and a later instruction make together.

use alloc::string::String;

use embcc_asm::{Decoded, Decoder};
use embcc_targets::riscv::Features;

use super::form::Field;
use super::names::ROUNDING_MODES;
use super::table::Row;
use super::{Instruction, Mnemonic, decode, print};

pub(super) fn text(row: &Row, instruction: &Instruction) -> Option<String> {
    let is_reserved =
        row.form.syntax.ends_with('m') && ROUNDING_MODES[usize::from(instruction.mode)].is_empty();
    let mut text = String::with_capacity(32);
    print::write(&mut text, instruction).ok().filter(|()| !is_reserved).map(|()| text)
}

pub(super) struct Disassembler {
    features: Features,
    /// The upper part of an address in each register that has just been given one.
    upper_parts: [Option<u64>; 32],
}

impl Disassembler {
    /// Where extensions in the table share an encoding it means the same, so all are read.
    pub fn new(is_64_bit: bool) -> Self {
        let mut features = Features::all();
        features.set(Features::RV64, is_64_bit);
        Self { features, upper_parts: [None; 32] }
    }
}

impl Decoder for Disassembler {
    fn decode(&mut self, bytes: &[u8], address: u64) -> Decoded {
        let Some((row, instruction)) = decode(bytes, self.features.bits()) else {
            self.restart();
            return Decoded::new(if bytes[0] & 3 == 3 { 4 } else { 2 }, None);
        };
        let Instruction { mnemonic, registers: [destination, base, ..], immediate, .. } = instruction;
        let mut decoded = Decoded::new(row.size().into(), text(row, &instruction));
        let syntax = row.form.syntax;
        if syntax.ends_with('p') {
            decoded.target = Some(address.wrapping_add_signed(immediate.addend));
        } else if matches!(row.form.layout.field, Some(Field::Low | Field::StoreLow))
            && (syntax.ends_with('o') || matches!(mnemonic, Mnemonic::Addi | Mnemonic::Jalr))
        {
            let upper = self.upper_parts[usize::from(base)].take();
            decoded.reaches = upper.map(|upper| upper.wrapping_add_signed(immediate.addend));
        }
        self.upper_parts[usize::from(destination)] = match mnemonic {
            Mnemonic::Lui if destination != 0 => Some((immediate.addend << 12) as u64),
            Mnemonic::Auipc if destination != 0 => Some(address.wrapping_add_signed(immediate.addend << 12)),
            _ => None,
        };
        if matches!(mnemonic, Mnemonic::Jal | Mnemonic::Jalr) {
            self.restart();
        }
        decoded
    }

    fn restart(&mut self) {
        self.upper_parts = [None; 32];
    }

    fn grouping(&self, length: usize) -> (usize, usize) {
        (length, 8)
    }
}
