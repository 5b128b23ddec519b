//! Cuts the text form into tokens, and gives the parsers a cursor over them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::keywords::Keyword;

/// What is wrong with a text, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// From 1.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.line, self.column, self.message)
    }
}

pub(super) type Parsed<T> = Result<T, ParseError>;

const LINE_END: &str = "\n";

#[derive(Clone, Copy)]
struct Token<'text> {
    text: &'text str,
    line: u32,
    column: u32,
}

/// Every line that holds anything ends with a [`LINE_END`]; the last token is empty.
pub(super) struct Tokens<'text> {
    tokens: Vec<Token<'text>>,
    pub(super) index: usize,
}

/// The length of the token that opens `rest`: a word, a number, a string, any of those after a sigil, or
/// a mark.
fn token_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let start = usize::from(matches!(bytes, [b'@' | b'%' | b'$', ..] | [b'-', b'0'..=b'9', ..]));
    let mut end = start;
    if bytes.get(start) == Some(&b'"') {
        end += 1;
        while end < bytes.len() && bytes[end] != b'"' {
            end += if bytes[end] == b'\\' { 2 } else { 1 };
        }
        return bytes.len().min(end + 1);
    }
    let is_number = matches!(bytes, [b'0'..=b'9' | b'-', ..]);
    while let Some(&byte) = bytes.get(end) {
        let is_exponent_sign = is_number && byte == b'-' && end > start && bytes[end - 1] == b'e';
        if !is_word_byte(byte) && !is_exponent_sign {
            break;
        }
        end += 1;
    }
    match end {
        0 if rest.starts_with("->") => 2,
        0 => rest.chars().next().map_or(0, char::len_utf8),
        _ => end,
    }
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')
}

/// The bytes of a quoted string, whose escapes are those of [`slice::escape_ascii`].
pub(super) fn unquote(text: &str) -> Option<Vec<u8>> {
    let mut rest = text.strip_prefix('"')?.strip_suffix('"')?.bytes();
    let mut bytes = Vec::new();
    while let Some(byte) = rest.next() {
        bytes.push(match if byte == b'\\' { Some(rest.next()?) } else { None } {
            None => byte,
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b't') => b'\t',
            Some(b'x') => u8::from_str_radix(str::from_utf8(&[rest.next()?, rest.next()?]).ok()?, 16).ok()?,
            Some(other) => other,
        });
    }
    Some(bytes)
}

/// A decimal number with an optional sign, or the bits of a hexadecimal one.
pub(super) fn integer(text: &str) -> Option<i128> {
    match text.strip_prefix("0x") {
        Some(digits) => u128::from_str_radix(digits, 16).ok().map(|bits| bits as i128),
        None => text.parse().ok(),
    }
}

impl<'text> Tokens<'text> {
    pub(super) fn new(text: &'text str) -> Self {
        let mut tokens: Vec<Token<'_>> = Vec::new();
        let mut line = 0;
        for line_text in text.trim_start_matches('\u{feff}').lines() {
            line += 1;
            let mut rest = line_text.trim_start();
            let column = |rest: &str| (line_text.len() - rest.len()) as u32 + 1;
            while !rest.is_empty() && !rest.starts_with(';') {
                let (text, after) = rest.split_at(token_length(rest));
                tokens.push(Token { text, line, column: column(rest) });
                rest = after.trim_start();
            }
            if tokens.last().is_some_and(|last| last.line == line) {
                tokens.push(Token { text: LINE_END, line, column: column(rest) });
            }
        }
        tokens.push(Token { text: "", line: line + 1, column: 1 });
        Self { tokens, index: 0 }
    }

    pub(super) fn ahead(&self, distance: usize) -> &'text str {
        self.tokens.get(self.index + distance).map_or("", |token| token.text)
    }

    pub(super) fn peek(&self) -> &'text str {
        self.ahead(0)
    }

    pub(super) fn advance(&mut self) -> &'text str {
        let text = self.peek();
        self.index += usize::from(!text.is_empty());
        text
    }

    pub(super) fn skip_line(&mut self) {
        while !matches!(self.advance(), LINE_END | "") {}
    }

    pub(super) fn is_at_line_end(&self) -> bool {
        self.peek() == LINE_END
    }

    pub(super) fn end_line(&mut self) -> Parsed<()> {
        self.take("the end of the line", |text| (text == LINE_END).then_some(()))
    }

    /// An error at the next token.
    pub(super) fn error(&self, message: String) -> ParseError {
        let Token { line, column, .. } = self.tokens[self.index];
        ParseError { line, column, message }
    }

    pub(super) fn expected(&self, wanted: &str) -> ParseError {
        self.error(match self.peek() {
            LINE_END | "" => format!("expected {wanted} before the end of the line"),
            found => format!("expected {wanted}, found `{found}`"),
        })
    }

    /// Consumes the next token if `read` makes something of it.
    pub(super) fn try_take<T>(&mut self, read: impl FnOnce(&'text str) -> Option<T>) -> Option<T> {
        read(self.peek()).inspect(|_| _ = self.advance())
    }

    pub(super) fn take<T>(&mut self, wanted: &str, read: impl FnOnce(&'text str) -> Option<T>) -> Parsed<T> {
        self.try_take(read).ok_or_else(|| self.expected(wanted))
    }

    pub(super) fn accept(&mut self, text: &str) -> bool {
        self.try_take(|found| (found == text).then_some(())).is_some()
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.accept(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// What `read` parses after `word`, if that comes next.
    pub(super) fn after<T>(
        &mut self,
        word: &str,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        self.accept(word).then(|| read(self)).transpose()
    }

    pub(super) fn try_keyword<K: Keyword>(&mut self) -> Option<K> {
        self.try_take(K::from_word)
    }

    pub(super) fn keyword<K: Keyword>(&mut self, wanted: &str) -> Parsed<K> {
        self.take(wanted, K::from_word)
    }

    pub(super) fn number<T: TryFrom<i128>>(&mut self) -> Parsed<T> {
        self.take("a number in range", |text| integer(text)?.try_into().ok())
    }

    /// `+ N`, `- N` or nothing.
    pub(super) fn offset<T: TryFrom<i128> + Default>(&mut self) -> Parsed<T> {
        let sign = if self.accept("-") { -1 } else { i128::from(self.accept("+")) };
        if sign == 0 {
            return Ok(T::default());
        }
        self.take("an offset in range", |text| integer(text)?.checked_mul(sign)?.try_into().ok())
    }

    /// A number written straight after `prefix`, and below `limit`.
    pub(super) fn numbered(&mut self, prefix: &str, limit: usize) -> Parsed<u32> {
        let read =
            |text: &str| text.strip_prefix(prefix)?.parse().ok().filter(|number| (*number as usize) < limit);
        self.try_take(read).ok_or_else(|| self.expected(&format!("`{prefix}` with a known number")))
    }

    pub(super) fn bytes(&mut self) -> Parsed<Vec<u8>> {
        self.take("a string", unquote)
    }

    pub(super) fn string(&mut self) -> Parsed<String> {
        self.take("a string in UTF-8", |text| String::from_utf8(unquote(text)?).ok())
    }

    /// Steps to the next item of a list in parentheses, of which `count` have been read; false at its end.
    pub(super) fn has_item(&mut self, count: usize) -> Parsed<bool> {
        if count == 0 {
            self.expect("(")?;
        }
        let is_over = self.accept(")");
        if !is_over && count > 0 {
            self.expect(",")?;
        }
        Ok(!is_over)
    }

    /// A list in parentheses. `read` is told each item's index.
    pub(super) fn list<T>(&mut self, mut read: impl FnMut(&mut Self, usize) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while self.has_item(items.len())? {
            items.push(read(self, items.len())?);
        }
        Ok(items)
    }
}
