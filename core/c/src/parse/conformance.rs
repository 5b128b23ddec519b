//! How the program departs from the chosen standard.
//!
//! An extension or a newer feature is accepted, and mentioned only under `-pedantic`. A violation of a
//! constraint that old code relies on is a warning. `-pedantic-errors` makes errors of both.

use embcc_base::{Diagnostic, Span, Warning};
use embcc_pp::Standard;

use super::Parser;
use super::report::Shown;

impl Parser<'_> {
    /// Whether the standard is `first` or a later one.
    #[inline]
    pub(super) fn is_at_least(&self, first: Standard) -> bool {
        self.preprocessor.options().standard >= first
    }

    /// Whether checks that serve only `-pedantic` are worth making.
    #[inline]
    pub(super) fn is_pedantic(&self) -> bool {
        self.preprocessor.options().pedantic
    }

    /// Notes the use of `what`, which no standard has.
    #[inline]
    pub(super) fn extension(&mut self, span: impl Into<Span>, what: &str) {
        self.preprocessor.extension(span, what);
    }

    /// Notes the use of `what`, which `first` was the first standard to have.
    #[inline]
    pub(super) fn since(&mut self, first: Standard, span: impl Into<Span>, what: &str) {
        self.preprocessor.since(first, span, what);
    }

    /// Reports the warning that `-W` and `option` control, about something that ISO C does not allow.
    #[cold]
    #[inline(never)]
    pub(super) fn violation(
        &mut self,
        option: Warning,
        span: impl Into<Span>,
        template: &str,
        subjects: &[&dyn Shown],
    ) {
        let span = span.into();
        self.report(template, subjects, &|message| Diagnostic::violation(option, span, message));
    }
}
