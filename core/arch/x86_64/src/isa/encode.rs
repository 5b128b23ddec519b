//! Turns an instruction and its row into bytes: prefixes, REX, opcode, ModR/M, SIB, displacement, immediates.

use alloc::format;

use embcc_asm::{Encoded, Field, FixupKind, Stream};

use super::machine::{Fixup, branch_code};
use super::register::Bank;
use super::row::{self, Row, Trailer};
use super::template::{class, flag};
use super::{Instruction, Memory, Operand, Prefix, Register, print};

const REX: u8 = 0x40;
const REX_R: u8 = REX | 4;
const REX_X: u8 = REX | 2;
const REX_B: u8 = REX | 1;
/// By the number of the segment register.
pub(super) const SEGMENT_PREFIXES: [u8; 6] = [0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65];
/// As `r/m`: a SIB byte follows. As an index: there is none.
pub(super) const ESCAPE: u8 = 4;
/// As a base with no displacement bytes: four follow instead of a base.
pub(super) const NO_BASE: u8 = 5;

/// Writes an instruction in its shortest encoding, or prints it if the stream makes text. One that has no
/// encoding is an error of the stream.
pub fn emit(stream: &mut Stream, instruction: &Instruction) {
    let Some(row) = row::find(instruction) else { return refuse(stream, instruction) };
    if let Some(mut printer) = stream.printer() {
        printer.line(|printer| print::write(printer, instruction, row));
    } else if encode(stream, instruction, row).is_err() {
        refuse(stream, instruction);
    }
}

#[cold]
fn refuse(stream: &mut Stream, instruction: &Instruction) {
    stream.error(format!("internal error: x86-64 has no encoding for {instruction:?}"));
}

/// `ah`, `bh`, `ch` or `dh` was used in an instruction that needs a REX prefix, which makes them unreachable.
pub(super) struct HighByteWithRex;

#[inline]
pub(super) fn encode(
    stream: &mut Stream,
    instruction: &Instruction,
    row: &Row,
) -> Result<(), HighByteWithRex> {
    let operand = |index: u8| instruction.operands.get(usize::from(index));
    let number = |index: u8, otherwise: u8| match operand(index) {
        Some(Operand::Register(register)) => register.number(),
        _ => otherwise,
    };
    let mut bytes = Encoded::default();
    if let (true, Operand::Target(target)) = (row.has(flag::RELAXED), instruction.operands[0]) {
        push_nonzero(&mut bytes, instruction.prefix as u8);
        if instruction.prefix != Prefix::None {
            stream.instruction(&bytes);
        }
        stream.branch(branch_code(instruction), target);
        return Ok(());
    }

    let reg = number(row.reg_operand, row.digit);
    let in_opcode = number(row.opcode_operand, 0);
    let rm = operand(row.rm_operand);
    let mut rex = row.rex | extension(reg, REX_R) | extension(in_opcode, REX_B);
    if row.has(flag::WAIT) {
        bytes.push(0x9b);
    }
    match rm {
        Some(Operand::Register(register)) => rex |= extension(register.number(), REX_B),
        Some(Operand::Memory(memory)) => rex |= address_prefixes(&mut bytes, memory),
        _ => {}
    }
    if row.has(flag::HAS_66) {
        bytes.push(0x66);
    }
    if instruction.prefix as u8 | row.mandatory_prefix != 0 {
        push_nonzero(&mut bytes, instruction.prefix as u8);
        push_nonzero(&mut bytes, row.mandatory_prefix);
    }
    if row.has(flag::BYTE_REGISTER) {
        rex = rex_for_byte_registers(instruction, rex)?;
    }
    push_nonzero(&mut bytes, rex);

    let condition = if row.has(flag::CONDITIONAL) { instruction.condition as u8 } else { 0 };
    let added = u32::from(in_opcode & 7 | condition) << (8 * (row.opcode_length - 1));
    bytes.push_low_bytes(u64::from(row.opcode + added), row.opcode_length);
    match rm {
        Some(Operand::Register(register)) => bytes.push(fields(3, reg, register.number())),
        Some(Operand::Memory(memory)) => {
            let length = address(&mut bytes, reg, memory);
            if memory.symbol.is_some() {
                stream.fixup(displacement_field(bytes.length(), memory, row, rex), memory.offset());
            }
            let displacement = if memory.symbol.is_some() { 0 } else { memory.displacement };
            bytes.push_low_bytes(displacement as u64, length);
        }
        _ => {}
    }
    for trailer in &row.trailers {
        let Some(Operand::Immediate(value) | Operand::Target(value)) = operand(trailer.operand) else {
            break;
        };
        let number = value.as_number().filter(|_| !trailer.is_relative);
        if number.is_none() {
            stream.fixup(trailer_field(bytes.length(), trailer, row), *value);
        }
        bytes.push_low_bytes(number.unwrap_or(0) as u64, trailer.length);
    }
    stream.instruction(&bytes);
    Ok(())
}

#[inline]
fn push_nonzero(bytes: &mut Encoded, byte: u8) {
    bytes.push_low_bytes(u64::from(byte), u8::from(byte != 0));
}

/// The REX bits that register `number` needs.
#[inline]
fn extension(number: u8, bits: u8) -> u8 {
    if number >= 8 { bits } else { 0 }
}

/// A ModR/M or SIB byte.
#[inline]
fn fields(high: u8, middle: u8, low: u8) -> u8 {
    high << 6 | (middle & 7) << 3 | low & 7
}

/// Writes the prefixes that an address needs, and returns its REX bits.
#[inline]
fn address_prefixes(bytes: &mut Encoded, memory: &Memory) -> u8 {
    if let Some(segment) = memory.segment {
        push_nonzero(bytes, SEGMENT_PREFIXES.get(usize::from(segment.number())).copied().unwrap_or(0));
    }
    if memory.has_32_bit_address() {
        bytes.push(0x67);
    }
    let number = |register: Option<Register>| register.map_or(0, Register::number);
    extension(number(memory.base), REX_B) | extension(number(memory.index), REX_X)
}

fn rex_for_byte_registers(instruction: &Instruction, mut rex: u8) -> Result<u8, HighByteWithRex> {
    let mut has_high_byte = false;
    for operand in &instruction.operands[..2] {
        if let Operand::Register(register) = operand {
            has_high_byte |= register.is_in(Bank::HighByte);
            rex |= if register.is_in(Bank::Byte) && register.number() >= 4 { REX } else { 0 };
        }
    }
    if has_high_byte && rex != 0 { Err(HighByteWithRex) } else { Ok(rex) }
}

/// Writes the ModR/M and SIB bytes of an address, and returns the length of the displacement that must follow.
#[inline]
fn address(bytes: &mut Encoded, reg: u8, memory: &Memory) -> u8 {
    debug_assert!(
        memory.index.is_none_or(|index| index.number() != ESCAPE) && memory.scale.is_power_of_two()
    );
    let (mode, base, length) = match memory.base {
        Some(Register::RIP) => {
            bytes.push(fields(0, reg, NO_BASE));
            return 4;
        }
        None => (0, NO_BASE, 4),
        Some(base) => match (memory.symbol, i8::try_from(memory.displacement)) {
            (None, Ok(0)) if base.number() & 7 != NO_BASE => (0, base.number(), 0),
            (None, Ok(_)) => (1, base.number(), 1),
            _ => (2, base.number(), 4),
        },
    };
    if memory.index.is_none() && memory.base.is_some() && base & 7 != ESCAPE {
        bytes.push(fields(mode, reg, base));
    } else {
        let (scale, index) = memory.index.map_or((1, ESCAPE), |index| (memory.scale, index.number()));
        bytes.push(fields(mode, reg, ESCAPE));
        bytes.push(fields(scale.trailing_zeros() as u8, index, base));
    }
    length
}

fn displacement_field(offset: u8, memory: &Memory, row: &Row, rex: u8) -> Field {
    if memory.base != Some(Register::RIP) {
        let is_narrow = memory.has_32_bit_address();
        let is_truncated = row.opcode == 0x8d && row.rex == 0;
        let kind = if is_narrow || is_truncated { FixupKind::Data(4) } else { Fixup::Signed32.into() };
        return Field { offset, kind, bias: 0 };
    }
    // The instructions that the ABI lets a linker rewrite, so that they no longer load from the GOT.
    let is_rewritable = match row.opcode {
        0xff => matches!(row.digit, 2 | 4),
        opcode => matches!(opcode, 0x85 | 0x8b) || opcode & !0x38 == 3,
    };
    let kind = match (is_rewritable && !row.has(flag::HAS_66), rex) {
        (false, _) => Fixup::Relative32,
        (true, 0) => Fixup::RewritableLoad,
        (true, _) => Fixup::RewritableLoadWithRex,
    };
    Field { offset, kind: kind.into(), bias: -4 - row.trailers[0].length as i8 }
}

pub(super) fn trailer_field(offset: u8, trailer: &Trailer, row: &Row) -> Field {
    let kind = match (trailer.is_relative, trailer.length) {
        (true, 1) => Fixup::Branch8.into(),
        (true, _) => Fixup::Branch32.into(),
        _ if row.classes[usize::from(trailer.operand)] == class::SIGNED32 => Fixup::Signed32.into(),
        (false, length) => FixupKind::Data(length),
    };
    Field { offset, kind, bias: if trailer.is_relative { -(trailer.length as i8) } else { 0 } }
}
