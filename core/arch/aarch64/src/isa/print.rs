//! Instructions as text.

use core::fmt::{self, Write};

use embcc_asm::{Modifier, ValueSink};

use super::names::Family;
use super::slot::Slot;
use super::table::TABLE;
use super::{Indexing, Instruction, Mnemonic, Operand, Register, Shift, View, modifier, suffix};

impl fmt::Display for Register {
    fn fmt(&self, text: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (number, spelling) = (self.number, self.view.spelling());
        match (self.view, number) {
            (View::X, Self::STACK) => text.write_str("sp"),
            (View::W, Self::STACK) => text.write_str("wsp"),
            (View::W | View::X, Self::ZERO) => write!(text, "{spelling}zr"),
            (view, _) if view.is_vector() => write!(text, "v{number}.{spelling}"),
            _ => write!(text, "{spelling}{number}"),
        }
    }
}

pub(super) fn write(text: &mut impl ValueSink, instruction: &Instruction) -> fmt::Result {
    write_mnemonic(text, instruction)?;
    let mut closing = "";
    for (index, operand) in instruction.operands.iter().take_while(|it| **it != Operand::None).enumerate() {
        text.write_str(if index == 0 { "\t" } else { ", " })?;
        write_operand(text, instruction, *operand)?;
        match operand {
            Operand::Base(_, Indexing::Offset) => closing = "]",
            Operand::Base(_, Indexing::Before) => closing = "]!",
            Operand::Base(_, Indexing::After) => text.write_char(']')?,
            _ => {}
        }
    }
    text.write_str(closing)
}

pub(super) fn write_mnemonic(text: &mut impl Write, instruction: &Instruction) -> fmt::Result {
    let Instruction { mnemonic, suffix, .. } = *instruction;
    if mnemonic == Mnemonic::Bcond {
        return write!(text, "b.{}", Family::Condition.name(suffix.into()).unwrap_or_default());
    }
    TABLE[mnemonic as usize].1.chars().try_for_each(|letter| text.write_char(letter.to_ascii_lowercase()))?;
    text.write_str(suffix::ORDERS[usize::from(suffix & 3)])?;
    text.write_str(suffix::SIZES[usize::from(suffix >> 2)])
}

fn write_operand(text: &mut impl ValueSink, instruction: &Instruction, operand: Operand) -> fmt::Result {
    let value = instruction.value;
    match operand {
        Operand::None => Ok(()),
        Operand::Register(register) => write!(text, "{register}"),
        Operand::Lane(Register { view, number }, index) => {
            write!(text, "v{number}.{}[{index}]", view.spelling())
        }
        Operand::ListedLane(Register { view, number }, index) => {
            write!(text, "{{v{number}.{}}}[{index}]", view.spelling())
        }
        Operand::List(Register { view, number }, count) => {
            for index in 0..count {
                write!(text, "{}{}", if index == 0 { "{" } else { ", " }, view.of((number + index) % 32))?;
            }
            text.write_char('}')
        }
        Operand::Number(number) => write!(text, "#{number}"),
        Operand::Value => match (modifier::prefix(value.modifier), value.as_number()) {
            (Some(name), _) => {
                // A shifted halfword is the one place where GNU as insists on the `#`.
                let is_halfword = instruction.mnemonic.slots().any(|slot| matches!(slot, Slot::Halfword));
                write!(text, "{}:{name}:", if is_halfword { "#" } else { "" })?;
                text.write_value(value.with_modifier(Modifier::NONE))
            }
            (None, Some(number @ -0xffff..=0xffff)) => write!(text, "#{number}"),
            (None, Some(number @ ..0)) => write!(text, "#-{:#x}", number.unsigned_abs()),
            (None, Some(number)) => write!(text, "#{number:#x}"),
            (None, None) => text.write_value(value),
        },
        // Every number that an instruction holds is a whole number of 128ths, which seven decimals give exactly.
        Operand::Float => {
            let (bits, exponent) = (value.addend as u64, (value.addend >> 52 & 0x7ff) as u32);
            let parts = if exponent == 0 { 0 } else { (16 + (bits >> 48 & 15)) << (exponent - 1020) };
            let sign = if value.addend < 0 { "-" } else { "" };
            match parts % 128 {
                0 => write!(text, "#{sign}{}.0", parts / 128),
                rest => write!(text, "#{sign}{}.{:07}", parts / 128, rest * 78125),
            }
        }
        Operand::Shift(shift, None) => text.write_str(Shift::ALL[shift as usize].1),
        Operand::Shift(shift, Some(by)) => write!(text, "{} #{by}", Shift::ALL[shift as usize].1),
        Operand::Base(base, _) => write!(text, "[{}", View::X.of(base)),
        Operand::Name(family, code) => text.write_str(family.name(code).unwrap_or_default()),
    }
}
