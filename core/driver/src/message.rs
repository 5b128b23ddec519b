//! Diagnostics as callers of the library see them: self-contained, with positions resolved.

use alloc::borrow::ToOwned;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::{Diagnostic, LineCache, Severity, SourceMap, Span, Warning};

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
    /// Explanations, in order.
    pub notes: Vec<MessageNote>,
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
    /// The line, or the part of a long line around the column, made safe to show; empty if not worth showing.
    pub excerpt: String,
    /// The bytes of `excerpt` to underline.
    pub underlined: Range<usize>,
}

impl Message {
    /// A message about no particular place.
    pub(crate) fn new(severity: Severity, text: impl Into<String>) -> Self {
        Self { severity, place: None, text: text.into(), option: None, notes: Vec::new() }
    }
}

/// Turns the diagnostics of one unit into messages.
pub(crate) struct Resolver<'map> {
    sources: &'map SourceMap,
    lines: LineCache,
}

impl<'map> Resolver<'map> {
    pub(crate) fn new(sources: &'map SourceMap) -> Self {
        Self { sources, lines: LineCache::default() }
    }

    /// The notes tell, in order, of the macros that wrote the text, of the cause, and of the way to the file.
    pub(crate) fn message(&mut self, diagnostic: &Diagnostic) -> Message {
        let Diagnostic { severity, span, option, .. } = *diagnostic;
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
        Message { severity, place: self.place(span), text: diagnostic.message.clone(), option, notes }
    }

    fn place(&mut self, span: Span) -> Option<Place> {
        let span = self.sources.resolve(span);
        let location = self.sources.locate_cached(&mut self.lines, span.start)?;
        let line = location.line_text;
        let (before, rest) = line.split_at(line.len().min(location.column as usize - 1));
        let before = &before[before.len().saturating_sub(EXCERPT_REACH)..];
        let rest = &rest[..rest.len().min(EXCERPT_REACH)];
        let (marked, after) = rest.split_at(rest.len().min(span.length as usize));
        let [before, marked, after] =
            [before, marked, after].map(|bytes| printable(&String::from_utf8_lossy(bytes)));
        Some(Place {
            path: location.path.to_owned(),
            line: location.line,
            column: location.column,
            underlined: before.len()..before.len() + marked.len(),
            excerpt: before + &marked + &after,
        })
    }
}

/// Replaces the characters that would command a terminal or reorder the line.
pub(crate) fn printable(text: &str) -> String {
    let is_unsafe = |character: char| {
        character.is_control() && character != '\t'
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(is_unsafe, "\u{fffd}")
}
