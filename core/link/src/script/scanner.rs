//! The bytes of one script, taken as the parser asks.
//!
//! The language has no tokens of its own: `a-b*` is a pattern in one place and a broken expression in
//! another. So the parser says which kind of word it expects, and may step back.

use alloc::format;
use alloc::string::String;

use embcc_base::{Diagnostic, Position, Span};

pub type Parsed<T> = Result<T, Diagnostic>;

/// Which bytes a word may hold. Each allows all that those before it do.
#[derive(Clone, Copy)]
pub enum Spelling {
    /// A symbol, a keyword or a number.
    Symbol,
    /// A section or a region.
    Section,
    /// A path or a pattern.
    Path,
}

/// For each byte, the first [`Spelling`] that allows it. Every link scans a script, so this is a table.
static FIRST_SPELLING: [u8; 256] = {
    let (mut table, mut byte) = ([u8::MAX; 256], 0);
    while byte < table.len() {
        table[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | 0x80.. => Spelling::Symbol as u8,
            b'-' | b'/' | b'+' | b'~' | b'\\' | b'@' => Spelling::Section as u8,
            b':' | b'*' | b'?' | b'[' | b']' | b'!' | b'^' => Spelling::Path as u8,
            _ => u8::MAX,
        };
        byte += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub struct Scanner<'text> {
    text: &'text [u8],
    start: Position,
    /// Never at white space or at a whole comment.
    offset: usize,
    /// Where the last thing taken ends.
    taken_end: usize,
}

impl<'text> Scanner<'text> {
    pub fn new(text: &'text [u8], start: Position) -> Self {
        let mut scanner = Self { text, start, offset: 0, taken_end: 0 };
        scanner.take(if text.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 });
        scanner
    }

    #[inline]
    pub fn rest(&self) -> &'text [u8] {
        &self.text[self.offset..]
    }

    /// Takes `length` bytes, and skips what blanks and comments follow.
    pub fn take(&mut self, length: usize) -> &'text [u8] {
        let taken = &self.rest()[..length];
        self.offset += length;
        self.taken_end = self.offset;
        loop {
            self.offset += match self.rest() {
                [byte, ..] if byte.is_ascii_whitespace() => 1,
                rest @ [b'#', ..] => {
                    rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len())
                }
                [b'/', b'*', rest @ ..] if let Some(end) = rest.windows(2).position(|two| two == b"*/") => {
                    end + 4
                }
                _ => return taken,
            };
        }
    }

    pub fn position(&self) -> Position {
        Position(self.start.0 + self.offset as u32)
    }

    /// From `start` to the end of the last thing taken.
    pub fn span_from(&self, start: Position) -> Span {
        Span { start, length: (self.start.0 + self.taken_end as u32).saturating_sub(start.0) }
    }

    #[inline]
    pub fn sees(&self, text: &str) -> bool {
        let rest = self.rest();
        rest.first() == text.as_bytes().first() && rest.starts_with(text.as_bytes())
    }

    #[inline]
    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.sees(punctuation);
        if found {
            self.take(punctuation.len());
        }
        found
    }

    pub fn expect(&mut self, punctuation: &str) -> Parsed<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected(&format!("'{punctuation}'"))) }
    }

    /// The unquoted word that comes next, which may be empty.
    pub fn peek_word(&self, spelling: Spelling) -> &'text [u8] {
        let rest = self.rest();
        if rest.starts_with(b"/*") {
            return &[];
        }
        &rest[..rest
            .iter()
            .position(|byte| FIRST_SPELLING[usize::from(*byte)] > spelling as u8)
            .unwrap_or(rest.len())]
    }

    /// The word that comes next, if an opening parenthesis follows it.
    pub fn peek_call(&self) -> &'text [u8] {
        let mut ahead = *self;
        let word = ahead.take(self.peek_word(Spelling::Symbol).len());
        if ahead.rest().starts_with(b"(") { word } else { &[] }
    }

    /// Takes the word and the parenthesis that [`Self::peek_call`] saw.
    pub fn enter_call(&mut self) {
        self.take(self.peek_word(Spelling::Symbol).len());
        self.eat("(");
    }

    pub fn eat_call(&mut self, name: &str) -> bool {
        let found = self.sees(name) && self.peek_call().len() == name.len();
        if found {
            self.enter_call();
        }
        found
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.sees(keyword) && self.peek_word(Spelling::Symbol).len() == keyword.len() && self.eat(keyword)
    }

    /// A word, or the inside of a quoted string.
    pub fn word(&mut self, spelling: Spelling, description: &str) -> Parsed<&'text [u8]> {
        if let [b'"', inside @ ..] = self.rest() {
            let length = inside.iter().position(|byte| *byte == b'"');
            let length = length.ok_or_else(|| Diagnostic::error(self.position(), "unterminated string"))?;
            self.take(length + 2);
            return Ok(&inside[..length]);
        }
        match self.peek_word(spelling).len() {
            0 => Err(self.expected(description)),
            length => Ok(self.take(length)),
        }
    }

    #[cold]
    pub fn expected(&self, description: &str) -> Diagnostic {
        let word = self.peek_word(Spelling::Symbol);
        let message = match self.rest() {
            [] => format!("expected {description} at the end of the script"),
            [b'/', b'*', ..] => "unterminated comment".into(),
            [byte, ..] if word.is_empty() => {
                format!("expected {description} before '{}'", byte.escape_ascii())
            }
            _ => format!("expected {description} before '{}'", String::from_utf8_lossy(word)),
        };
        Diagnostic::error(Span { start: self.position(), length: word.len() as u32 }, message)
    }

    /// Refuses the keyword that comes next.
    #[cold]
    pub fn unsupported(&self) -> Diagnostic {
        let word = self.peek_word(Spelling::Symbol);
        let message = format!("{} is not supported in linker scripts", String::from_utf8_lossy(word));
        Diagnostic::error(Span { start: self.position(), length: word.len() as u32 }, message)
    }
}
