//! Places in code that cost no symbol.
//!
//! A function has a place of interest at nearly every instruction. Each is a label, a *mark*, only until the
//! function is written; then it becomes a [`CodePoint`] and the label is used again. In printed text a mark
//! leaves no trace, and a point is an offset in the text, where annotations are put in at the end.

use alloc::vec::Vec;
use core::fmt;

use cranelift_entity::EntitySet;
use embcc_base::{HashMap, SortCompactly};
use embcc_obj::SectionId;

use crate::section::Place;
use crate::symbols::Definition;
use crate::{Printer, Stream, Symbol};

/// A place in code. Two are equal if nothing has been written between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CodePoint {
    /// Its section.
    pub section: SectionId,
    offset: u32,
    gaps: u32,
}

impl CodePoint {
    pub(crate) fn at(place: Place) -> Self {
        Self { section: place.section, offset: place.offset as u32, gaps: place.gaps }
    }

    pub(super) fn start_of(section: SectionId) -> Self {
        Self { section, offset: 0, gaps: 0 }
    }

    /// Orders the points of printed text.
    pub(super) fn in_text(self) -> u32 {
        self.offset
    }

    fn place(self) -> Place {
        Place { section: self.section, gaps: self.gaps, offset: self.offset.into() }
    }
}

/// How far one point is from another.
#[derive(Clone, Copy)]
pub(crate) enum Distance {
    Exactly(u64),
    /// The linker may shorten it.
    AtMost(u64),
}

#[derive(Default)]
pub(crate) struct Points {
    labels: HashMap<CodePoint, Symbol>,
    /// The rest serves printed text.
    marks: EntitySet<Symbol>,
    /// Where the last run of anonymous labels starts and ends.
    label_run: (usize, usize),
    /// Each with the offset at which it belongs.
    annotations: Vec<(u32, Vec<u8>)>,
}

impl Stream {
    /// Says that nothing will refer to a label that is not defined yet, except by its [point](Stream::point_of).
    #[inline]
    pub fn treat_as_mark(&mut self, label: Symbol) {
        if self.text.is_some() {
            self.tables.points.marks.insert(label);
        }
    }

    /// Lets [`Stream::new_label`] give out again the marks whose points have been taken.
    pub fn reuse_marks(&mut self, marks: &[Symbol]) {
        if self.text.is_none() {
            marks.iter().for_each(|mark| self.symbols.release(*mark));
        }
    }

    /// Where a label has been defined.
    #[inline]
    pub fn point_of(&self, label: Symbol) -> CodePoint {
        match self.symbols.definition(label) {
            Definition::Label(place) => CodePoint::at(place),
            _ => CodePoint::at(self.place()),
        }
    }

    /// Prints a label unless it is a mark, and gives its place in the text.
    pub(crate) fn print_label(&mut self, label: Symbol) -> Place {
        let length = |stream: &Self| stream.text.as_ref().map_or(0, Vec::len);
        let (start, end) = self.tables.points.label_run;
        let start = if length(self) == end { start } else { length(self) };
        if !self.tables.points.marks.contains(label) {
            self.printer().into_iter().for_each(|mut printer| printer.label(label));
        }
        let start = if self.symbols.attributes(label).is_some() { length(self) } else { start };
        self.tables.points.label_run = (start, length(self));
        Place { section: self.current, gaps: 0, offset: start as u64 }
    }

    /// A label for a point.
    pub fn label_at(&mut self, point: CodePoint) -> Symbol {
        if let Some(label) = self.tables.points.labels.get(&point) {
            return *label;
        }
        let label = self.new_label();
        self.symbols.define(label, Definition::Label(point.place()));
        self.splice(point, |printer| printer.label(label));
        // Only there does a label that a relocation names reach the output.
        if self.text.is_some() || self.sections[point.section].elastic.is_some() {
            self.tables.points.labels.insert(point, label);
        }
        label
    }

    /// Once the code of an object is laid out: how far `end` lies after `start`.
    pub(crate) fn distance(&self, start: CodePoint, end: CodePoint) -> Distance {
        let (section, start, end) = (&self.sections[start.section], start.place(), end.place());
        let bytes = section.address(end).wrapping_sub(section.address(start));
        match section.elastic {
            Some((relaxation, _)) if relaxation.lies_between(section, start, end) => Distance::AtMost(bytes),
            _ => Distance::Exactly(bytes),
        }
    }

    /// The offset of a point in its section, unless an assembler or the linker has yet to decide that.
    #[inline]
    pub(crate) fn final_offset(&self, point: CodePoint) -> Option<u64> {
        let section = &self.sections[point.section];
        (self.text.is_none() && section.elastic.is_none()).then(|| section.address(point.place()))
    }

    pub(crate) fn end_of(&self, id: SectionId) -> CodePoint {
        let section = &self.sections[id];
        CodePoint::at(Place { section: id, gaps: section.gaps.len() as u32, offset: section.offset() })
    }

    /// Puts a directive at a point of printed text.
    pub(crate) fn annotate(&mut self, point: CodePoint, directive: fmt::Arguments) {
        self.splice(point, |printer| printer.line(|printer| fmt::Write::write_fmt(printer, directive)));
    }

    pub(crate) fn splice(&mut self, point: CodePoint, write: impl FnOnce(&mut Printer)) {
        if self.text.is_some() {
            let mut text = Vec::new();
            write(&mut Printer { text: &mut text, symbols: &self.symbols, syntax: self.machine.syntax() });
            self.tables.points.annotations.push((point.offset, text));
        }
    }

    pub(crate) fn splice_annotations(&mut self) {
        let mut annotations = core::mem::take(&mut self.tables.points.annotations);
        let Some(text) = self.text.as_mut().filter(|_| !annotations.is_empty()) else { return };
        annotations.sort_compactly_by_key(|(offset, _)| *offset);
        let (plain, mut copied) = (core::mem::take(text), 0);
        for (offset, annotation) in annotations {
            text.extend_from_slice(&plain[core::mem::replace(&mut copied, offset as usize)..offset as usize]);
            text.extend(annotation);
        }
        text.extend_from_slice(&plain[copied..]);
    }
}
