//! Instructions from text.
//!
//! Every row and alias of the name is tried against the operands. If none fits, the error is that of the one that
//! read farthest. The pseudo-instructions that stand for several instructions are written out by hand.

use alloc::format;
use alloc::string::String;

use embcc_asm::{Modifier, Statement, TextError, Value};
use embcc_targets::riscv::Features;

use super::Mnemonic::{self, *};
use super::encode::{call_through, write};
use super::form::{Field, Layout, ORDERING_BITS, Slot, split};
use super::machine::modifier_named;
use super::names::{self, F0, FENCE_LETTERS, ORDERINGS, RA, ROUNDING_MODES, T1, ZERO};
use super::print::register_operand;
use super::table::{OTHER_ALIASES, PREFERRED_ALIASES, ROWS, Row, need};
use super::{Instruction, emit, emit_with_address, load_constant, modifier};

pub(super) type Parsed<T = ()> = Result<T, TextError>;

/// One way to read a name.
struct Spelling {
    syntax: &'static str,
    /// The operands that the syntax leaves out.
    implied: Instruction,
    /// The encoding, if the name says which.
    row: Option<&'static Row>,
}

fn spellings(name: &[u8], met: u64) -> impl Iterator<Item = Spelling> {
    let rows = ROWS.iter().flat_map(|rows| *rows).filter_map(move |row| {
        let suffix = name.strip_prefix(row.name.as_bytes())?;
        let orderings = if row.form.mode_bits == ORDERING_BITS { &ORDERINGS[..] } else { &[""] };
        let ordering = orderings.iter().position(|known| known.as_bytes() == suffix)? as u8;
        let registers = row.form.slots.map(|slot| if let Slot::Is(only) = slot { only } else { ZERO });
        let mode = row.form.usual_mode | ordering;
        let implied = Instruction { mnemonic: row.mnemonic, registers, mode, immediate: Value::default() };
        Some(Spelling { syntax: row.form.syntax, implied, row: (row.size() == 2).then_some(row) })
    });
    let aliases = PREFERRED_ALIASES
        .iter()
        .chain(OTHER_ALIASES)
        .filter(move |alias| alias.name.as_bytes() == name && alias.needs() & !met == 0);
    rows.chain(aliases.map(|alias| {
        let implied = Instruction::new(alias.mnemonic, alias.registers[0], alias.registers[1], ZERO);
        Spelling { syntax: alias.syntax, implied: implied.with(alias.number.into()), row: None }
    }))
}

pub fn instruction(statement: &mut Statement) -> Parsed {
    let start = statement.offset();
    let name = statement.word().to_ascii_lowercase();
    let operands_start = statement.offset();
    if pseudo_instruction(statement, &name)? {
        return Ok(());
    }
    let shown = || String::from_utf8_lossy(&name);
    let (met, mut best) = (need::met_by(statement.stream.features), None::<TextError>);
    let mut lacking = None;
    for Spelling { syntax, implied, row } in spellings(&name, met) {
        let rows = row.map_or(implied.mnemonic.rows(), core::slice::from_ref);
        let Some(widest) = rows.iter().rfind(|row| row.needs & !met == 0) else {
            lacking = lacking.or(rows.last().map(|row| row.needs & !met));
            continue;
        };
        statement.rewind(operands_start);
        let error = match operands(statement, syntax, implied, widest) {
            Ok(()) => return Ok(()),
            Err(error) => error,
        };
        best = Some(error.or_farther(best));
    }
    Err(best.unwrap_or_else(|| match lacking {
        Some(needs) => {
            TextError::new(start, format!("the instruction '{}' needs {}", shown(), describe(needs)))
        }
        None => TextError::new(start, format!("unknown or unsupported instruction '{}'", shown())),
    }))
}

fn describe(needs: u64) -> String {
    match Features::from_bits_truncate(needs).iter_names().next() {
        _ if needs & need::RV32 != 0 => "RV32".into(),
        Some((name, Features::RV64)) => name.into(),
        found => {
            let (initial, rest) = found.map_or(("", ""), |(name, _)| name.split_at(1));
            format!("the extension {initial}{}", rest.to_ascii_lowercase())
        }
    }
}

/// Reads the operands and writes the instruction. `widest` is the row that takes most.
fn operands(statement: &mut Statement, syntax: &str, mut instruction: Instruction, widest: &Row) -> Parsed {
    let (start, mut immediate_start) = (statement.offset(), statement.offset());
    for (index, letter) in syntax.bytes().enumerate() {
        if letter == b'm' && statement.is_at_end() {
            break;
        } else if index > 0 {
            statement.expect(b',')?;
        }
        if b"iupocx".contains(&letter) {
            immediate_start = statement.offset();
        }
        if letter == b'o' && widest.size() == 4 && access_by_symbol(statement, instruction)? {
            return Ok(());
        }
        operand(statement, letter, &mut instruction)?;
    }
    statement.expect_end()?;
    for (index, _) in widest.form.slots.iter().enumerate().filter(|(_, slot)| **slot == Slot::Destination) {
        instruction.registers[index] = instruction.registers[0];
    }
    match widest.encode(&instruction) {
        Some(bits) if widest.size() == 2 => write(statement.stream, widest, bits, instruction.immediate),
        Some(_) => emit(statement.stream, &instruction),
        None if widest.with_registers(&instruction).is_none() => {
            return Err(TextError::new(start, format!("'{}' cannot use these registers", widest.name)));
        }
        None => {
            let ([least, most], name) = (widest.form.layout.range(), widest.name);
            let message = match instruction.immediate.as_number() {
                Some(number) if (least..=most).contains(&number) => format!("'{name}' cannot hold {number}"),
                _ => out_of_range(widest.form.layout),
            };
            return Err(TextError::new(immediate_start, message));
        }
    }
    Ok(())
}

fn operand(statement: &mut Statement, letter: u8, instruction: &mut Instruction) -> Parsed {
    let Instruction { registers, mode, immediate, .. } = instruction;
    let start = statement.offset();
    match letter {
        b'i' | b'x' | b'p' | b'u' => *immediate = immediate_operand(statement, letter)?,
        b'z' => registers[1] = number_up_to(statement, 31)? as u8,
        b'f' => {
            let before = fence_set(statement)?;
            statement.expect(b',')?;
            *immediate = Value::number(before << 4 | fence_set(statement)?);
        }
        b'c' => {
            let named = names::control_register_named(statement.word()).map(i64::from);
            *immediate = Value::number(named.map_or_else(
                || {
                    statement.rewind(start);
                    let unknown = |_| TextError::new(start, "expected the name or the number of a CSR");
                    number_up_to(statement, 0xfff).map_err(unknown)
                },
                Ok,
            )?);
        }
        b'm' => {
            let word = statement.word();
            let known = ROUNDING_MODES.iter().position(|known| !word.is_empty() && known.as_bytes() == word);
            *mode = known.ok_or_else(|| TextError::new(start, "expected a rounding mode"))? as u8;
        }
        b'o' | b'a' => {
            *immediate = offset_before_base(statement)?;
            statement.expect(b'(')?;
            registers[1] = register(statement, 0)?;
            statement.expect(b')')?;
        }
        _ => {
            let (index, file) = register_operand(letter).unwrap_or_default();
            registers[index] = register(statement, file)?;
            registers[2] = registers[if letter == b'U' { 1 } else { 2 }];
        }
    }
    Ok(())
}

/// An operand of one of the letters `i`, `x`, `p` and `u`.
pub(super) fn immediate_operand(statement: &mut Statement, letter: u8) -> Parsed<Value> {
    match letter {
        b'i' => constant(statement, Field::Low),
        b'x' => constant(statement, Field::Mark),
        b'p' => target(statement),
        _ => {
            let (start, value) = (statement.offset(), constant(statement, Field::Upper)?);
            match value.as_number() {
                Some(number @ 0..=0xfffff) => Ok(Value::number(number << 44 >> 44)),
                None if value.modifier != Modifier::NONE => Ok(value),
                _ => Err(TextError::new(start, "expected a number from 0 to 0xfffff, or '%hi'")),
            }
        }
    }
}

/// What precedes `(register)`, which may be nothing.
pub(super) fn offset_before_base(statement: &mut Statement) -> Parsed<Value> {
    let start = statement.offset();
    let is_bare = statement.eat(b'(') && is_at_register(statement);
    statement.rewind(start);
    if is_bare { Ok(Value::default()) } else { constant(statement, Field::Low) }
}

pub(super) fn out_of_range(layout: &Layout) -> String {
    let [least, most] = layout.range();
    format!("expected a number from {least} to {most}")
}

/// A register of the file that starts at `file`, by its number there.
fn register(statement: &mut Statement, file: u8) -> Parsed<u8> {
    let start = statement.offset();
    match names::register_named(statement.word()).filter(|number| number & F0 == file) {
        Some(16..F0) if statement.stream.features & Features::E.bits() != 0 => {
            Err(TextError::new(start, "RV32E has only the registers x0 to x15"))
        }
        Some(number) => Ok(number - file),
        None => {
            statement.rewind(start);
            Err(statement.unexpected(if file == 0 {
                "an integer register"
            } else {
                "a floating-point register"
            }))
        }
    }
}

fn register_and_comma(statement: &mut Statement) -> Parsed<u8> {
    let number = register(statement, 0)?;
    statement.expect(b',').map(|()| number)
}

fn is_at_register(statement: &mut Statement) -> bool {
    let start = statement.offset();
    let is_register = names::register_named(statement.word()).is_some();
    statement.rewind(start);
    is_register
}

pub(super) fn number_up_to(statement: &mut Statement, most: i64) -> Parsed<i64> {
    let start = statement.offset();
    let number = statement.immediate()?.as_number().filter(|number| (0..=most).contains(number));
    number.ok_or_else(|| TextError::new(start, format!("expected a number from 0 to {most}")))
}

fn fence_set(statement: &mut Statement) -> Parsed<i64> {
    let (start, word) = (statement.offset(), statement.word());
    let bit = |letter| FENCE_LETTERS.iter().position(|known| known == letter).map(|index| 8 >> index);
    let bits = if word == b"0" {
        Some(0)
    } else {
        word.iter().try_fold(0, |bits, letter| Some(bits | bit(letter)?))
    };
    bits.filter(|_| !word.is_empty()).ok_or_else(|| TextError::new(start, "expected letters out of 'iorw'"))
}

fn target(statement: &mut Statement) -> Parsed<Value> {
    let start = statement.offset();
    let value = statement.expression()?.with_modifier(Modifier::NONE);
    if value.symbol.is_some() {
        Ok(value)
    } else {
        Err(TextError::new(start, "expected a label, not a number"))
    }
}

/// An expression, or an operator such as `%lo(expression)` that suits `field`.
fn constant(statement: &mut Statement, field: Field) -> Parsed<Value> {
    let start = statement.offset();
    if is_at_register(statement) || field == Field::Mark && !statement.remaining().starts_with(b"%") {
        return Err(statement.unexpected("a constant"));
    } else if !statement.eat(b'%') {
        let value = statement.immediate()?;
        // On RV32, 0xffffffff is -1.
        let is_word = statement.stream.features & need::RV64 == 0 && u32::try_from(value.addend).is_ok();
        return Ok(if is_word { Value { addend: (value.addend as i32).into(), ..value } } else { value });
    }
    let name = statement.word();
    let unfit = || TextError::new(start, format!("'%{}' cannot be used here", String::from_utf8_lossy(name)));
    let wanted = modifier_named(name, field).ok_or_else(unfit)?;
    statement.expect(b'(')?;
    let value = statement.expression()?;
    statement.expect(b')')?;
    match (value.as_number(), wanted) {
        (None, _) => Ok(value.with_modifier(wanted)),
        (Some(number), modifier::HIGH) => Ok(Value::number(split(number).0 & 0xfffff)),
        (Some(number), modifier::LOW) => Ok(Value::number(split(number).1)),
        _ => Err(unfit()),
    }
}

/// Reads the rest of `lw a0, symbol` or `sw a0, symbol, t0`, if that is what follows.
fn access_by_symbol(statement: &mut Statement, mut access: Instruction) -> Parsed<bool> {
    let start = statement.offset();
    let may_be_symbol = access.mnemonic != Jalr
        && !is_at_register(statement)
        && !statement.remaining().trim_ascii_end().ends_with(b")");
    let symbol = may_be_symbol.then(|| target(statement).ok()).flatten();
    let Some(symbol) = symbol.filter(|_| !statement.remaining().starts_with(b"(")) else {
        statement.rewind(start);
        return Ok(false);
    };
    access.registers[1] = if matches!(access.mnemonic, Lb | Lbu | Lh | Lhu | Lw | Lwu | Ld) {
        access.registers[0]
    } else {
        statement.expect(b',')?;
        register(statement, 0)?
    };
    emit_with_address(statement.stream, access, symbol.with_modifier(modifier::RELATIVE_HIGH));
    Ok(true)
}

/// False if `name` is none of them.
fn pseudo_instruction(statement: &mut Statement, name: &[u8]) -> Parsed<bool> {
    let is_64_bit = statement.stream.features & need::RV64 != 0;
    match name {
        b"li" | b"la" | b"lla" | b"la.tls.ie" => {
            let (destination, start) = (register_and_comma(statement)?, statement.offset());
            let value = if name == b"li" { statement.immediate()? } else { statement.expression()? };
            let user = |mnemonic: Mnemonic| Instruction::new(mnemonic, destination, destination, ZERO);
            let (user, upper) = match (value.as_number(), name) {
                (Some(number), _) if is_64_bit || number.unsigned_abs() >> 32 == 0 => {
                    let steps = load_constant(destination, number, is_64_bit);
                    steps.iter().for_each(|step| emit(statement.stream, step));
                    return Ok(true);
                }
                (Some(_), _) => return Err(TextError::new(start, "the number does not fit in 32 bits")),
                (None, b"li") => return Err(TextError::new(start, "expected a number that is known here")),
                (None, b"la.tls.ie") => (user(if is_64_bit { Ld } else { Lw }), modifier::THREAD_ENTRY_HIGH),
                (None, _) => (user(Addi), modifier::RELATIVE_HIGH),
            };
            emit_with_address(statement.stream, user, value.with_modifier(upper));
        }
        b"call" => {
            let has_link = is_at_register(statement) && statement.remaining().contains(&b',');
            let link = if has_link { register_and_comma(statement)? } else { RA };
            let target = target(statement)?;
            call_through(statement.stream, link, if has_link { T1 } else { RA }, target);
        }
        b"tail" | b"jump" => {
            let target = target(statement)?;
            let scratch = if name == b"tail" {
                T1
            } else {
                statement.expect(b',').and_then(|()| register(statement, 0))?
            };
            call_through(statement.stream, ZERO, scratch, target);
        }
        b"sext.b" | b"sext.h" | b"zext.h" if statement.stream.features & need::ZBB != 0 => return Ok(false),
        b"zext.w" if !is_64_bit || statement.stream.features & need::ZBA != 0 => return Ok(false),
        b"sext.b" | b"sext.h" | b"zext.h" | b"zext.w" => {
            let (destination, source) = (register_and_comma(statement)?, register(statement, 0)?);
            let kept =
                [b'b', b'h', b'w'].iter().position(|width| *width == name[5]).map_or(0, |index| 8 << index);
            let count = if is_64_bit { 64 } else { 32 } - kept;
            for (mnemonic, source) in
                [(Slli, source), (if name[0] == b's' { Srai } else { Srli }, destination)]
            {
                emit(statement.stream, &Instruction::new(mnemonic, destination, source, ZERO).with(count));
            }
        }
        _ => return Ok(false),
    }
    Ok(true)
}
