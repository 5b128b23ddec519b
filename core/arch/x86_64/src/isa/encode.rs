//! Turns an instruction and its row into bytes: prefixes, REX, opcode, ModR/M, SIB, displacement, immediates.

use alloc::format;

use embcc_asm::{Encoded, Field, FixupKind, Stream};

use super::machine::{Fixup, branch_code};
use super::register::Bank;
use super::row::{self, Row, Trailer};
use super::template::{class, flag};
use super::{Instruction, Memory, Operand, Prefix, Register, print, vex};

pub(super) const REX: u8 = 0x40;
pub(super) const REX_R: u8 = REX | 4;
pub(super) const REX_X: u8 = REX | 2;
pub(super) const REX_B: u8 = REX | 1;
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

#[inline(always)]
pub(super) fn encode(
    stream: &mut Stream,
    instruction: &Instruction,
    row: &Row,
) -> Result<(), HighByteWithRex> {
    if row.has(flag::RELAXED) {
        branch(stream, instruction);
        return Ok(());
    }
    let operand = |index: u8| instruction.operands.get(usize::from(index));
    let (mut opcode, mut reg, mut rex) = (row.opcode, row.digit, row.rex);
    if let Some(Operand::Register(register)) = operand(row.reg_operand) {
        reg = register.number();
        rex |= extension(reg, REX_R);
    } else if let Some(Operand::Register(register)) = operand(row.opcode_operand) {
        opcode += u32::from(register.number() & 7) << (8 * (row.opcode_length - 1));
        rex |= extension(register.number(), REX_B);
    }
    let (mut mod_rm, mut memory) = (ModRm::default(), None);
    match operand(row.rm_operand) {
        Some(Operand::Register(register)) => mod_rm = ModRm::of_register(reg, *register),
        Some(Operand::Memory(address)) => (mod_rm, memory) = (ModRm::of_memory(reg, address), Some(address)),
        _ => {}
    }
    rex |= mod_rm.rex;

    let mut bytes = Encoded::default();
    if row.has(flag::UNUSUAL) || instruction.prefix != Prefix::None || mod_rm.needs_prefix {
        let (prefixes, count) = prefixes(instruction, row, memory);
        bytes.push_low_bytes(prefixes, count);
        if row.has(flag::BYTE_REGISTER) {
            rex = rex_for_byte_registers(instruction, rex)?;
        }
        if row.has(flag::CONDITIONAL) {
            opcode += (instruction.condition as u32) << (8 * (row.opcode_length - 1));
        }
        if row.has_vex() {
            let register =
                if let Some(Operand::Register(it)) = operand(row.vex_operand) { it.number() } else { 0 };
            opcode |= vex::pack(core::mem::take(&mut rex), register);
        }
    }
    bytes.push_low_bytes(u64::from(rex), u8::from(rex != 0));
    bytes.push_low_bytes(u64::from(opcode), row.opcode_length);
    bytes.push_low_bytes(mod_rm.bytes, mod_rm.length);
    if let Some(memory) = memory.filter(|memory| memory.symbol.is_some()) {
        stream.fixup(displacement_field(bytes.length() - 4, memory, row, rex), memory.offset());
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

fn branch(stream: &mut Stream, instruction: &Instruction) {
    if instruction.prefix != Prefix::None {
        stream.bytes(&[instruction.prefix as u8]);
    }
    if let Operand::Target(target) = instruction.operands[0] {
        stream.branch(branch_code(instruction), target);
    }
}

/// The REX bits that register `number` needs.
#[inline]
pub(super) fn extension(number: u8, bits: u8) -> u8 {
    if number >= 8 { bits } else { 0 }
}

/// The prefixes before REX, the first one lowest, and how many they are.
fn prefixes(instruction: &Instruction, row: &Row, memory: Option<&Memory>) -> (u64, u8) {
    let (mut bytes, mut count) = (0, 0);
    let mut push = |is_needed: bool, byte: u8| {
        if is_needed {
            bytes |= u64::from(byte) << (8 * count);
            count += 1;
        }
    };
    push(row.has(flag::WAIT), 0x9b);
    if let Some(segment) =
        memory.and_then(|memory| SEGMENT_PREFIXES.get(usize::from(memory.segment?.number())))
    {
        push(true, *segment);
    }
    push(memory.is_some_and(Memory::has_32_bit_address), 0x67);
    push(row.has(flag::HAS_66), 0x66);
    push(instruction.prefix != Prefix::None, instruction.prefix as u8);
    push(row.mandatory_prefix != 0, row.mandatory_prefix);
    (bytes, count)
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

/// The ModR/M byte, and the SIB byte and displacement that may follow it.
#[derive(Default)]
struct ModRm {
    /// The first one lowest.
    bytes: u64,
    length: u8,
    /// The bits that `r/m`, the base and the index need.
    rex: u8,
    /// Whether there is a segment or a 32-bit address.
    needs_prefix: bool,
}

impl ModRm {
    /// A ModR/M or SIB byte.
    #[inline]
    fn fields(high: u8, middle: u8, low: u8) -> u64 {
        u64::from(high << 6 | (middle & 7) << 3 | low & 7)
    }

    #[inline]
    fn of_register(reg: u8, register: Register) -> Self {
        let rm = register.number();
        Self { bytes: Self::fields(3, reg, rm), length: 1, rex: extension(rm, REX_B), needs_prefix: false }
    }

    #[inline(always)]
    fn of_memory(reg: u8, memory: &Memory) -> Self {
        debug_assert!(
            memory.index.is_none_or(|index| index.number() != ESCAPE) && memory.scale.is_power_of_two()
        );
        let displacement = if memory.symbol.is_some() { 0 } else { memory.displacement };
        let (mode, base, displacement_length) = match memory.base {
            None | Some(Register::RIP) => (0, NO_BASE, 4),
            Some(base) if memory.symbol.is_some() || i8::try_from(displacement).is_err() => {
                (2, base.number(), 4)
            }
            Some(base) if displacement != 0 || base.number() & 7 == NO_BASE => (1, base.number(), 1),
            Some(base) => (0, base.number(), 0),
        };
        let displacement = u64::from(displacement as u32);
        let needs_prefix = memory.segment.is_some() || memory.has_32_bit_address();
        let rex = extension(base, REX_B);
        if memory.index.is_none() && memory.base.is_some() && base & 7 != ESCAPE {
            let bytes = Self::fields(mode, reg, base) | displacement << 8;
            return Self { bytes, length: 1 + displacement_length, rex, needs_prefix };
        }
        let (scale, index) = memory.index.map_or((1, ESCAPE), |index| (memory.scale, index.number()));
        let sib = Self::fields(scale.trailing_zeros() as u8, index, base);
        let bytes = Self::fields(mode, reg, ESCAPE) | sib << 8 | displacement << 16;
        Self { bytes, length: 2 + displacement_length, rex: rex | extension(index, REX_X), needs_prefix }
    }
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
