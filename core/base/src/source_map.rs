//! One `u32` names any byte of any file in a unit; lines and columns are worked out only when shown.
//!
//! Files take the lower half of the positions, a fresh run each time one is included. Each macro expansion
//! takes a run in the upper half that mirrors the macro's definition, so a token's position tells both where
//! it was spelt and where it was asked for.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::Note;

const FIRST_EXPANDED: u32 = 1 << 31;
/// Past this many, an expansion leaves no record, which costs only its notes.
const MAX_EXPANSIONS: usize = 1 << 20;
/// How many notes about macros one diagnostic gets.
const MAX_EXPANSION_NOTES: usize = 6;

crate::define_id! {
    /// One inclusion of a file in a [`SourceMap`].
    pub struct FileId, "file"
}

/// A byte of source. Each file takes a run of positions, with one to spare for its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position(pub u32);

impl Position {
    /// No place in any source.
    pub const NONE: Self = Self(0);

    /// Whether the byte came out of a macro's definition.
    #[inline]
    pub fn is_expanded(self) -> bool {
        self.0 >= FIRST_EXPANDED
    }
}

/// The bytes that a diagnostic underlines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// Where the caret stands.
    pub start: Position,
    /// How many bytes are underlined; 0 shows the caret alone.
    pub length: u32,
}

impl From<Position> for Span {
    fn from(start: Position) -> Self {
        Self { start, length: 0 }
    }
}

/// The bytes of a file, cheap to clone.
#[derive(Clone)]
pub enum SourceText {
    /// A file embedded in the toolchain.
    Embedded(&'static [u8]),
    /// A file that the host has read.
    Loaded(Arc<Vec<u8>>),
}

impl From<Vec<u8>> for SourceText {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Loaded(Arc::new(bytes))
    }
}

impl From<Cow<'static, str>> for SourceText {
    fn from(text: Cow<'static, str>) -> Self {
        match text {
            Cow::Borrowed(text) => Self::Embedded(text.as_bytes()),
            Cow::Owned(text) => text.into_bytes().into(),
        }
    }
}

impl Deref for SourceText {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Embedded(bytes) => bytes,
            Self::Loaded(bytes) => bytes,
        }
    }
}

/// A position as people read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'map> {
    /// The file's path, as the user or a `#line` spelt it.
    pub path: &'map str,
    /// From 1, or from what a `#line` said.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
    /// The whole line, without its ending.
    pub line_text: &'map [u8],
}

/// How many bytes are ever searched for newlines to locate a position, once its file has been read that far.
const STRIDE: usize = 512;

/// Remembers how far lines have been counted, so that locating nearby positions one after another is cheap.
#[derive(Default)]
pub struct LineCache {
    /// For each file, an offset and the number of newlines before it.
    counted: Vec<(usize, u32)>,
    /// For each file in which a position has been far from the last, the newlines before each multiple of [`STRIDE`].
    strides: Vec<Vec<u32>>,
}

impl LineCache {
    fn newlines_before(&mut self, id: FileId, text: &[u8], offset: usize) -> u32 {
        let index = id.0 as usize;
        if self.counted.len() <= index {
            self.counted.resize(index + 1, (0, 0));
        }
        let (mut known, mut before) = self.counted[index];
        if known.abs_diff(offset) > STRIDE {
            self.strides.resize_with(self.counted.len(), Vec::new);
            let counts = &mut self.strides[index];
            while counts.len() <= offset / STRIDE {
                let last = &text[counts.len().saturating_sub(1) * STRIDE..counts.len() * STRIDE];
                counts.push(counts.last().unwrap_or(&0) + memchr::memchr_iter(b'\n', last).count() as u32);
            }
            (known, before) = (offset / STRIDE * STRIDE, counts[offset / STRIDE]);
        }
        let between = memchr::memchr_iter(b'\n', &text[known.min(offset)..known.max(offset)]).count() as u32;
        let newlines = if offset < known { before - between } else { before + between };
        self.counted[index] = (offset, newlines);
        newlines
    }
}

struct File {
    text: SourceText,
    start: Position,
    included_at: Position,
    /// In order; the first covers the file's start.
    regions: Vec<Region>,
}

/// A stretch of a file between `#line` directives.
#[derive(Clone)]
struct Region {
    start: Position,
    path: Arc<str>,
    /// Added, wrapping, to the number of newlines before a position.
    line_bias: u32,
    is_system: bool,
}

impl File {
    fn region(&self, position: Position) -> &Region {
        &self.regions[self.regions.partition_point(|region| region.start <= position) - 1]
    }
}

struct Expansion {
    start: Position,
    /// The macro's name in its definition, which `start` mirrors.
    definition: Position,
    /// The macro's name where it was used.
    invocation: Span,
}

/// Every file and macro expansion of a unit.
#[derive(Default)]
pub struct SourceMap {
    files: Vec<File>,
    expansions: Vec<Expansion>,
    expanded_length: u32,
}

impl SourceMap {
    /// Adds a file; `None` when the unit's files together would pass 2 GiB.
    pub fn add(&mut self, path: String, text: SourceText) -> Option<FileId> {
        self.add_included(&path, text, Position::NONE, false)
    }

    /// Like [`add`](Self::add), for a file that the directive at `included_at` asks for.
    pub fn add_included(
        &mut self,
        path: &str,
        text: SourceText,
        included_at: Position,
        is_system: bool,
    ) -> Option<FileId> {
        let start = Position(self.files.last().map_or(1, |last| last.start.0 + last.text.len() as u32 + 1));
        i32::try_from(u64::from(start.0) + text.len() as u64 + 1).ok()?;
        let regions = alloc::vec![Region { start, path: path.into(), line_bias: 1, is_system }];
        self.files.push(File { text, start, included_at, regions });
        Some(FileId(self.files.len() as u32 - 1))
    }

    /// Records the expansion of a macro whose name and body cover `definition`, and returns the position that
    /// mirrors its start; `None` when there is no room.
    #[inline]
    pub fn add_expansion(&mut self, definition: Span, invocation: Span) -> Option<Position> {
        let start = Position(FIRST_EXPANDED + self.expanded_length);
        start.0.checked_add(definition.length).filter(|_| self.expansions.len() < MAX_EXPANSIONS)?;
        self.expanded_length += definition.length;
        self.expansions.push(Expansion { start, definition: definition.start, invocation });
        Some(start)
    }

    /// Makes the line that holds `start` the line `line` of `path`, and so on to the end of its file.
    /// Within a file, calls come in source order.
    pub fn renumber(
        &mut self,
        cache: &mut LineCache,
        start: Position,
        path: &str,
        line: u32,
        is_system: bool,
    ) {
        let Some(id) = self.file_of(start) else { return };
        let file = &mut self.files[id.0 as usize];
        let newlines = cache.newlines_before(id, &file.text, (start.0 - file.start.0) as usize);
        file.regions.push(Region {
            start,
            path: path.into(),
            line_bias: line.wrapping_sub(newlines),
            is_system,
        });
    }

    /// The position of a file's first byte.
    pub fn start(&self, file: FileId) -> Position {
        self.files[file.0 as usize].start
    }

    /// A file's bytes.
    pub fn text(&self, file: FileId) -> &SourceText {
        &self.files[file.0 as usize].text
    }

    /// A file's path.
    pub fn path(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].regions[0].path
    }

    /// The directive that included a file, or [`Position::NONE`].
    pub fn included_at(&self, file: FileId) -> Position {
        self.files[file.0 as usize].included_at
    }

    /// What to underline for `span`: inside a macro expansion, the name of the outermost macro.
    pub fn resolve(&self, mut span: Span) -> Span {
        while let Some(expansion) = self.expansion_of(span.start) {
            span = expansion.invocation;
        }
        span
    }

    /// The file that holds a position, once [resolved](Self::resolve).
    pub fn file_of(&self, position: Position) -> Option<FileId> {
        let position = self.resolve(position.into()).start;
        let index = self.files.partition_point(|file| file.start <= position).checked_sub(1)?;
        let file = &self.files[index];
        ((position.0 - file.start.0) as usize <= file.text.len()).then_some(FileId(index as u32))
    }

    /// Whether a position, once [resolved](Self::resolve), is in a system header.
    pub fn is_system(&self, position: Position) -> bool {
        let position = self.resolve(position.into()).start;
        self.file_of(position).is_some_and(|id| self.files[id.0 as usize].region(position).is_system)
    }

    /// Whether the token at a position was written in a system header, if only in the body of a macro.
    pub fn is_written_in_system(&self, position: Position) -> bool {
        let in_body = |expansion: &Expansion| expansion.definition.0 + (position.0 - expansion.start.0);
        self.is_system(self.expansion_of(position).map_or(position, |expansion| Position(in_body(expansion))))
    }

    /// The text of the file before a position and from it on, unless a macro's definition holds it.
    pub fn text_around(&self, position: Position) -> Option<(&[u8], &[u8])> {
        let file = self.file_of(position).filter(|_| !position.is_expanded())?;
        self.text(file).split_at_checked((position.0 - self.start(file).0) as usize)
    }

    /// What is written before `to` in the definition of each macro that produced it, innermost first: from
    /// `from` on, where the same expansion produced that too.
    pub fn macro_texts_between(&self, from: Position, to: Position) -> impl Iterator<Item = &[u8]> {
        self.expansions_around(to).filter_map(move |(to, expansion)| {
            let shared = self.expansions_around(from).find(|(_, other)| other.start == expansion.start);
            let from = shared.map_or(0, |(from, _)| from);
            self.text_around(expansion.definition)?.1.get(from..to)
        })
    }

    /// The expansions that produced a position, innermost first, and how far into each definition it is.
    fn expansions_around(&self, position: Position) -> impl Iterator<Item = (usize, &Expansion)> {
        let step = |position: Position| {
            self.expansion_of(position)
                .map(|expansion| ((position.0 - expansion.start.0) as usize, expansion))
        };
        core::iter::successors(step(position), move |(_, expansion)| step(expansion.invocation.start))
    }

    /// The path and line of a position, once [resolved](Self::resolve).
    pub fn line(&self, cache: &mut LineCache, position: Position) -> Option<(&str, u32)> {
        let position = self.resolve(position.into()).start;
        let id = self.file_of(position)?;
        let file = &self.files[id.0 as usize];
        let newlines = cache.newlines_before(id, &file.text, (position.0 - file.start.0) as usize);
        let region = file.region(position);
        Some((&region.path, newlines.wrapping_add(region.line_bias)))
    }

    /// The file, line and column of a position, once [resolved](Self::resolve).
    pub fn locate(&self, position: Position) -> Option<Location<'_>> {
        self.locate_cached(&mut LineCache::default(), position)
    }

    /// Like [`locate`](Self::locate), for one position of many.
    pub fn locate_cached(&self, cache: &mut LineCache, position: Position) -> Option<Location<'_>> {
        let position = self.resolve(position.into()).start;
        let (path, line) = self.line(cache, position)?;
        let file = &self.files[self.file_of(position)?.0 as usize];
        let (before, after) = file.text.split_at((position.0 - file.start.0) as usize);
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let line_end = before.len() + memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len());
        let column = (before.len() - line_start) as u32 + 1;
        Some(Location { path, line, column, line_text: &file.text[line_start..line_end] })
    }

    /// The `#include` directives that lead to a position, innermost first.
    pub fn include_chain(&self, position: Position) -> impl Iterator<Item = Position> {
        let includer = |position: &Position| {
            Some(self.included_at(self.file_of(*position)?)).filter(|at| *at != Position::NONE)
        };
        core::iter::successors(includer(&position), includer)
    }

    /// Notes that lead from the [resolved](Self::resolve) span through the definitions of the macros that
    /// produced it, outermost first.
    pub fn expansion_notes(&self, mut span: Span) -> Vec<Note> {
        let mut steps = Vec::new();
        while let Some(expansion) = self.expansion_of(span.start) {
            let start = Position(expansion.definition.0 + (span.start.0 - expansion.start.0));
            steps.push((Span { start, ..span }, expansion.definition));
            span = expansion.invocation;
        }
        if steps.len() > MAX_EXPANSION_NOTES {
            steps.drain(MAX_EXPANSION_NOTES / 2..steps.len() - MAX_EXPANSION_NOTES / 2);
        }
        let note =
            |(span, name)| Note { span, message: format!("expanded from macro '{}'", self.word_at(name)) };
        steps.into_iter().rev().map(note).collect()
    }

    fn word_at(&self, position: Position) -> String {
        let text =
            self.file_of(position).map(|id| &self.text(id)[(position.0 - self.start(id).0) as usize..]);
        let ends_word = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"_$".contains(byte);
        String::from_utf8_lossy(text.and_then(|text| text.split(ends_word).next()).unwrap_or_default()).into()
    }

    fn expansion_of(&self, position: Position) -> Option<&Expansion> {
        if !position.is_expanded() {
            return None;
        }
        self.expansions.get(self.expansions.partition_point(|entry| entry.start <= position).checked_sub(1)?)
    }
}
