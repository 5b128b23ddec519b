//! The lines that make bytes: `db` and `resb` with their kin, `incbin`, instructions, and `times` before any.

use alloc::format;

use embcc_base::FloatFormat;

use super::cursor::{Cursor, Kind};
use super::expression::float;
use super::output::{Code, Reading};
use super::{Assembler, Parsed, Width};

/// By the last letter of `db` or `resb`.
fn unit(letter: u8) -> Option<Width> {
    b"bwdqtoyz".iter().position(|&known| known == letter).map(|index| [1, 2, 4, 8, 10, 16, 32, 64][index])
}

/// Whether a word in lower case starts a line of data.
pub(super) fn is_data(word: &[u8]) -> bool {
    match word {
        [b'd', letter] | [b'r', b'e', b's', letter] => unit(*letter).is_some(),
        _ => word == b"times" || word == b"incbin",
    }
}

fn ends_item(cursor: Cursor) -> bool {
    matches!(cursor.rest, [] | [b',' | b')', ..])
}

impl Assembler<'_, '_> {
    /// Reads data or an instruction, and writes it `count` times.
    pub(super) fn contents(&mut self, cursor: &mut Cursor, mut count: u64) -> Parsed {
        while cursor.eat_word("times") {
            count = count.saturating_mul(self.count(cursor)?);
        }
        let mut code = Code::default();
        let mut operands = *cursor;
        match super::cursor::lower_case(operands.name()?)[..] {
            [b'r', b'e', b's', letter] if let Some(width) = unit(letter) => {
                count = count.saturating_mul(self.count(&mut operands)?).saturating_mul(width.into());
                code.bytes.push(0);
            }
            [b'd', letter] if let Some(width) = unit(letter) => {
                // `db 4096 dup (?)` may reserve more than could be stored.
                if let Some((repeats, rest)) = self.lone_repetition(operands) {
                    (count, operands) = (count.saturating_mul(repeats), rest);
                }
                self.items(&mut operands, width, &mut code, false)?;
            }
            [b'i', b'n', b'c', b'b', b'i', b'n'] => return self.included_bytes(cursor, operands, count),
            _ => {
                operands = *cursor;
                self.instruction(&mut operands, &mut code)?;
            }
        }
        operands.expect_end()?;
        *cursor = operands;
        self.write(&code, count)
    }

    /// The count and the items of a list that is one `COUNT dup (...)`.
    fn lone_repetition<'line>(&mut self, mut cursor: Cursor<'line>) -> Option<(u64, Cursor<'line>)> {
        if cursor.rest.contains(&b',')
            || !cursor.rest.windows(3).any(|word| word.eq_ignore_ascii_case(b"dup"))
        {
            return None;
        }
        let count = self.count(&mut cursor).ok().filter(|_| cursor.eat_word("dup"))?;
        let inside = cursor.rest.strip_prefix(b"(").and_then(|rest| rest.strip_suffix(b")"));
        Some((count, inside.map_or(cursor, Cursor::new)))
    }

    fn items(&mut self, cursor: &mut Cursor, width: Width, code: &mut Code, is_repeated: bool) -> Parsed {
        loop {
            self.item(cursor, width, code, is_repeated)?;
            if !cursor.eat(",") || cursor.is_at_end() {
                return Ok(());
            }
        }
    }

    fn item(&mut self, cursor: &mut Cursor, width: Width, code: &mut Code, is_repeated: bool) -> Parsed {
        let (start, size) = (code.bytes.len(), usize::from(width));
        let formats =
            [FloatFormat::Binary32, FloatFormat::Binary64, FloatFormat::Extended80, FloatFormat::Binary128];
        let format = formats.into_iter().find(|format| format.bits() == u32::from(width) * 8);
        let mut after_token = *cursor;
        if after_token.take(Kind::String).is_some() && ends_item(after_token) {
            let bytes = cursor.string()?;
            code.bytes.extend_from_slice(&bytes);
            code.bytes.resize(start + bytes.len().next_multiple_of(size), 0);
        } else if cursor.eat_word("?") {
            code.bytes.resize(start + size, 0);
        } else if let Some(value) = float(cursor, format.unwrap_or(FloatFormat::Binary64)) {
            format.ok_or_else(|| format!("floating-point numbers of {} bits are not supported", size * 8))?;
            code.bytes.extend_from_slice(&value.bits.to_le_bytes()[..size]);
        } else {
            let mut list = *cursor;
            let value = self.expression(cursor)?;
            if !cursor.eat_word("dup") {
                return match width {
                    ..=8 => code.field(&value, width, Reading::Plain),
                    _ => Err("an integer has at most 8 bytes".into()),
                };
            } else if is_repeated {
                return Err("one 'dup' inside another is not supported".into());
            }
            let (count, body) = (self.count(&mut list)?, *cursor);
            let mut discarded = Code::default();
            for round in 0..count.max(1) {
                let code = if round < count { &mut *code } else { &mut discarded };
                *cursor = body;
                if cursor.eat("(") {
                    self.items(cursor, width, code, true)?;
                    cursor.expect(")")?;
                } else {
                    self.item(cursor, width, code, true)?;
                }
                self.spend((body.rest.len() - cursor.rest.len()) * size, 1)?;
            }
        }
        Ok(())
    }

    /// The rest of `incbin "file", skip, length`.
    fn included_bytes<'line>(
        &mut self,
        cursor: &mut Cursor<'line>,
        operands: Cursor<'line>,
        count: u64,
    ) -> Parsed {
        *cursor = operands;
        let file = self.find_file(&cursor.string()?)?;
        let file = self.context.sources.text(file).clone();
        let mut part = &file[..];
        let mut next_size = |most: usize| -> Parsed<Option<usize>> {
            let size = cursor.eat(",").then(|| self.count(cursor)).transpose()?;
            Ok(size.map(|size| size.min(most as u64) as usize))
        };
        part = &part[next_size(part.len())?.unwrap_or(0)..];
        part = &part[..next_size(part.len())?.unwrap_or(part.len())];
        self.output.repeat(part, count);
        Ok(())
    }
}
