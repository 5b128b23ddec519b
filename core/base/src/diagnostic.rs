//! Diagnostics as data. Stages report them; only the driver turns them into text.

use alloc::string::String;
use alloc::vec::Vec;

use crate::Span;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The output is still made.
    Warning,
    /// No output is made.
    Error,
}

/// Something that explains a diagnostic, such as an earlier declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// Where it points; the default span points nowhere.
    pub span: Span,
    /// What it says.
    pub message: String,
}

/// One problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// Where it points; the default span points nowhere.
    pub span: Span,
    /// What is wrong, in lower case and without a full stop.
    pub message: String,
    /// For a warning, the name that follows `-W`.
    pub option: Option<&'static str>,
    /// Whether ISO C demands this warning, so that `-pedantic-errors` makes it an error.
    pub is_required: bool,
    /// Explanations, in order.
    pub notes: Vec<Note>,
}

impl Diagnostic {
    /// An error at `span`.
    pub fn error(span: impl Into<Span>, message: impl Into<String>) -> Self {
        let (span, message) = (span.into(), message.into());
        Self { severity: Severity::Error, span, message, option: None, is_required: false, notes: Vec::new() }
    }

    /// The warning named `option`, at `span`.
    pub fn warning(option: &'static str, span: impl Into<Span>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, option: Some(option), ..Self::error(span, message) }
    }

    /// The warning named `option`, about something that ISO C does not allow.
    pub fn violation(option: &'static str, span: impl Into<Span>, message: impl Into<String>) -> Self {
        Self { is_required: true, ..Self::warning(option, span, message) }
    }

    /// Adds a note.
    #[must_use]
    pub fn with_note(mut self, span: impl Into<Span>, message: impl Into<String>) -> Self {
        self.notes.push(Note { span: span.into(), message: message.into() });
        self
    }
}

/// Proof that an error has been reported, so that the caller only has to recover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reported;

/// The diagnostics of one unit or one link, in the order they were reported.
#[derive(Debug, Default)]
pub struct Diagnostics {
    reported: Vec<Diagnostic>,
    errors: u32,
}

impl Diagnostics {
    /// Records a diagnostic.
    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        self.errors += u32::from(diagnostic.severity == Severity::Error);
        self.reported.push(diagnostic);
        Reported
    }

    /// Records an error with no notes.
    #[cold]
    pub fn error(&mut self, span: impl Into<Span>, message: impl Into<String>) -> Reported {
        self.report(Diagnostic::error(span, message))
    }

    /// How many errors have been reported.
    #[inline]
    pub fn error_count(&self) -> u32 {
        self.errors
    }

    /// Everything reported.
    pub fn all(&self) -> &[Diagnostic] {
        &self.reported
    }
}
