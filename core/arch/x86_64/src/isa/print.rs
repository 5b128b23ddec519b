//! AT&T text for an instruction: a name with a size suffix, then the operands with the destination last.

use core::fmt;

use embcc_asm::ValueSink;

use super::row::Row;
use super::table::TABLE;
use super::template::flag;
use super::{Instruction, Memory, Mnemonic, Operand, Prefix};

/// The AT&T names of each mnemonic, without the rest of the table.
static NAMES: [&str; TABLE.len()] = {
    let mut names = [""; TABLE.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = TABLE[index].1[0];
        index += 1;
    }
    names
};

impl Mnemonic {
    /// The operation that takes its operands the other way round.
    pub(super) fn reversed(self) -> Self {
        use Mnemonic::*;
        let pairs = [(Fsub, Fsubr), (Fsubp, Fsubrp), (Fdiv, Fdivr), (Fdivp, Fdivrp)];
        let mut both_ways = pairs.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
        both_ways.find(|(one, _)| *one == self).map_or(self, |(_, other)| other)
    }
}

/// The suffixes that a row's mnemonic takes, by size.
pub(super) fn suffixes(row: &Row) -> [&'static str; 6] {
    match (row.has(flag::X87_FLOAT), row.has(flag::X87_INTEGER)) {
        (true, _) => ["", "", "s", "l", "t", ""],
        (_, true) => ["", "s", "l", "ll", "", ""],
        _ => ["b", "w", "l", "q", "", ""],
    }
}

/// The indexes of a row's operands in the order AT&T writes them.
pub(super) fn written_order(mnemonic: Mnemonic, count: usize) -> impl Iterator<Item = usize> {
    (0..count).map(move |index| if mnemonic == Mnemonic::Enter { index } else { count - 1 - index })
}

pub(super) fn write(sink: &mut impl ValueSink, instruction: &Instruction, row: &Row) -> fmt::Result {
    sink.write_str(match instruction.prefix {
        Prefix::None => "",
        Prefix::Lock => "lock ",
        Prefix::Repne => "repne ",
        Prefix::Rep => "rep ",
    })?;
    let mnemonic = if row.has(flag::MISNAMED) { row.mnemonic.reversed() } else { row.mnemonic };
    sink.write_str(NAMES[mnemonic as usize])?;
    if row.has(flag::CONDITIONAL) {
        sink.write_str(instruction.condition.name())?;
    }
    sink.write_str(suffixes(row)[row.size as usize])?;
    let count = instruction.operands.iter().take_while(|operand| **operand != Operand::None).count();
    for (written, index) in written_order(mnemonic, count).enumerate() {
        sink.write_str(if written == 0 { "\t" } else { ", " })?;
        if row.has(flag::INDIRECT) {
            sink.write_char('*')?;
        }
        match &instruction.operands[index] {
            Operand::None => {}
            Operand::Register(register) => write!(sink, "%{}", register.name())?,
            Operand::Memory(memory) => memory.write(sink)?,
            Operand::Immediate(value) => sink.write_char('$').and_then(|()| sink.write_value(*value))?,
            Operand::Target(value) => sink.write_value(*value)?,
        }
    }
    Ok(())
}

impl Memory {
    /// Writes it as an AT&T operand.
    pub fn write(&self, sink: &mut impl ValueSink) -> fmt::Result {
        if let Some(segment) = self.segment {
            write!(sink, "%{}:", segment.name())?;
        }
        if self.symbol.is_some() || self.displacement != 0 || self.base.is_none() {
            sink.write_value(self.offset())?;
        }
        match (self.base, self.index) {
            (None, None) => Ok(()),
            (Some(base), None) => write!(sink, "(%{})", base.name()),
            (Some(base), Some(index)) => write!(sink, "(%{},%{},{})", base.name(), index.name(), self.scale),
            (None, Some(index)) => write!(sink, "(,%{},{})", index.name(), self.scale),
        }
    }
}
