//! GCC's templates for inline assembly: which parts are text and which stand for operands.
//! What an operand looks like is the machine's business.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::Stream;
use embcc_ir::InlineAsm;

use crate::{AsmStatement, Emitter};

/// A part of a template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TemplatePart {
    /// Itself.
    Text(Vec<u8>),
    /// The operand of this index, with the letter that follows the `%`, if any.
    Operand(usize, Option<u8>),
    /// The label of this index.
    Label(usize),
    /// `%=`: a number that no other copy of the statement has.
    UniqueNumber,
}

/// Cuts a template into its parts. With `has_dialects`, `{a|b}` means `a`.
pub(crate) fn parse_template(
    asm: &InlineAsm,
    has_dialects: bool,
    empty_escapes: &[u8],
) -> Result<Vec<TemplatePart>, String> {
    let (mut parts, mut text, mut rest) = (Vec::new(), Vec::new(), &asm.template[..]);
    let mut is_in_braces = false;
    loop {
        rest = match rest {
            [] => break,
            [byte, rest @ ..] if asm.is_basic => push(&mut text, *byte, rest),
            [b'%', byte @ (b'%' | b'{' | b'|' | b'}'), rest @ ..] => push(&mut text, *byte, rest),
            [b'%', sign, rest @ ..] if empty_escapes.contains(sign) => rest,
            [b'%', rest @ ..] => {
                parts.push(TemplatePart::Text(core::mem::take(&mut text)));
                let (part, rest) = parse_escape(asm, rest)?;
                parts.push(part);
                rest
            }
            [brace @ (b'{' | b'}'), rest @ ..] if has_dialects => {
                is_in_braces = *brace == b'{';
                rest
            }
            [b'|', rest @ ..] if is_in_braces => {
                &rest[rest.iter().take_while(|byte| **byte != b'}').count()..]
            }
            [byte, rest @ ..] => push(&mut text, *byte, rest),
        };
    }
    parts.push(TemplatePart::Text(text));
    Ok(parts)
}

fn push<'rest>(text: &mut Vec<u8>, byte: u8, rest: &'rest [u8]) -> &'rest [u8] {
    text.push(byte);
    rest
}

/// Reads what follows a `%`.
fn parse_escape<'text>(asm: &InlineAsm, text: &'text [u8]) -> Result<(TemplatePart, &'text [u8]), String> {
    let (letter, text) = match text {
        [b'=', rest @ ..] => return Ok((TemplatePart::UniqueNumber, rest)),
        [letter, rest @ ..] if letter.is_ascii_alphabetic() => (Some(*letter), rest),
        _ => (None, text),
    };
    let (number, rest) = referenced_operand(asm, text)?;
    // An operand that is both read and written counts once more, after the inputs.
    let mut both = (0..asm.operands.len()).filter(|index| asm.operands[*index].constraint.contains('+'));
    let first_label = asm.operands.len() + both.clone().count();
    let part = match number.checked_sub(asm.operands.len()) {
        None => TemplatePart::Operand(number, letter),
        Some(beyond) => match both.nth(beyond) {
            Some(index) => TemplatePart::Operand(index, letter),
            None if number - first_label < asm.labels.len() => TemplatePart::Label(number - first_label),
            None => {
                return Err(format!("the 'asm' template refers to operand {number}, which does not exist"));
            }
        },
    };
    Ok((part, rest))
}

/// The number that `text` starts with, as digits or as a name in brackets, and what follows it.
pub fn referenced_operand<'text>(asm: &InlineAsm, text: &'text [u8]) -> Result<(usize, &'text [u8]), String> {
    if let [b'[', text @ ..] = text {
        let (name, rest) = text.split_at(text.iter().take_while(|byte| **byte != b']').count());
        let operands = asm.operands.iter().map(|operand| operand.name.as_ref());
        let repeated = asm.operands.iter().filter(|operand| operand.constraint.contains('+')).map(|_| None);
        let mut names = operands.chain(repeated).chain(asm.labels.iter().map(Some));
        let number = names.position(|known| known.is_some_and(|known| known.as_bytes() == name));
        let unknown = || format!("the 'asm' has no operand named '{}'", String::from_utf8_lossy(name));
        return number.zip(rest.get(1..)).ok_or_else(unknown);
    }
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let number = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
    Ok((
        number.ok_or(
            "'%' in an 'asm' template must be followed by an operand; write '%%' for the sign itself",
        )?,
        rest,
    ))
}

/// Assembles text, with errors at the stream's position.
pub fn assemble(stream: &mut Stream, text: &[u8]) {
    stream.describe_statement();
    for error in stream.assemble_text(text).err().unwrap_or_default() {
        let (before, after) = text.split_at(error.offset.min(text.len()));
        let start = before.iter().rposition(|byte| *byte == b'\n').map_or(0, |newline| newline + 1);
        let end = before.len() + after.iter().take_while(|byte| **byte != b'\n').count();
        let line = String::from_utf8_lossy(text[start..end].trim_ascii());
        stream.error(format!("{}, in the assembly '{line}'", error.message));
    }
}

impl Emitter<'_> {
    /// Assembles a statement. `operand` gives the text for an operand's number and a modifier, unless that does not
    /// suit the operand.
    pub fn inline_asm(
        &mut self,
        statement: &AsmStatement,
        operand: impl FnMut(&mut Self, usize, Option<u8>) -> Option<Vec<u8>>,
    ) {
        let (text, section) = (self.fill_template(statement, operand), self.stream.current_section());
        assemble(self.stream, &text);
        self.stream.switch_section(section);
    }

    /// The text that [`inline_asm`](Self::inline_asm) would assemble; empty after an error.
    pub fn fill_template(
        &mut self,
        statement: &AsmStatement,
        mut operand: impl FnMut(&mut Self, usize, Option<u8>) -> Option<Vec<u8>>,
    ) -> Vec<u8> {
        let (mut text, unique) = (Vec::new(), self.stream.new_label().as_u32());
        for part in &statement.template {
            match *part {
                TemplatePart::Text(ref bytes) => text.extend_from_slice(bytes),
                TemplatePart::UniqueNumber => text.extend(format!("{unique}").bytes()),
                TemplatePart::Label(index) => {
                    text.extend(self.stream.name_in_text(self.label(statement.labels[index])))
                }
                TemplatePart::Operand(index, letter) => {
                    let Some(bytes) = operand(self, index, letter) else {
                        self.stream.error(unsuited(index, letter));
                        return Vec::new();
                    };
                    text.extend(bytes);
                }
            }
        }
        text
    }
}

fn unsuited(index: usize, letter: Option<u8>) -> String {
    match letter.map(char::from) {
        Some(letter) => format!("the modifier '{letter}' does not apply to operand {index} of this 'asm'"),
        None => format!("operand {index} of this 'asm' needs a modifier"),
    }
}
