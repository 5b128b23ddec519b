//! Where a token ends and what kind it is, in text that has no line splices.
//!
//! The lexer, `##` and the text output all ask this one question.

use crate::quoted::{first_character, universal_character};
use crate::{Options, Standard, TokenKind};

/// Where dialects differ in how text falls into tokens.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Syntax {
    /// `$` is no letter, and a lone quote takes nothing with it.
    pub assembler: bool,
    /// `1'000`, and `u8'a'`.
    pub is_c23: bool,
    /// `u"a"`, `U'a'` and `u8"a"` are a name and a literal.
    pub lacks_unicode_prefixes: bool,
    /// `//` opens no comment before `*`, and `1p+1` is three tokens.
    pub is_strictly_before_c99: bool,
    pub lacks_digraphs: bool,
    /// `-pedantic` is to report the first `//` comment of the unit.
    pub reports_line_comment: bool,
}

impl Syntax {
    pub fn of(options: &Options) -> Self {
        let strictly_before = |standard| options.strict && options.standard < standard && !options.assembler;
        Self {
            assembler: options.assembler,
            is_c23: options.standard >= Standard::C23 && !options.assembler,
            lacks_unicode_prefixes: strictly_before(Standard::C11) || options.standard < Standard::C99,
            is_strictly_before_c99: strictly_before(Standard::C99),
            lacks_digraphs: strictly_before(Standard::C95),
            reports_line_comment: options.pedantic && options.standard < Standard::C99,
        }
    }
}

/// What starts at some place in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Token(TokenKind),
    Digraph(TokenKind),
    /// The two bytes that open a comment.
    BlockComment,
    LineComment,
}

/// Whether each byte is a letter, a digit or `_`.
static IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// The end of the run of letters, digits and underscores at `offset`.
#[inline(always)]
pub(crate) fn skip_ascii_word(text: &[u8], mut offset: usize) -> usize {
    while let Some(byte) = text.get(offset)
        && IS_WORD_BYTE[usize::from(*byte)]
    {
        offset += 1;
    }
    offset
}

/// The length of the run of letters, digits and underscores that starts `window`, if it ends inside it.
#[inline(always)]
pub(crate) fn word_length<const SIZE: usize>(window: &[u8; SIZE]) -> Option<usize> {
    (1..SIZE).find(|index| !IS_WORD_BYTE[usize::from(window[*index])])
}

/// The shape and length of what starts `text`, which is not white space.
#[inline(always)]
pub(crate) fn scan(text: &[u8], syntax: Syntax) -> (Shape, usize) {
    let (kind, length) = match text {
        [] => (TokenKind::End, 0),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_length(text, syntax)),
        [b'"' | b'\'', ..] => quoted(text, 0, syntax.assembler),
        _ => match scan_punctuator(text) {
            Some((Shape::Digraph(_), _)) if syntax.lacks_digraphs => {
                (single_punctuator(text[0]).unwrap_or(TokenKind::Other), 1)
            }
            Some(punctuator) => return punctuator,
            None => word(text, syntax),
        },
    };
    (Shape::Token(kind), length)
}

/// Like [`scan`], for punctuators and comments alone.
#[inline(always)]
pub(crate) fn scan_punctuator(text: &[u8]) -> Option<(Shape, usize)> {
    use TokenKind::*;
    let (kind, length) = match text {
        [b'/', b'*', ..] => return Some((Shape::BlockComment, 2)),
        [b'/', b'/', ..] => return Some((Shape::LineComment, 2)),
        [b'%', b':', b'%', b':', ..] => return Some((Shape::Digraph(HashHash), 4)),
        [b'%', b':', ..] => return Some((Shape::Digraph(Hash), 2)),
        [b'%', b'>', ..] => return Some((Shape::Digraph(RightBrace), 2)),
        [b'<', b'%', ..] => return Some((Shape::Digraph(LeftBrace), 2)),
        [b'<', b':', ..] => return Some((Shape::Digraph(LeftBracket), 2)),
        [b':', b'>', ..] => return Some((Shape::Digraph(RightBracket), 2)),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'<', b'<', b'=', ..] => (LessLessEqual, 3),
        [b'>', b'>', b'=', ..] => (GreaterGreaterEqual, 3),
        [b'-', b'>', ..] => (Arrow, 2),
        [b'+', b'+', ..] => (PlusPlus, 2),
        [b'-', b'-', ..] => (MinusMinus, 2),
        [b'&', b'&', ..] => (AmpersandAmpersand, 2),
        [b'|', b'|', ..] => (PipePipe, 2),
        [b'<', b'<', ..] => (LessLess, 2),
        [b'>', b'>', ..] => (GreaterGreater, 2),
        [b'#', b'#', ..] => (HashHash, 2),
        [b'<', b'=', ..] => (LessEqual, 2),
        [b'>', b'=', ..] => (GreaterEqual, 2),
        [b'=', b'=', ..] => (EqualEqual, 2),
        [b'!', b'=', ..] => (BangEqual, 2),
        [b'+', b'=', ..] => (PlusEqual, 2),
        [b'-', b'=', ..] => (MinusEqual, 2),
        [b'*', b'=', ..] => (StarEqual, 2),
        [b'/', b'=', ..] => (SlashEqual, 2),
        [b'%', b'=', ..] => (PercentEqual, 2),
        [b'&', b'=', ..] => (AmpersandEqual, 2),
        [b'|', b'=', ..] => (PipeEqual, 2),
        [b'^', b'=', ..] => (CaretEqual, 2),
        _ => (single_punctuator(*text.first()?)?, 1),
    };
    Some((Shape::Token(kind), length))
}

/// The punctuator that `byte` is by itself.
#[inline(always)]
pub(crate) const fn single_punctuator(byte: u8) -> Option<TokenKind> {
    Some(match byte {
        b'(' => TokenKind::LeftParen,
        b')' => TokenKind::RightParen,
        b'[' => TokenKind::LeftBracket,
        b']' => TokenKind::RightBracket,
        b'{' => TokenKind::LeftBrace,
        b'}' => TokenKind::RightBrace,
        b',' => TokenKind::Comma,
        b';' => TokenKind::Semicolon,
        b'?' => TokenKind::Question,
        b'~' => TokenKind::Tilde,
        b'.' => TokenKind::Dot,
        b':' => TokenKind::Colon,
        b'+' => TokenKind::Plus,
        b'-' => TokenKind::Minus,
        b'*' => TokenKind::Star,
        b'/' => TokenKind::Slash,
        b'%' => TokenKind::Percent,
        b'&' => TokenKind::Ampersand,
        b'|' => TokenKind::Pipe,
        b'^' => TokenKind::Caret,
        b'!' => TokenKind::Bang,
        b'<' => TokenKind::Less,
        b'>' => TokenKind::Greater,
        b'=' => TokenKind::Equal,
        b'#' => TokenKind::Hash,
        _ => return None,
    })
}

/// An identifier, a literal with a prefix, or a stray character.
#[cold]
fn word(text: &[u8], syntax: Syntax) -> (TokenKind, usize) {
    let is_prefix = |prefix: &[u8]| match (prefix, text.get(prefix.len())) {
        (b"L", Some(b'"' | b'\'')) => true,
        (b"u8", Some(b'\'')) => syntax.is_c23,
        (b"u" | b"U" | b"u8", Some(b'"' | b'\'')) => !syntax.lacks_unicode_prefixes,
        _ => false,
    };
    match &text[..skip_word(text, 0, syntax.assembler)] {
        [] => (TokenKind::Other, first_character(text).map_or(1, char::len_utf8)),
        prefix if is_prefix(prefix) => quoted(text, prefix.len(), syntax.assembler),
        word => (TokenKind::Identifier, word.len()),
    }
}

#[inline]
fn skip_word(text: &[u8], mut offset: usize, assembler: bool) -> usize {
    loop {
        offset = skip_ascii_word(text, offset);
        let extended = match text.get(offset) {
            Some(b'$') if !assembler => Some(('_', 1)),
            Some(b'\\') => universal_character(&text[offset..]).filter(|(letter, _)| !letter.is_ascii()),
            Some(0x80..) => first_character(&text[offset..]).map(|letter| (letter, letter.len_utf8())),
            _ => None,
        };
        match extended {
            Some((letter, _)) if offset == 0 && letter != '_' && !unicode_ident::is_xid_start(letter) => {
                return 0;
            }
            Some((letter, length)) if unicode_ident::is_xid_continue(letter) => offset += length,
            _ => return offset,
        }
    }
}

#[inline]
fn number_length(text: &[u8], syntax: Syntax) -> usize {
    let mut end = 0;
    loop {
        end = skip_word(text, end + 1, syntax.assembler);
        match text.get(end) {
            Some(b'.') => {}
            Some(b'+' | b'-') if matches!(text[end - 1], b'e' | b'E') && text[end - 2] != b'\'' => {}
            Some(b'+' | b'-') if matches!(text[end - 1], b'p' | b'P') && !syntax.is_strictly_before_c99 => {}
            Some(b'\'')
                if syntax.is_c23
                    && text.get(end + 1).is_some_and(|&next| IS_WORD_BYTE[usize::from(next)]) => {}
            _ => return end,
        }
    }
}

/// The literal whose opening quote is at `open`. One that meets a backslash at the end of its line stops
/// before it, so that the lexer sees the splice.
fn quoted(text: &[u8], open: usize, assembler: bool) -> (TokenKind, usize) {
    let quote = text[open];
    let mut end = open + 1;
    loop {
        match text.get(end) {
            Some(byte) if *byte == quote => {
                return (if quote == b'"' { TokenKind::String } else { TokenKind::Character }, end + 1);
            }
            Some(b'\\') if splice_length(text, end) > 0 => return (TokenKind::Other, end),
            Some(b'\\') if splice_length(text, end + 1) > 0 => return (TokenKind::Other, end + 1),
            Some(b'\\')
                if quote == b'"'
                    && !assembler
                    && embcc_base::saved::hides_quote(&text[open..end], &text[end + 1..]) =>
            {
                return (TokenKind::String, end + 2);
            }
            Some(b'\\') if end + 1 < text.len() => end += 2,
            None | Some(b'\n')
                if let Some(close) =
                    embcc_base::saved::hidden_quote(&text[open..end]).filter(|_| quote == b'"') =>
            {
                return (TokenKind::String, open + close + 1);
            }
            None | Some(b'\n') if assembler => return (TokenKind::Other, open + 1),
            None | Some(b'\n') => return (TokenKind::Other, end - usize::from(text[end - 1] == b'\r')),
            Some(_) => end += 1,
        }
    }
}

/// The length of the backslash, blanks and newline at `offset`; 0 if there is no splice.
pub(crate) fn splice_length(text: &[u8], offset: usize) -> usize {
    let Some([b'\\', rest @ ..]) = text.get(offset..) else { return 0 };
    let blanks = rest.iter().take_while(|byte| is_blank(**byte)).count();
    if rest.get(blanks) == Some(&b'\n') { blanks + 2 } else { 0 }
}

/// Where the splice starts whose newline is at `newline`, if that newline is spliced.
#[inline]
pub(crate) fn splice_start(text: &[u8], newline: usize) -> Option<usize> {
    text[..newline].iter().rposition(|byte| !is_blank(*byte)).filter(|last| text[*last] == b'\\')
}

/// White space within a line. NUL and the end-of-file mark of DOS count as such.
#[inline(always)]
pub(crate) const fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | 0x0b | 0x0c | 0x1a | 0)
}
