//! Lists of stretches of code: those of a scope, and those in which a variable has one location.
//!
//! Where distances are final, a stretch is two offsets from a base, which takes no relocation.

use gimli::SectionId;
use gimli::constants::*;

use crate::{CodePoint, Draft, Stream, Symbol, Value};

/// The size of the header of a section of lists, in DWARF 5.
const HEADER_SIZE: usize = 12;

/// A run of instructions.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    /// Its first.
    pub start: CodePoint,
    /// What follows its last.
    pub end: CodePoint,
    /// Whether it takes in the first byte of that too: a debugger that has stopped there has not run it yet.
    pub reaches_into_end: bool,
}

impl From<[CodePoint; 2]> for Stretch {
    fn from([start, end]: [CodePoint; 2]) -> Self {
        Self { start, end, reaches_into_end: false }
    }
}

/// One section of lists.
pub(super) struct Lists {
    section: SectionId,
    label: Symbol,
    out: Draft,
    /// The offset in its section that the open list counts from.
    base: Option<u64>,
}

impl Lists {
    /// Takes the section for DWARF 4 and that for DWARF 5.
    pub fn new(stream: &mut Stream, sections: [SectionId; 2]) -> Self {
        let (section, label) = (sections[usize::from(stream.dwarf.version >= 5)], stream.new_label());
        Self { section, label, out: Draft::new(stream), base: None }
    }

    /// Whether each entry starts with its kind, as in DWARF 5.
    fn is_tagged(&self) -> bool {
        matches!(self.section, SectionId::DebugRngLists | SectionId::DebugLocLists)
    }

    /// Starts a list that counts from the unit's `base`, if it has one, and adds a reference to it to `entry`.
    pub fn open(&mut self, entry: &mut Draft, base: Option<u64>) {
        self.base = base;
        entry.offset_in(self.label, self.out.size() + if self.is_tagged() { HEADER_SIZE } else { 0 });
    }

    pub fn add(&mut self, stream: &mut Stream, stretch: Stretch) {
        let (is_tagged, extra) = (self.is_tagged(), u64::from(stretch.reaches_into_end));
        let offsets = stream.final_offset(stretch.start).zip(stream.final_offset(stretch.end));
        // The ranges of code that the linker drops must become empty, so they get no base of their own.
        if let (None, Some((start, _)), SectionId::DebugLocLists) = (self.base, offsets, self.section) {
            self.base = Some(start);
            self.out.bytes(&[DW_LLE_base_address.0]);
            self.out.address(stream.label_at(stretch.start).into());
        }
        let Some((base, (start, end))) = self.base.zip(offsets) else {
            match self.section {
                SectionId::DebugLocLists => self.out.bytes(&[DW_LLE_start_end.0]),
                SectionId::DebugRngLists => self.out.bytes(&[DW_RLE_start_end.0]),
                _ => {}
            }
            self.out.address(stream.label_at(stretch.start).into());
            return self.out.address(Value::from(stream.label_at(stretch.end)).plus(extra as i64));
        };
        if is_tagged {
            const { assert!(DW_LLE_offset_pair.0 == DW_RLE_offset_pair.0) };
            self.out.bytes(&[DW_LLE_offset_pair.0]);
        }
        for offset in [start - base, end + extra - base] {
            if is_tagged {
                self.out.unsigned(offset)
            } else {
                self.out.integer(offset, self.out.address_size)
            }
        }
    }

    /// Gives the last stretch its location.
    pub fn add_expression(&mut self, expression: &Draft) {
        let size = expression.size() as u64;
        if self.is_tagged() {
            self.out.unsigned(size)
        } else {
            self.out.integer(size, 2)
        }
        self.out.append(expression);
    }

    pub fn close(&mut self) {
        self.out.bytes(&[0; 16][..if self.is_tagged() { 1 } else { 2 * usize::from(self.out.address_size) }]);
    }

    pub fn write(self, stream: &mut Stream) {
        let mut header = Draft::new(stream);
        if self.out.size() == 0 {
            return;
        } else if self.is_tagged() {
            header.integer((HEADER_SIZE - 4 + self.out.size()) as u64, 4);
            header.integer(5, 2);
            // No segments, and no table of offsets.
            header.bytes(&[header.address_size, 0, 0, 0, 0, 0]);
        }
        stream.enter_dwarf_section(self.section);
        stream.define_label(self.label);
        [header, self.out].into_iter().for_each(|draft| stream.write_draft(draft));
    }
}
