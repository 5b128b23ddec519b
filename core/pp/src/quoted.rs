//! The content of character constants and string literals.
//!
//! Source text is UTF-8. Narrow literals keep its bytes as they are, and wide ones read a byte that is not
//! UTF-8 as Latin-1.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::{Context, Diagnostic, Diagnostics, Interner, Reported, Warning};
use embcc_targets::{DataModel, IntegerRank};

use crate::Token;

/// The prefix of a character constant or string literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// None.
    Plain,
    /// `u8`.
    Utf8,
    /// `u`.
    Utf16,
    /// `U`.
    Utf32,
    /// `L`.
    Wide,
}

impl Encoding {
    /// The prefix of a character or string token.
    pub fn of(token: Token, names: &Interner) -> Self {
        split(names.bytes(token.name)).0
    }

    /// The size of one code unit, in bytes.
    pub fn unit_size(self, model: &DataModel) -> u8 {
        match self {
            Self::Plain | Self::Utf8 => 1,
            Self::Utf16 => 2,
            Self::Utf32 => 4,
            Self::Wide => model.integer(model.wchar_rank).size,
        }
    }
}

/// The prefix of a literal and the text between its quotes.
pub(crate) fn split(spelling: &[u8]) -> (Encoding, &[u8]) {
    match spelling {
        [b'u', b'8', _, content @ .., _] => (Encoding::Utf8, content),
        [b'u', _, content @ .., _] => (Encoding::Utf16, content),
        [b'U', _, content @ .., _] => (Encoding::Utf32, content),
        [b'L', _, content @ .., _] => (Encoding::Wide, content),
        [_, content @ .., _] => (Encoding::Plain, content),
        _ => (Encoding::Plain, &[]),
    }
}

/// A decoded character constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CharacterLiteral {
    /// Its prefix, which decides its type.
    pub encoding: Encoding,
    /// Its value, already extended by the sign of that type.
    pub value: i64,
}

/// Decodes a [`Character`](crate::TokenKind::Character) token.
pub fn decode_character(
    token: Token,
    model: &DataModel,
    context: &mut Context,
) -> Result<CharacterLiteral, Reported> {
    let (encoding, content) = split(context.names.bytes(token.name));
    let size = encoding.unit_size(model);
    let (mut count, mut value) = (0u32, 0u64);
    decode(token, content, size, &mut context.diagnostics, |unit| {
        count += 1;
        value = if encoding == Encoding::Plain { value << 8 } else { 0 } | u64::from(unit);
    })?;
    if count == 0 {
        return Err(context.diagnostics.error(token, "empty character constant"));
    } else if count > 1 && !matches!(encoding, Encoding::Plain | Encoding::Wide) {
        return Err(context.diagnostics.error(token, "the character constant does not fit in one code unit"));
    } else if count > 1 {
        context.diagnostics.report(Diagnostic::warning(
            Warning::Multichar,
            token,
            "multi-character character constant",
        ));
    }
    let (size, is_signed) = match encoding {
        Encoding::Plain if count > 1 => (model.integer(IntegerRank::Int).size, true),
        Encoding::Plain => (size, model.char_is_signed),
        Encoding::Wide => (size, model.wchar_is_signed),
        _ => (size, false),
    };
    let spare = 64 - 8 * u32::from(size);
    let value = if is_signed { (value << spare) as i64 >> spare } else { value as i64 };
    Ok(CharacterLiteral { encoding, value })
}

/// Appends the content of a [`String`](crate::TokenKind::String) token to `bytes`, as code units of
/// `encoding` in the target's byte order, without a terminator. `encoding` is that of the whole concatenation.
pub fn decode_string(
    token: Token,
    encoding: Encoding,
    model: &DataModel,
    context: &mut Context,
    bytes: &mut Vec<u8>,
) -> Result<(), Reported> {
    let content = split(context.names.bytes(token.name)).1;
    let size = encoding.unit_size(model);
    if size == 1 && memchr::memchr(b'\\', content).is_none() {
        bytes.extend_from_slice(content);
        return Ok(());
    }
    decode(token, content, size, &mut context.diagnostics, |unit| {
        let start = bytes.len();
        bytes.resize(start + usize::from(size), 0);
        model.byte_order.write(&mut bytes[start..], unit.into());
    })
}

/// Gives each code unit of `content`, `size` bytes wide, to `emit`.
fn decode(
    token: Token,
    mut content: &[u8],
    size: u8,
    diagnostics: &mut Diagnostics,
    mut emit: impl FnMut(u32),
) -> Result<(), Reported> {
    let whole = content;
    while let [first, rest @ ..] = content {
        let (element, length) = match first {
            b'\\' if !embcc_base::saved::is_trail_byte(whole, whole.len() - content.len()) => {
                escape(token, content, diagnostics)?
            }
            0x80.. if size > 1 => match first_character(content) {
                Some(character) => (Element::Character(character), character.len_utf8()),
                None => (Element::Unit((*first).into()), 1),
            },
            _ => {
                emit((*first).into());
                content = rest;
                continue;
            }
        };
        content = &content[length..];
        match (element, size) {
            (Element::Character(wide), 1) => {
                wide.encode_utf8(&mut [0; 4]).bytes().for_each(|u| emit(u.into()))
            }
            (Element::Character(wide), 2) => {
                wide.encode_utf16(&mut [0; 2]).iter().for_each(|u| emit((*u).into()))
            }
            (Element::Character(wide), _) => emit(wide.into()),
            (Element::Unit(unit), _) => {
                let mask = u32::MAX >> (32 - 8 * u32::from(size));
                if unit > u64::from(mask) {
                    diagnostics.report(Diagnostic::violation(
                        Warning::Overflow,
                        token,
                        "escape sequence out of range",
                    ));
                }
                emit(unit as u32 & mask);
            }
        }
    }
    Ok(())
}

enum Element {
    /// Encoded as the literal's encoding asks.
    Character(char),
    /// Stored as it is.
    Unit(u64),
}

/// The escape sequence that starts `text`, and its length.
fn escape(token: Token, text: &[u8], diagnostics: &mut Diagnostics) -> Result<(Element, usize), Reported> {
    let letter = text.get(1).copied().unwrap_or(b'\\');
    let unit = match letter {
        b'0'..=b'7' => {
            let (value, count) = digits(&text[1..], 8, 3);
            return Ok((Element::Unit(value), 1 + count));
        }
        b'x' => {
            return match digits(&text[2..], 16, usize::MAX) {
                (_, 0) => Err(diagnostics.error(token, "\\x is not followed by hexadecimal digits")),
                (value, count) => Ok((Element::Unit(value), 2 + count)),
            };
        }
        b'u' | b'U' => {
            let (character, length) = universal_character(text)
                .ok_or_else(|| diagnostics.error(token, "invalid universal character name"))?;
            return Ok((Element::Character(character), length));
        }
        b'a' => 7,
        b'b' => 8,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 11,
        b'f' => 12,
        b'r' => b'\r',
        b'e' | b'E' => 27,
        b'\\' | b'\'' | b'"' | b'?' | b'(' | b'[' | b'{' | b'%' => letter,
        _ => {
            let message = format!("unknown escape sequence '\\{}'", letter.escape_ascii());
            diagnostics.report(Diagnostic::violation(Warning::UnknownEscapeSequence, token, message));
            letter
        }
    };
    Ok((Element::Unit(unit.into()), text.len().min(2)))
}

/// The value and count of up to `limit` leading digits. Overflow stays visible above bit 32.
fn digits(text: &[u8], radix: u32, limit: usize) -> (u64, usize) {
    let digits = text.iter().take(limit).map_while(|byte| char::from(*byte).to_digit(radix));
    digits.fold((0, 0), |(value, count), digit| {
        let next = (value & 0xffff_ffff) * u64::from(radix) + u64::from(digit);
        (next | u64::from(value >> 32 != 0) << 32, count + 1)
    })
}

/// The character of the `\uXXXX` or `\UXXXXXXXX` that starts `text`, and the length of that name.
pub(crate) fn universal_character(text: &[u8]) -> Option<(char, usize)> {
    let wanted = match text {
        [b'\\', b'u', ..] => 4,
        [b'\\', b'U', ..] => 8,
        _ => return None,
    };
    let (value, count) = digits(&text[2..], 16, wanted);
    char::from_u32(value as u32).filter(|_| count == wanted).map(|character| (character, 2 + count))
}

/// The UTF-8 character that starts `text`.
pub(crate) fn first_character(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// Appends `content` to `text` as a string literal.
pub(crate) fn quote(content: &str, text: &mut Vec<u8>) {
    text.push(b'"');
    for byte in content.bytes() {
        match byte {
            b'"' | b'\\' => text.extend([b'\\', byte]),
            ..b' ' => text.extend(format!("\\{byte:03o}").bytes()),
            _ => text.push(byte),
        }
    }
    text.push(b'"');
}
