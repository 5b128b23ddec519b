//! NASM's tokens. Lines stay text from the preprocessor to the parser, since macros join names by writing them
//! side by side; each stage cuts the tokens that it needs with [`split_token`].

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Parsed, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    End,
    Space,
    Name,
    Number,
    String,
    /// Any other byte.
    Sign,
}

const fn starts_name(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'.' | b'?' | b'@' | 0x80..)
}

static IS_IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = starts_name(byte as u8) || matches!(byte as u8, b'0'..=b'9' | b'$' | b'#' | b'~');
        byte += 1;
    }
    table
};

/// How many of the first bytes of `text` may be part of a name.
pub(super) fn name_length(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| IS_IN_NAME[usize::from(byte)]).count()
}

/// The first token of `text`, and what follows it.
pub(super) fn split_token(text: &[u8]) -> (Kind, &[u8], &[u8]) {
    let (kind, length) = match *text {
        [] => (Kind::End, 0),
        [first, ..] if first.is_ascii_whitespace() => {
            (Kind::Space, text.len() - text.trim_ascii_start().len())
        }
        [b'0'..=b'9', ..] | [b'$', b'0'..=b'9', ..] => (Kind::Number, number_length(text)),
        [b'$', first, ..] | [first, ..] if starts_name(first) => (Kind::Name, name_length(text)),
        [quote @ (b'\'' | b'"' | b'`'), ..] => {
            let mut end = 1;
            while text.get(end).is_some_and(|&byte| byte != quote) {
                end += 1 + usize::from(quote == b'`' && text[end] == b'\\');
            }
            (Kind::String, text.len().min(end + 1))
        }
        _ => (Kind::Sign, 1),
    };
    (kind, &text[..length], &text[length..])
}

pub(super) fn tokens(mut text: &[u8]) -> impl Iterator<Item = (Kind, &[u8])> {
    core::iter::from_fn(move || {
        let (kind, token, rest) = split_token(text);
        text = rest;
        (kind != Kind::End).then_some((kind, token))
    })
}

fn is_hexadecimal(number: &[u8]) -> bool {
    matches!(number, [b'$', ..] | [b'0', b'x' | b'X' | b'h' | b'H', ..])
}

fn number_length(text: &[u8]) -> usize {
    let exponent = if is_hexadecimal(text) { b'p' } else { b'e' };
    let belongs = |pair: &&[u8]| match pair[1] {
        b'+' | b'-' => pair[0].to_ascii_lowercase() == exponent,
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'),
    };
    1 + text.windows(2).take_while(belongs).count()
}

/// The value of an integer, whose radix is a letter before or after it. If it has both, the larger counts.
pub(super) fn integer(token: &[u8]) -> Option<i64> {
    let radix_of = |letter: u8| match letter.to_ascii_lowercase() {
        b'b' | b'y' => 2,
        b'o' | b'q' => 8,
        b'd' | b't' => 10,
        b'h' | b'x' => 16,
        _ => 0,
    };
    let prefixed = match token {
        [b'$', digits @ ..] => (16, digits),
        [b'0', letter, digits @ ..] if !digits.is_empty() => (radix_of(*letter), digits),
        _ => (0, token),
    };
    let suffixed = token.split_last().map_or((0, token), |(letter, digits)| (radix_of(*letter), digits));
    let (radix, digits) = match prefixed.0.cmp(&suffixed.0) {
        core::cmp::Ordering::Greater => prefixed,
        core::cmp::Ordering::Less => suffixed,
        core::cmp::Ordering::Equal => (10, token),
    };
    let append = |number: u64, digit: &u8| {
        number.checked_mul(radix.into())?.checked_add(char::from(*digit).to_digit(radix)?.into())
    };
    digits.iter().filter(|&&digit| digit != b'_').try_fold(0, append).map(|number| number as i64)
}

/// The bytes of a string. Only one in backquotes has escapes.
pub(super) fn unquote(token: &[u8]) -> Parsed<Vec<u8>> {
    let unterminated = || String::from("unterminated string");
    let mut rest = token[1..].strip_suffix(&token[..1]).ok_or_else(unterminated)?;
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'\\' || token[0] != b'`' {
            bytes.push(byte);
            continue;
        }
        let letter = *rest.first().ok_or_else(unterminated)?;
        let (skipped, radix, most) = match letter {
            b'0'..=b'7' => (0, 8, 3),
            b'x' | b'X' => (1, 16, 2),
            b'u' => (1, 16, 4),
            b'U' => (1, 16, 8),
            _ => (1, 10, 0),
        };
        let digits = rest[skipped..].iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
        let (value, count) = digits.fold((0, 0), |(value, count), digit| (value * radix + digit, count + 1));
        rest = &rest[skipped + count..];
        match letter {
            b'e' => bytes.push(0x1b),
            _ if count == 0 => bytes
                .push(b"abtnvfr".iter().position(|&known| known == letter).map_or(letter, |at| 7 + at as u8)),
            b'u' | b'U' => {
                let character =
                    char::from_u32(value).ok_or_else(|| format!("U+{value:X} is not a character"))?;
                bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
            }
            _ => bytes.push(value as u8),
        }
    }
    Ok(bytes)
}

/// A string that stands for `bytes`.
pub(super) fn quote(bytes: &[u8]) -> Vec<u8> {
    let mut token = Vec::from(*b"`");
    for &byte in bytes {
        match byte {
            b'`' | b'\\' | ..b' ' => token.extend(format!("\\x{byte:02x}").bytes()),
            _ => token.push(byte),
        }
    }
    token.push(b'`');
    token
}

/// Room for a keyword in lower case.
pub(super) type Keyword = smallvec::SmallVec<[u8; 24]>;

pub(super) fn lower_case(word: &[u8]) -> Keyword {
    let mut lower = Keyword::from_slice(word);
    lower.make_ascii_lowercase();
    lower
}

/// What remains of a line. It never starts with a space.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'line> {
    pub rest: &'line [u8],
}

impl<'line> Cursor<'line> {
    pub fn new(text: &'line [u8]) -> Self {
        Self { rest: text.trim_ascii() }
    }

    pub fn is_at_end(self) -> bool {
        self.rest.is_empty()
    }

    pub fn peek(self) -> (Kind, &'line [u8]) {
        let (kind, token, _) = split_token(self.rest);
        (kind, token)
    }

    pub fn advance(&mut self, length: usize) {
        self.rest = self.rest[length..].trim_ascii_start();
    }

    /// Reads the next token if it is of this kind.
    pub fn take(&mut self, wanted: Kind) -> Option<&'line [u8]> {
        let (kind, token) = self.peek();
        (kind == wanted).then(|| self.advance(token.len())).map(|()| token)
    }

    /// Reads `signs` if they are next.
    pub fn eat(&mut self, signs: &str) -> bool {
        self.rest.starts_with(signs.as_bytes()).then(|| self.advance(signs.len())).is_some()
    }

    /// Reads the next token if `table` has it.
    pub fn keyword<Item: Copy>(&mut self, table: &[(&str, Item)]) -> Option<Item> {
        let (_, token) = self.peek();
        super::look_up(table, token).inspect(|_| self.advance(token.len()))
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.keyword(&[(word, ())]).is_some()
    }

    /// Reads up to the next space.
    pub fn phrase(&mut self) -> &'line [u8] {
        let phrase = self.rest.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        self.advance(phrase.len());
        phrase
    }

    pub fn name(&mut self) -> Parsed<&'line [u8]> {
        self.take(Kind::Name).ok_or_else(|| self.unexpected("a name"))
    }

    pub fn string(&mut self) -> Parsed<Vec<u8>> {
        unquote(self.take(Kind::String).ok_or_else(|| self.unexpected("a string"))?)
    }

    pub fn expect(&mut self, signs: &str) -> Parsed {
        if self.eat(signs) { Ok(()) } else { Err(self.unexpected(&format!("'{signs}'"))) }
    }

    pub fn expect_end(self) -> Parsed {
        if self.is_at_end() { Ok(()) } else { Err(self.unexpected("the end of the line")) }
    }

    pub fn unexpected(self, expected: &str) -> String {
        match self.peek() {
            (Kind::End, _) => format!("expected {expected}"),
            (_, token) => format!("expected {expected}, not '{}'", text(&token[..token.len().min(40)])),
        }
    }
}
