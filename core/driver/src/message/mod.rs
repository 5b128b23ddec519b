//! Diagnostics as callers of the library see them: self-contained, with positions resolved.

pub(crate) mod json;
mod missing_header;
mod text;
mod warnings;

use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::{Diagnostic, ErrorCode, Fix, LineCache, Severity, SourceMap, Span, Warning};
use unicode_width::UnicodeWidthChar;

pub(crate) use self::text::Printer;
pub use self::warnings::Warnings;

/// How many bytes of a line are kept on each side of the caret. Generated code has lines of megabytes.
const EXCERPT_REACH: usize = 200;
const MAX_INCLUDE_NOTES: usize = 10;

/// An error or a warning. [`Display`](core::fmt::Display) gives the text that the command line prints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Whether the output was still made.
    pub severity: Severity,
    /// Where the problem is, if it is in a source.
    pub place: Option<Place>,
    /// What is wrong.
    pub text: String,
    /// The name that follows `-W`, for a warning or an error made from one.
    pub option: Option<&'static str>,
    /// The kind of mistake, if it is a common one.
    pub code: Option<ErrorCode>,
    /// The edit that mends it, if one is likely enough.
    pub edit: Option<Edit>,
    /// Explanations, in order.
    pub notes: Vec<MessageNote>,
    /// The name that was not found.
    pub(crate) subject: Option<Box<str>>,
}

/// A change to a source that mends what a [`Message`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// What is replaced, as people see it.
    pub place: Place,
    /// The file that was read, whatever `#line` says.
    pub file: String,
    /// The bytes to replace, counted from after any UTF-8 mark.
    pub bytes: Range<usize>,
    /// What to put there.
    pub text: String,
    /// Whether it is a guess at a misspelt name, which only a person can confirm.
    pub is_guess: bool,
    pub(crate) file_size: usize,
}

/// Something that explains a [`Message`], such as an earlier declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MessageNote {
    /// Where it points.
    pub place: Option<Place>,
    /// What it says.
    pub text: String,
}

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file, as the command or the `#include` spelt it.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
    /// How many bytes of the line it covers.
    pub length: u32,
    /// The column on a terminal, from 1.
    pub display_column: u32,
    /// How many columns it covers there.
    pub display_length: u32,
    /// The line, or the part of a long line around the column, made safe to show; empty if not worth showing.
    pub excerpt: String,
    /// The bytes of `excerpt` to underline.
    pub underlined: Range<usize>,
}

impl Message {
    /// A message about no particular place.
    pub(crate) fn new(severity: Severity, text: impl Into<String>) -> Self {
        Self {
            severity,
            place: None,
            text: text.into(),
            option: None,
            code: None,
            edit: None,
            notes: Vec::new(),
            subject: None,
        }
    }
}

/// Turns the diagnostics of one unit into messages.
struct Resolver<'map> {
    sources: &'map SourceMap,
    lines: LineCache,
}

impl<'map> Resolver<'map> {
    fn new(sources: &'map SourceMap) -> Self {
        Self { sources, lines: LineCache::default() }
    }

    /// The notes tell, in order, of the macros that wrote the text, of the cause, and of the way to the file.
    fn message(&mut self, diagnostic: &Diagnostic) -> Message {
        let Diagnostic { severity, span, option, code, .. } = *diagnostic;
        let option = option.map(Warning::name);
        let expansions = self.sources.expansion_notes(span);
        let explanations = expansions.iter().chain(&diagnostic.notes);
        let mut notes: Vec<_> = explanations
            .map(|note| MessageNote { place: self.place(note.span), text: note.message.clone() })
            .collect();
        for directive in self.sources.include_chain(span.start).take(MAX_INCLUDE_NOTES) {
            let place = self.place(directive.into()).map(|place| Place {
                excerpt: String::new(),
                underlined: 0..0,
                ..place
            });
            notes.push(MessageNote { place, text: "in the file included from here".into() });
        }
        let mut text = diagnostic.message.clone();
        text.extend(
            diagnostic
                .fix
                .iter()
                .filter(|fix| fix.is_guess)
                .map(|fix| format!("; did you mean '{}'?", fix.text)),
        );
        let edit = diagnostic.fix.as_ref().and_then(|fix| self.edit(fix));
        Message {
            severity,
            place: self.place(span),
            text,
            option,
            code,
            edit,
            notes,
            subject: diagnostic.subject.clone(),
        }
    }

    /// A macro's definition serves other uses too, and a system header is not the user's.
    fn edit(&mut self, fix: &Fix) -> Option<Edit> {
        let (sources, position) = (self.sources, fix.span.start);
        let file =
            sources.file_of(position).filter(|_| !position.is_expanded() && !sources.is_system(position))?;
        let (start, file_size) = ((position.0 - sources.start(file).0) as usize, sources.text(file).len());
        let bytes = Some(start..start + fix.span.length as usize).filter(|bytes| bytes.end <= file_size)?;
        Some(Edit {
            place: self.place(fix.span)?,
            file: sources.path(file).into(),
            bytes,
            text: fix.text.clone(),
            is_guess: fix.is_guess,
            file_size,
        })
    }

    fn place(&mut self, span: Span) -> Option<Place> {
        let span = self.sources.resolve(span);
        let location = self.sources.locate_cached(&mut self.lines, span.start)?;
        let line = location.line_text;
        let (before, rest) = line.split_at(line.len().min(location.column as usize - 1));
        let before = &before[before.len().saturating_sub(EXCERPT_REACH)..];
        let rest = &rest[..rest.len().min(EXCERPT_REACH)];
        let (marked, after) = rest.split_at(rest.len().min(span.length as usize));
        let (cut, length) = (
            location.column - 1 - before.len().min(location.column as usize - 1) as u32,
            marked.len() as u32,
        );
        let [before, marked, after] =
            [before, marked, after].map(|bytes| printable(&String::from_utf8_lossy(bytes)));
        let start = advance(cut, &before);
        Some(Place {
            length,
            display_column: start + 1,
            display_length: advance(start, &marked) - start,
            path: location.path.to_owned(),
            line: location.line,
            column: location.column,
            underlined: before.len()..before.len() + marked.len(),
            excerpt: before + &marked + &after,
        })
    }
}

/// The column of a terminal, from 0, after `text` is shown from `column` on.
fn advance(column: u32, text: &str) -> u32 {
    text.chars().fold(column, |column, character| match character {
        '\t' => (column / 8 + 1) * 8,
        _ => column + character.width().unwrap_or(1) as u32,
    })
}

/// Replaces the characters that would command a terminal or reorder the line.
pub(crate) fn printable(text: &str) -> String {
    let is_unsafe = |character: char| {
        character.is_control() && character != '\t'
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(is_unsafe, "\u{fffd}")
}
