//! `#pragma` and `_Pragma`. The preprocessor carries out its own and passes the others on as tokens.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Name, Reported, Warning};

use crate::lexer::Lexer;
use crate::macros::{Form, Macro};
use crate::{Preprocessor, Token, TokenKind, quoted};

impl Preprocessor<'_> {
    pub(crate) fn pragma_operator(&mut self, operator: Token) {
        let operands = self.operands(operator, |_| true).unwrap_or_default();
        let [literal @ Token { kind: TokenKind::String, .. }] = operands[..] else {
            self.malformed_operator(operator, "a string literal");
            return;
        };
        let mut content = quoted::split(self.context.names.bytes(literal.name)).1;
        let mut text = Vec::new();
        while let [b'\\', byte @ (b'\\' | b'"'), rest @ ..] | [byte, rest @ ..] = content {
            text.push(*byte);
            content = rest;
        }
        let outer = core::mem::replace(&mut self.lexer, Lexer::detached(text));
        let mut tokens = self.rest_of_line(Self::lex);
        self.lexer = outer;
        for token in &mut tokens {
            (token.position, token.length) = (operator.position, operator.length);
        }
        self.pragma(operator, &tokens);
    }

    pub(crate) fn pragma(&mut self, introducer: Token, tokens: &[Token]) {
        self.diagnostic_pragma(introducer, tokens);
        let word =
            |index: usize| tokens.get(index).map_or(&[][..], |token| token.spelling(&self.context.names));
        match (word(0), word(1)) {
            (b"once", _) => self.headers.once.push(self.file.header),
            (b"push_macro", _) => {
                if let Ok(name) = self.quoted_macro_name(tokens) {
                    let current = self.macro_named(name);
                    self.macros.saved.push((name, current));
                }
            }
            (b"pop_macro", _) => {
                if let Ok(name) = self.quoted_macro_name(tokens)
                    && let Some(index) = self.macros.saved.iter().rposition(|saved| saved.0 == name)
                {
                    let (_, id) = self.macros.saved.remove(index);
                    self.macros.bind(name, id);
                }
            }
            (b"GCC", b"system_header") => self.become_system_header(),
            (b"GCC", b"poison") => self.poison(&tokens[2..]),
            (b"GCC", severity @ (b"warning" | b"error")) => {
                let is_error = severity == b"error";
                if let Ok(message) = self.pragma_string(&tokens[1..], "a message") {
                    let warning = Diagnostic::warning(Warning::PragmaMessages, tokens[1], message.clone());
                    self.context.diagnostics.report(if is_error {
                        Diagnostic::error(tokens[1], message)
                    } else {
                        warning
                    });
                }
            }
            (b"message", _) => {
                let operands = self.expanded(introducer, &tokens[1..]);
                self.pass_on(introducer, &[&tokens[..1], &operands].concat());
            }
            _ => self.pass_on(introducer, tokens),
        }
    }

    fn pass_on(&mut self, introducer: Token, tokens: &[Token]) {
        if !self.stopped {
            let pending = &mut self.expander.pending;
            pending.push(Token { kind: TokenKind::PragmaEnd, flags: 0, ..introducer });
            pending.extend(tokens.iter().rev().map(Token::painted));
            pending.push(Token { kind: TokenKind::Pragma, flags: 0, ..introducer });
        }
    }

    /// The string, with or without parentheses, after the first of `tokens`.
    fn pragma_string(&mut self, tokens: &[Token], what: &str) -> Result<String, Reported> {
        let operand = tokens[1..].iter().find(|token| token.kind != TokenKind::LeftParen);
        self.plain_string(*operand.unwrap_or(&tokens[0]), what)
    }

    fn quoted_macro_name(&mut self, tokens: &[Token]) -> Result<Name, Reported> {
        self.pragma_string(tokens, "a macro name").map(|name| self.context.names.intern(name.as_bytes()))
    }

    fn become_system_header(&mut self) {
        if !self.includers.is_empty() {
            let here = self.lexer.position();
            let (path, line) = self.presumed_line(here);
            let path = String::from(path);
            self.context.sources.renumber(&mut self.lines, here, &path, line, true);
        }
    }

    fn poison(&mut self, names: &[Token]) {
        let poisoned = self.macros.add(Macro::without_body(Form::Poisoned));
        self.macros.any_poisoned = true;
        for name in names {
            if name.kind == TokenKind::Identifier {
                self.macros.bind(name.name, Some(poisoned));
            } else {
                self.error(*name, "#pragma GCC poison takes identifiers");
            }
        }
    }
}
