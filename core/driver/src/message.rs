//! Diagnostics as callers of the library see them: self-contained, with positions resolved.

use alloc::borrow::ToOwned;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::{Diagnostic, Severity, SourceMap, Span};

/// How many bytes of a line are kept on each side of the caret. Generated code has lines of megabytes.
const EXCERPT_REACH: usize = 200;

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
    /// The line, or the part of a long line around the column, made safe to show.
    pub excerpt: String,
    /// The bytes of `excerpt` to underline.
    pub underlined: Range<usize>,
}

impl Message {
    /// A message about no particular place.
    pub(crate) fn new(severity: Severity, text: impl Into<String>) -> Self {
        Self { severity, place: None, text: text.into(), option: None, notes: Vec::new() }
    }

    pub(crate) fn resolve(diagnostic: &Diagnostic, sources: &SourceMap) -> Self {
        let notes = diagnostic.notes.iter();
        Self {
            severity: diagnostic.severity,
            place: Place::resolve(diagnostic.span, sources),
            text: diagnostic.message.clone(),
            option: diagnostic.option,
            notes: notes
                .map(|note| MessageNote {
                    place: Place::resolve(note.span, sources),
                    text: note.message.clone(),
                })
                .collect(),
        }
    }
}

impl Place {
    fn resolve(span: Span, sources: &SourceMap) -> Option<Self> {
        let location = sources.locate(span.start)?;
        let line = location.line_text;
        let (before, rest) = line.split_at(line.len().min(location.column as usize - 1));
        let before = &before[before.len().saturating_sub(EXCERPT_REACH)..];
        let rest = &rest[..rest.len().min(EXCERPT_REACH)];
        let (marked, after) = rest.split_at(rest.len().min(span.length as usize));
        let [before, marked, after] =
            [before, marked, after].map(|bytes| printable(&String::from_utf8_lossy(bytes)));
        Some(Self {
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
