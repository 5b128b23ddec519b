//! Unwind tables, which mention every function and yet must keep none alive.
//!
//! An `.eh_frame` section is a list of records: descriptions of one function each (FDEs), and the common
//! parts (CIEs) that they point back to. It is split here so that garbage collection can turn the references
//! round, a live function keeping what its description refers to, and afterwards it is rebuilt from the
//! descriptions of live functions.

use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::{Diagnostics, Reported, SortCompactly, Span};
use embcc_obj::{Place, Relocation, Section, SectionKind};

use crate::contents::{Contents, Piece};
use crate::inputs::{InputObject, InputSection};
use crate::live::Live;
use crate::matching::{Fate, Matching};
use crate::{Link, checked};

/// The size of a record's length, and of the field after it that tells the two kinds apart.
const WORD: usize = 4;

#[derive(Clone, Copy)]
enum RecordKind {
    Common,
    /// `common` indexes the records, and `code` is the section described.
    Description {
        common: usize,
        code: Option<InputSection>,
    },
    Terminator,
}

struct Record {
    kind: RecordKind,
    bytes: Range<usize>,
    relocations: Range<usize>,
}

struct Table {
    section: InputSection,
    /// In the order of their offsets.
    relocations: Vec<Relocation>,
    records: Vec<Record>,
}

pub struct Frames(Vec<Table>);

pub fn is_unwind_table(section: &Section<'_>) -> bool {
    *section.name == *b".eh_frame" && section.kind != SectionKind::ZEROED
}

impl Frames {
    pub fn parse(
        link: Link<'_>,
        matching: &Matching,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Reported> {
        checked(diagnostics, |diagnostics| {
            let mut tables = Vec::new();
            for (id, section) in link.inputs.sections() {
                if is_unwind_table(section) && matching[id] != Fate::Discarded {
                    let owner = link.inputs.owner(id);
                    match Table::parse(owner, id, section) {
                        Some(table) => tables.push(table),
                        None => {
                            let message =
                                format!("{}: the file is damaged: .eh_frame is malformed", owner.origin);
                            diagnostics.error(Span::default(), message);
                        }
                    }
                }
            }
            Self(tables)
        })
    }

    /// Calls `visit` with a section of code and each relocation that its unwinding needs, such as its
    /// personality routine and its table of handlers. The relocation belongs to the same object.
    pub fn for_each_dependency(&self, mut visit: impl FnMut(InputSection, &Relocation)) {
        for Table { relocations, records, .. } in &self.0 {
            for record in records {
                if let RecordKind::Description { common, code: Some(code) } = record.kind {
                    let own = &relocations[record.relocations.clone()][1..];
                    own.iter()
                        .chain(&relocations[records[common].relocations.clone()])
                        .for_each(|needed| visit(code, needed));
                }
            }
        }
    }

    /// Replaces each table with one that describes only live code.
    pub fn trim(&self, link: Link<'_>, live: &Live, contents: &mut Contents<'_>) {
        self.0.iter().for_each(|table| table.trim(link, live, contents));
    }
}

impl Table {
    fn parse(owner: &InputObject<'_>, id: InputSection, section: &Section<'_>) -> Option<Self> {
        let mut relocations = section.relocations.clone();
        relocations.sort_compactly_by_key(|relocation| relocation.offset);
        let word = |at: usize| {
            Some(owner.object.format.byte_order.read(section.data.get(at..)?.get(..WORD)?) as usize)
        };
        let mut records: Vec<Record> = Vec::new();
        let (mut start, mut first) = (0, 0);
        while start < section.data.len() {
            let length = word(start)?;
            let end = (start + WORD).checked_add(length).filter(|end| *end <= section.data.len())?;
            let count =
                relocations[first..].iter().take_while(|relocation| relocation.offset < end as u64).count();
            let kind = match length {
                0 => RecordKind::Terminator,
                1..WORD => return None,
                _ if word(start + WORD)? == 0 => RecordKind::Common,
                _ => {
                    let common_start = (start + WORD).checked_sub(word(start + WORD)?)?;
                    let common =
                        records.binary_search_by_key(&common_start, |record| record.bytes.start).ok()?;
                    matches!(records[common].kind, RecordKind::Common).then_some(())?;
                    // The object's own symbol, not the one that won: a function that lost is not described.
                    let code = match relocations[first..first + count].first() {
                        Some(start)
                            if let Place::Section(code) = owner.object.symbols[start.symbol].place =>
                        {
                            Some(owner.input_section(code))
                        }
                        _ => None,
                    };
                    RecordKind::Description { common, code }
                }
            };
            records.push(Record { kind, bytes: start..end, relocations: first..first + count });
            (start, first) = (end, first + count);
        }
        Some(Self { section: id, relocations, records })
    }

    fn trim(&self, link: Link<'_>, live: &Live, contents: &mut Contents<'_>) {
        let original = link.inputs.section(self.section);
        let mut is_kept: Vec<bool> =
            self.records.iter().map(|record| matches!(record.kind, RecordKind::Terminator)).collect();
        for (index, record) in self.records.iter().enumerate() {
            if let RecordKind::Description { common, code: Some(code) } = record.kind
                && live.contains(code)
                && !contents.is_folded(code)
            {
                (is_kept[index], is_kept[common]) = (true, true);
            }
        }
        let (mut data, mut relocations) = (Vec::new(), Vec::new());
        let mut pieces: Vec<Piece> = Vec::with_capacity(self.records.len());
        for (record, is_kept) in self.records.iter().zip(is_kept) {
            let start = data.len();
            pieces.push(Piece { from: record.bytes.start as u32, to: start as u32 });
            if !is_kept {
                continue;
            }
            data.extend_from_slice(&original.data[record.bytes.clone()]);
            if let RecordKind::Description { common, .. } = record.kind {
                let distance = start + WORD - pieces[common].to as usize;
                link.target.data_model.byte_order.write(&mut data[start + WORD..][..WORD], distance as u128);
            }
            let moved_by = (record.bytes.start - start) as u64;
            let own = self.relocations[record.relocations.clone()].iter();
            relocations.extend(
                own.map(|relocation| Relocation { offset: relocation.offset - moved_by, ..*relocation }),
            );
        }
        // Padding between two tables would read as a terminator, and records need no more than this.
        let (align, empty) =
            (original.align.min(WORD as u64), Section::new(&[][..], original.kind, original.flags));
        contents.replace(self.section, Section { data: data.into(), relocations, align, ..empty });
        contents.redirect(self.section, self.section, pieces);
    }
}
