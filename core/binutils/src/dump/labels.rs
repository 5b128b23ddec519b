//! Names for the addresses in a disassembly, and where the file says that code turns to data.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt::{self, Write};

use embcc_asm::Decoder;
use embcc_base::{HashMap, SortCompactly};
use embcc_obj::constants as elf;
use embcc_obj::elf::{SymbolEntry, Tables};

use super::{Page, text_of};
use crate::names::{is_special, value_of};

/// The size of an entry of a procedure linkage table that does not state it.
const USUAL_STUB_SIZE: u64 = 16;

pub(super) struct Label<'a> {
    pub address: u64,
    pub name: Cow<'a, str>,
    /// 0 if it is not known.
    pub size: u64,
    pub kind: u8,
    is_local: bool,
}

#[derive(Default)]
pub(super) struct SectionLabels<'a> {
    /// By address. Of several at one address, the first is the best name for it.
    pub labels: Vec<Label<'a>>,
    /// By address, with whether instructions that can be decoded start there.
    pub marks: Vec<(u64, bool)>,
}

pub(super) struct Labels<'a> {
    file: &'a Tables<'a>,
    pub sections: Vec<SectionLabels<'a>>,
    /// The sections of a linked file that have addresses of their own, in the order of those.
    placed: Vec<usize>,
    has_symbols: bool,
}

impl<'a> Labels<'a> {
    pub fn of(page: &Page<'a>, decoder: &mut dyn Decoder) -> Self {
        let file = page.file;
        let symbols = if file.symbols.is_empty() { &file.dynamic_symbols } else { &file.symbols };
        let mut placed = Vec::from_iter((0..file.sections.len()).filter(|index| {
            let section = &file.sections[*index];
            section.has(elf::SHF_ALLOC)
                && !section.has(elf::SHF_TLS)
                && section.size != 0
                && !file.is_relocatable()
        }));
        placed.sort_compactly_by_key(|index| file.sections[*index].address);
        let sections = file.sections.iter().map(|_| SectionLabels::default()).collect();
        let mut all = Self { file, sections, placed, has_symbols: !symbols.is_empty() };
        symbols.iter().for_each(|symbol| all.add(symbol));
        all.add_stubs(page, decoder);
        for SectionLabels { labels, marks } in &mut all.sections {
            marks.sort_compactly_by_key(|mark| mark.0);
            let rank = |label: &Label| {
                let kind = (label.kind != elf::STT_FUNC, label.kind != elf::STT_OBJECT);
                (label.address, kind, label.is_local, Reverse(label.size), label.name.starts_with('.'))
            };
            labels.sort_compactly_by(|left, right| {
                rank(left).cmp(&rank(right)).then(left.name.cmp(&right.name))
            });
        }
        all
    }

    fn add(&mut self, symbol: &'a SymbolEntry) {
        let Some(index) = symbol.section else { return };
        let (SectionLabels { labels, marks }, address) =
            (&mut self.sections[index], value_of(self.file, symbol));
        match *symbol.name {
            // `$a` starts Arm's 32-bit instructions, which no Cortex-M has.
            [b'$', letter, ..] if is_special(self.file, symbol) => {
                marks.push((address, matches!(letter, b't' | b'x')))
            }
            [] | [b'.', b'L', ..] => {}
            _ if matches!(symbol.kind, elf::STT_SECTION | elf::STT_TLS) => {}
            _ => {
                let (name, is_local) = (text_of(&symbol.name), symbol.binding == elf::STB_LOCAL);
                labels.push(Label { address, name, size: symbol.size, kind: symbol.kind, is_local });
            }
        }
    }

    /// Names the loader's slots after their symbols, and each stub after the slot that it jumps through.
    fn add_stubs(&mut self, page: &Page<'a>, decoder: &mut dyn Decoder) {
        let label = |address, name: &str, suffix: &str, kind| Label {
            address,
            name: format!("{name}{suffix}").into(),
            size: 0,
            kind,
            is_local: true,
        };
        let mut slots = HashMap::default();
        for relocation in page.loader_relocations() {
            if let (Some(symbol), Some(index)) = (relocation.symbol, self.section_at(relocation.offset))
                && self.file.sections[index].name.starts_with(b".got")
            {
                let name = text_of(&symbol.name);
                self.sections[index].labels.push(label(relocation.offset, &name, "@got", elf::STT_OBJECT));
                slots.insert(relocation.offset, name);
            }
        }
        for (index, table) in page.sections().filter(|(_, section)| section.name.starts_with(b".plt")) {
            let size = if matches!(table.entry_size, 8 | 32) { table.entry_size } else { USUAL_STUB_SIZE };
            let mut offset = 0;
            while let Some(bytes @ [_, ..]) = table.data.get(offset..) {
                let decoded = decoder.decode(bytes, table.address.wrapping_add(offset as u64));
                if let Some(name) = decoded.reaches.and_then(|slot| slots.get(&slot)) {
                    let start = table.address.wrapping_add(offset as u64 / size * size);
                    self.sections[index].labels.push(label(start, name, "@plt", elf::STT_FUNC));
                }
                offset += decoded.length;
            }
        }
    }

    fn holds(&self, index: usize, address: u64) -> bool {
        let section = &self.file.sections[index];
        address.wrapping_sub(section.address) < section.size
    }

    /// A section's end counts as its own, unless another starts there.
    fn section_at(&self, address: u64) -> Option<usize> {
        let before = self.placed.partition_point(|index| self.file.sections[*index].address <= address);
        self.placed[..before]
            .last()
            .copied()
            .filter(|index| self.holds(*index, address) || self.holds(*index, address.wrapping_sub(1)))
    }

    /// The labels of the nearest address that has any, at or before this one.
    pub fn before(&self, section: usize, address: u64) -> &[Label<'a>] {
        let labels = &self.sections[section].labels;
        let labels = &labels[..labels.partition_point(|label| label.address <= address)];
        let nearest = labels.last().map_or(0, |label| label.address);
        &labels[labels.partition_point(|label| label.address < nearest)..]
    }

    /// Writes `<symbol+offset>` for an address in a section.
    pub fn write_name(&self, text: &mut String, section: usize, address: u64) -> fmt::Result {
        let whole = &self.file.sections[section];
        let (name, start) = match self.before(section, address) {
            [label, ..] => (Cow::from(&*label.name), label.address),
            [] => (text_of(&whole.name), whole.address),
        };
        text.extend(["<", &name]);
        match address.wrapping_sub(start) {
            0 => text.write_char('>'),
            offset => write!(text, "+{offset:#x}>"),
        }
    }

    /// Writes an address that an instruction in `section` names.
    pub fn write_address(&self, text: &mut String, section: usize, address: u64) -> fmt::Result {
        let address = if self.file.format.is_64_bit { address } else { address & u64::from(u32::MAX) };
        let own = Some(section).filter(|_| self.file.is_relocatable() || self.holds(section, address));
        match own.or_else(|| self.section_at(address)).filter(|_| self.has_symbols) {
            Some(section) => {
                write!(text, "{address:x} ").and_then(|()| self.write_name(text, section, address))
            }
            None => write!(text, "{address:#x}"),
        }
    }
}
