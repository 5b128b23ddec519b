//! DWARF's encodings, for the code generator and for assembly text alike.
//!
//! Its tables are full of distances in code, which are known only after layout. So a table names [`CodePoint`]s,
//! and is encoded when the code is [laid out](Stream::lay_out), with relocations only where the linker may still
//! shorten something. Printed text gets `.loc` and `.cfi_*` in their places instead, from which an assembler makes
//! the same tables.

mod draft;
mod entries;
mod frames;
mod lines;
mod lists;
mod points;

use alloc::string::String;

use embcc_base::PrefixMap;
use gimli::constants::DW_LANG_Mips_Assembler;

pub use self::draft::Draft;
pub use self::entries::{Entries, Entry};
pub use self::frames::{CallFrame, Unwind};
pub(crate) use self::frames::{Pointer, Step};
pub use self::lines::{LineFlags, LineRow};
pub use self::lists::Stretch;
pub use self::points::CodePoint;
use crate::Stream;

/// Which tables an object gets.
#[derive(Clone, Debug)]
pub struct DwarfOptions {
    /// 4 or 5.
    pub version: u8,
    /// Whether call frames go in `.eh_frame`, which is part of the program.
    pub unwind_tables: bool,
    /// Whether they go in `.debug_frame`.
    pub debug_frames: bool,
    /// The path of an assembly file whose own lines are to be described, unless it names other sources.
    pub described_assembly: Option<String>,
    /// Rewrites the paths of sources.
    pub prefix_map: PrefixMap,
}

impl Default for DwarfOptions {
    fn default() -> Self {
        let (unwind_tables, debug_frames, described_assembly, prefix_map) = Default::default();
        Self { version: 5, unwind_tables, debug_frames, described_assembly, prefix_map }
    }
}

/// What a stream has gathered.
#[derive(Default)]
pub(crate) struct Tables {
    pub lines: lines::LineTable,
    pub frames: frames::FrameTable,
    pub points: points::Points,
}

impl Stream {
    /// Writes the tables that follow from the code, which has been laid out.
    pub(crate) fn write_tables(&mut self) {
        if let Some(path) = self.dwarf.described_assembly.take() {
            self.describe_assembly(&path);
        }
        self.write_line_table();
        self.write_frame_tables();
        self.splice_annotations();
    }

    /// A debugger finds lines only through a unit.
    fn describe_assembly(&mut self, path: &str) {
        let extents = self.extents_with_lines();
        if extents.is_empty() || self.has_contents(b".debug_info") || self.has_contents(b".debug_line") {
            return self.tables.lines = Default::default();
        }
        let mut entries = Entries::for_unit(self, path, DW_LANG_Mips_Assembler, &extents);
        entries.end(false);
        entries.finish();
    }

    fn has_contents(&self, name: &[u8]) -> bool {
        let name = self.counterpart(crate::SectionSpec::named(name)).name;
        self.sections.values().any(|section| section.spec.name == name && section.offset() > 0)
    }
}
