//! Reading a directive: the dispatch, and the directives too small for a file of their own.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Position, Reported, Warning};

use crate::conditional::Test;
use crate::token::spell;
use crate::{Encoding, Preprocessor, Standard, Token, TokenKind, decode_string};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Directive {
    Define,
    Undef,
    Include,
    IncludeNext,
    Embed,
    If(Test),
    Elif(Test),
    Else,
    Endif,
    Line,
    /// `# 12 "file"`, as `-E` writes it.
    LineMarker,
    Error,
    Warning,
    Pragma,
    /// `#ident` and `#sccs`, whose text the object does not keep.
    Ident,
    Null,
    Unknown,
}

impl Preprocessor<'_> {
    /// Reads the word after a `#`.
    pub(crate) fn directive_name(&mut self) -> (Directive, Token) {
        let token = self.lex();
        // In a skipped group of an older standard's program, they are not directives at all.
        let has_elifdef = !self.options.strict || self.options.standard >= Standard::C23;
        let directive = match token.kind {
            TokenKind::End => Directive::Null,
            TokenKind::Number if !self.options.assembler => Directive::LineMarker,
            _ => match token.spelling(&self.context.names) {
                b"define" => Directive::Define,
                b"undef" => Directive::Undef,
                b"include" => Directive::Include,
                b"include_next" => Directive::IncludeNext,
                b"embed" if !self.options.assembler => Directive::Embed,
                b"if" => Directive::If(Test::Expression),
                b"ifdef" => Directive::If(Test::Defined),
                b"ifndef" => Directive::If(Test::Undefined),
                b"elif" => Directive::Elif(Test::Expression),
                b"elifdef" if has_elifdef => Directive::Elif(Test::Defined),
                b"elifndef" if has_elifdef => Directive::Elif(Test::Undefined),
                b"else" => Directive::Else,
                b"endif" => Directive::Endif,
                b"line" => Directive::Line,
                b"error" => Directive::Error,
                b"warning" => Directive::Warning,
                b"pragma" => Directive::Pragma,
                b"ident" | b"sccs" => Directive::Ident,
                _ => Directive::Unknown,
            },
        };
        (directive, token)
    }

    /// Carries out the directive that `hash` opens; `false` if the line is ordinary text after all.
    #[inline(never)]
    pub(crate) fn directive(&mut self, hash: Token) -> bool {
        let bookmark = self.lexer.bookmark();
        self.lexer.in_directive = true;
        let (directive, name) = self.directive_name();
        if self.options.pedantic {
            self.note_directive(name);
        }
        // An error has been reported, and the rest of its line is passed over like any other.
        let _reported = match directive {
            Directive::Unknown if self.options.assembler => {
                self.lexer.return_to(bookmark);
                self.lexer.in_directive = false;
                return false;
            }
            Directive::Include | Directive::IncludeNext => {
                self.include_directive(directive == Directive::IncludeNext);
                return true;
            }
            Directive::Embed => {
                self.embed_directive(name);
                return true;
            }
            Directive::Pragma => {
                let tokens = self.rest_of_line(Self::lex);
                self.finish_directive();
                self.pragma(name, &tokens);
                return true;
            }
            Directive::Define => self.define_directive(),
            Directive::Undef => self.undef_directive(),
            Directive::If(test) => {
                self.if_directive(test, hash, name);
                Ok(())
            }
            Directive::Elif(_) | Directive::Else | Directive::Endif => self.end_taken_group(directive, name),
            Directive::Line => {
                let number = self.next_token();
                self.line_directive(number, false)
            }
            Directive::LineMarker => self.line_directive(name, true),
            Directive::Error => {
                let message = self.message(name);
                Err(self.error(name, message))
            }
            Directive::Warning => {
                let warning = Diagnostic::warning(Warning::Cpp, name, self.message(name));
                Err(self.context.diagnostics.report(warning))
            }
            Directive::Ident | Directive::Null => Ok(()),
            Directive::Unknown => Err(self.unknown_directive(name)),
        };
        self.finish_directive();
        true
    }

    /// Passes over what is left of the line, and returns to running text.
    pub(crate) fn finish_directive(&mut self) {
        self.discard_pending();
        self.lexer.skip_line(&mut self.context.diagnostics);
        self.lexer.in_directive = false;
    }

    pub(crate) fn rest_of_line(&mut self, next: fn(&mut Self) -> Token) -> Vec<Token> {
        core::iter::repeat_with(|| next(self)).take_while(|token| token.kind != TokenKind::End).collect()
    }

    pub(crate) fn expect_line_end(&mut self, directive: &str) {
        let is_expanded = matches!(directive, "include" | "line");
        let token = if is_expanded { self.next_token() } else { self.next_unexpanded() };
        if token.kind != TokenKind::End {
            let message = format!("extra tokens at the end of #{directive}");
            self.violation(Warning::ExtraTokens, token, message);
        }
    }

    /// The whole of an `#error` or `#warning`.
    fn message(&mut self, name: Token) -> String {
        let mut tokens = self.rest_of_line(Self::lex);
        tokens.insert(0, name);
        let mut text = alloc::vec![b'#'];
        spell(&tokens, &self.context.names, &mut text);
        String::from_utf8_lossy(&text).into()
    }

    fn line_directive(&mut self, number: Token, is_marker: bool) -> Result<(), Reported> {
        let digits = Some(self.shown(number)).filter(|_| number.kind == TokenKind::Number);
        let Some(line) = digits.and_then(|digits| digits.replace('\'', "").parse::<u32>().ok()) else {
            return Err(self.error(number, "#line takes a decimal line number"));
        };
        match line {
            _ if is_marker => {}
            0 | 0x8000_0000.. => self.extension(number, "a line number outside 1 to 2147483647"),
            0x8000.. => self.since(Standard::C99, number, "a line number above 32767"),
            _ => {}
        }
        let here = self.lexer.position();
        let mut is_system = self.context.sources.is_system(here);
        let file = self.next_token();
        let path = if file.kind == TokenKind::End {
            self.presumed_line(here).0.into()
        } else if is_marker {
            let flags = self.rest_of_line(Self::next_token);
            is_system = flags.iter().any(|flag| flag.spelling(&self.context.names) == b"3");
            self.plain_string(file, "a file name")?
        } else {
            self.expect_line_end("line");
            self.plain_string(file, "a file name")?
        };
        self.finish_directive();
        self.context.sources.renumber(&mut self.lines, self.lexer.next_line(), &path, line, is_system);
        Ok(())
    }

    /// The content of a string literal that stands for `what`.
    pub(crate) fn plain_string(&mut self, token: Token, what: &str) -> Result<String, Reported> {
        if token.kind != TokenKind::String || Encoding::of(token, &self.context.names) != Encoding::Plain {
            return Err(self.error(token, format!("expected {what} in double quotes")));
        }
        let mut bytes = Vec::new();
        decode_string(token, Encoding::Plain, self.options.data_model, self.context, &mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    /// The path and line that `position` is said to have.
    pub(crate) fn presumed_line(&mut self, position: Position) -> (&str, u32) {
        self.context.sources.line(&mut self.lines, position).unwrap_or(("", 0))
    }
}
