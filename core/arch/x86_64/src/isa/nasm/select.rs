//! Chooses the row for an instruction. Intel's syntax has no suffix: the size is whichever one the operands fit,
//! and a word such as `dword` before any of them may be what decides it.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;

use embcc_asm::Value;

use super::cursor::{Cursor, lower_case};
use super::encode::Prefixes;
use super::expression::Sum;
use super::operand::{Form, Reach, Written};
use super::output::Code;
use super::rows::{prefix_named, readings, rows_named};
use super::{Assembler, Parsed, Width, rows, text};
use crate::isa::parse::predicate_in_name;
use crate::isa::register::Bank;
use crate::isa::row::{Row, classes_of};
use crate::isa::template::{class, flag};
use crate::isa::{Condition, Mnemonic, Operand, Register, Size};

pub(super) fn bytes_in(size: Size) -> Option<Width> {
    [1, 2, 4, 8, 10].get(size as usize).copied()
}

fn trailer_length(row: &Row, index: usize) -> Option<Width> {
    row.trailers.iter().find(|trailer| usize::from(trailer.operand) == index).map(|trailer| trailer.length)
}

/// The size that `row` gives its memory operand, where that tells it from other rows.
pub(super) fn memory_width(row: &Row, index: usize) -> Option<Width> {
    let classes = row.classes[index];
    let banks = [class::R8, class::R16, class::R32, class::R64];
    match banks.iter().position(|bank| classes & bank != 0) {
        _ if classes & class::XMM != 0 || row.size == Size::None || row.mnemonic == Mnemonic::Lea => None,
        Some(bank) => Some(1 << bank),
        None => bytes_in(row.size),
    }
}

fn fits(row: &Row, index: usize, operand: Option<&Written>) -> bool {
    let Some(Written { form, width, is_strict, .. }) = operand else {
        return row.classes[index] == class::ABSENT;
    };
    let classes = match form {
        Form::Register(register) => classes_of(&Operand::Register(*register), row.size),
        Form::Memory(_) if width.zip(memory_width(row, index)).is_some_and(|(stated, own)| stated != own) => {
            0
        }
        Form::Memory(_) if row.mnemonic == Mnemonic::Movabs => class::TARGET,
        Form::Memory(_) => class::MEMORY,
        Form::Far(..) => 0,
        Form::Value(value) => {
            let length = trailer_length(row, index);
            let is_move_to_register = row.mnemonic == Mnemonic::Mov && row.size == Size::Qword;
            let is_allowed = match *width {
                None => true,
                Some(1) => length == Some(1),
                Some(8) if *is_strict && row.mnemonic != Mnemonic::Mov => length == Some(4),
                Some(stated) if *is_strict || stated == 4 && is_move_to_register => length == Some(stated),
                Some(stated) => bytes_in(row.size).is_none_or(|own| own == stated || (own, stated) == (8, 4)),
            };
            match value.as_number() {
                _ if !is_allowed => 0,
                Some(number) => classes_of(&Operand::Immediate(Value::number(number)), row.size),
                None if *width == Some(1) => class::SIGNED8 | class::ANY8,
                None => class::ANY8 | class::ANY16 | class::ANY32 | class::SIGNED32 | class::ANY64,
            }
        }
    };
    row.classes[index] & classes != 0
}

/// Spells out what NASM does to a `mov` by itself. True if it takes the form with a bare address.
fn adjust_move(operands: &mut [Written], mode: Width) -> bool {
    match operands {
        [
            Written { form: Form::Register(register), .. },
            Written { form: Form::Value(value), width, is_strict, .. },
        ] if register.is_in(Bank::Qword) && *width != Some(4) => {
            match value.as_number() {
                Some(0..=0xffff_ffff) if !*is_strict => {
                    (*register, *width) = (Register::general(register.number(), Size::Dword), None)
                }
                Some(_) => {}
                None => (*width, *is_strict) = (Some(8), true),
            }
            false
        }
        [Written { form: Form::Register(register), .. }, Written { form: Form::Memory(address), .. }]
        | [Written { form: Form::Memory(address), .. }, Written { form: Form::Register(register), .. }] => {
            let is_bare = match address.displacement_width {
                None => mode < 8 || address.width == 4,
                Some(stated) => stated == address.width,
            };
            is_bare && address.is_absolute() && register.number() == 0 && register.as_general().is_some()
        }
        _ => false,
    }
}

impl Assembler<'_, '_> {
    pub(super) fn instruction(&mut self, cursor: &mut Cursor, code: &mut Code) -> Parsed {
        let mut prefixes = Prefixes::default();
        let written_name = loop {
            let name = lower_case(cursor.name()?);
            let Some(prefix) = prefix_named(&name) else { break name };
            prefixes.add(prefix, self.pass.mode)?;
            if cursor.is_at_end() {
                return prefixes.write(code, self.pass.mode, None);
            }
        };
        let (mut name, shown) = (&written_name[..], text(&written_name));
        if !rows::is_instruction(name) {
            return Err(format!("unknown or unsupported instruction '{shown}'"));
        }
        let is_into_operand = cursor.eat_word("to");
        let mut operands = Vec::new();
        while !cursor.is_at_end() && (operands.is_empty() || cursor.eat(",")) {
            operands.push(self.operand(cursor, prefixes.address_width)?);
        }
        cursor.expect_end()?;
        operands.extend(is_into_operand.then(|| Written::plain(Form::Register(Register::x87(0)))));
        let comparison = predicate_in_name(name);
        if let Some((plain, predicate)) = &comparison {
            operands.push(Written::plain(Form::Value(Sum::number(*predicate))));
            name = plain;
        }
        if self.special_instruction(name, &operands, &prefixes, code)? {
            return Ok(());
        }
        let is_far = operands.iter().any(|operand| operand.reach == Some(Reach::Far));
        let mut meanings: heapless::Vec<_, 2> = readings(name).collect();
        match name {
            b"mov" if adjust_move(&mut operands, self.pass.mode) => meanings[0].0 = b"movabs",
            b"jmp" if is_far => meanings[0].0 = b"ljmp",
            b"call" if is_far => meanings[0].0 = b"lcall",
            _ => {}
        }
        for (name, size) in meanings {
            if let Some((row, condition)) = self.choose(name, size, &operands, &shown)? {
                return self.encode(&row, condition, &operands, prefixes, code);
            }
        }
        Err(format!("'{shown}' does not take these operands in {}-bit mode", self.pass.mode * 8))
    }

    fn choose(
        &self,
        name: &[u8],
        size: Option<Size>,
        operands: &[Written],
        shown: &str,
    ) -> Parsed<Option<(Row, Condition)>> {
        let unsized_operand =
            || format!("'{shown}' needs 'byte', 'word', 'dword' or 'qword' to give its operand size");
        let mode = self.pass.mode;
        let mut best: [Option<(Row, Condition)>; Size::ALL.len()] = Default::default();
        let takes_operands = |(row, _): &(Cow<Row>, Condition)| {
            size.is_none_or(|size| size == row.size)
                && operands.len() <= 3
                && (0..3).all(|index| fits(row, index, operands.get(index)))
        };
        rows_named(name, mode).filter(takes_operands).try_for_each(|(row, condition)| {
            let (first, _) = *best[row.size as usize].get_or_insert((*row, condition));
            // `movzx eax, [rbx]` fits two mnemonics.
            let is_ambiguous = first.mnemonic != row.mnemonic && first.mnemonic != Mnemonic::Nop;
            if is_ambiguous { Err(unsized_operand()) } else { Ok(()) }
        })?;
        let fitting = || best.iter().rev().flatten().copied();
        let of_width = |width| fitting().find(|(row, _)| bytes_in(row.size) == Some(width));
        let is_extension =
            fitting().any(|(row, _)| matches!(row.mnemonic, Mnemonic::Movzx8 | Mnemonic::Movsx8));
        if fitting().count() < 2 || best[Size::None as usize].is_some() || is_extension {
            return Ok(fitting().next());
        }
        let stated = operands.iter().find_map(|operand| operand.width).and_then(of_width);
        let usual = fitting().find(|(row, _)| row.has(flag::DEFAULT));
        let usual = usual.map(|widest| of_width(mode).filter(|_| mode < 8).unwrap_or(widest));
        stated.or(usual).map(Some).ok_or_else(unsized_operand)
    }
}
