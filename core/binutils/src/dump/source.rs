//! `-l` and `-S`: where in the source an instruction comes from, and the lines that lead up to it.
//!
//! An object's sections all start at 0 and its DWARF waits for the linker, so the sections are given places apart
//! and the relocations are applied, as a link would do.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

use embcc_base::entity::EntityRef;
use embcc_base::{ByteOrder, HashMap};
use embcc_link::Values;
use embcc_obj::elf::SymbolEntry;
use embcc_obj::{FormatError, SymbolId, constants as elf};
use embcc_report::lines::{COMPRESSED, LineTable, SECTIONS};

use super::{Page, text_of};
use crate::names::value_of;

/// How many lines are shown before one that has code, unless they have been shown.
const CONTEXT: usize = 5;

/// Gives the bytes of a source file, if it is still there.
pub type ReadSource<'host> = &'host dyn Fn(&str) -> Option<embcc_base::FileView>;

#[derive(Default)]
struct SourceFile {
    lines: Vec<String>,
    /// The highest number of a line that has been shown.
    shown: usize,
}

pub(super) struct Source<'host> {
    table: LineTable,
    /// What is added to the addresses in each section.
    bases: Vec<u64>,
    read: ReadSource<'host>,
    files: HashMap<usize, SourceFile>,
    last: Option<(usize, usize)>,
}

impl<'host> Source<'host> {
    pub fn of(page: &Page, read: ReadSource<'host>) -> Result<Self, FormatError> {
        let (file, mut end) = (page.file, 0u64);
        let bases = Vec::from_iter(file.sections.iter().map(|section| {
            if !file.is_relocatable() || !section.has(elf::SHF_EXECINSTR) {
                return 0;
            }
            let base = end.next_multiple_of(4) + 4;
            end = base + section.data.len() as u64;
            base
        }));
        let mut sections = SECTIONS.map(|_| Cow::<[u8]>::default());
        for (index, section) in file.sections.iter().enumerate() {
            let Some(place) = SECTIONS.iter().position(|name| *name.as_bytes() == *section.name) else {
                continue;
            };
            if section.has(elf::SHF_COMPRESSED) {
                return Err(COMPRESSED.into());
            }
            sections[place] = Cow::Borrowed(&section.data);
            if file.is_relocatable() {
                relocate(page, index, sections[place].to_mut(), &bases);
            }
        }
        // Linkers put the code that they have removed at 0 or 1, where firmware may have real code.
        let at_zero = |it: &&SymbolEntry| it.kind == elf::STT_FUNC && it.size != 0 && value_of(file, it) == 0;
        let first_end = file.symbols.iter().find(at_zero).map(|function| function.size);
        let is_real = |start: u64, end: u64| start > 1 || first_end.is_some_and(|first_end| first_end <= end);
        let is_little_endian = file.format.byte_order == ByteOrder::Little;
        let table = LineTable::read(sections.each_ref().map(|it| &**it), is_little_endian, &is_real)?;
        Ok(Self { table, bases, read, files: HashMap::default(), last: None })
    }

    pub fn restart(&mut self) {
        self.last = None;
    }

    /// Writes the place of the instruction at an address, unless it is that of the one before.
    pub fn write(&mut self, page: &mut Page, section: usize, address: u64) -> fmt::Result {
        let place = self.table.find(address.wrapping_add(self.bases[section]));
        let Some((file, line)) = place.filter(|_| place != self.last) else { return Ok(()) };
        self.last = place;
        let path = &self.table.paths[file];
        if page.asked.line_numbers {
            writeln!(page.text, "{path}:{line}")?;
        }
        if page.asked.source {
            let file = self.files.entry(file).or_insert_with(|| {
                let Some(bytes) = (self.read)(path) else { return SourceFile::default() };
                let start = embcc_base::saved::text_start(&bytes).unwrap_or(bytes.len());
                SourceFile { lines: text_of(&bytes[start..]).lines().map(String::from).collect(), shown: 0 }
            });
            let first = line.saturating_sub(CONTEXT + 1).max(file.shown).min(line - 1);
            file.shown = file.shown.max(line);
            file.lines.iter().take(line).skip(first).try_for_each(|line| writeln!(page.text, "{line}"))?;
        }
        Ok(())
    }
}

/// A relocation that cannot be applied concerns data, such as a thread's, and no line.
fn relocate(page: &Page, index: usize, bytes: &mut [u8], bases: &[u64]) {
    let (Some(machine), format) = (page.machine, page.file.format) else { return };
    for entry in page.relocations_of(index) {
        let (offset, kind, addend) = (entry.offset, entry.kind, entry.addend);
        let Some(symbol) = entry.symbol.filter(|_| offset < bytes.len() as u64) else { continue };
        let mut relocation = embcc_obj::Relocation { offset, kind, symbol: SymbolId::new(0), addend };
        if format.addends_in_place {
            relocation.addend = machine.relocator.addend_in_place(bytes, &relocation).unwrap_or(0);
        }
        let symbol = value_of(page.file, symbol).wrapping_add(symbol.section.map_or(0, |it| bases[it]));
        let values = Values { place: offset, symbol, is_64_bit: format.is_64_bit, ..Values::default() };
        _ = machine.relocator.apply(bytes, &relocation, &values);
    }
}
