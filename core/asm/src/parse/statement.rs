//! Assembly has no one set of tokens: `1b`, `.text.foo-bar` and `%st(1)` are each read by whoever expects them.
//! So a statement is a cursor over bytes, which always rests on something other than a space.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::saved;

use super::Parsed;
use crate::Stream;

/// A problem in a piece of assembly text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextError {
    /// Where in the text it is.
    pub offset: usize,
    /// What is wrong.
    pub message: String,
}

impl TextError {
    /// A problem at `offset`.
    #[cold]
    pub fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }

    /// Of two ways to read a statement, the problem of the one that got farther; the earlier one's in a tie.
    #[must_use]
    pub fn or_farther(self, earlier: Option<Self>) -> Self {
        earlier.filter(|earlier| earlier.offset >= self.offset).unwrap_or(self)
    }
}

/// Room for a word in lower case.
pub(super) type Keyword = smallvec::SmallVec<[u8; 32]>;

/// What precedes a colon.
pub(super) enum Label<'text> {
    Named(Cow<'text, [u8]>),
    Numeric(&'text [u8]),
}

/// One statement without its comments, and the stream that it writes to.
pub struct Statement<'text> {
    text: &'text [u8],
    offset: usize,
    /// Where instructions go.
    pub stream: &'text mut Stream,
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | 0x80..)
}

/// The length of the string or character constant that starts `text`, or else 1. Neither passes the line's end.
pub(super) fn quoted_length(text: &[u8]) -> usize {
    let is_in_line = |index: usize| text.get(index).is_some_and(|byte| !b"\n\r".contains(byte));
    let after_character =
        |index: usize| index + 1 + usize::from(text[index] == b'\\' && is_in_line(index + 1));
    let mut end = 1;
    match text[0] {
        b'"' => {
            while is_in_line(end) && text[end] != b'"' {
                end = after_character(end);
            }
            if !is_in_line(end) {
                end = saved::hidden_quote(&text[..end]).unwrap_or(end);
            }
        }
        b'\'' if is_in_line(1) => end = after_character(1),
        _ => return 1,
    }
    end + usize::from(text.get(end) == Some(&text[0]))
}

impl<'text> Statement<'text> {
    pub(crate) fn new(text: &'text [u8], stream: &'text mut Stream) -> Self {
        let mut statement = Self { text, offset: 0, stream };
        statement.advance(0);
        statement
    }

    /// Where the cursor is, for an error or for [`Statement::rewind`].
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Returns to an earlier offset.
    pub fn rewind(&mut self, offset: usize) {
        self.offset = offset;
    }

    /// Whether it comes from an assembly file, rather than from an `asm` statement.
    pub fn is_in_file(&self) -> bool {
        self.stream.parser.is_in_file
    }

    /// What has not been read.
    pub fn remaining(&self) -> &'text [u8] {
        &self.text[self.offset..]
    }

    /// Whether everything has been read.
    pub fn is_at_end(&self) -> bool {
        self.offset == self.text.len()
    }

    /// Reads `length` bytes and the spaces after them.
    pub(super) fn advance(&mut self, length: usize) -> &'text [u8] {
        let (taken, rest) = self.remaining().split_at(length);
        self.offset = self.text.len() - rest.trim_ascii_start().len();
        taken
    }

    /// Reads the bytes that `belongs` accepts.
    pub fn take_while(&mut self, belongs: impl Fn(u8) -> bool) -> &'text [u8] {
        self.advance(self.remaining().iter().take_while(|&&byte| belongs(byte)).count())
    }

    /// Reads all that remains.
    pub fn rest(&mut self) -> &'text [u8] {
        self.advance(self.remaining().len()).trim_ascii_end()
    }

    /// Reads `byte` if it is next.
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.remaining().first() == Some(&byte);
        if is_next {
            self.advance(1);
        }
        is_next
    }

    /// Reads `byte`, which must be next.
    pub fn expect(&mut self, byte: u8) -> Parsed {
        if self.eat(byte) { Ok(()) } else { Err(self.unexpected(&format!("'{}'", char::from(byte)))) }
    }

    /// Checks that everything has been read.
    pub fn expect_end(&self) -> Parsed {
        if self.is_at_end() { Ok(()) } else { Err(self.unexpected("the end of the statement")) }
    }

    /// The error for finding something other than `expected`.
    pub fn unexpected(&self, expected: &str) -> TextError {
        let rest = self.remaining();
        let length = rest.iter().take(40).take_while(|&&byte| is_name_byte(byte)).count();
        let message = match (rest.first(), length) {
            (None, _) => format!("expected {expected}"),
            (Some(byte), 0) => format!("expected {expected}, not '{}'", byte.escape_ascii()),
            _ => format!("expected {expected}, not '{}'", String::from_utf8_lossy(&rest[..length])),
        };
        TextError::new(self.offset.min(self.text.trim_ascii_end().len()), message)
    }

    /// Reads the letters, digits, dots, dollars and underscores that are next, if any.
    pub fn word(&mut self) -> &'text [u8] {
        self.take_while(is_name_byte)
    }

    /// Reads a word, and returns it in lower case.
    pub(super) fn keyword<'buffer>(&mut self, buffer: &'buffer mut Keyword) -> &'buffer [u8] {
        buffer.extend_from_slice(self.word());
        buffer.make_ascii_lowercase();
        buffer
    }

    /// Reads the name of a symbol, which may be quoted.
    pub fn name(&mut self) -> Parsed<Cow<'text, [u8]>> {
        match self.remaining() {
            [b'"', ..] => self.string().map(Cow::Owned),
            [first, ..] if is_name_byte(*first) && !first.is_ascii_digit() => Ok(Cow::Borrowed(self.word())),
            _ => Err(self.unexpected("a name")),
        }
    }

    /// Reads a label and its colon, if they are next.
    pub(super) fn label(&mut self) -> Option<Label<'text>> {
        let start = self.offset;
        let label = match *self.remaining().first()? {
            b'0'..=b'9' => Some(Label::Numeric(self.take_while(|byte| byte.is_ascii_digit()))),
            _ => self.name().ok().map(Label::Named),
        };
        let label = label.filter(|_| self.eat(b':'));
        if label.is_none() {
            self.offset = start;
        }
        label
    }

    /// Reads a string in double quotes.
    pub fn string(&mut self) -> Parsed<Vec<u8>> {
        let text = self.remaining();
        if !text.starts_with(b"\"") {
            return Err(self.unexpected("a string"));
        }
        let (start, length) = (self.offset, quoted_length(text));
        let unterminated = || TextError::new(start, "unterminated string");
        let content = text[1..length].strip_suffix(b"\"").ok_or_else(unterminated)?;
        let (mut rest, mut bytes) = (content, Vec::new());
        while let [first, after @ ..] = rest {
            if *first == b'\\' && !saved::is_trail_byte(content, content.len() - rest.len()) {
                bytes.push(character(&mut rest).ok_or_else(unterminated)?);
            } else {
                bytes.push(*first);
                rest = after;
            }
        }
        self.advance(length);
        Ok(bytes)
    }

    /// Reads `'c`, with or without a closing quote.
    pub(super) fn character_constant(&mut self) -> Parsed<u8> {
        let mut rest = &self.remaining()[1..];
        let byte = character(&mut rest).ok_or_else(|| TextError::new(self.offset, "expected a character"))?;
        self.advance(self.remaining().len() - rest.strip_prefix(b"'").unwrap_or(rest).len());
        Ok(byte)
    }

    /// Reads items separated by commas, up to the end of the statement. There may be none.
    pub fn list(&mut self, mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        let mut has_more = !self.is_at_end();
        while has_more {
            item(self)?;
            has_more = self.eat(b',');
        }
        Ok(())
    }
}

/// Takes one character, which may be an escape, from the front of `text`.
fn character(text: &mut &[u8]) -> Option<u8> {
    let first = *text.split_off_first()?;
    if first != b'\\' {
        return Some(first);
    }
    let (radix, most_digits) = match text {
        [b'0'..=b'7', ..] => (8, 3),
        [b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit() => {
            text.split_off_first();
            (16, usize::MAX)
        }
        _ => {
            let letter = *text.split_off_first()?;
            let known = b"btnvfr".iter().position(|&known| known == letter);
            return Some(known.map_or(letter, |index| 8 + index as u8));
        }
    };
    let digits = text.iter().take(most_digits).map_while(|&digit| char::from(digit).to_digit(radix));
    let (value, count) =
        digits.fold((0u32, 0), |(value, count), digit| ((value * radix + digit) & 0xff, count + 1));
    *text = &text[count..];
    Some(value as u8)
}
