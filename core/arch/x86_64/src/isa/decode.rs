//! Bytes back into an instruction. After the prefixes, every row whose opcode matches is tried, and the most
//! specific one that accounts for all the prefixes wins.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::{Decoded, Decoder, Numbers, Value};
use embcc_base::{ByteOrder, HashMap, SortCompactly};

use super::encode::{ESCAPE, NO_BASE, SEGMENT_PREFIXES};
use super::length::{length_of, prefix_count};
use super::register::{BANKS, Bank};
use super::row::{Row, all_rows, classes_of};
use super::template::{class, flag};
use super::{Condition, Instruction, Memory, Operand, Prefix, Register, Size, print, vex};

const LONGEST_INSTRUCTION: usize = 15;

/// GNU's listings pad a mnemonic with spaces, so scripts take an instruction to be one field between tabs.
const MNEMONIC_WIDTH: usize = 6;

#[derive(Default)]
pub(super) struct Disassembler {
    /// By an opcode's first byte, with the second if that is the escape, the rows that they allow.
    rows: HashMap<u32, Vec<&'static Row>>,
}

impl Decoder for Disassembler {
    fn decode(&mut self, bytes: &[u8], address: u64) -> Decoded {
        let bytes = &bytes[..bytes.len().min(LONGEST_INSTRUCTION)];
        let length = length_of(bytes).unwrap_or(1);
        // After an escape, a prefix that no row accounts for may well make another instruction.
        let opcode = prefix_count(bytes);
        let most_prefixes = if bytes.get(opcode) == Some(&0x0f) { 0 } else { opcode };
        let mut decoded = Decoded::new(0, Some(String::with_capacity(40)));
        while decoded.length <= most_prefixes && decoded.length < length {
            let (rest, place) = (&bytes[decoded.length..], address.wrapping_add(decoded.length as u64));
            let Some((instruction, row, size)) = self.piece(rest, place) else { break };
            let mut text = Numbers(decoded.text.take().unwrap_or_default());
            text.0.extend((decoded.length > 0).then_some(' '));
            decoded.text = print::write(&mut text, &instruction, row).ok().map(|()| text.0);
            decoded.length += size;
            for operand in instruction.operands {
                match operand {
                    Operand::Target(value) if row.trailers[0].is_relative => {
                        decoded.target = Some(value.addend as u64)
                    }
                    Operand::Memory(Memory { base: Some(Register::RIP), displacement, .. }) => {
                        decoded.reaches =
                            Some(place.wrapping_add_signed(size as i64 + i64::from(displacement)))
                    }
                    _ => {}
                }
            }
        }
        if let Some(text) = &mut decoded.text
            && let Some(tab) = text.find('\t')
        {
            text.replace_range(tab..=tab, &"       "[tab.min(MNEMONIC_WIDTH)..]);
        }
        if decoded.length == length { decoded } else { Decoded::new(length, None) }
    }

    fn grouping(&self, _: usize) -> (usize, usize) {
        (1, 7)
    }
}

impl Disassembler {
    /// The instruction that starts `bytes`, with its row and its length. A prefix that the instruction after it
    /// has no use for counts as an instruction of its own.
    pub fn piece(&mut self, bytes: &[u8], address: u64) -> Option<(Instruction, &'static Row, usize)> {
        let prefixed = Reading::after_prefixes(bytes, address);
        let whole = self.best(prefixed, |row| !row.has(flag::PREFIX | flag::WAIT));
        whole.or_else(|| self.best(Reading::new(bytes, address), |row| row.opcode_length == 1))
    }

    fn best(
        &mut self,
        start: Reading,
        is_candidate: fn(&Row) -> bool,
    ) -> Option<(Instruction, &'static Row, usize)> {
        let (opcode, known) = match start.bytes[start.next..] {
            [0x0f, second, ..] => (u32::from(second) << 8 | 0x0f, 0xffff),
            [first, ..] => (first.into(), 0xff),
            [] => return None,
        };
        let rows = self.rows.entry(opcode).or_insert_with(|| {
            let fixed = |row: &Row| known & !variable_bits(row);
            let mut rows =
                Vec::from_iter(all_rows().iter().filter(|row| (opcode ^ row.opcode) & fixed(row) == 0));
            rows.sort_compactly_by_key(|row| {
                (row.mandatory_prefix == 0, row.opcode_operand < 3, row.size != Size::None)
            });
            rows
        });
        rows.iter().filter(|row| is_candidate(row)).find_map(|&row| {
            let mut reading = start;
            Some((reading.read_as(row)?, row, reading.next))
        })
    }
}

/// The bits of an opcode that hold a condition or registers.
fn variable_bits(row: &Row) -> u32 {
    let in_last_byte = if row.has(flag::CONDITIONAL) { 15 } else { 7 * u32::from(row.opcode_operand < 3) };
    if row.has_vex() { vex::OPERAND_BITS } else { in_last_byte << (8 * (row.opcode_length - 1)) }
}

#[derive(Clone, Copy)]
struct Reading<'code> {
    bytes: &'code [u8],
    address: u64,
    next: usize,
    prefix: Prefix,
    segment: Option<Register>,
    has_66: bool,
    has_67: bool,
    rex: u8,
}

impl<'code> Reading<'code> {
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
        let mut reading = Self::new(bytes, address);
        for &byte in bytes {
            match (byte, Prefix::from_byte(byte), SEGMENT_PREFIXES.iter().position(|&known| known == byte)) {
                _ if reading.rex != 0 => break,
                (0x40..=0x4f, ..) => reading.rex = byte,
                (0x66, ..) => reading.has_66 = true,
                (0x67, ..) => reading.has_67 = true,
                (_, Some(prefix), _) if reading.prefix == Prefix::None => reading.prefix = prefix,
                (.., Some(number)) => reading.segment = Some(Register::new(Bank::Segment, number as u8)),
                _ => break,
            }
            reading.next += 1;
        }
        reading
    }

    fn read_as(&mut self, row: &Row) -> Option<Instruction> {
        let (opcode, variable_bits) = (self.unsigned(row.opcode_length)? as u32, variable_bits(row));
        let added = ((opcode & variable_bits) >> (8 * (row.opcode_length - 1))) as u8;
        let wants_66 = row.has(flag::HAS_66) || row.mandatory_prefix == 0x66;
        if opcode & !variable_bits != row.opcode || wants_66 != self.has_66 || row.rex & 8 != self.rex & 8 {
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
        for (index, operand) in (0..).zip(&mut instruction.operands) {
            let encoded = [row.reg_operand, row.rm_operand, row.opcode_operand, row.trailers[0].operand];
            if !encoded.contains(&index) {
                *operand = self.implied(row.classes[usize::from(index)]);
            }
        }
        let operands = &mut instruction.operands;
        if row.has_vex() {
            self.read_vex(row, opcode, operands)?;
        }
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

    fn read_vex(&mut self, row: &Row, opcode: u32, operands: &mut [Operand; 3]) -> Option<()> {
        let (rex, number) = vex::unpack(opcode);
        let is_alone = core::mem::replace(&mut self.rex, rex) == 0 && self.prefix == Prefix::None;
        match row.classes.get(usize::from(row.vex_operand)) {
            Some(&classes) => operands[usize::from(row.vex_operand)] = self.register(classes, number)?,
            None if number != 0 => return None,
            None => {}
        }
        is_alone.then_some(())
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
        let mut fitting =
            registers.filter(|register| classes_of(&(*register).into(), Size::None) & classes != 0);
        fitting.find(|register| !register.name().is_empty()).map(Operand::from)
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
