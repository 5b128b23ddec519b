//! Instructions as unified syntax, which reads back to the same encoding here and in GNU as.

use core::fmt::{self, Result};

use embcc_asm::{Value, ValueSink};

use super::row::Row;
use super::{Condition, DataType, Flags, Indexing, Instruction, Operand, Register, Shift, Width};

/// Writes an instruction that `row` encodes.
pub(super) fn write(sink: &mut impl ValueSink, instruction: &Instruction, row: &Row) -> Result {
    sink.write_str(instruction.mnemonic.name())?;
    if let Operand::Block(state) = instruction.operands[0] {
        for bit in (state.trailing_zeros() + 1..4).rev() {
            sink.write_str(if state >> bit & 1 == state >> 4 & 1 { "t" } else { "e" })?;
        }
    }
    if instruction.flags == Flags::Set {
        sink.write_str("s")?;
    }
    if instruction.condition != Condition::Always {
        sink.write_str(instruction.condition.name())?;
    }
    sink.write_str(match instruction.width {
        Width::Any => "",
        Width::Narrow => ".n",
        Width::Wide => ".w",
    })?;
    row.types(instruction).iter().try_for_each(|each| sink.write_str(DataType::ALL[*each as usize].1))?;
    let is_tied = row.size == 2 && matches!(row.slots, [first, second, _] if first == second);
    let operands = instruction.operands[usize::from(is_tied)..].iter();
    for (index, operand) in operands.take_while(|operand| **operand != Operand::None).enumerate() {
        sink.write_str(if index == 0 { "\t" } else { ", " })?;
        write_operand(sink, *operand, instruction.value)?;
    }
    Ok(())
}

fn write_operand(sink: &mut impl ValueSink, operand: Operand, value: Value) -> Result {
    let general = Register::General;
    let prefix = match operand {
        Operand::None => return Ok(()),
        Operand::Register(register) => return write!(sink, "{register}"),
        Operand::Writeback(register) => return write!(sink, "{register}!"),
        Operand::Immediate(number) => return write!(sink, "#{number}"),
        Operand::Float(bits) => return write_float(sink, bits),
        Operand::Shift(Shift::Rrx, _) => return sink.write_str("rrx"),
        Operand::Shift(shift, amount) => {
            return write!(sink, "{} #{amount}", Shift::ALL[shift as usize].1.name());
        }
        Operand::Memory(base, offset, indexing) => {
            let base = general(base);
            return match indexing {
                Indexing::Offset if offset == 0 => write!(sink, "[{base}]"),
                Indexing::Offset => write!(sink, "[{base}, #{offset}]"),
                Indexing::Before => write!(sink, "[{base}, #{offset}]!"),
                Indexing::After => write!(sink, "[{base}], #{offset}"),
            };
        }
        Operand::Indexed(base, index, 0) => return write!(sink, "[{}, {}]", general(base), general(index)),
        Operand::Indexed(base, index, amount) => {
            return write!(sink, "[{}, {}, lsl #{amount}]", general(base), general(index));
        }
        Operand::List(list) => {
            for (index, number) in (0..16).filter(|number| list >> number & 1 != 0).enumerate() {
                write!(sink, "{}{}", if index == 0 { "{" } else { ", " }, general(number))?;
            }
            return sink.write_str("}");
        }
        Operand::Range(first, 1) => return write!(sink, "{{{first}}}"),
        Operand::Range(first, count) => {
            return write!(sink, "{{{first}-{}}}", first.with_number(first.number() + count - 1));
        }
        Operand::Word(vocabulary, number) => {
            return match vocabulary.words().find(|word| word.1 == number) {
                Some((name, ..)) => sink.write_str(name),
                None => write!(sink, "{}{number}", vocabulary.prefix().unwrap_or("#")),
            };
        }
        Operand::Block(state) => return sink.write_str(Condition::numbered(u32::from(state >> 4)).name()),
        Operand::Target => "",
        Operand::Literal => "=",
        Operand::Pending => "#",
        Operand::Lower16 => "#:lower16:",
        Operand::Upper16 => "#:upper16:",
    };
    sink.write_str(prefix)?;
    sink.write_value(value)
}

/// Zero and the numbers of `vmov` are whole multiples of 1/128, so seven decimals are exact.
fn write_float(sink: &mut impl fmt::Write, bits: u32) -> Result {
    let (exponent, significand) = (bits >> 23 & 0xff, 16 + (bits >> 19 & 15));
    let Some(shift) = exponent.checked_sub(124) else { return sink.write_str("#0") };
    let (whole, mut fraction, mut digits) =
        ((significand << shift) / 128, (significand << shift) % 128 * 78125, 7);
    while digits > 1 && fraction % 10 == 0 {
        (fraction, digits) = (fraction / 10, digits - 1);
    }
    write!(sink, "#{}{whole}.{fraction:0digits$}", if bits >> 31 == 0 { "" } else { "-" })
}
