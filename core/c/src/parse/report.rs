//! Messages, kept out of the way of the code that runs when all is well.
//!
//! A message is a template whose `{}` are filled from a slice, which costs its caller no formatting code and
//! little stack. One that would show the error type is about a mistake already reported, and is dropped.
//! A template may start with an [`ErrorCode`] and a space.

use alloc::string::{String, ToString};

use embcc_base::{Diagnostic, ErrorCode, Name, Position, Reported, Span, Warning};
use embcc_pp::Token;

use super::Parser;
use crate::tree::{ExprId, ExprKind};
use crate::types::Type;

/// After this many errors the rest would be noise, and slow to render.
const ERROR_LIMIT: u32 = 1000;

/// The note of a message about a second declaration.
pub(super) const DECLARED_HERE: &str = "the earlier declaration is here";
/// The note of a message about a second definition.
pub(super) const DEFINED_HERE: &str = "the earlier definition is here";

/// Something that a message can mention.
pub(super) trait Shown {
    /// Its text; `None` silences the message, even if the template has no place for it.
    fn show(&self, parser: &Parser) -> Option<String>;
}

/// What fills a template.
type Subjects<'a> = &'a [&'a dyn Shown];

impl Shown for Type {
    fn show(&self, parser: &Parser) -> Option<String> {
        (!parser.is_tainted(*self)).then(|| parser.types().display(*self, parser.names()))
    }
}

impl Shown for Name {
    fn show(&self, parser: &Parser) -> Option<String> {
        Some(parser.names().text(*self).into_owned())
    }
}

impl Shown for Option<Name> {
    fn show(&self, parser: &Parser) -> Option<String> {
        self.map_or(Some("<anonymous>".into()), |name| name.show(parser))
    }
}

impl Shown for Token {
    fn show(&self, parser: &Parser) -> Option<String> {
        Some(String::from_utf8_lossy(self.spelling(parser.names())).into_owned())
    }
}

macro_rules! shown_as_displayed {
    ($($ty:ty),*) => {$(
        impl Shown for $ty {
            fn show(&self, _: &Parser) -> Option<String> {
                Some(self.to_string())
            }
        }
    )*};
}

shown_as_displayed!(&str, String, u32, u64, usize, i128);

impl Parser<'_> {
    #[cold]
    pub(super) fn fill(&self, template: &str, subjects: Subjects) -> Option<String> {
        let mut pieces = template.split("{}");
        let mut message = String::from(pieces.next()?);
        for subject in subjects {
            let text = subject.show(self)?;
            message.extend(pieces.next().into_iter().flat_map(|piece| [&text, piece]));
        }
        Some(message)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn report(
        &mut self,
        template: &str,
        subjects: Subjects,
        make: &dyn Fn(String) -> Diagnostic,
    ) -> Reported {
        let code = template.get(..5).and_then(ErrorCode::parse);
        if !self.has_given_up
            && !self.preprocessor.has_stopped()
            && let Some(message) = self.fill(&template[code.map_or(0, |_| 6)..], subjects)
        {
            let diagnostics = &mut self.preprocessor.context.diagnostics;
            let mut diagnostic = make(message);
            diagnostic.code = diagnostic.code.or(code);
            let span = diagnostic.span;
            if !self.facts.is_moot(diagnostic.option) {
                diagnostics.report(diagnostic);
            }
            if diagnostics.error_count() >= ERROR_LIMIT {
                diagnostics.error(span, alloc::format!("stopping after {ERROR_LIMIT} errors"));
                self.give_up();
            }
        }
        Reported
    }

    #[cold]
    #[inline(never)]
    pub(super) fn error(&mut self, span: impl Into<Span>, template: &str, subjects: Subjects) -> Reported {
        let span = span.into();
        self.report(template, subjects, &|message| Diagnostic::error(span, message))
    }

    /// Reports an error with a note that points at something earlier.
    #[cold]
    #[inline(never)]
    pub(super) fn error_with_note(
        &mut self,
        span: impl Into<Span>,
        template: &str,
        subjects: Subjects,
        (earlier, note): (Position, &str),
    ) -> Reported {
        let span = span.into();
        self.report(template, subjects, &|message| match earlier {
            Position::NONE => Diagnostic::error(span, message),
            _ => Diagnostic::error(span, message).with_note(earlier, note),
        })
    }

    /// Reports an error in an expression, and gives the node that stands for it.
    #[cold]
    #[inline(never)]
    pub(super) fn invalid(&mut self, span: impl Into<Span>, template: &str, subjects: Subjects) -> ExprId {
        let span = span.into();
        self.error(span, template, subjects);
        self.erroneous(span.start)
    }

    /// The node that stands for a mistake already reported.
    #[cold]
    pub(super) fn erroneous(&mut self, position: Position) -> ExprId {
        self.node(ExprKind::Error, Type::ERROR, position)
    }

    /// Reports the warning that `-W` and `option` control.
    #[cold]
    pub(super) fn warn(&mut self, option: Warning, at: impl Into<Span>, template: &str, subjects: Subjects) {
        self.report_warning(option, false, at.into(), template, subjects);
    }

    /// Like [`Self::warn`], about something that ISO C does not allow.
    #[cold]
    pub(super) fn violation(
        &mut self,
        option: Warning,
        at: impl Into<Span>,
        template: &str,
        subjects: Subjects,
    ) {
        self.report_warning(option, true, at.into(), template, subjects);
    }

    #[inline(never)]
    fn report_warning(
        &mut self,
        option: Warning,
        is_required: bool,
        span: Span,
        template: &str,
        subjects: Subjects,
    ) {
        let make = if is_required { Diagnostic::violation } else { Diagnostic::warning };
        self.report(template, subjects, &|message| make(option, span, message));
    }
}
