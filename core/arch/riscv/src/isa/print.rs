//! Instructions as text, under the aliases that people use.

use alloc::string::String;
use core::fmt;

use embcc_asm::{Modifier, Value, ValueSink};

use super::form::{Form, ORDERING_BITS};
use super::machine::modifier_name;
use super::names::{F0, FENCE_LETTERS, ORDERINGS, REGISTERS, ROUNDING_MODES, control_register_name};
use super::table::{Alias, PREFERRED_ALIASES};
use super::{Instruction, Mnemonic};

impl Alias {
    /// Whether all that it leaves unsaid is true of `instruction`.
    fn describes(&self, instruction: &Instruction) -> bool {
        let says = |letters: &str| self.syntax.contains(|letter| letters.contains(letter));
        let [rd, rs1, rs2, _] = instruction.registers;
        self.mnemonic == instruction.mnemonic
            && (says("dD") || rd == self.registers[0])
            && (says("szU") || rs1 == self.registers[1])
            && (says("t") || rs2 == if says("U") { rs1 } else { 0 })
            && (says("pc")
                || instruction
                    .immediate
                    .as_number()
                    .is_some_and(|number| says("i") || number == self.number.into()))
    }
}

/// Writes an instruction so that an assembler may choose its encoding.
pub fn write(sink: &mut impl ValueSink, instruction: &Instruction) -> fmt::Result {
    let rows = instruction.mnemonic.rows();
    let row = &rows[rows.len() - 1];
    let (name, syntax) = match PREFERRED_ALIASES.iter().find(|alias| alias.describes(instruction)) {
        Some(alias) => (alias.name, alias.syntax),
        None if instruction.mnemonic == Mnemonic::Add && instruction.immediate.symbol.is_some() => {
            ("add", "dstx")
        }
        None => (row.name, row.form.syntax),
    };
    write_as(sink, name, syntax, row.form, instruction)
}

pub(super) fn write_as(
    sink: &mut impl ValueSink,
    name: &str,
    syntax: &str,
    form: &Form,
    instruction: &Instruction,
) -> fmt::Result {
    let Instruction { registers, mode, immediate, .. } = *instruction;
    sink.write_str(name)?;
    if form.mode_bits == ORDERING_BITS {
        sink.write_str(ORDERINGS[usize::from(mode)])?;
    }
    let register = |index: usize, file: u8| REGISTERS[usize::from(registers[index] + file)];
    let letters = syntax.bytes().filter(|letter| *letter != b'm' || mode != form.usual_mode);
    for (index, letter) in letters.enumerate() {
        sink.write_str(if index == 0 { "\t" } else { ", " })?;
        match (letter, immediate.as_number()) {
            (b'z', _) => write!(sink, "{}", registers[1]),
            (b'm', _) => sink.write_str(ROUNDING_MODES[usize::from(mode)]),
            (b'a', _) => write!(sink, "({})", register(1, 0)),
            (b'o', _) => write_value(sink, immediate).and_then(|()| write!(sink, "({})", register(1, 0))),
            (b'u', Some(number)) => write!(sink, "{:#x}", number & 0xfffff),
            (b'p', Some(distance)) => write!(sink, ".{distance:+}"),
            (b'c', Some(number)) => sink.write_str(&control_register_name(number as u16)),
            (b'f', Some(sets)) => write!(sink, "{}, {}", fence_set(sets >> 4), fence_set(sets)),
            _ => match register_operand(letter) {
                Some((index, file)) => sink.write_str(register(index, file)),
                None => write_value(sink, immediate),
            },
        }?;
    }
    Ok(())
}

/// Which register a letter of a syntax stands for, and the first number of its file.
pub(super) fn register_operand(letter: u8) -> Option<(usize, u8)> {
    let index = b"dstr".iter().position(|known| *known == letter.to_ascii_lowercase());
    Some((index.or((letter == b'U').then_some(1))?, if letter.is_ascii_uppercase() { F0 } else { 0 }))
}

fn fence_set(bits: i64) -> String {
    let members = FENCE_LETTERS.iter().zip([8, 4, 2, 1]).filter(|(_, bit)| bits & bit != 0);
    let letters: String = members.map(|(letter, _)| char::from(*letter)).collect();
    if letters.is_empty() { "0".into() } else { letters }
}

fn write_value(sink: &mut impl ValueSink, value: Value) -> fmt::Result {
    let Some(name) = modifier_name(value.modifier) else { return sink.write_value(value) };
    write!(sink, "%{name}(")?;
    sink.write_value(value.with_modifier(Modifier::NONE))?;
    sink.write_char(')')
}
