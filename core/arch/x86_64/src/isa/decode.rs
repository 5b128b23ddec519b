//! Bytes back into an instruction. After the prefixes, every row whose opcode matches is tried, and the most
//! specific one that accounts for all the prefixes wins.

use alloc::string::String;
use core::fmt::{self, Write};

use embcc_asm::{Value, ValueSink};
use embcc_base::ByteOrder;

use super::encode::{ESCAPE, NO_BASE, SEGMENT_PREFIXES};
use super::register::{BANKS, Bank};
use super::row::{Row, all_rows, classes_of};
use super::template::{class, flag};
use super::{Condition, Instruction, Memory, Operand, Prefix, Register, Size, print};

const LONGEST_INSTRUCTION: usize = 15;

/// The length and AT&T text of the instruction that starts `bytes`, which lie at `address`. A prefix that the
/// instruction after it has no use for counts as an instruction of its own.
pub fn disassemble(bytes: &[u8], address: u64) -> Option<(usize, String)> {
    let bytes = &bytes[..bytes.len().min(LONGEST_INSTRUCTION)];
    let prefixed = Decoder::after_prefixes(bytes, address).best(|row| !row.has(flag::PREFIX | flag::WAIT));
    let (instruction, row, length) =
        prefixed.or_else(|| Decoder::new(bytes, address).best(|row| row.opcode_length == 1))?;
    let mut text = Numbers(String::new());
    print::write(&mut text, &instruction, row).ok()?;
    Some((length, text.0))
}

/// Text whose operands have no symbols.
pub(super) struct Numbers(pub String);

impl Write for Numbers {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write_str(text)
    }
}

impl ValueSink for Numbers {
    fn write_value(&mut self, value: Value) -> fmt::Result {
        match value.addend {
            small @ -9..=9 => write!(self, "{small}"),
            negative @ ..0 => write!(self, "-{:#x}", negative.unsigned_abs()),
            positive => write!(self, "{positive:#x}"),
        }
    }
}

#[derive(Clone, Copy)]
struct Decoder<'code> {
    bytes: &'code [u8],
    address: u64,
    next: usize,
    prefix: Prefix,
    segment: Option<Register>,
    has_66: bool,
    has_67: bool,
    rex: u8,
}

impl<'code> Decoder<'code> {
    fn new(bytes: &'code [u8], address: u64) -> Self {
        Self {
            bytes,
            address,
            next: 0,
            prefix: Prefix::None,
            segment: None,
            has_66: false,
            has_67: false,
            rex: 0,
        }
    }

    fn after_prefixes(bytes: &'code [u8], address: u64) -> Self {
        let mut decoder = Self::new(bytes, address);
        for &byte in bytes {
            match (byte, Prefix::from_byte(byte), SEGMENT_PREFIXES.iter().position(|&known| known == byte)) {
                _ if decoder.rex != 0 => break,
                (0x40..=0x4f, ..) => decoder.rex = byte,
                (0x66, ..) => decoder.has_66 = true,
                (0x67, ..) => decoder.has_67 = true,
                (_, Some(prefix), _) if decoder.prefix == Prefix::None => decoder.prefix = prefix,
                (.., Some(number)) => decoder.segment = Some(Register::new(Bank::Segment, number as u8)),
                _ => break,
            }
            decoder.next += 1;
        }
        decoder
    }

    fn best(self, is_candidate: impl Fn(&Row) -> bool) -> Option<(Instruction, &'static Row, usize)> {
        let readings = all_rows().iter().filter(|row| is_candidate(row)).filter_map(|row| {
            let mut decoder = self;
            Some((decoder.read_as(row)?, row, decoder.next))
        });
        readings.min_by_key(|(_, row, _)| {
            (row.mandatory_prefix == 0, row.opcode_operand < 3, row.size != Size::None)
        })
    }

    fn read_as(&mut self, row: &Row) -> Option<Instruction> {
        let variable_bits =
            if row.has(flag::CONDITIONAL) { 15 } else { 7 * u64::from(row.opcode_operand < 3) };
        let (opcode, last) = (self.unsigned(row.opcode_length)?, 8 * (row.opcode_length - 1));
        let added = (opcode >> last & variable_bits) as u8;
        let wants_66 = row.has(flag::HAS_66) || row.mandatory_prefix == 0x66;
        if opcode & !(variable_bits << last) != u64::from(row.opcode)
            || wants_66 != self.has_66
            || row.rex & 8 != self.rex & 8
        {
            return None;
        }
        let mut instruction = Instruction::new(row.mnemonic, row.size, []).with_prefix(self.prefix);
        match row.mandatory_prefix {
            0 | 0x66 => {}
            0x67 if self.has_67 => self.has_67 = false,
            prefix if prefix == self.prefix as u8 => instruction.prefix = Prefix::None,
            _ => return None,
        }
        if row.has(flag::CONDITIONAL) {
            instruction.condition = Condition::ALL[usize::from(added)];
        }
        instruction.operands = row.classes.map(|classes| self.implied(classes));
        let operands = &mut instruction.operands;
        if let Some(operand) = operands.get_mut(usize::from(row.opcode_operand)) {
            *operand =
                self.register(row.classes[usize::from(row.opcode_operand)], self.extended(added, 0))?;
        } else if row.rm_operand < 3 {
            self.read_mod_rm(row, operands)?;
        } else if self.rex & 1 != 0 {
            return None;
        }
        for trailer in row.trailers.iter().filter(|trailer| trailer.operand < 3) {
            let classes = row.classes[usize::from(trailer.operand)];
            let is_signed = trailer.is_relative || classes & (class::SIGNED8 | class::SIGNED32) != 0;
            let number =
                if is_signed { self.signed(trailer.length)? } else { self.unsigned(trailer.length)? as i64 };
            let origin = if trailer.is_relative { self.address.wrapping_add(self.next as u64) } else { 0 };
            let value = Value::number(number).plus(origin as i64);
            operands[usize::from(trailer.operand)] =
                if classes == class::TARGET { Operand::Target(value) } else { Operand::Immediate(value) };
        }
        // An address takes these prefixes for itself.
        (self.segment.is_none() && !self.has_67).then_some(instruction)
    }

    fn read_mod_rm(&mut self, row: &Row, operands: &mut [Operand; 3]) -> Option<()> {
        let (mode, reg, rm) = self.fields()?;
        let classes = row.classes[usize::from(row.rm_operand)];
        let in_rm = match mode {
            3 => self.register(classes, self.extended(rm, 0))?,
            _ if classes & class::MEMORY != 0 => self.memory(mode, rm)?.into(),
            _ => return None,
        };
        operands[usize::from(row.rm_operand)] = in_rm;
        match row.classes.get(usize::from(row.reg_operand)) {
            Some(&classes) => {
                operands[usize::from(row.reg_operand)] = self.register(classes, self.extended(reg, 2))?
            }
            None if reg != row.digit => return None,
            None => {}
        }
        (operands[usize::from(row.rm_operand)] == in_rm).then_some(())
    }

    fn memory(&mut self, mode: u8, rm: u8) -> Option<Memory> {
        let size = if core::mem::take(&mut self.has_67) { Size::Dword } else { Size::Qword };
        let mut memory = Memory { segment: self.segment.take(), ..Memory::absolute(0) };
        let mut base = rm;
        if rm == ESCAPE {
            let (scale, index);
            (scale, index, base) = self.fields()?;
            if self.extended(index, 1) != ESCAPE {
                memory = memory.indexed(Register::general(self.extended(index, 1), size), 1 << scale);
            }
        }
        let has_base = mode != 0 || base != NO_BASE;
        memory.base = match has_base {
            true => Some(Register::general(self.extended(base, 0), size)),
            false => (rm != ESCAPE).then_some(Register::RIP),
        };
        if mode != 0 || !has_base {
            memory.displacement = self.signed(if mode == 1 { 1 } else { 4 })? as i32;
        }
        (size == Size::Qword || memory.has_32_bit_address()).then_some(memory)
    }

    /// The operand that the opcode implies, for classes that hold just one.
    fn implied(&self, classes: u32) -> Operand {
        match classes {
            class::ABSENT => Operand::None,
            class::ONE => Operand::number(1),
            class::THREE => Operand::number(3),
            _ => (0..8).find_map(|number| self.register(classes, number)).unwrap_or(Operand::None),
        }
    }

    fn register(&self, classes: u32, number: u8) -> Option<Operand> {
        let is_hidden = |bank| bank == Bank::Byte && self.rex == 0 && number >= 4;
        let registers =
            BANKS.iter().filter(|(bank, _)| !is_hidden(*bank)).map(|&(bank, _)| Register::new(bank, number));
        let mut operands = registers.filter(|register| !register.name().is_empty()).map(Operand::from);
        operands.find(|operand| classes_of(operand, Size::None) & classes != 0)
    }

    /// A register number with one of the bits of REX above it.
    fn extended(&self, number: u8, rex_bit: u8) -> u8 {
        number | (self.rex >> rex_bit & 1) << 3
    }

    /// The three fields of a ModR/M or SIB byte.
    fn fields(&mut self) -> Option<(u8, u8, u8)> {
        let byte = self.unsigned(1)? as u8;
        Some((byte >> 6, byte >> 3 & 7, byte & 7))
    }

    fn unsigned(&mut self, length: u8) -> Option<u64> {
        let bytes = self.bytes.get(self.next..self.next + usize::from(length))?;
        self.next += bytes.len();
        Some(ByteOrder::Little.read(bytes) as u64)
    }

    fn signed(&mut self, length: u8) -> Option<i64> {
        let unused_bits = 64 - 8 * length;
        Some((self.unsigned(length)? << unused_bits) as i64 >> unused_bits)
    }
}
