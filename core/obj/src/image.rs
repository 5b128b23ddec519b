//! A linked program, described without its contents and in no particular format.
//!
//! A writer turns an [`Image`] into a [`Skeleton`]: the whole file, with zeros where the sections go. The
//! linker then copies and relocates straight into it, so no byte of the program is copied twice.

use alloc::vec::Vec;
use core::ops::Range;

use crate::{Format, FormatError, SectionFlags, SectionKind, Symbol};

/// The largest file that is read or written, which every host can index.
const FILE_SIZE_LIMIT: u64 = embcc_base::work_limit(i32::MAX as u64);

/// A linked program.
#[derive(Clone, Debug)]
pub struct Image<'data> {
    /// Its machine.
    pub format: Format,
    /// Where it starts running.
    pub entry: u64,
    /// The size of the pages that segments are mapped in.
    pub page_size: u64,
    /// Its sections; those of one segment stand in address order.
    pub sections: Vec<ImageSection<'data>>,
    /// What a loader maps, in address order.
    pub segments: Vec<Segment>,
    /// The template of thread-local storage.
    pub thread_local: Option<ThreadLocalTemplate>,
    /// Whether the first segment is to take in the file's headers, if they fit below it in its page.
    pub maps_headers: bool,
    /// Whether the stack may hold code.
    pub executable_stack: bool,
    /// Its symbols. Section numbers index `sections`, and values are addresses.
    pub symbols: Vec<Symbol<'data>>,
    /// Whether it may be loaded at any address.
    pub is_movable: bool,
    /// What a loader is shown besides the segments.
    pub views: Vec<View>,
}

/// A range of an [`Image`] that has a program header of its own.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// ELF's `p_type`.
    pub kind: u32,
    /// The index of the section that it starts with.
    pub first_section: usize,
    /// In bytes.
    pub size: u64,
}

/// A section of an [`Image`].
#[derive(Clone, Debug)]
pub struct ImageSection<'data> {
    /// Its name.
    pub name: &'data [u8],
    /// What it holds.
    pub kind: SectionKind,
    /// How it may be used.
    pub flags: SectionFlags,
    /// Where it is at run time.
    pub address: u64,
    /// Its size in memory.
    pub size: u64,
    /// A power of two.
    pub align: u64,
    /// The size of an entry, or 0.
    pub entry_size: u64,
    /// The index of the segment that holds it.
    pub segment: Option<usize>,
    /// ELF's `sh_link`.
    pub link: u32,
    /// ELF's `sh_info`.
    pub info: u32,
}

/// Memory that a loader fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    /// Where it is at run time.
    pub address: u64,
    /// Where it is stored, which in firmware may be elsewhere.
    pub load_address: u64,
    /// How many bytes come from the file.
    pub file_size: u64,
    /// How many bytes it takes; the excess is zeroed.
    pub memory_size: u64,
    /// Whether the program may write to it.
    pub writable: bool,
    /// Whether it holds code.
    pub executable: bool,
}

/// What each thread's storage starts as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreadLocalTemplate {
    /// The index of its first section.
    pub first_section: usize,
    /// Where it is.
    pub address: u64,
    /// How many bytes are initialized.
    pub file_size: u64,
    /// How many bytes a thread needs.
    pub memory_size: u64,
    /// A power of two.
    pub align: u64,
}

/// An executable file that lacks only the contents of its sections.
#[derive(Clone, Debug)]
pub struct Skeleton {
    /// The file.
    pub bytes: Vec<u8>,
    /// For each section of the image, its place in `bytes`; empty if it has none.
    pub contents: Vec<Range<usize>>,
}

impl Image<'_> {
    /// Where each segment's bytes go in a file whose headers end at `start`, and where the last ones end.
    /// An offset equals its address modulo the page size, so that a loader can map the file.
    pub(crate) fn segment_offsets(&self, start: u64) -> Result<(Vec<u64>, u64), FormatError> {
        let mut end = start;
        let mut offsets = Vec::with_capacity(self.segments.len());
        for segment in &self.segments {
            let offset = end + segment.address.wrapping_sub(end) % self.page_size;
            end = within_limit(offset.saturating_add(segment.file_size))?;
            offsets.push(offset);
        }
        Ok((offsets, end))
    }

    /// Where a section starts in the file, if a segment holds it.
    pub(crate) fn loaded_offset(&self, section: &ImageSection<'_>, segment_offsets: &[u64]) -> Option<u64> {
        let index = section.segment?;
        let segment = &self.segments[index];
        Some(segment_offsets[index] + (section.address - segment.address).min(segment.file_size))
    }
}

impl ImageSection<'_> {
    /// How many bytes it takes in a file.
    pub fn file_size(&self) -> u64 {
        if self.kind == SectionKind::ZEROED { 0 } else { self.size }
    }

    pub(crate) fn contents_at(&self, offset: u64) -> Range<usize> {
        offset as usize..(offset + self.file_size()) as usize
    }
}

/// `file_size`, unless it is more than any file may have.
pub fn within_limit(file_size: u64) -> Result<u64, FormatError> {
    if file_size > FILE_SIZE_LIMIT {
        return Err("the file would be larger than the limit of 2 GiB".into());
    }
    Ok(file_size)
}
