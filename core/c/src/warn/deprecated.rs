//! Uses of what is marked `deprecated` or `unavailable`.

use alloc::format;

use embcc_base::{Diagnostic, Name, Position, Span, Warning};

use super::{Advice, Analysis};
use crate::tree::{ExprId, ExprKind};

impl Analysis<'_> {
    /// A name that designates a function, a static object or a member.
    #[inline]
    pub fn designated(&mut self, name: Name, span: Span, place: ExprId) {
        if self.facts.has_deprecated {
            let declared = match self.body[place].kind {
                ExprKind::Global(global) => self.unit.globals[global].position,
                ExprKind::Member(_, member) => self.types().member(member).position,
                _ => return,
            };
            self.check_deprecated(name, span, declared, self.advice_on(place));
        }
    }

    /// An enumeration constant, which was declared at `declared`.
    #[inline]
    pub fn mentioned(&mut self, name: Name, span: Span, declared: Position) {
        if self.facts.has_deprecated {
            self.check_deprecated(name, span, declared, self.facts.advice_at((Some(name), declared)));
        }
    }

    /// The name of a deprecated type, in a declaration that has the advice `own`. As in GCC, what is on its way
    /// out may use what is too.
    pub fn deprecated_type(&mut self, name: Name, span: Span, declared: Position, own: Advice) {
        let advice = self.facts.advice_at((Some(name), declared));
        if own.deprecated.is_none() || advice.is_unavailable && !own.is_unavailable {
            self.check_deprecated(name, span, declared, advice);
        }
    }

    fn check_deprecated(&mut self, name: Name, span: Span, declared: Position, advice: Advice) {
        let Some(reason) = advice.deprecated.map(|reason| self.text(reason)) else { return };
        let state = if advice.is_unavailable { "unavailable" } else { "deprecated" };
        let message =
            format!("'{}' is {state}{}{reason}", self.text(name), if reason.is_empty() { "" } else { ": " });
        let diagnostic = match advice.is_unavailable {
            true => Diagnostic::error(span, message),
            false => Diagnostic::warning(Warning::DeprecatedDeclarations, span, message),
        };
        self.report(diagnostic.with_note(declared, "it is declared here"));
    }
}
