//! The functions of the `printf` and `scanf` families, and the directives of their formats.
//!
//! Built-in declarations, `-Wformat`, the simplification of calls and the tailoring of the library all ask here.

use core::ops::Range;

/// The two kinds of format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// That of `printf`.
    Print,
    /// That of `scanf`.
    Scan,
}

/// What a function writes to or reads from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Standard output or input.
    Standard,
    /// The stream that is its first argument.
    Stream,
    /// A string.
    String,
    /// A string whose size follows it.
    BoundedString,
    /// A descriptor or a new string, which ISO C does not have.
    Other,
}

/// A function that takes a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Formatter {
    /// The kind of its format.
    pub family: Family,
    /// Where the text goes or comes from.
    pub channel: Channel,
    /// Whether the values come in a `va_list`.
    pub takes_list: bool,
    /// Whether the format is a wide string.
    pub is_wide: bool,
    /// Whether it is a function of `_FORTIFY_SOURCE`, such as `__printf_chk`.
    pub is_checked: bool,
}

impl Formatter {
    /// The library's function of this name.
    pub fn named(name: &[u8]) -> Option<Self> {
        let checked = name.strip_suffix(b"_chk").and_then(|name| name.strip_prefix(b"__"));
        let (family, prefix) = match checked.unwrap_or(name).strip_suffix(b"printf") {
            Some(prefix) => (Family::Print, prefix),
            None => (Family::Scan, name.strip_suffix(b"scanf")?),
        };
        let listed = prefix.strip_prefix(b"v");
        let channel = match (listed.unwrap_or(prefix), family) {
            (b"" | b"w", _) => Channel::Standard,
            (b"f" | b"fw", _) => Channel::Stream,
            (b"sn" | b"sw", Family::Print) => Channel::BoundedString,
            (b"s" | b"sw", _) => Channel::String,
            (b"d" | b"as", Family::Print) => Channel::Other,
            _ => return None,
        };
        let (takes_list, is_wide) = (listed.is_some(), prefix.ends_with(b"w"));
        Some(Self { family, channel, takes_list, is_wide, is_checked: checked.is_some() })
    }

    /// Where the arguments that only a checked function has start, and how many they are.
    pub fn checking_arguments(self) -> (u8, u8) {
        match self.channel {
            Channel::Standard => (0, 1),
            Channel::Stream | Channel::Other => (1, 1),
            Channel::String => (1, 2),
            Channel::BoundedString => (2, 2),
        }
    }

    /// Which argument is the format, from 0.
    pub fn format_index(self) -> u8 {
        let (start, count) = self.checking_arguments();
        start + if self.is_checked { count } else { 0 }
    }
}

/// How a width or a precision is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    /// In the format.
    Digits,
    /// By an `int` before the value.
    Star,
}

/// One `%` and what belongs to it.
#[derive(Clone, Debug)]
pub struct Directive<'text> {
    /// Where it lies in the format.
    pub range: Range<usize>,
    /// Its flags. For `scanf`, the `*` that stores nothing is one.
    pub flags: &'text [u8],
    /// Its field width.
    pub width: Option<Amount>,
    /// Its precision.
    pub precision: Option<Amount>,
    /// Whether `scanf` allocates the string.
    pub allocates: bool,
    /// The length modifier, such as `ll`. All those that give a number of bits are `w`.
    pub length: &'text [u8],
    /// `None` if the format ends first, and `$` where an argument is numbered.
    pub conversion: Option<u8>,
}

/// The directives of a format.
#[derive(Clone, Debug)]
pub struct Directives<'text> {
    family: Family,
    text: &'text [u8],
    offset: usize,
}

const DIGITS: &[u8] = b"0123456789";

impl<'text> Directives<'text> {
    /// Starts on `text`, which has no terminator.
    pub fn new(family: Family, text: &'text [u8]) -> Self {
        Self { family, text, offset: 0 }
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.text.get(self.offset) == Some(&byte);
        self.offset += usize::from(is_next);
        is_next
    }

    /// Passes the run of bytes that are in `set`.
    fn run_of(&mut self, set: &[u8]) -> &'text [u8] {
        let rest = &self.text[self.offset..];
        let run = &rest[..rest.iter().take_while(|byte| set.contains(byte)).count()];
        self.offset += run.len();
        run
    }

    /// Passes `byte` and all before it; if there is none, the rest.
    fn past(&mut self, byte: u8) -> Option<()> {
        let found = self.text[self.offset..].iter().position(|&other| other == byte);
        self.offset = found.map_or(self.text.len(), |found| self.offset + found + 1);
        found.map(|_| ())
    }

    fn amount(&mut self) -> Option<Amount> {
        if self.family == Family::Scan || !self.eat(b'*') {
            return (!self.run_of(DIGITS).is_empty()).then_some(Amount::Digits);
        }
        let after_star = self.offset;
        self.run_of(DIGITS);
        if self.text.get(self.offset) != Some(&b'$') {
            self.offset = after_star;
        }
        Some(Amount::Star)
    }

    fn conversion(&mut self) -> Option<u8> {
        let letter = *self.text.get(self.offset)?;
        self.offset += 1;
        if letter == b'[' && self.family == Family::Scan {
            // The first member may be a bracket itself.
            self.eat(b'^');
            self.eat(b']');
            self.past(b']')?;
        }
        Some(letter)
    }
}

impl<'text> Iterator for Directives<'text> {
    type Item = Directive<'text>;

    fn next(&mut self) -> Option<Self::Item> {
        self.past(b'%')?;
        let (start, is_scan) = (self.offset - 1, self.family == Family::Scan);
        let flags = self.run_of(if is_scan { b"*'I" } else { b"-+ #0'I" });
        let width = self.amount();
        let precision = (!is_scan && self.eat(b'.')).then(|| self.amount().unwrap_or(Amount::Digits));
        let allocates = is_scan && self.eat(b'm');
        let length = if self.eat(b'w') {
            self.eat(b'f');
            self.run_of(DIGITS);
            b"w"
        } else {
            self.run_of(b"hlLqjzZt")
        };
        let conversion = self.conversion();
        Some(Directive { range: start..self.offset, flags, width, precision, allocates, length, conversion })
    }
}
