//! `#pragma GCC diagnostic`, which changes the levels of warnings from its place on.
//!
//! It is passed on like any other pragma as well, so that the text of `-E` keeps it.

use alloc::format;

use embcc_base::{Context, Diagnostic, Severity, Warning, WarningPragma};

use crate::{Preprocessor, Token};

impl Preprocessor<'_> {
    /// Obeys a pragma if it is this one.
    pub(crate) fn diagnostic_pragma(&mut self, introducer: Token, tokens: &[Token]) {
        let Context { names, sources, diagnostics } = &mut *self.context;
        let word = |index: usize| tokens.get(index).map_or(&[][..], |token| token.spelling(names));
        if !matches!((word(0), word(1)), (b"GCC" | b"clang", b"diagnostic")) {
            return;
        }
        let option =
            str::from_utf8(word(3)).ok().and_then(|text| text.strip_prefix("\"-W")?.strip_suffix('"'));
        let set = |level: Option<Severity>| {
            let (name, is_on) = Warning::parse_name(option?)?;
            Some(WarningPragma::Set(name, level.filter(|_| is_on)))
        };
        let (pragma, start) = match word(2) {
            b"push" => (Some(WarningPragma::Push), introducer.position),
            // In a macro, it must wait for the end of the arguments, which lie after the macro's name.
            b"pop" if introducer.position.is_expanded() => (Some(WarningPragma::Pop), self.lexer.position()),
            b"pop" => (Some(WarningPragma::Pop), introducer.position),
            b"ignored" => (set(None), introducer.position),
            b"warning" => (set(Some(Severity::Warning)), introducer.position),
            b"error" | b"fatal" => (set(Some(Severity::Error)), introducer.position),
            b"ignored_attributes" => return,
            _ => (None, introducer.position),
        };
        let (culprit, problem) = match (pragma, option) {
            (Some(pragma), _) => return diagnostics.policy.apply(pragma, start, sources),
            _ if word(0) == b"clang" => return,
            (None, Some(name)) if Warning::parse_name(name).is_none() => {
                (tokens[3], format!("unknown warning '-W{name}'"))
            }
            _ => (tokens[1], "malformed '#pragma GCC diagnostic' is ignored".into()),
        };
        diagnostics.report(Diagnostic::warning(Warning::Pragmas, culprit, problem));
    }
}
