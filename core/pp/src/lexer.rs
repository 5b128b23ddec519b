//! Tokens from the bytes of one file.
//!
//! Nine tokens in ten take a short path that knows only the commonest sorts.
//!
//! A line splice may fall anywhere but seldom falls inside a token. So tokens are scanned in place as if there
//! were none, and only one that ends at a backslash is scanned again from a copy without splices.

use alloc::boxed::Box;
use alloc::vec::Vec;

use embcc_base::{Context, Diagnostic, Diagnostics, Interner, Name, Position, SourceText, Warning};

use crate::quoted::universal_character;
use crate::scan::{
    Shape, Syntax, is_blank, scan, scan_punctuator, single_punctuator, skip_ascii_word, splice_length,
    splice_start, word_length,
};
use crate::shared::Replay;
use crate::token::flag;
use crate::{Token, TokenKind};

/// What the first byte says about a token.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Blank,
    Newline,
    Letter,
    Digit,
    /// A punctuator that no longer token starts with.
    Lone(TokenKind),
    /// A punctuator that may go on.
    Operator(TokenKind),
    Other,
}

static STARTS: [Start; 256] = {
    let mut table = [Start::Other; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = match (byte, single_punctuator(byte)) {
            (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' | b'?' | b'~', Some(kind)) => {
                Start::Lone(kind)
            }
            (_, Some(kind)) => Start::Operator(kind),
            (b'\n', _) => Start::Newline,
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => Start::Letter,
            (b'0'..=b'9', _) => Start::Digit,
            _ if is_blank(byte) => Start::Blank,
            _ => Start::Other,
        };
        byte += 1;
    }
    table
};

/// A place that a [`Lexer`] can return to.
#[derive(Clone, Copy)]
pub(crate) struct Bookmark {
    offset: usize,
    flags: u8,
}

pub(crate) struct Lexer {
    text: SourceText,
    start: Position,
    offset: usize,
    /// Flags that the next token gets whatever precedes it.
    flags: u8,
    syntax: Syntax,
    /// While set, the end of the line reads as [`TokenKind::End`] and is not passed.
    pub in_directive: bool,
    /// The tokens of the text, if another unit has found them already.
    pub replay: Option<Box<Replay>>,
}

impl Lexer {
    /// Reads `text`, whose first byte has the position `start`.
    pub fn new(text: SourceText, start: Position, syntax: Syntax) -> Self {
        Self { text, start, offset: 0, flags: flag::LINE_START, syntax, in_directive: false, replay: None }
    }

    /// Reads text that is in no file, as the rest of a directive.
    pub fn detached(text: Vec<u8>) -> Self {
        Self { flags: 0, in_directive: true, ..Self::new(text.into(), Position::NONE, Syntax::default()) }
    }

    /// Reads nothing.
    pub fn exhausted() -> Self {
        Self::new(SourceText::Embedded(&[]), Position::NONE, Syntax::default())
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { offset: self.offset, flags: self.flags }
    }

    pub fn return_to(&mut self, bookmark: Bookmark) {
        (self.offset, self.flags) = (bookmark.offset, bookmark.flags);
    }

    #[inline]
    pub fn position(&self) -> Position {
        Position(self.start.0 + self.offset as u32)
    }

    /// Where the next line starts, given that this one has been read.
    pub fn next_line(&self) -> Position {
        Position(self.start.0 + self.text.len().min(self.offset + 1) as u32)
    }

    /// Reads the next token if it is of the commonest sorts: a short word that has been seen before, or a plain
    /// punctuator. Otherwise it passes only white space. It looks through a window of fixed
    /// size, so it needs few registers and no bounds checks.
    #[inline(always)]
    pub fn next_common(&mut self, names: &Interner) -> Option<Token> {
        if let Some(replay) = &mut self.replay {
            return replay.expected(self.offset, self.in_directive).map(|token| self.pass(token));
        }
        let text = &*self.text;
        let mut name = Name::from_u32(0);
        let (kind, length) = loop {
            let window = text.get(self.offset..)?.first_chunk::<{ Interner::WINDOW }>()?;
            let follower = || STARTS[usize::from(window[1])];
            let (kind, length) = match STARTS[usize::from(window[0])] {
                Start::Lone(kind) => break (kind, 1),
                Start::Letter => (TokenKind::Identifier, word_length(window)?),
                Start::Digit => (TokenKind::Number, word_length(window)?),
                Start::Blank => {
                    self.flags |= flag::SPACE_BEFORE;
                    self.offset += 1;
                    continue;
                }
                Start::Newline if !self.in_directive => {
                    let others = u128::from_le_bytes(*window) ^ u128::from_le_bytes(*b"\n               ");
                    let length = others.trailing_zeros() as usize / 8;
                    self.flags = flag::LINE_START | if length > 1 { flag::SPACE_BEFORE } else { 0 };
                    self.offset += length;
                    continue;
                }
                Start::Operator(kind)
                    if matches!(follower(), Start::Blank | Start::Letter | Start::Lone(_)) =>
                {
                    break (kind, 1);
                }
                Start::Operator(_) => match scan_punctuator(window) {
                    Some((Shape::Token(kind), length))
                        if kind != TokenKind::Dot && window[length] != b'\\' =>
                    {
                        break (kind, length);
                    }
                    _ => return None,
                },
                _ => return None,
            };
            match (STARTS[usize::from(window[length])], kind) {
                (Start::Other, _) => return None,
                (Start::Operator(TokenKind::Dot | TokenKind::Plus | TokenKind::Minus), TokenKind::Number) => {
                    return None;
                }
                _ => name = names.find_short(window, length)?,
            }
            break (kind, length);
        };
        let (position, flags) = (self.position(), core::mem::take(&mut self.flags));
        self.offset += length;
        Some(Token { kind, flags, length: length as u16, name, position })
    }

    /// Moves past a recorded token, and gives it its position in the unit.
    #[inline(always)]
    fn pass(&mut self, token: Token) -> Token {
        (self.offset, self.flags) = (token.position.0 as usize + usize::from(token.length), 0);
        Token { position: Position(self.start.0 + token.position.0), ..token }
    }

    #[inline(never)]
    pub fn next(&mut self, context: &mut Context) -> Token {
        self.next_common(&context.names).unwrap_or_else(|| self.next_of_any_sort(context))
    }

    #[inline(never)]
    pub fn next_of_any_sort(&mut self, context: &mut Context) -> Token {
        if let Some(replay) = &mut self.replay
            && let Some(token) = replay.find(self.offset, self.in_directive, &mut context.names)
        {
            return self.pass(token);
        }
        let text = &*self.text;
        let mut flags = core::mem::take(&mut self.flags);
        let mut start = self.offset;
        let mut name = Name::from_u32(0);
        let (kind, end) = loop {
            let Some(byte) = text.get(start) else { break (TokenKind::End, start) };
            match STARTS[usize::from(*byte)] {
                Start::Newline if self.in_directive => break (TokenKind::End, start),
                space @ (Start::Blank | Start::Newline) => {
                    flags = if space == Start::Blank { flags | flag::SPACE_BEFORE } else { flag::LINE_START };
                    start += 1;
                    continue;
                }
                Start::Letter => {
                    let end = skip_ascii_word(text, start + 1);
                    if text.get(end).is_some_and(|next| STARTS[usize::from(*next)] != Start::Other) {
                        name = context.names.intern(&text[start..end]);
                        break (TokenKind::Identifier, end);
                    }
                }
                _ => {}
            }
            let (mut shape, length) = scan(&text[start..], self.syntax);
            let mut end = start + length;
            // `..`, `%:%` and `1'` are no tokens, so `.`, `%:` and numbers look one byte further.
            let looks_further =
                matches!(shape, Shape::Token(TokenKind::Dot | TokenKind::Number) | Shape::Digraph(_));
            let meets_backslash =
                text.get(end) == Some(&b'\\') || looks_further && text.get(end + 1) == Some(&b'\\');
            let has_spelling = matches!(shape, Shape::Token(kind) if kind.has_spelling());
            if meets_backslash || has_spelling && is_unusual(shape) {
                if let splice @ 1.. = splice_length(text, start) {
                    start += splice;
                    continue;
                }
                (shape, end, name) = scan_across_splices(text, start, self.syntax, context);
            } else if has_spelling {
                name = context.names.intern(&text[start..end]);
            }
            match shape {
                Shape::Token(kind) => break (kind, end),
                Shape::Digraph(kind) => {
                    flags |= flag::DIGRAPH;
                    break (kind, end);
                }
                Shape::BlockComment => {
                    let end = self.block_comment_end(start, end, &mut context.diagnostics);
                    start = self.past_comment(start, end, &mut context.diagnostics);
                }
                Shape::LineComment if self.is_division(end) => break (TokenKind::Slash, start + 1),
                Shape::LineComment => {
                    let position = Position(self.start.0 + start as u32);
                    if self.syntax.reports_line_comment && !context.sources.is_system(position) {
                        report_line_comment(position, &mut context.diagnostics);
                    }
                    start = self.past_comment(start, line_end(text, end), &mut context.diagnostics);
                }
            }
            flags |= flag::SPACE_BEFORE;
        };
        self.offset = end;
        let length = u16::try_from(end - start).unwrap_or(u16::MAX);
        Token { kind, flags, length, name, position: Position(self.start.0 + start as u32) }
    }

    /// Whether the `//` that ends at `end` is two slashes, as it can be in a valid program of C89.
    #[inline]
    fn is_division(&self, end: usize) -> bool {
        self.syntax.is_strictly_before_c99 && self.text.get(end) == Some(&b'*')
    }

    /// The token that [`next`](Self::next) would give. It is reported about only when it is really read.
    pub fn peek(&mut self, context: &mut Context) -> Token {
        let (bookmark, diagnostics) = (self.bookmark(), core::mem::take(&mut context.diagnostics));
        let token = self.next(context);
        self.return_to(bookmark);
        context.diagnostics = diagnostics;
        token
    }

    /// Reads the `<name>` or `"name"` that starts at `first`, a token just read, and returns it with its
    /// delimiters. Comments and escapes mean nothing in it.
    pub fn header_name(&mut self, first: Position) -> Option<Vec<u8>> {
        let mut bytes = logical_bytes(&self.text, (first.0 - self.start.0) as usize);
        let (open, _) = bytes.next()?;
        let close = match open {
            b'<' => b'>',
            b'"' => b'"',
            _ => return None,
        };
        let mut name = alloc::vec![open];
        for (byte, end) in bytes.take_while(|(byte, _)| *byte != b'\n') {
            name.push(byte);
            if byte == close {
                self.offset = end;
                return Some(name);
            }
        }
        None
    }

    /// Moves to the end of the line without making tokens.
    pub fn skip_line(&mut self, diagnostics: &mut Diagnostics) {
        let text = &*self.text;
        // Quotes matter only on a line that may hold a comment.
        let found = memchr::memchr2(b'\n', b'/', &text[self.offset..]).map(|index| self.offset + index);
        self.offset = match found {
            None => text.len(),
            Some(end) if text[end] == b'\n' && splice_start(text, end).is_none() => end,
            Some(_) => self.line_end_past_comments(diagnostics),
        };
    }

    fn line_end_past_comments(&self, diagnostics: &mut Diagnostics) -> usize {
        let text = &*self.text;
        let mut offset = self.offset;
        let mut quote = None;
        let logical_byte = |offset| logical_bytes(text, offset).next();
        loop {
            let is_plain = |byte: &&u8| !matches!(byte, b'\n' | b'"' | b'\'' | b'/' | b'\\');
            offset += text[offset..].iter().take_while(is_plain).count();
            let Some((byte, end)) = logical_byte(offset) else { return text.len() };
            offset = match (byte, quote, logical_byte(end)) {
                (b'\n', ..) => return end - 1,
                (b'\\', Some(_), Some((escaped, after))) if escaped != b'\n' => after,
                (b'/', None, Some((b'*', after))) => self.block_comment_end(end - 1, after, diagnostics),
                (b'/', None, Some((b'/', after))) if !self.is_division(after) => {
                    return line_end(text, after);
                }
                (b'\'', None, _) if self.syntax.is_c23 && ends_in_number(&text[..end - 1]) => end,
                (b'"' | b'\'', ..) if quote.is_none_or(|open| open == byte) => {
                    quote = quote.xor(Some(byte));
                    end
                }
                _ => end,
            };
        }
    }

    /// From within a line, passes lines until it has read the `#` of a directive; `false` if the file ends.
    pub fn skip_to_directive(&mut self, context: &mut Context) -> bool {
        loop {
            self.skip_line(&mut context.diagnostics);
            // Only a line with one of these can be a directive or open a comment.
            let rest = &self.text[self.offset..];
            let Some(found) = memchr::memchr3(b'#', b'%', b'/', rest) else {
                self.offset = self.text.len();
                return false;
            };
            let mut newlines = memchr::memrchr_iter(b'\n', &rest[..found]);
            self.offset += newlines.find(|newline| splice_start(rest, *newline).is_none()).unwrap_or(0);
            let line = &self.text[self.offset + 1..];
            let indent = line.iter().take_while(|byte| is_blank(**byte)).count();
            let may_be_directive = matches!(line.get(indent), Some(b'#' | b'%' | b'/' | b'\\'));
            self.offset += 1 + indent;
            if may_be_directive && self.next(context).kind == TokenKind::Hash {
                return true;
            }
        }
    }

    /// Checks the comment from `start` to `end`, and gives `end`.
    #[inline(always)]
    fn past_comment(&self, start: usize, end: usize, diagnostics: &mut Diagnostics) -> usize {
        if diagnostics.policy.wants(Warning::Comment) {
            crate::warnings::check_comment(
                &self.text[start..end],
                Position(self.start.0 + start as u32),
                diagnostics,
            );
        }
        end
    }

    /// The end of the comment that opens at `start` and whose content starts at `content`.
    fn block_comment_end(&self, start: usize, content: usize, diagnostics: &mut Diagnostics) -> usize {
        let text = &self.text[content..];
        // Comments hold many stars and few slashes.
        for slash in memchr::memchr_iter(b'/', text) {
            let mut end = slash;
            while text[..end].ends_with(b"\n")
                && let Some(backslash) = splice_start(text, end - 1)
            {
                end = backslash;
            }
            if text[..end].ends_with(b"*") {
                return content + slash + 1;
            }
        }
        diagnostics.error(Position(self.start.0 + start as u32), "unterminated comment");
        self.text.len()
    }
}

/// Reports a `//` comment, unless one has been reported in the unit.
#[cold]
fn report_line_comment(position: Position, diagnostics: &mut Diagnostics) {
    const MESSAGE: &str = "ISO C does not allow '//' comments before C99";
    if diagnostics.all().iter().all(|earlier| earlier.message != MESSAGE) {
        diagnostics.report(Diagnostic::violation(Warning::Pedantic, position, MESSAGE));
    }
}

/// Whether a token that missed the fast path may hold a universal character name or start with a splice.
#[inline(always)]
fn is_unusual(shape: Shape) -> bool {
    matches!(shape, Shape::Token(TokenKind::Identifier | TokenKind::Other))
}

/// Whether the last word of `text` starts with a digit, so that a quote after it is a separator.
fn ends_in_number(text: &[u8]) -> bool {
    // Looking no further keeps a long line linear.
    let word =
        text.iter().rev().take(256).take_while(|byte| byte.is_ascii_alphanumeric() || b"_'".contains(byte));
    word.last().is_some_and(u8::is_ascii_digit)
}

/// The first newline from `offset` that is not spliced, or the end of the text.
fn line_end(text: &[u8], offset: usize) -> usize {
    let mut newlines = memchr::memchr_iter(b'\n', &text[offset..]).map(|index| offset + index);
    let is_text = |backslash| embcc_base::saved::takes_a_trail_byte(&text[offset.min(backslash)..backslash]);
    newlines.find(|newline| splice_start(text, *newline).is_none_or(is_text)).unwrap_or(text.len())
}

/// The bytes from `offset` without splices, each with the offset that follows it.
fn logical_bytes(text: &[u8], mut offset: usize) -> impl Iterator<Item = (u8, usize)> {
    core::iter::from_fn(move || {
        while let splice @ 1.. = splice_length(text, offset) {
            offset += splice;
        }
        offset += 1;
        Some((*text.get(offset - 1)?, offset))
    })
}

/// The shape, end and spelling of the token at `start`.
#[cold]
fn scan_across_splices(
    text: &[u8],
    start: usize,
    syntax: Syntax,
    context: &mut Context,
) -> (Shape, usize, Name) {
    /// The furthest that scanning looks past a token: a `\UXXXXXXXX` that turns out to be no letter.
    const LOOKAHEAD: usize = 10;
    let mut line = logical_bytes(text, start).map(|(byte, _)| byte).take_while(|byte| *byte != b'\n').fuse();
    let mut copy = Vec::new();
    let mut wanted = 32;
    let (shape, length) = loop {
        copy.extend(line.by_ref().take(wanted - copy.len()));
        let (shape, length) = scan(&copy, syntax);
        let is_open_quote =
            shape == Shape::Token(TokenKind::Other) && matches!(copy[length - 1], b'"' | b'\'');
        if copy.len() < wanted || length + LOOKAHEAD < wanted && !is_open_quote {
            break (shape, length);
        }
        wanted *= 2;
    };
    let end = logical_bytes(text, start).take(length).last().map_or(start, |(_, end)| end);
    (shape, end, intern_spelling(shape, &copy[..length], context))
}

/// Interns a token's text. An identifier's universal character names become UTF-8, so both forms are one name.
pub(crate) fn intern_spelling(shape: Shape, mut text: &[u8], context: &mut Context) -> Name {
    if shape != Shape::Token(TokenKind::Identifier) || !text.contains(&b'\\') {
        return context.names.intern(text);
    }
    let mut spelling = Vec::new();
    while let [byte, rest @ ..] = text {
        if let Some((letter, length)) = universal_character(text) {
            spelling.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
            text = &text[length..];
        } else {
            spelling.push(*byte);
            text = rest;
        }
    }
    context.names.intern(&spelling)
}
