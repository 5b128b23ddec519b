//! What `-pedantic` reports: extensions, and features that are newer than the chosen standard.
//!
//! Both are always accepted. The parser reports its own through here too, so that the wording and the silence
//! under `__extension__` and in the macros of system headers are settled once.

use alloc::format;
use alloc::string::String;

use embcc_base::{Diagnostic, Span, Warning};

use crate::{Preprocessor, Standard};

impl Preprocessor<'_> {
    /// Notes the use of `what`, which no standard has.
    #[inline]
    pub fn extension(&mut self, span: impl Into<Span>, what: &str) {
        if self.options.pedantic {
            self.report_pedantic(span.into(), format_args!("ISO C does not allow {what}"));
        }
    }

    /// Notes the use of `what`, which `first` was the first standard to have.
    #[inline]
    pub fn since(&mut self, first: Standard, span: impl Into<Span>, what: &str) {
        if self.options.pedantic && self.options.standard < first {
            let message = format_args!("ISO C does not allow {what} before {}", first.name());
            self.report_pedantic(span.into(), message);
        }
    }

    /// Notes the use of `what`, which `removed` was the first standard to lack.
    #[inline]
    pub fn until(&mut self, removed: Standard, span: impl Into<Span>, what: &str) {
        if self.options.pedantic && self.options.standard >= removed {
            let message = format_args!("ISO C does not allow {what} since {}", removed.name());
            self.report_pedantic(span.into(), message);
        }
    }

    /// Turns `-pedantic` on or off, as `__extension__` does, and tells what it was.
    pub fn set_pedantic(&mut self, pedantic: bool) -> bool {
        core::mem::replace(&mut self.options.pedantic, pedantic)
    }

    #[cold]
    #[inline(never)]
    fn report_pedantic(&mut self, span: Span, message: core::fmt::Arguments) {
        if !self.stopped && !self.context.sources.is_written_in_system(span.start) {
            self.violation(Warning::Pedantic, span, format!("{message}"));
        }
    }

    /// Reports the warning named `option`, which ISO C demands.
    #[cold]
    pub(crate) fn violation(&mut self, option: Warning, span: impl Into<Span>, message: String) {
        self.context.diagnostics.report(Diagnostic::violation(option, span, message));
    }
}
