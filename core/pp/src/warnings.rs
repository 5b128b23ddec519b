//! The preprocessor's warnings that are off by default, and its guesses at misspelt directives.

use alloc::format;

use embcc_base::{Diagnostic, Diagnostics, Position, Reported, Warning, nearest};

use crate::{Preprocessor, Token};

const DIRECTIVES: [&str; 14] = [
    "define", "undef", "include", "embed", "if", "ifdef", "ifndef", "elif", "else", "endif", "line", "error",
    "warning", "pragma",
];

/// `-Wcomment`, for the whole text of a comment.
#[inline(never)]
pub(crate) fn check_comment(comment: &[u8], start: Position, diagnostics: &mut Diagnostics) {
    let (found, message) = match comment {
        [_, b'*', content @ .., _, _] => {
            (memchr::memmem::find(content, b"/*"), "'/*' is inside a comment; is an earlier '*/' missing?")
        }
        [_, b'/', content @ ..] => {
            let swallows_code =
                |&newline: &usize| !matches!(content[newline..].trim_ascii(), [] | [b'/', b'/', ..]);
            let backslash = memchr::memchr_iter(b'\n', content)
                .find(swallows_code)
                .and_then(|newline| memchr::memrchr(b'\\', &content[..newline]));
            (backslash, "the backslash makes the next line part of this comment")
        }
        _ => return,
    };
    let Some(position) = found.map(|offset| Position(start.0 + 2 + offset as u32)) else { return };
    // Looking ahead reads a comment twice.
    let recent =
        diagnostics.all().iter().rev().take_while(|earlier| earlier.option == Some(Warning::Comment));
    if !recent
        .take_while(|earlier| earlier.span.start >= position)
        .any(|earlier| earlier.span.start == position)
    {
        diagnostics.report(Diagnostic::warning(Warning::Comment, position, message));
    }
}

impl Preprocessor<'_> {
    /// `-Wundef`, for a name that `#if` takes as 0.
    pub(crate) fn note_undefined(&mut self, name: Token) {
        if self.context.diagnostics.policy.wants(Warning::Undef)
            && !self.context.sources.is_written_in_system(name.position)
        {
            let message = format!("'{}' is not a macro, and counts as 0", self.shown(name));
            self.context.diagnostics.report(Diagnostic::warning(Warning::Undef, name, message));
        }
    }

    #[cold]
    pub(crate) fn unknown_directive(&mut self, name: Token) -> Reported {
        let error = Diagnostic::error(name, format!("invalid preprocessing directive #{}", self.shown(name)));
        let guess = nearest(name.spelling(&self.context.names), DIRECTIVES.into_iter());
        self.context.diagnostics.report(guess.into_iter().fold(error, Diagnostic::with_guess))
    }
}
