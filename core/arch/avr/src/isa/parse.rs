//! Reads instructions as GNU as does. A register may be given by its number, and in the target of a relative
//! jump `.` is the address of the next instruction.

use alloc::format;
use alloc::string::String;

use embcc_asm::{Statement, TextError, Value};
use embcc_targets::avr::Features;

use super::field::{Field, Part, Unit};
use super::table::{Mnemonic, Operand, Registers, Row, TABLE};
use super::{Immediate, Instruction};
use crate::registers::{RAMPZ, STACK_POINTER, STATUS, TEMPORARY, ZERO};

type Parsed<T = ()> = Result<T, TextError>;

/// What avr-gcc defines at the top of its output, and so what inline assembly expects.
pub(super) const PREDEFINED: [(&str, u8); 6] = [
    ("__tmp_reg__", TEMPORARY),
    ("__zero_reg__", ZERO),
    ("__RAMPZ__", RAMPZ),
    ("__SP_L__", STACK_POINTER),
    ("__SP_H__", STACK_POINTER + 1),
    ("__SREG__", STATUS),
];

const POINTER_NAMES: [(&str, u8); 9] =
    [("x", 26), ("xl", 26), ("xh", 27), ("y", 28), ("yl", 28), ("yh", 29), ("z", 30), ("zl", 30), ("zh", 31)];

/// The functions that select bits: each with its byte and its unit.
const FUNCTIONS: [(&str, Option<u8>, Unit); 10] = [
    ("lo8", Some(0), Unit::Bytes),
    ("hi8", Some(1), Unit::Bytes),
    ("hh8", Some(2), Unit::Bytes),
    ("hlo8", Some(2), Unit::Bytes),
    ("hhi8", Some(3), Unit::Bytes),
    ("pm_lo8", Some(0), Unit::Words),
    ("pm_hi8", Some(1), Unit::Words),
    ("pm_hh8", Some(2), Unit::Words),
    ("pm", None, Unit::Words),
    ("gs", None, Unit::Callable),
];

fn look_up(names: &[(&str, u8)], word: &[u8]) -> Option<u8> {
    names.iter().find(|(name, _)| word.eq_ignore_ascii_case(name.as_bytes())).map(|(_, number)| *number)
}

/// The register of this name.
pub fn register_number(word: &[u8]) -> Option<u8> {
    match word {
        [b'r' | b'R', digits @ ..] if digits.iter().all(u8::is_ascii_digit) => {
            str::from_utf8(digits).ok()?.parse().ok().filter(|number| *number < 32)
        }
        _ => look_up(&POINTER_NAMES, word).or_else(|| look_up(&PREDEFINED[..2], word)),
    }
}

pub(super) fn instruction(statement: &mut Statement) -> Parsed {
    let (start, name) = (statement.offset(), statement.word());
    let (operands, mut farthest) = (statement.offset(), None::<TextError>);
    for &(mnemonic, _, rows) in
        TABLE.iter().filter(|(_, known, _)| name.eq_ignore_ascii_case(known.as_bytes()))
    {
        let needed = match mnemonic {
            Mnemonic::Elpm | Mnemonic::ElpmUp => Features::FAR_CONSTANTS,
            Mnemonic::Eijmp | Mnemonic::Eicall => Features::LARGE,
            _ => Features::empty(),
        };
        if needed.bits() & !statement.stream.features != 0 {
            return Err(TextError::new(start, format!("this processor has no '{}'", mnemonic.name())));
        }
        for row in rows {
            statement.rewind(operands);
            match operands_of(statement, mnemonic, row) {
                Ok(instruction) => {
                    // Tables are made of jumps, and the sizes of their entries must hold.
                    instruction.emit_as(statement.stream, mnemonic == Mnemonic::Call);
                    return Ok(());
                }
                Err(error) => farthest = Some(error.or_farther(farthest)),
            }
        }
    }
    let unknown =
        || TextError::new(start, format!("unknown instruction '{}'", String::from_utf8_lossy(name)));
    Err(farthest.unwrap_or_else(unknown))
}

fn operands_of(statement: &mut Statement, mnemonic: Mnemonic, row: &Row) -> Parsed<Instruction> {
    // Without operands, `lpm` loads `r0` through Z.
    let mut instruction = Instruction::bare(mnemonic).through(if row.operands.is_empty() { 0 } else { 30 });
    for (index, operand) in row.operands.iter().enumerate() {
        if index > 0 {
            statement.expect(b',')?;
        }
        let start = statement.offset();
        match *operand {
            Operand::First(registers, _) => instruction.first = register(statement, registers)?,
            Operand::Second(registers, _) => instruction.second = register(statement, registers)?,
            Operand::Twice => instruction.first = register(statement, Registers::Any)?,
            Operand::Bit(_) => {
                let bit = u8::try_from(statement.number()?).ok().filter(|bit| *bit < 8);
                instruction.second =
                    bit.ok_or_else(|| TextError::new(start, "expected a bit from 0 to 7"))?;
            }
            Operand::Number(field) if field.is_distance() => {
                instruction.immediate = target(statement)?.into()
            }
            Operand::Number(_) => instruction.immediate = immediate(statement)?,
            Operand::Pointer(pointer, text) => {
                let given = statement
                    .take_while(|byte| byte != b',')
                    .iter()
                    .filter(|byte| !byte.is_ascii_whitespace());
                if !given.map(u8::to_ascii_uppercase).eq(text.bytes()) {
                    return Err(TextError::new(
                        start,
                        "expected a pointer register that this instruction can use",
                    ));
                }
                instruction.pointer = pointer;
            }
            Operand::Displaced(pointer) => {
                if look_up(&POINTER_NAMES, statement.word()) != Some(pointer) || !statement.eat(b'+') {
                    return Err(TextError::new(start, "expected Y or Z plus a displacement"));
                }
                (instruction.pointer, instruction.immediate) = (pointer, immediate(statement)?);
            }
        }
    }
    statement.expect_end().map(|()| instruction)
}

fn register(statement: &mut Statement, registers: Registers) -> Parsed<u8> {
    let start = statement.offset();
    let number = register_number(statement.word()).map(i64::from).or_else(|| {
        statement.rewind(start);
        statement.number().ok()
    });
    let (lowest, step, count) = registers.range();
    (0..count).map(|index| lowest + index * step).find(|own| number == Some((*own).into())).ok_or_else(|| {
        let kind = if step == 2 { "an even register" } else { "a register" };
        TextError::new(start, format!("expected {kind} from r{lowest} to r{}", lowest + (count - 1) * step))
    })
}

fn target(statement: &mut Statement) -> Parsed<Value> {
    let start = statement.offset();
    if statement.word() != b"." {
        statement.rewind(start);
        let target = statement.expression()?;
        return target.symbol.map(|_| target).ok_or_else(|| TextError::new(start, "expected a label"));
    }
    let distance = if statement.is_at_end() { 0 } else { statement.number()? };
    if !matches!(distance, 0 | -2) {
        statement.stream.pin_section();
    }
    Ok(Value::number(distance.saturating_add(2)))
}

/// Reads the start of a call of one of [`FUNCTIONS`], if that is next.
fn function(statement: &mut Statement) -> Option<(Option<u8>, Unit)> {
    let (start, word) = (statement.offset(), statement.word());
    let found = FUNCTIONS.iter().find(|(name, ..)| word.eq_ignore_ascii_case(name.as_bytes()));
    let found = found.filter(|_| statement.eat(b'('));
    if found.is_none() {
        statement.rewind(start);
    }
    found.map(|&(_, byte, unit)| (byte, unit))
}

fn immediate(statement: &mut Statement) -> Parsed<Immediate> {
    let start = statement.offset();
    if let Some(number) =
        look_up(&PREDEFINED, statement.word()).filter(|_| matches!(statement.remaining(), [] | [b',', ..]))
    {
        return Ok(Immediate::number(number));
    }
    statement.rewind(start);
    let Some((byte, unit)) = function(statement) else { return Ok(statement.expression()?.into()) };
    let (inside, part) = (statement.offset(), Part { byte, is_negated: false, unit });
    let negated = (statement.eat(b'-') && statement.eat(b'('))
        .then(|| argument(statement, Part { is_negated: true, ..part }).ok())
        .flatten();
    if let Some(negated) = negated.filter(|_| statement.eat(b')')) {
        return Ok(negated);
    }
    statement.rewind(inside);
    argument(statement, part)
}

/// Reads up to a closing parenthesis. `pm` and `gs` may stand inside the functions that take a byte.
fn argument(statement: &mut Statement, mut part: Part) -> Parsed<Immediate> {
    let start = statement.offset();
    let inner = function(statement);
    match inner {
        Some((None, unit)) if part.unit == Unit::Bytes => part.unit = unit,
        Some(_) => return Err(TextError::new(start, "these functions cannot be combined")),
        None => {}
    }
    let value = statement.expression()?;
    (0..=usize::from(inner.is_some())).try_for_each(|_| statement.expect(b')'))?;
    Ok(Immediate { value, part })
}

/// The operands of `.byte` or `.word`, which may be parts of addresses.
pub(super) fn data(statement: &mut Statement, size: u8) -> Parsed {
    statement.list(|statement| {
        let item = immediate(statement)?;
        if item.part == Part::WHOLE {
            statement.stream.value(item.value, size);
        } else {
            let bytes = &mut [0; 2][..size.into()];
            item.place(statement.stream, Field::Data(size), bytes, false);
            statement.stream.bytes(bytes);
        }
        Ok(())
    })
}
