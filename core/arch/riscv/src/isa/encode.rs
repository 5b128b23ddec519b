//! From instructions to bits and back, and into a stream.

use alloc::format;
use core::fmt::Write;

use embcc_asm::{Modifier, Stream, Value, ValueSink};
use embcc_targets::riscv::Features;

use super::form::{Field, Slot};
use super::machine::{Branch, fixup};
use super::names::{RA, REGISTERS, SP, T1, ZERO};
use super::table::{ROWS, Row, need};
use super::{Instruction, Mnemonic, modifier, print};

impl Row {
    /// In bytes.
    #[inline]
    pub fn size(&self) -> u8 {
        if self.bits & 3 == 3 { 4 } else { 2 }
    }

    /// Its bits with these operands and no immediate, if it can hold them.
    #[inline]
    pub fn with_registers(&self, instruction: &Instruction) -> Option<u32> {
        let mut bits = self.bits | u32::from(instruction.mode) << (self.form.mode_bits.trailing_zeros() & 31);
        for (slot, register) in self.form.slots.into_iter().zip(instruction.registers) {
            bits |= match slot {
                Slot::Is(only) if register == only => 0,
                Slot::Destination if register == instruction.registers[0] => 0,
                Slot::At(shift) => u32::from(register) << shift,
                Slot::NotZeroAt(shift) if register != ZERO => u32::from(register) << shift,
                Slot::AboveStackAt(shift) if register != ZERO && register != SP => {
                    u32::from(register) << shift
                }
                Slot::Popular(shift) if register >> 3 == 1 => u32::from(register & 7) << shift,
                _ => return None,
            };
        }
        Some(bits)
    }

    /// The field of an immediate with a symbol is left at zero.
    #[inline]
    pub fn encode(&self, instruction: &Instruction) -> Option<u32> {
        let layout = self.form.layout;
        match instruction.immediate.as_number() {
            Some(number) if layout.fits(number) => {
                Some(self.with_registers(instruction)? | layout.scatter(number))
            }
            None if layout.field.is_some() => self.with_registers(instruction),
            _ => None,
        }
    }

    /// The instruction that `bits` would be if they were of this row.
    pub fn operands_of(&self, bits: u32) -> Instruction {
        let form = self.form;
        let mut registers = [0; 4];
        for (index, slot) in form.slots.into_iter().enumerate() {
            registers[index] = match slot {
                Slot::Is(only) => only,
                Slot::Destination => registers[0],
                Slot::At(shift) | Slot::NotZeroAt(shift) | Slot::AboveStackAt(shift) => {
                    (bits >> shift) as u8 & 31
                }
                Slot::Popular(shift) => (bits >> shift) as u8 & 7 | 8,
            };
        }
        let mode = (bits & form.mode_bits).unbounded_shr(form.mode_bits.trailing_zeros()) as u8;
        Instruction {
            mnemonic: self.mnemonic,
            registers,
            mode,
            immediate: Value::number(form.layout.gather(bits)),
        }
    }
}

/// The shortest encoding on a processor with these features.
#[inline]
pub fn encode(instruction: &Instruction, features: u64) -> Option<(&'static Row, u32)> {
    let met = need::met_by(features);
    let mut usable = instruction.mnemonic.rows().iter().filter(|row| row.needs & !met == 0);
    usable.find_map(|row| Some((row, row.encode(instruction)?)))
}

/// The instruction that starts `bytes`, with its row.
pub fn decode(bytes: &[u8], features: u64) -> Option<(&'static Row, Instruction)> {
    let bits = match *bytes {
        [low, high, ..] if low & 3 != 3 => u32::from_le_bytes([low, high, 0, 0]),
        _ => u32::from_le_bytes(*bytes.first_chunk()?),
    };
    let met = need::met_by(features);
    let opcode = if bits & 3 == 3 { 0x7f } else { 0xe003 };
    let rows = ROWS.iter().flat_map(|rows| *rows);
    let rows = rows.filter(|row| (row.bits ^ bits) & opcode == 0 && row.needs & !met == 0);
    rows.map(|row| (row, row.operands_of(bits)))
        .find(|(row, instruction)| row.encode(instruction) == Some(bits))
}

/// Prints an instruction, or writes its shortest encoding.
#[inline]
pub fn emit(stream: &mut Stream, instruction: &Instruction) {
    if let Some(mut printer) = stream.printer() {
        return printer.line(|printer| print::write(printer, instruction));
    }
    if instruction.immediate.symbol.is_some()
        && let Some(branch) = Branch::of(instruction, stream.features)
    {
        return stream.branch(branch.0, instruction.immediate);
    }
    match encode(instruction, stream.features) {
        Some((row, bits)) => write(stream, row, bits, instruction.immediate),
        None => stream.error(format!("this processor has no encoding for {instruction:?}")),
    }
}

/// Writes the bits of a row, and the fixup that its immediate may need.
#[inline]
pub(super) fn write(stream: &mut Stream, row: &Row, bits: u32, immediate: Value) {
    if let (true, Some(field)) = (immediate.symbol.is_some(), row.form.layout.field) {
        fixup(stream, field, immediate);
    }
    write_bits(stream, bits.into(), row.size());
}

#[inline]
pub(super) fn write_bits(stream: &mut Stream, bits: u64, size: u8) {
    stream.instruction_bits(bits, size, if stream.features & Features::C.bits() == 0 { 4 } else { 2 });
}

/// Calls `target` at any distance, leaving the return address in `link`; with `zero` it is a tail call.
pub fn call(stream: &mut Stream, link: u8, target: Value) {
    let Some(mut printer) = stream.printer() else {
        return call_through(stream, link, if link == RA { RA } else { T1 }, target);
    };
    printer.line(|printer| {
        match link {
            ZERO => printer.write_str("tail\t"),
            RA => printer.write_str("call\t"),
            _ => write!(printer, "call\t{}, ", REGISTERS[usize::from(link)]),
        }?;
        printer.write_value(target)
    });
}

pub(super) fn call_through(stream: &mut Stream, link: u8, scratch: u8, target: Value) {
    let pair = [
        Instruction::new(Mnemonic::Auipc, scratch, 0, 0),
        Instruction::new(Mnemonic::Jalr, link, scratch, 0),
    ];
    let [first, second] =
        pair.map(|instruction| encode(&instruction, 0).map_or(0, |(_, bits)| u64::from(bits)));
    fixup(stream, Field::Call, target);
    write_bits(stream, second << 32 | first, 8);
}

/// Writes the instruction that puts the upper part of `address` in the base register of `user`, and then `user`
/// with the lower part. The modifier of `address` says which upper part is meant.
pub fn emit_with_address(stream: &mut Stream, user: Instruction, address: Value) {
    let (mnemonic, low): (_, Value) = if address.modifier == modifier::HIGH {
        (Mnemonic::Lui, address.with_modifier(modifier::LOW))
    } else {
        let here = stream.new_label();
        stream.define_label(here);
        (Mnemonic::Auipc, Value::from(here).with_modifier(modifier::RELATIVE_LOW))
    };
    debug_assert!(address.modifier != Modifier::NONE);
    emit(stream, &Instruction::new(mnemonic, user.registers[1], 0, 0).with_value(address));
    emit(stream, &user.with_value(low));
}
