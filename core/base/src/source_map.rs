//! One `u32` names any byte of any file in a unit; lines and columns are worked out only when shown.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Deref;

crate::define_id! {
    /// A file in a [`SourceMap`].
    pub struct FileId, "file"
}

/// A byte of source. Each file takes a run of positions, with one to spare for its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(pub u32);

impl Position {
    /// No place in any source.
    pub const NONE: Self = Self(0);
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
    /// The file's path, as the user spelt it.
    pub path: &'map str,
    /// From 1.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
    /// The whole line, without its ending.
    pub line_text: &'map [u8],
}

struct File {
    path: String,
    text: SourceText,
    start: Position,
}

/// Every file of a unit.
#[derive(Default)]
pub struct SourceMap {
    files: Vec<File>,
}

impl SourceMap {
    /// Adds a file; `None` when the unit's files together would pass 2 GiB.
    pub fn add(&mut self, path: String, text: SourceText) -> Option<FileId> {
        let start = self.files.last().map_or(1, |last| last.start.0 + last.text.len() as u32 + 1);
        i32::try_from(u64::from(start) + text.len() as u64 + 1).ok()?;
        self.files.push(File { path, text, start: Position(start) });
        Some(FileId(self.files.len() as u32 - 1))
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
        &self.files[file.0 as usize].path
    }

    /// The file, line and column of a position.
    pub fn locate(&self, position: Position) -> Option<Location<'_>> {
        let file = &self.files[self.files.partition_point(|file| file.start <= position).checked_sub(1)?];
        let (before, after) = file.text.split_at_checked((position.0 - file.start.0) as usize)?;
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let line_end = before.len() + memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len());
        Some(Location {
            path: &file.path,
            line: memchr::memchr_iter(b'\n', before).count() as u32 + 1,
            column: (before.len() - line_start) as u32 + 1,
            line_text: &file.text[line_start..line_end],
        })
    }
}
