//! `#if` and its kin. A group that is not taken is skipped by lines, without making tokens.
//!
//! A conditional that spans a whole file is remembered as its include guard, so the file is not read again.

use alloc::format;

use embcc_base::{Diagnostic, Name, Reported};

use crate::directive::Directive;
use crate::{Preprocessor, Standard, Token, TokenKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Test {
    Expression,
    Defined,
    Undefined,
}

/// An `#if` whose `#endif` has not come.
pub(crate) struct Conditional {
    opening: Token,
    was_taken: bool,
    has_else: bool,
    /// The macro of an `#ifndef` that starts its file and has had no other branch.
    guard: Option<Name>,
}

impl Preprocessor<'_> {
    pub(crate) fn if_directive(&mut self, test: Test, hash: Token, opening: Token) {
        let guard = if hash.position == self.file.first_token { self.guard_name(test) } else { None };
        let was_taken = self.evaluate_test(test, opening);
        self.file.conditionals.push(Conditional { opening, was_taken, has_else: false, guard });
        if !was_taken {
            self.skip_groups();
        }
    }

    /// The `NAME` of the coming `#ifndef NAME`, `#if !defined NAME` or `#if !defined(NAME)`.
    fn guard_name(&mut self, test: Test) -> Option<Name> {
        use TokenKind::{Bang, End, Identifier, LeftParen, RightParen};
        let (bookmark, diagnostics) = (self.lexer.bookmark(), core::mem::take(&mut self.context.diagnostics));
        let tokens: [Token; 6] = core::array::from_fn(|_| self.lex());
        self.lexer.return_to(bookmark);
        self.context.diagnostics = diagnostics;
        let is_defined = test == Test::Expression && tokens[1].name == self.known.defined;
        match tokens.map(|token| token.kind) {
            [Identifier, End, ..] if test == Test::Undefined => Some(tokens[0].name),
            [Bang, Identifier, Identifier, End, ..] if is_defined => Some(tokens[2].name),
            [Bang, Identifier, LeftParen, Identifier, RightParen, End] if is_defined => Some(tokens[3].name),
            _ => None,
        }
    }

    /// A test with an error in it is false.
    fn evaluate_test(&mut self, test: Test, directive: Token) -> bool {
        let result = if test == Test::Expression {
            self.evaluate_condition(directive)
        } else {
            self.macro_name().map(|name| {
                self.expect_line_end(if test == Test::Defined { "ifdef" } else { "ifndef" });
                self.is_defined(name.name) == (test == Test::Defined)
            })
        };
        self.discard_pending();
        result.unwrap_or(false)
    }

    /// Meets an `#elif`, `#else` or `#endif` in running text.
    pub(crate) fn end_taken_group(&mut self, directive: Directive, name: Token) -> Result<(), Reported> {
        if self.file.conditionals.is_empty() {
            return Err(self.error(name, format!("#{} without #if", self.shown(name))));
        }
        if !self.next_group(directive, name) {
            self.skip_groups();
        }
        Ok(())
    }

    /// Acts on an `#elif`, `#else` or `#endif`, and tells whether the text after it is taken.
    fn next_group(&mut self, directive: Directive, name: Token) -> bool {
        let Some(mut conditional) = self.file.conditionals.pop() else { return true };
        if directive == Directive::Endif {
            self.expect_line_end("endif");
            if let Some(guard) = conditional.guard {
                self.finish_directive();
                if self.lexer.peek(self.context).kind == TokenKind::End {
                    self.headers[self.file.header].guard = Some(guard);
                }
            }
            return true;
        }
        if conditional.has_else {
            let error = Diagnostic::error(name, format!("#{} after #else", self.shown(name)));
            self.context
                .diagnostics
                .report(error.with_note(conditional.opening, "the conditional starts here"));
        }
        let is_taken = if let Directive::Elif(test) = directive {
            if test != Test::Expression && !conditional.was_taken {
                self.since(Standard::C23, name, "#elifdef and #elifndef");
            }
            !conditional.was_taken && self.evaluate_test(test, name)
        } else {
            self.expect_line_end("else");
            conditional.has_else = true;
            !conditional.was_taken
        };
        conditional.was_taken |= is_taken;
        conditional.guard = None;
        self.file.conditionals.push(conditional);
        is_taken
    }

    /// Skips to the next group of the innermost conditional that is taken, or past its end.
    fn skip_groups(&mut self) {
        let mut depth = 0u32;
        while self.lexer.skip_to_directive(self.context) {
            match self.directive_name() {
                (Directive::If(_), _) => depth += 1,
                (Directive::Endif, _) if depth > 0 => depth -= 1,
                (directive @ (Directive::Elif(_) | Directive::Else | Directive::Endif), name)
                    if depth == 0 && self.next_group(directive, name) =>
                {
                    return;
                }
                _ => {}
            }
        }
    }

    pub(crate) fn report_open_conditionals(&mut self) {
        while let Some(Conditional { opening, .. }) = self.file.conditionals.pop() {
            self.error(opening, format!("unterminated #{}", self.shown(opening)));
        }
    }
}
