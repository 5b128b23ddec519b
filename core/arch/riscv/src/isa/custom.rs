//! `.insn`, which spells an instruction that the table lacks, such as a vendor's own: as one number, or as a format
//! and the value of each of its fields.

use alloc::format;

use embcc_asm::{Statement, TextError, Value};

use self::Part::*;
use super::encode::write_bits;
use super::form::{self, Layout};
use super::machine::fixup;
use super::names::{F0, register_named};
use super::parse::{Parsed, immediate_operand, number_up_to, offset_before_base, out_of_range};

/// An operand, with the bit at which it starts.
#[derive(Clone, Copy)]
enum Part {
    /// With the size of the instruction.
    Opcode(u8),
    /// A number of so many bits.
    Function(u8, u8),
    /// Of either file.
    Register(u8),
    /// One that has three bits.
    Popular(u8),
    /// Written as this letter of a [form](super::form)'s syntax is.
    Immediate(u8, &'static Layout),
    /// `offset(register)`.
    Address(&'static Layout, &'static Part),
}

const WHOLE: Part = Opcode(4);
const SHORT: Part = Opcode(2);
const FUNCT3: Part = Function(12, 3);
const SHORT_FUNCT3: Part = Function(13, 3);
const RD: Part = Register(7);
const RS1: Part = Register(15);
const RS2: Part = Register(20);
const SHORT_OFFSET: Part = Address(&Layout::unsigned(&[(0, 2, 5), (2, 3, 10)]), &Popular(7));

#[rustfmt::skip]
const FORMATS: &[(&[&str], &[Part])] = &[
    (&["r"], &[WHOLE, FUNCT3, Function(25, 7), RD, RS1, RS2]),
    (&["r", "r4"], &[WHOLE, FUNCT3, Function(25, 2), RD, RS1, RS2, Register(27)]),
    (&["i"], &[WHOLE, FUNCT3, RD, RS1, Immediate(b'i', &form::LOW)]),
    (&["i"], &[WHOLE, FUNCT3, RD, Address(&form::LOW, &RS1)]),
    (&["s"], &[WHOLE, FUNCT3, RS2, Address(&form::STORE_LOW, &RS1)]),
    (&["b", "sb"], &[WHOLE, FUNCT3, RS1, RS2, Immediate(b'p', &form::BRANCH)]),
    (&["u"], &[WHOLE, RD, Immediate(b'u', &form::UPPER)]),
    (&["j", "uj"], &[WHOLE, RD, Immediate(b'p', &form::JUMP)]),
    (&["cr"], &[SHORT, Function(12, 4), RD, Register(2)]),
    (&["ci"], &[SHORT, SHORT_FUNCT3, RD, Immediate(b'i', &form::SIX)]),
    (&["ciw"], &[SHORT, SHORT_FUNCT3, Popular(2), Function(5, 8)]),
    (&["css"], &[SHORT, SHORT_FUNCT3, Register(2), Function(7, 6)]),
    (&["cl", "cs"], &[SHORT, SHORT_FUNCT3, Popular(2), SHORT_OFFSET]),
    (&["ca"], &[SHORT, Function(10, 6), Function(5, 2), Popular(7), Popular(2)]),
    (&["cb"], &[SHORT, SHORT_FUNCT3, Popular(7), Immediate(b'p', &form::SHORT_BRANCH)]),
    (&["cj"], &[SHORT, SHORT_FUNCT3, Immediate(b'p', &form::SHORT_JUMP)]),
];

#[rustfmt::skip]
const OPCODES: &[(&str, i64)] = &[
    ("C0", 0), ("C1", 1), ("C2", 2), ("LOAD", 0x03), ("LOAD_FP", 0x07), ("CUSTOM_0", 0x0b), ("MISC_MEM", 0x0f),
    ("OP_IMM", 0x13), ("AUIPC", 0x17), ("OP_IMM_32", 0x1b), ("STORE", 0x23), ("STORE_FP", 0x27), ("CUSTOM_1", 0x2b),
    ("AMO", 0x2f), ("OP", 0x33), ("LUI", 0x37), ("OP_32", 0x3b), ("MADD", 0x43), ("MSUB", 0x47), ("NMSUB", 0x4b),
    ("NMADD", 0x4f), ("OP_FP", 0x53), ("OP_V", 0x57), ("CUSTOM_2", 0x5b), ("BRANCH", 0x63), ("JALR", 0x67),
    ("JAL", 0x6f), ("SYSTEM", 0x73), ("CUSTOM_3", 0x7b),
];

/// The bits of an instruction, and the operand that waits for a symbol, if one does.
#[derive(Default)]
struct Custom {
    bits: u32,
    waiting: Option<(form::Field, Value)>,
}

/// The lowest bits of an instruction tell its size.
fn size_of(bits: u32) -> u8 {
    if bits & 3 == 3 { 4 } else { 2 }
}

/// Reads what follows `.insn`.
pub(super) fn directive(statement: &mut Statement) -> Parsed {
    let (start, name) = (statement.offset(), statement.word());
    let (operands, mut error) = (statement.offset(), None);
    for (_, parts) in FORMATS.iter().filter(|(names, _)| names.iter().any(|known| known.as_bytes() == name)) {
        statement.rewind(operands);
        let mut custom = Custom::default();
        match custom.read_all(statement, parts) {
            Ok(()) => {
                custom.waiting.into_iter().for_each(|(field, value)| fixup(statement.stream, field, value));
                write_bits(statement.stream, custom.bits.into(), size_of(custom.bits));
                return Ok(());
            }
            Err(other) => error = Some(other.or_farther(error)),
        }
    }
    statement.rewind(start);
    error.map_or_else(|| whole_number(statement), Err)
}

/// The bits of an instruction, which its size may precede.
fn whole_number(statement: &mut Statement) -> Parsed {
    let start = statement.offset();
    let unknown = statement.unexpected("a format such as 'r', or the bits of an instruction");
    let first = statement.number().map_err(|_| unknown)?;
    let (size, bits) = if statement.eat(b',') { (Some(first), statement.number()?) } else { (None, first) };
    let bits = u32::try_from(bits).ok().filter(|bits| {
        (size_of(*bits) == 4 || bits >> 16 == 0) && size.is_none_or(|size| size == size_of(*bits).into())
    });
    let bits =
        bits.ok_or_else(|| TextError::new(start, "these are not the bits of an instruction of that size"))?;
    write_bits(statement.stream, bits.into(), size_of(bits));
    Ok(())
}

impl Custom {
    fn read_all(&mut self, statement: &mut Statement, parts: &[Part]) -> Parsed {
        for (index, part) in parts.iter().enumerate() {
            if index > 0 {
                statement.expect(b',')?;
            }
            self.read(statement, *part)?;
        }
        statement.expect_end()
    }

    fn read(&mut self, statement: &mut Statement, part: Part) -> Parsed {
        let start = statement.offset();
        match part {
            Opcode(size) => self.bits |= opcode(statement, size)?,
            Function(at, width) => self.bits |= (number_up_to(statement, (1 << width) - 1)? as u32) << at,
            Register(at) | Popular(at) => {
                let missing = statement.unexpected("a register");
                let number = register_named(statement.word()).ok_or(missing)? % F0;
                let number = match (part, number) {
                    (Register(_), _) => number,
                    (_, 8..16) => number - 8,
                    _ => return Err(TextError::new(start, "expected a register from x8 to x15")),
                };
                self.bits |= u32::from(number) << at;
            }
            Immediate(letter, layout) => self.place(immediate_operand(statement, letter)?, layout, start)?,
            Address(layout, base) => {
                self.place(offset_before_base(statement)?, layout, start)?;
                statement.expect(b'(')?;
                self.read(statement, *base)?;
                statement.expect(b')')?;
            }
        }
        Ok(())
    }

    fn place(&mut self, value: Value, layout: &Layout, start: usize) -> Parsed {
        match (value.as_number(), layout.field) {
            (Some(number), _) if layout.fits(number) => self.bits |= layout.scatter(number),
            (None, Some(field)) => self.waiting = Some((field, value)),
            _ => return Err(TextError::new(start, out_of_range(layout))),
        }
        Ok(())
    }
}

fn opcode(statement: &mut Statement, size: u8) -> Parsed<u32> {
    let (start, word) = (statement.offset(), statement.word());
    let number = match OPCODES.iter().find(|(name, _)| name.as_bytes() == word) {
        Some(&(_, number)) => number,
        None => {
            statement.rewind(start);
            number_up_to(statement, 0x7f)?
        }
    } as u32;
    let wrong = || format!("{number:#x} is not the opcode of an instruction of {size} bytes");
    (size_of(number) == size && (size == 4 || number < 3))
        .then_some(number)
        .ok_or_else(|| TextError::new(start, wrong()))
}
