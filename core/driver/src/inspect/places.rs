//! Finds the lines of very many positions, in any order.
//!
//! The source map counts newlines on demand, which suits a few diagnostics. Here each file's lines are indexed once.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{FileId, HashMap, LineCache, Position, SourceMap};
use embcc_ir::{Function, Module, Origin, Scope};

use super::text::symbol_name;

/// A position as people read it.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) file: FileId,
    /// Counts the file's lines from 0, whatever `#line` says.
    pub(super) index: usize,
    pub(super) path: &'a str,
    pub(super) line: u32,
    pub(super) column: u32,
}

/// A line of a file.
pub(super) struct Line<'a> {
    start: u32,
    pub(super) path: &'a str,
    pub(super) number: u32,
    pub(super) text: &'a [u8],
}

pub(super) struct Places<'a> {
    pub(super) sources: &'a SourceMap,
    files: HashMap<FileId, Vec<Line<'a>>>,
}

impl<'a> Places<'a> {
    pub(super) fn new(sources: &'a SourceMap) -> Self {
        Self { sources, files: HashMap::default() }
    }

    pub(super) fn lines(&mut self, file: FileId) -> &[Line<'a>] {
        let sources = self.sources;
        self.files.entry(file).or_insert_with(|| {
            let (mut cache, mut next) = (LineCache::default(), sources.start(file).0);
            let line = |text: &'a [u8]| {
                let start = next;
                next += text.len() as u32 + 1;
                let (path, number) = sources.line(&mut cache, Position(start)).unwrap_or_default();
                Line { start, path, number, text: text.strip_suffix(b"\r").unwrap_or(text) }
            };
            sources.text(file).split(|byte| *byte == b'\n').map(line).collect()
        })
    }

    /// Within a macro's expansion, the place of the macro's name.
    pub(super) fn find(&mut self, position: Position) -> Option<Place<'a>> {
        let position = self.sources.resolve(position.into()).start;
        let file = self.sources.file_of(position)?;
        let lines = self.lines(file);
        let index = lines.partition_point(|line| line.start <= position.0).checked_sub(1)?;
        let Line { start, path, number, .. } = lines[index];
        Some(Place { file, index, path, line: number, column: position.0 - start + 1 })
    }

    /// `FILE:LINE`.
    pub(super) fn full(&mut self, position: Position) -> String {
        self.find(position).map(|place| format!("{}:{}", place.path, place.line)).unwrap_or_default()
    }

    /// As [`Self::full`], or only the line if the file is that of `home`.
    pub(super) fn near(&mut self, position: Position, home: Position) -> String {
        match (self.find(position), self.find(home)) {
            (Some(place), Some(home)) if place.path == home.path => format!("line {}", place.line),
            _ => self.full(position),
        }
    }

    /// An instruction's line, and those of the calls that brought it into the function at `home`.
    pub(super) fn describe(&mut self, origin: Origin, calls: &InlinedCalls, home: Position) -> String {
        let mut text = self.near(origin.position, home);
        for (callee, position) in calls.around(origin.scope).filter(|_| origin.position != Position::NONE) {
            text += &format!(" of {callee}, inlined at {}", self.near(position, home));
        }
        text
    }
}

/// For each scope of a function, the inlined call that it is in.
#[derive(Default)]
pub(super) struct InlinedCalls {
    calls: Vec<InlinedCall>,
    innermost: Vec<Option<usize>>,
}

struct InlinedCall {
    callee: String,
    position: Position,
    outer: Option<usize>,
}

impl InlinedCalls {
    pub(super) fn of(module: &Module, function: &Function) -> Self {
        let mut this = Self::default();
        // A scope comes after its parent.
        for scope in function.scopes.values() {
            let outer = this.innermost.get(scope.parent.as_u32() as usize).copied().flatten();
            this.innermost.push(scope.inlined.map_or(outer, |call| {
                this.calls.push(InlinedCall {
                    callee: symbol_name(module, call.callee),
                    position: call.position,
                    outer,
                });
                Some(this.calls.len() - 1)
            }));
        }
        this
    }

    /// The callee and the position of each call around a scope, innermost first.
    pub(super) fn around(&self, scope: Scope) -> impl Iterator<Item = (&str, Position)> {
        let first = self.innermost.get(scope.as_u32() as usize).copied().flatten();
        let indices = core::iter::successors(first, |index| self.calls[*index].outer);
        indices.map(|index| (self.calls[index].callee.as_str(), self.calls[index].position))
    }
}
