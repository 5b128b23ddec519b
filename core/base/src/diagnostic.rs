//! Diagnostics as data. Stages report them; only the driver turns them into text.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{Span, Warning, WarningPolicy};

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Nothing is wrong: the source has asked for it, by `#pragma message`.
    Note,
    /// The output is still made.
    Warning,
    /// No output is made.
    Error,
}

impl Severity {
    /// What messages call it.
    pub fn word(self) -> &'static str {
        ["note", "warning", "error"][self as usize]
    }
}

/// Something that explains a diagnostic, such as an earlier declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// Where it points; the default span points nowhere.
    pub span: Span,
    /// What it says.
    pub message: String,
}

/// An edit that mends a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// The bytes to replace; none to insert.
    pub span: Span,
    /// What to put there.
    pub text: String,
    /// Whether the text is a guess at a misspelt name, which the message is to mention.
    pub is_guess: bool,
}

/// The number of a common kind of mistake, which `embcc --explain` tells more of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ErrorCode(u16);

impl ErrorCode {
    /// A name is not declared.
    pub const UNDECLARED: Self = Self(1);
    /// A `;` is missing.
    pub const NO_SEMICOLON: Self = Self(2);
    /// A value cannot be converted.
    pub const NO_CONVERSION: Self = Self(3);
    /// There is no such member.
    pub const NO_MEMBER: Self = Self(4);
    /// A type is incomplete.
    pub const INCOMPLETE: Self = Self(5);
    /// A call has the wrong number of arguments.
    pub const ARGUMENT_COUNT: Self = Self(6);
    /// Something cannot be modified.
    pub const NOT_ASSIGNABLE: Self = Self(7);
    /// A function can end without its value.
    pub const NO_RETURN: Self = Self(8);
    /// No input of a link defines a symbol.
    pub const UNDEFINED_SYMBOL: Self = Self(9);
    /// A header is not found.
    pub const NO_SUCH_HEADER: Self = Self(10);

    /// Reads a code such as `E0004`.
    pub fn parse(text: &str) -> Option<Self> {
        text.strip_prefix(['E', 'e'])?.parse().ok().map(Self)
    }
}

impl core::fmt::Display for ErrorCode {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(formatter, "E{:04}", self.0)
    }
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
    /// For a warning, its kind.
    pub option: Option<Warning>,
    /// Whether ISO C demands this warning, so that `-pedantic-errors` makes it an error.
    pub is_required: bool,
    /// The kind of mistake, if it is a common one.
    pub code: Option<ErrorCode>,
    /// The name, header or symbol that was not found.
    pub subject: Option<Box<str>>,
    /// The edit that mends it, if one is likely enough.
    pub fix: Option<Box<Fix>>,
    /// Explanations, in order.
    pub notes: Vec<Note>,
}

impl Diagnostic {
    /// An error at `span`.
    pub fn error(span: impl Into<Span>, message: impl Into<String>) -> Self {
        let (span, message) = (span.into(), message.into());
        Self {
            severity: Severity::Error,
            span,
            message,
            option: None,
            is_required: false,
            code: None,
            subject: None,
            fix: None,
            notes: Vec::new(),
        }
    }

    /// A warning at `span`.
    pub fn warning(option: Warning, span: impl Into<Span>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, option: Some(option), ..Self::error(span, message) }
    }

    /// A note that stands alone.
    pub fn note(span: impl Into<Span>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(span, message) }
    }

    /// The warning named `option`, about something that ISO C does not allow.
    pub fn violation(option: Warning, span: impl Into<Span>, message: impl Into<String>) -> Self {
        Self { is_required: true, ..Self::warning(option, span, message) }
    }

    /// Adds a note.
    #[must_use]
    pub fn with_note(mut self, span: impl Into<Span>, message: impl Into<String>) -> Self {
        self.notes.push(Note { span: span.into(), message: message.into() });
        self
    }

    /// Offers `text` as what was meant by the name that it points at.
    #[must_use]
    pub fn with_guess(self, text: impl Into<String>) -> Self {
        Self { fix: Some(Box::new(Fix { span: self.span, text: text.into(), is_guess: true })), ..self }
    }

    /// Says that it is about a `name` that was not found, so that the driver can look further.
    #[must_use]
    pub fn about_missing(self, code: ErrorCode, name: &str) -> Self {
        Self { code: Some(code), subject: Some(name.into()), ..self }
    }

    /// Offers to put `text` in the place of `span`.
    #[must_use]
    pub fn with_fix(self, span: impl Into<Span>, text: impl Into<String>) -> Self {
        Self { fix: Some(Box::new(Fix { span: span.into(), text: text.into(), is_guess: false })), ..self }
    }
}

/// Proof that an error has been reported, so that the caller only has to recover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reported;

/// The diagnostics of one unit or one link, in the order they were reported.
#[derive(Debug, Default)]
pub struct Diagnostics {
    /// Which warnings are wanted, and where.
    pub policy: WarningPolicy,
    reported: Vec<Diagnostic>,
    errors: u32,
}

impl Diagnostics {
    /// Records a diagnostic, unless it is a warning that is wanted nowhere.
    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        self.errors += u32::from(diagnostic.severity == Severity::Error);
        if diagnostic.option.is_none_or(|warning| self.policy.wants(warning)) {
            self.reported.push(diagnostic);
        }
        Reported
    }

    /// Records an error with no notes.
    #[cold]
    pub fn error(&mut self, span: impl Into<Span>, message: impl Into<String>) -> Reported {
        self.report(Diagnostic::error(span, message))
    }

    /// Changes the latest diagnostic, if it is at `span`.
    #[cold]
    pub fn amend_last(&mut self, span: Span, change: impl FnOnce(Diagnostic) -> Diagnostic) {
        let last = self.reported.pop_if(|last| last.span == span);
        self.reported.extend(last.map(change));
    }

    /// How many errors have been reported.
    #[inline]
    pub fn error_count(&self) -> u32 {
        self.errors
    }

    /// Everything reported, for adding advice.
    pub fn all_mut(&mut self) -> &mut [Diagnostic] {
        &mut self.reported
    }

    /// Everything reported.
    pub fn all(&self) -> &[Diagnostic] {
        &self.reported
    }
}
