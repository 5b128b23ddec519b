//! Choosing an encoding happens once per instruction compiled, so nothing is left to work out at run time.
//!
//! The build expands the table into rows, one per encoding and size, grouped by mnemonic and size. An operand
//! is turned into a mask of its classes, and a row fits if each of its three masks shares a bit with those.

use embcc_asm::Value;

use super::register::{BANKS, Bank};
use super::table::TABLE;
use super::template::{Slot, Template, class, flag, sizes};
use super::{Instruction, Mnemonic, Operand, Register, Size, vex};

/// The index of no operand.
const UNUSED: u8 = 3;

/// One encoding at one size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub classes: [u32; 3],
    /// The bytes after REX, the first one lowest.
    pub opcode: u32,
    pub opcode_length: u8,
    /// The prefix that is part of the opcode, or 0.
    pub mandatory_prefix: u8,
    /// REX with its W bit, or 0.
    pub rex: u8,
    pub digit: u8,
    /// The indexes of the operands that fill `reg`, `r/m`, VEX and the opcode's low bits; out of range if none does.
    pub reg_operand: u8,
    pub rm_operand: u8,
    pub vex_operand: u8,
    pub opcode_operand: u8,
    pub trailers: [Trailer; 2],
    pub flags: u16,
    pub mnemonic: Mnemonic,
    pub size: Size,
}

/// An immediate, distance or address at the end of an instruction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trailer {
    /// Out of range if there is no trailer.
    pub operand: u8,
    pub length: u8,
    pub is_relative: bool,
}

impl Row {
    #[inline]
    pub const fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    #[inline]
    pub const fn has_vex(&self) -> bool {
        self.opcode_length == vex::LENGTH
    }

    pub const fn expand(mnemonic: Mnemonic, template: &Template, size: Size) -> Self {
        let is_wider_twin = template.sizes & sizes::B != 0 && !matches!(size, Size::Byte);
        let mut opcode = template.opcode + is_wider_twin as u32;
        let mut opcode_length = (opcode | 1).ilog2() / 8 + 1;
        let mut mandatory_prefix = 0;
        let first_byte = opcode >> (8 * (opcode_length - 1));
        if opcode_length > 1 && matches!(first_byte, 0x66 | 0x67 | 0xf2 | 0xf3) {
            opcode_length -= 1;
            opcode -= first_byte << (8 * opcode_length);
            mandatory_prefix = first_byte as u8;
        }
        let mut row = Self {
            classes: [0; 3],
            opcode: opcode.swap_bytes() >> (32 - 8 * opcode_length),
            opcode_length: opcode_length as u8,
            mandatory_prefix,
            rex: 0,
            digit: template.digit,
            reg_operand: UNUSED,
            rm_operand: UNUSED,
            vex_operand: UNUSED,
            opcode_operand: UNUSED,
            trailers: [Trailer { operand: UNUSED, length: 0, is_relative: false }; 2],
            flags: template.flags | if mandatory_prefix == 0 { 0 } else { flag::MANDATORY_PREFIX },
            mnemonic,
            size,
        };
        if row.has(flag::REX_W) || matches!(size, Size::Qword) && !row.has(flag::NO_REX_W) {
            row.rex = 0x48;
        }
        if matches!(size, Size::Word) && !row.has(flag::NO_66) {
            row.flags |= flag::HAS_66;
        }
        if template.has_vex {
            row.opcode = vex::opcode(mandatory_prefix, row.rex != 0, row.opcode);
            (row.opcode_length, row.mandatory_prefix, row.rex) = (vex::LENGTH, 0, 0);
            row.flags |= flag::MANDATORY_PREFIX;
        }
        let mut index = 0;
        while index < 3 {
            let pattern = template.operands[index];
            let allowed = if pattern.is_sized { class::AT_SIZE[size as usize] } else { u32::MAX };
            row.place_operand(index as u8, pattern.classes & allowed, pattern.slot);
            index += 1;
        }
        row
    }

    const fn place_operand(&mut self, operand: u8, classes: u32, slot: Slot) {
        self.classes[operand as usize] = classes;
        if classes & class::R8 != 0 {
            self.flags |= flag::BYTE_REGISTER;
        }
        let (length, is_relative) = match slot {
            Slot::Implied => return,
            Slot::Reg => return self.reg_operand = operand,
            Slot::Rm => return self.rm_operand = operand,
            Slot::RegAndRm => return (self.reg_operand, self.rm_operand) = (operand, operand),
            Slot::Vex => return self.vex_operand = operand,
            Slot::Opcode => return self.opcode_operand = operand,
            Slot::Relative(length) => (length, true),
            Slot::Address => (8, false),
            Slot::Immediate => match classes {
                class::SIGNED8 | class::ANY8 => (1, false),
                class::ANY16 => (2, false),
                class::ANY64 => (8, false),
                _ => (4, false),
            },
        };
        self.trailers[(self.trailers[0].operand != UNUSED) as usize] =
            Trailer { operand, length, is_relative };
    }
}

const ROW_COUNT: usize = {
    let (mut count, mut mnemonic) = (0, 0);
    while mnemonic < TABLE.len() {
        let mut templates = TABLE[mnemonic].2;
        while let [template, rest @ ..] = templates {
            count += template.sizes.count_ones() as usize;
            templates = rest;
        }
        mnemonic += 1;
    }
    count
};

struct Expansion {
    rows: [Row; ROW_COUNT],
    /// Where the rows of each mnemonic start at each size, and where the last of them end.
    starts: [[u16; Size::ALL.len() + 1]; TABLE.len()],
}

static EXPANSION: Expansion = {
    let filler = Row::expand(TABLE[0].0, &TABLE[0].2[0], Size::Qword);
    let mut expansion = Expansion { rows: [filler; ROW_COUNT], starts: [[0; _]; _] };
    let (mut count, mut mnemonic) = (0, 0);
    while mnemonic < TABLE.len() {
        let mut size = 0;
        while size < Size::ALL.len() {
            expansion.starts[mnemonic][size] = count as u16;
            let mut templates = TABLE[mnemonic].2;
            while let [template, rest @ ..] = templates {
                if template.sizes >> size & 1 != 0 {
                    expansion.rows[count] = Row::expand(TABLE[mnemonic].0, template, Size::ALL[size]);
                    count += 1;
                }
                templates = rest;
            }
            size += 1;
        }
        expansion.starts[mnemonic][size] = count as u16;
        mnemonic += 1;
    }
    expansion
};

/// The rows of a mnemonic at one size, best first.
#[inline]
pub(super) fn rows_at(mnemonic: Mnemonic, size: Size) -> &'static [Row] {
    let starts = &EXPANSION.starts[mnemonic as usize];
    &EXPANSION.rows[usize::from(starts[size as usize])..usize::from(starts[size as usize + 1])]
}

/// The rows of a mnemonic at every size.
pub(super) fn rows_of(mnemonic: Mnemonic) -> &'static [Row] {
    let [start, .., end] = EXPANSION.starts[mnemonic as usize];
    &EXPANSION.rows[usize::from(start)..usize::from(end)]
}

pub(super) fn all_rows() -> &'static [Row] {
    &EXPANSION.rows
}

static REGISTER_CLASSES: [u32; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < BANKS.len() * 16 {
        let (bank, number) = (BANKS[index / 16].0, index % 16);
        table[Register::new(bank, number as u8).index()] = match (bank, number) {
            (Bank::Byte, 0) => class::R8 | class::AL,
            (Bank::Byte, 1) => class::R8 | class::CL,
            (Bank::Byte | Bank::HighByte, _) => class::R8,
            (Bank::Word, 0) => class::R16 | class::AX,
            (Bank::Word, 2) => class::R16 | class::DX,
            (Bank::Word, _) => class::R16,
            (Bank::Dword, 0) => class::R32 | class::EAX,
            (Bank::Dword, _) => class::R32 | class::R32_BUT_EAX,
            (Bank::Qword, 0) => class::R64 | class::RAX,
            (Bank::Qword, _) => class::R64,
            (Bank::Xmm, 0) => class::XMM | class::XMM0,
            (Bank::Xmm, _) => class::XMM,
            (Bank::X87, 0) => class::ST | class::ST0,
            (Bank::X87, _) => class::ST,
            (Bank::Segment, 4) => class::SEGMENT | class::FS,
            (Bank::Segment, 5) => class::SEGMENT | class::GS,
            (Bank::Segment, _) => class::SEGMENT,
            (Bank::Control, _) => class::CONTROL,
            (Bank::Debug, _) => class::DEBUG,
            (Bank::InstructionPointer, _) => 0,
        };
        index += 1;
    }
    table
};

#[inline]
pub(super) fn classes_of(operand: &Operand, size: Size) -> u32 {
    match operand {
        Operand::None => class::ABSENT,
        Operand::Register(register) => REGISTER_CLASSES[register.index()],
        Operand::Memory(_) => class::MEMORY,
        Operand::Immediate(value) => immediate_classes(value, size),
        Operand::Target(_) => class::TARGET,
    }
}

fn immediate_classes(value: &Value, size: Size) -> u32 {
    const FROM_32: u32 = class::ANY32 | class::SIGNED32 | class::ANY64;
    const FROM_8: u32 = class::ANY8 | class::ANY16 | FROM_32;
    let Some(number) = value.as_number() else { return FROM_8 };
    // At 16 or 32 bits, a large unsigned number is the same as a small negative one. And a complement
    // such as `~0x80` may be more negative than its size allows.
    match (number, size) {
        (1, _) => FROM_8 | class::SIGNED8 | class::ONE,
        (3, _) => FROM_8 | class::SIGNED8 | class::THREE,
        (-0x80..0x80, _) => FROM_8 | class::SIGNED8,
        (0x80..0x100, _) | (-0xff..0, Size::Byte) => FROM_8,
        (0xff80..0x1_0000, Size::Word) => class::ANY16 | class::SIGNED8,
        (-0x8000..0x1_0000, _) | (-0xffff..0, Size::Word) => class::ANY16 | FROM_32,
        (-0x8000_0000..0x8000_0000, _) => FROM_32,
        (0xffff_ff80..0x1_0000_0000, Size::Dword) => class::ANY32 | class::SIGNED8,
        (0..0x1_0000_0000, _) | (-0xffff_ffff..0, Size::Dword) => class::ANY32 | class::ANY64,
        _ => class::ANY64,
    }
}

/// The best row for an instruction among those of one size.
#[inline(always)]
pub(super) fn find_at(instruction: &Instruction, size: Size) -> Option<&'static Row> {
    let rows = rows_at(instruction.mnemonic, size);
    if rows.is_empty() {
        return None;
    }
    let [first, second, third] = &instruction.operands;
    let (first, second, third) = (classes_of(first, size), classes_of(second, size), classes_of(third, size));
    rows.iter().find(|row| {
        row.classes[1] & second != 0 && row.classes[0] & first != 0 && row.classes[2] & third != 0
    })
}

/// Why no row was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mismatch {
    Operands,
    AmbiguousSize,
    /// An absolute address is out of reach.
    Address,
}

/// The best row for an instruction that leaves its size to its operands.
pub(super) fn infer(instruction: &Instruction) -> Result<&'static Row, Mismatch> {
    let mut fitting = Size::ALL.into_iter().rev().filter_map(|size| find_at(instruction, size));
    let widest = fitting.next().ok_or(Mismatch::Operands)?;
    if widest.size == Size::None || widest.has(flag::DEFAULT) {
        return Ok(widest);
    }
    let mut narrower = fitting.peekable();
    match narrower.peek() {
        None => Ok(widest),
        Some(_) => narrower.find(|row| row.has(flag::DEFAULT)).ok_or(Mismatch::AmbiguousSize),
    }
}

/// The best row for an instruction, which may state a size that its mnemonic has no use for.
#[inline]
pub(super) fn find(instruction: &Instruction) -> Option<&'static Row> {
    find_at(instruction, instruction.size).or_else(|| find_without_size(instruction))
}

#[inline(never)]
fn find_without_size(instruction: &Instruction) -> Option<&'static Row> {
    match instruction.size {
        Size::None => infer(instruction).ok(),
        _ => find_at(instruction, Size::None),
    }
}
