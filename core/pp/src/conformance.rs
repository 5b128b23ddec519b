//! What `-pedantic` reports: extensions, and features that are newer than the chosen standard.
//!
//! Both are always accepted. The parser reports its own through here too, so that the wording and the silence
//! under `__extension__` and in the macros of system headers are settled once.

use alloc::format;
use alloc::string::String;

use embcc_base::{Diagnostic, Span, Warning};

use crate::{Preprocessor, Standard, Token, TokenKind};

impl Preprocessor<'_> {
    /// Notes the use of `what`, which no standard has.
    #[inline]
    pub fn extension(&mut self, span: impl Into<Span>, what: &str) {
        if self.options.pedantic {
            self.report_pedantic(Warning::Pedantic, span.into(), format_args!("ISO C does not allow {what}"));
        }
    }

    /// Notes the use of `what`, which `first` was the first standard to have.
    #[inline]
    pub fn since(&mut self, first: Standard, span: impl Into<Span>, what: &str) {
        self.since_as(Warning::Pedantic, first, span, what);
    }

    /// Like [`Self::since`], for a feature whose warning has a name of its own.
    #[inline]
    pub fn since_as(&mut self, option: Warning, first: Standard, span: impl Into<Span>, what: &str) {
        if self.options.pedantic && self.options.standard < first {
            let message = format_args!("ISO C does not allow {what} before {}", first.name());
            self.report_pedantic(option, span.into(), message);
        }
    }

    /// Notes the use of `what`, which `removed` was the first standard to lack.
    #[inline]
    pub fn until(&mut self, removed: Standard, span: impl Into<Span>, what: &str) {
        if self.options.pedantic && self.options.standard >= removed {
            let message = format_args!("ISO C does not allow {what} since {}", removed.name());
            self.report_pedantic(Warning::Pedantic, span.into(), message);
        }
    }

    /// Notes a string literal of `length` code units, which may be more than every compiler must take.
    pub fn note_string_length(&mut self, span: impl Into<Span>, length: u64) {
        let most = if self.options.standard < Standard::C99 { 509 } else { 4095 };
        if self.options.pedantic && length > most {
            let message = format_args!("the string has {length} characters, but ISO C promises only {most}");
            self.report_pedantic(Warning::OverlengthStrings, span.into(), message);
        }
    }

    /// Notes what is new or not standard in the spelling of a valid number.
    #[inline]
    pub fn note_number(&mut self, token: Token) {
        if self.options.pedantic {
            self.note_number_spelling(token);
        }
    }

    #[cold]
    fn note_number_spelling(&mut self, token: Token) {
        let text = self.shown(token).to_ascii_lowercase();
        let is_hexadecimal = text.starts_with("0x");
        let is_float = text.contains(['.', if is_hexadecimal { 'p' } else { 'e' }]);
        let in_digits = |letter: char| {
            letter.is_ascii_digit()
                || "'.+-e".contains(letter)
                || is_hexadecimal && !is_float && letter.is_ascii_hexdigit()
        };
        let digits = text
            .rsplit(['p', 'x'])
            .next()
            .filter(|_| is_hexadecimal)
            .or(text.strip_prefix("0b"))
            .unwrap_or(&text);
        match digits.trim_start_matches(in_digits) {
            "" | "u" | "l" | "ul" | "lu" | "f" => {}
            "ll" | "ull" | "llu" => self.since_as(Warning::LongLong, Standard::C99, token, "'long long'"),
            "wb" | "uwb" | "wbu" => self.since(Standard::C23, token, "the suffix 'wb'"),
            suffix if suffix.starts_with('f') && !suffix.contains(['i', 'j']) => {
                self.since(Standard::C23, token, "this suffix");
            }
            _ => self.extension(token, "this suffix"),
        }
        if text.starts_with("0b") {
            self.since(Standard::C23, token, "binary constants");
        } else if is_hexadecimal && is_float {
            self.since(Standard::C99, token, "hexadecimal floating constants");
        }
    }

    /// Notes what is new or not standard in a character constant or string literal.
    #[inline]
    pub fn note_quoted(&mut self, token: Token) {
        if self.options.pedantic {
            self.note_escapes(token);
        }
    }

    #[cold]
    fn note_escapes(&mut self, token: Token) {
        let text = self.context.names.bytes(token.name).to_vec();
        let mut rest = &text[..];
        while let Some(backslash) = memchr::memchr(b'\\', rest) {
            rest = &rest[backslash..];
            match (rest.get(1), crate::quoted::universal_character(rest)) {
                (Some(b'e' | b'E' | b'(' | b'[' | b'{' | b'%'), _) => {
                    self.extension(token, "this escape sequence")
                }
                (_, Some((letter, _))) if letter < '\u{a0}' && !"$@`".contains(letter) => {
                    self.since(Standard::C23, token, "a universal name for a basic character");
                }
                (_, Some(_)) => self.since(Standard::C99, token, "universal character names"),
                _ => {}
            }
            rest = rest.get(2..).unwrap_or_default();
        }
    }

    #[cold]
    pub(crate) fn note_directive(&mut self, name: Token) {
        match name.spelling(&self.context.names) {
            b"warning" => self.since(Standard::C23, name, "#warning"),
            b"include_next" | b"ident" | b"sccs" => self.extension(name, &format!("#{}", self.shown(name))),
            _ if name.kind == TokenKind::Number || self.expander.argument_tokens.is_empty() => {}
            _ => self.extension(name, "a directive among the arguments of a macro"),
        }
    }

    /// Turns `-pedantic` on or off, as `__extension__` does.
    #[inline]
    pub fn set_pedantic(&mut self, pedantic: bool) {
        self.options.pedantic = pedantic;
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn report_pedantic(&mut self, option: Warning, span: Span, message: core::fmt::Arguments) {
        if !self.stopped && !self.context.sources.is_written_in_system(span.start) {
            self.violation(option, span, format!("{message}"));
        }
    }

    /// Reports the warning named `option`, which ISO C demands.
    #[cold]
    pub(crate) fn violation(&mut self, option: Warning, span: impl Into<Span>, message: String) {
        self.context.diagnostics.report(Diagnostic::violation(option, span, message));
    }
}
