//! Text comes from files, macro expansions and repetitions, nested in any order. They form a stack of frames,
//! so nothing recurses, and two counts bound them: their depth and the bytes they add.
//!
//! A statement is copied out with its comments turned into spaces, so that offsets in it are offsets in the source.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::{Position, SourceText, saved};

use super::statement::{Keyword, quoted_length};
use super::{Parsed, Parser, Statement, TextError};
use crate::Syntax;

const DEPTH_LIMIT: usize = 100;
/// How many bytes of text all expansions together may add.
pub(super) const EXPANSION_LIMIT: u64 = embcc_base::work_limit(64 << 20);

/// Where some text comes from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// It stands in the source, from here on.
    Source(Position),
    /// It was made by the statement here.
    Expansion(Position),
}

impl Origin {
    pub fn position(self, offset: usize) -> Position {
        match self {
            Self::Source(start) => Position(start.0 + offset as u32),
            Self::Expansion(site) => site,
        }
    }

    fn advanced(self, offset: usize) -> Self {
        if let Self::Source(_) = self { Self::Source(self.position(offset)) } else { self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FrameKind {
    File,
    Macro,
    Repetition,
}

pub(super) struct Frame {
    pub text: SourceText,
    /// Of the first byte of `text`.
    pub origin: Origin,
    /// The part of `text` to read.
    pub range: Range<usize>,
    pub next: usize,
    /// How many more times to read it after this one.
    pub repeats: u64,
    pub kind: FrameKind,
    /// How many conditionals were open when it began.
    pub conditionals: usize,
}

impl Frame {
    pub fn new(text: SourceText, origin: Origin, kind: FrameKind, conditionals: usize) -> Self {
        Self { range: 0..text.len(), text, origin, next: 0, repeats: 0, kind, conditionals }
    }

    /// `None` for UTF-16.
    pub fn file(text: SourceText, origin: Origin, conditionals: usize) -> Option<Self> {
        Some(Self {
            next: saved::text_start(&text)?,
            ..Self::new(text, origin, FrameKind::File, conditionals)
        })
    }
}

impl Parser<'_, '_> {
    /// Starts reading `frame` once the present statement ends.
    pub(super) fn enter(&mut self, frame: Frame, statement: &mut Statement, start: usize) -> Parsed {
        let size = (frame.range.len() as u64 + 1).saturating_mul(frame.repeats.saturating_add(1));
        let expanded = &mut statement.stream.parser.expanded;
        *expanded = expanded.saturating_add(size);
        let message = if self.frames.len() > DEPTH_LIMIT {
            format!("macros, repetitions and included files nest more than {DEPTH_LIMIT} deep")
        } else if *expanded > EXPANSION_LIMIT {
            format!("macros, repetitions and included files expand to more than {EXPANSION_LIMIT} bytes")
        } else {
            self.frames.push(frame);
            return Ok(());
        };
        self.frames.clear();
        Err(TextError::new(start, message))
    }

    /// Reads the next statement into `text`; false at the end of all input.
    pub(super) fn next_statement(&mut self, syntax: &Syntax, text: &mut Vec<u8>) -> bool {
        while let Some(frame) = self.frames.last_mut() {
            if frame.next < frame.range.end {
                self.origin = frame.origin.advanced(frame.next);
                self.read_statement(syntax, text);
                return true;
            }
            if frame.repeats > 0 {
                (frame.repeats, frame.next) = (frame.repeats - 1, frame.range.start);
                continue;
            }
            let depth = frame.conditionals.min(self.conditionals.len());
            if let Some(open) = self.conditionals.drain(depth..).next() {
                self.errors.push((open.position, "this conditional has no '.endif'".into()));
            }
            self.frames.pop();
        }
        false
    }

    /// Reads one statement of the innermost frame.
    fn read_statement(&mut self, syntax: &Syntax, text: &mut Vec<u8>) {
        let Some(frame) = self.frames.last_mut() else { return };
        let source = &frame.text[..frame.range.end];
        let start = frame.next;
        text.clear();
        loop {
            let rest = &source[start + text.len()..];
            let is_special = |byte: &u8| {
                b"\n\r\"'/#".contains(byte) || [syntax.separator, syntax.comment[0]].contains(byte)
            };
            let (plain, rest) = rest.split_at(rest.iter().position(is_special).unwrap_or(rest.len()));
            text.extend_from_slice(plain);
            let line_length = || rest.iter().position(|byte| b"\n\r".contains(byte)).unwrap_or(rest.len());
            let blank = match rest {
                [] | [b'\n' | b'\r', ..] => break,
                [byte, ..] if *byte == syntax.separator => break,
                [b'/', b'*', inside @ ..] => memchr::memmem::find(inside, b"*/").map_or_else(
                    || {
                        self.errors
                            .push((frame.origin.position(start + text.len()), "unterminated comment".into()));
                        rest.len()
                    },
                    |length| length + 4,
                ),
                [b'#', ..] if text.trim_ascii_start().is_empty() => {
                    let marker =
                        line_marker(&rest[..line_length()]).filter(|_| frame.kind == FrameKind::File);
                    if let (Some((line, path)), Some(sources)) = (marker, &mut self.sources) {
                        let position = frame.origin.position(start);
                        sources.renumber(&mut self.lines, position, &path, line.wrapping_sub(1), false);
                    }
                    line_length()
                }
                // The `@` of a version starts no comment.
                [b'@', ..] if text.trim_ascii_start().starts_with(b".symver") && !text.ends_with(b" ") => {
                    text.push(b'@');
                    continue;
                }
                _ if rest.starts_with(syntax.comment) || rest.starts_with(b"//") => line_length(),
                _ => {
                    text.extend_from_slice(&rest[..quoted_length(rest)]);
                    continue;
                }
            };
            text.resize(text.len() + blank, b' ');
        }
        frame.next = start + text.len() + 1;
    }

    /// Skips to the directive `closer` that matches the statement just read, and returns the text in between as
    /// a frame. Each of `openers` on the way needs a `closer` of its own.
    pub(super) fn body(
        &mut self,
        statement: &mut Statement,
        start: usize,
        openers: &[&[u8]],
        closer: &str,
    ) -> Parsed<Frame> {
        let unclosed = || TextError::new(start, format!("this has no '{closer}'"));
        let first = self.frames.last().ok_or_else(unclosed)?.next;
        let (mut text, mut depth) = (Vec::new(), 0u32);
        loop {
            let frame =
                self.frames.last().filter(|frame| frame.next < frame.range.end).ok_or_else(unclosed)?;
            let (line_start, origin, source) = (frame.next, frame.origin, frame.text.clone());
            self.read_statement(statement.stream.machine.syntax(), &mut text);
            let mut line = Statement::new(&text, statement.stream);
            while line.label().is_some() {}
            let end = line_start + line.offset();
            let mut name = Keyword::new();
            let name = line.keyword(&mut name);
            if name == closer.as_bytes() && depth == 0 {
                let frame = Frame::new(source, origin, FrameKind::Repetition, self.conditionals.len());
                return Ok(Frame { range: first..end, next: first, ..frame });
            }
            depth = depth + u32::from(openers.contains(&name)) - u32::from(name == closer.as_bytes());
        }
    }
}

/// The line number and path of `# 12 "file.S"`, which the preprocessor writes.
fn line_marker(line: &[u8]) -> Option<(u32, String)> {
    let line = String::from_utf8_lossy(line);
    let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
    Some((number.parse().ok()?, rest.rsplit_once('"')?.0.replace("\\\"", "\"").replace("\\\\", "\\")))
}
