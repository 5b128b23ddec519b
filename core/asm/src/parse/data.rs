//! The directives that write data and padding.

use alloc::format;

use embcc_base::{FloatFormat, TargetFloat};

use super::expression::integer_literal;
use super::{Parsed, Statement, TextError};
use crate::Value;
use crate::machine::fits_in_bytes;
use crate::section::{Alignment, GapKind, leb128};

const ALIGNMENT_LOG2_LIMIT: i64 = 30;

/// Reads a directive that writes data. False if `name` is not one.
pub(super) fn directive(name: &[u8], statement: &mut Statement) -> Parsed<bool> {
    let syntax = statement.stream.machine.syntax();
    match name {
        b".byte" | b".dc.b" => statement.integers(1),
        b".short" | b".hword" | b".2byte" | b".value" | b".dc.w" => statement.integers(2),
        b".long" | b".int" | b".4byte" | b".dc.l" => statement.integers(4),
        b".quad" | b".8byte" => statement.integers(8),
        b".word" => statement.integers(syntax.word_size),
        b".octa" => statement.list(octa),
        b".ascii" => statement.list(|statement| strings(statement, b"")),
        b".asciz" | b".string" => statement.list(|statement| strings(statement, b"\0")),
        b".float" | b".single" => statement.list(|statement| float(statement, FloatFormat::Binary32)),
        b".double" => statement.list(|statement| float(statement, FloatFormat::Binary64)),
        b".tfloat" => statement.list(|statement| float(statement, FloatFormat::Extended80)),
        b".uleb128" | b".sleb128" => {
            statement.list(|statement| variable_length(statement, name == b".sleb128"))
        }
        b".zero" | b".skip" | b".space" => skip(statement),
        b".fill" => fill(statement),
        b".org" => origin(statement),
        b".align" => {
            let counts_bytes =
                syntax.align_counts_bytes && statement.stream.format.container != crate::ObjectFormat::MachO;
            align(statement, counts_bytes, statement.stream.machine.default_align_log2())
        }
        b".balign" => align(statement, true, 0),
        b".p2align" => align(statement, false, 0),
        _ => return Ok(false),
    }
    .map(|()| true)
}

impl Statement<'_> {
    /// Reads a list of expressions, and writes each in `size` bytes.
    pub fn integers(&mut self, size: u8) -> Parsed {
        if let Some(outcome) = self.stream.machine.parse_integers(self, size) {
            return outcome;
        }

        self.list(|statement| {
            let start = statement.offset();
            let value = statement.expression()?;
            if let Some(number) = value.as_number().filter(|&number| !fits_in_bytes(number, size)) {
                return Err(TextError::new(start, format!("{number} does not fit in {} bits", size * 8)));
            }
            statement.stream.value(value, size);
            Ok(())
        })
    }
}

fn write_wide(statement: &mut Statement, bits: u128, size: usize) {
    let bytes = &mut [0; 16][..size];
    statement.stream.format.byte_order.write(bytes, bits);
    statement.stream.bytes(bytes);
}

/// Expressions have 64 bits, so only a lone literal can fill all 128.
fn octa(statement: &mut Statement) -> Parsed {
    let start = statement.offset();
    let literal =
        integer_literal(statement.word()).filter(|_| matches!(statement.remaining(), [] | [b',', ..]));
    let bits = match literal {
        Some(bits) => bits,
        None => {
            statement.rewind(start);
            statement.number()? as u128
        }
    };
    write_wide(statement, bits, 16);
    Ok(())
}

fn strings(statement: &mut Statement, terminator: &[u8]) -> Parsed {
    loop {
        let bytes = statement.string()?;
        statement.stream.bytes(&bytes);
        if !statement.remaining().starts_with(b"\"") {
            statement.stream.bytes(terminator);
            return Ok(());
        }
    }
}

fn float(statement: &mut Statement, format: FloatFormat) -> Parsed {
    let start = statement.offset();
    let text = match statement.take_while(|byte| byte != b',').trim_ascii_end() {
        [b'0', b'f' | b'F' | b'd' | b'D' | b'r' | b'R', rest @ ..] => rest,
        text => text,
    };
    let number = core::str::from_utf8(text).ok().and_then(|text| TargetFloat::parse(format, text));
    let number = number.ok_or_else(|| TextError::new(start, "expected a floating-point number"))?;
    write_wide(statement, number.bits, format.bits() as usize / 8);
    Ok(())
}

fn variable_length(statement: &mut Statement, is_signed: bool) -> Parsed {
    let value = statement.expression()?;
    match value.as_number() {
        Some(number) => statement.stream.bytes(&leb128(number, is_signed, 0)),
        None => statement.stream.gap(GapKind::Leb128 { is_signed }, value),
    }
    Ok(())
}

/// Reads `, number` if there is a comma. The number may be left out.
fn optional_number(statement: &mut Statement) -> Parsed<Option<i64>> {
    let is_present = statement.eat(b',') && !matches!(statement.remaining(), [] | [b',', ..]);
    is_present.then(|| statement.number()).transpose()
}

/// Writes `pattern` `count` times.
fn repeat(statement: &mut Statement, pattern: &[u8], count: Value, start: usize) -> Parsed {
    match (count.as_number().map(u64::try_from), pattern) {
        (Some(Ok(count)), _) => statement.stream.repeat(pattern, count),
        (Some(Err(_)), _) => return Err(TextError::new(start, "size is negative")),
        (None, &[fill]) => statement.stream.as_data(|stream| stream.gap(GapKind::Fill { fill }, count)),
        (None, _) => return Err(TextError::new(start, "expected a number that is known here")),
    }
    Ok(())
}

fn skip(statement: &mut Statement) -> Parsed {
    let start = statement.offset();
    let (count, fill) = (statement.expression()?, optional_number(statement)?.unwrap_or(0));
    repeat(statement, &[fill as u8], count, start)
}

fn fill(statement: &mut Statement) -> Parsed {
    let start = statement.offset();
    let (count, size) = (statement.expression()?, optional_number(statement)?.unwrap_or(1));
    let number = optional_number(statement)?.unwrap_or(0);
    let size = usize::try_from(size).ok().filter(|size| *size <= 8);
    let pattern =
        &mut [0; 8][..size.ok_or_else(|| TextError::new(start, "'.fill' writes 0 to 8 bytes at a time"))?];
    // As in GNU as, only the low 32 bits of the number count.
    statement.stream.format.byte_order.write(pattern, u128::from(number as u32));
    repeat(statement, pattern, count, start)
}

pub(super) fn origin(statement: &mut Statement) -> Parsed {
    let (address, fill) = (statement.expression()?, optional_number(statement)?.unwrap_or(0) as u8);
    statement.stream.gap(GapKind::Origin { fill }, address);
    Ok(())
}

/// Reads an alignment, given in bytes or as a power, and returns the power.
pub(super) fn alignment_log2(statement: &mut Statement, counts_bytes: bool) -> Parsed<u8> {
    let start = statement.offset();
    let log2 = match (statement.number()?, counts_bytes) {
        (log2, false) | (log2 @ 0, true) => log2,
        (bytes, true) if bytes.count_ones() == 1 => i64::from(bytes.trailing_zeros()),
        _ => return Err(TextError::new(start, "alignment is not a power of two")),
    };
    if !(0..=ALIGNMENT_LOG2_LIMIT).contains(&log2) {
        return Err(TextError::new(
            start,
            format!("alignment must be from 1 to 2^{ALIGNMENT_LOG2_LIMIT} bytes"),
        ));
    }
    Ok(log2 as u8)
}

fn align(statement: &mut Statement, counts_bytes: bool, default_log2: u8) -> Parsed {
    let is_stated = !matches!(statement.remaining(), [] | [b',', ..]);
    let stated = is_stated.then(|| alignment_log2(statement, counts_bytes)).transpose()?;
    let log2 = stated.filter(|log2| *log2 > 0).unwrap_or(default_log2);
    let fill = optional_number(statement)?.map(|fill| fill as u8);
    let limit =
        optional_number(statement)?.and_then(|limit| u32::try_from(limit).ok()).filter(|&limit| limit > 0);
    if log2 > 0 {
        statement.stream.pad(Alignment { log2, fill, limit: limit.unwrap_or(u32::MAX) });
    }
    Ok(())
}

/// The rest of `.incbin "file", skip, count`.
pub(super) fn included_bytes(statement: &mut Statement, file: &[u8]) -> Parsed {
    let start = statement.offset();
    let (skip, count) = (optional_number(statement)?.unwrap_or(0), optional_number(statement)?);
    let rest = usize::try_from(skip).ok().and_then(|skip| file.get(skip..));
    let part =
        rest.and_then(|rest| count.map_or(Some(rest), |count| rest.get(..usize::try_from(count).ok()?)));
    let part =
        part.ok_or_else(|| TextError::new(start, format!("the file has only {} bytes", file.len())))?;
    statement.stream.repeat(part, 1);
    Ok(())
}
