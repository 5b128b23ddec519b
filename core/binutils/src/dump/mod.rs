//! `objdump`: a file's headers, tables and contents in the layout of GNU's, and its code as instructions.

mod code;
mod dynamic;
mod headers;
mod labels;
mod source;
mod tables;

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::ops::Range;

use embcc_obj::elf::{SectionEntry, SymbolEntry, Tables};
use embcc_obj::flash::FlashFormat;
use embcc_obj::{FormatError, constants as elf};

pub use self::source::ReadSource;

/// What is shown of a file.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "each is an option of objdump")]
pub struct Dump {
    pub file_header: bool,
    pub private_headers: bool,
    pub section_headers: bool,
    pub symbols: bool,
    pub dynamic_symbols: bool,
    pub relocations: bool,
    pub dynamic_relocations: bool,
    pub contents: bool,
    pub code: bool,
    /// Every section is taken for code.
    pub all_as_code: bool,
    pub source: bool,
    pub line_numbers: bool,
    pub shows_zeros: bool,
    pub is_wide: bool,
    pub hides_bytes: bool,
    pub only_sections: Vec<String>,
    pub only_symbols: Vec<String>,
    pub start: u64,
    pub stop: Option<u64>,
    /// The file stands for raw bytes, and has no format of its own.
    pub is_raw: bool,
}

/// What is known of a file's machine.
#[derive(Clone, Copy)]
pub struct MachineKnowledge {
    /// Its instructions.
    pub assembler: &'static dyn embcc_asm::Machine,
    /// Its relocations.
    pub relocator: &'static dyn embcc_link::Machine,
}

impl Dump {
    /// Appends what is asked for. Without a `machine` there are no instructions, and relocations have no names.
    pub fn write(
        &self,
        (name, file): (&str, &Tables),
        machine: Option<MachineKnowledge>,
        read_source: ReadSource,
        text: &mut String,
    ) -> Result<(), FormatError> {
        let digits = 2 * file.format.address_size() as usize;
        let mut relocation_tables = alloc::vec![None; file.sections.len()];
        for table in file.sections.iter().filter(|section| section.is_relocations()) {
            relocation_tables.get_mut(table.info as usize).into_iter().for_each(|it| *it = Some(table));
        }
        let mut page = Page { asked: self, file, machine, digits, relocation_tables, text };
        page.tables(name).map_err(|_| "a name is too long to list")?;
        if self.code { code::write(&mut page, read_source) } else { Ok(()) }
    }

    /// Whether anything is asked for.
    pub fn shows_anything(&self) -> bool {
        let headers = [self.file_header, self.private_headers, self.section_headers];
        let tables = [self.symbols, self.dynamic_symbols, self.relocations, self.dynamic_relocations];
        headers.contains(&true) || tables.contains(&true) || self.contents || self.code
    }

    fn takes_address(&self, address: u64) -> bool {
        address >= self.start && self.stop.is_none_or(|stop| address < stop)
    }

    /// The offsets in a section's contents that are asked for.
    fn offsets_in(&self, section: &SectionEntry) -> Range<usize> {
        let offset =
            |address: u64| address.saturating_sub(section.address).min(section.data.len() as u64) as usize;
        offset(self.start)..self.stop.map_or(section.data.len(), offset)
    }
}

/// Writes one of the tables.
type Part<'a> = fn(&mut Page<'a>) -> fmt::Result;

/// The text for one file.
struct Page<'a> {
    asked: &'a Dump,
    file: &'a Tables<'a>,
    machine: Option<MachineKnowledge>,
    /// Those of an address.
    digits: usize,
    /// For each section, the one that has its relocations.
    relocation_tables: Vec<Option<&'a SectionEntry<'a>>>,
    text: &'a mut String,
}

#[derive(Clone, Copy)]
struct Relocation<'a> {
    offset: u64,
    kind: u32,
    /// `None` if the index is 0, or wrong.
    symbol: Option<&'a SymbolEntry<'a>>,
    symbol_index: usize,
    addend: i64,
}

fn text_of(name: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(name)
}

/// Appends the `count` lowest hexadecimal digits, far more quickly than `write!`.
fn push_digits(text: &mut String, number: u64, count: usize) {
    text.extend(
        (0..count).rev().map(|at| char::from(b"0123456789abcdef"[(number >> (4 * at)) as usize & 15])),
    );
}

/// How many hexadecimal digits a number has; none for 0.
fn digits_of(number: u64) -> usize {
    (64 - number.leading_zeros()).div_ceil(4) as usize
}

impl<'a> Page<'a> {
    fn tables(&mut self, name: &str) -> fmt::Result {
        let asked = self.asked;
        let format = match FlashFormat::of_records(self.file.bytes) {
            _ if asked.is_raw => "binary".into(),
            Some(format) => format.name().into(),
            None => crate::raw::format_name(self.file.format),
        };
        writeln!(self.text, "\n{name}:     file format {format}")?;
        let parts: [(bool, Part<'a>); _] = [
            (asked.file_header, Self::file_header),
            (asked.private_headers, Self::private_headers),
            (true, |page| page.text.write_char('\n')),
            (asked.section_headers, Self::section_headers),
            (asked.symbols, |page| page.symbols(false)),
            (asked.dynamic_symbols, |page| page.symbols(true)),
            (asked.relocations && !asked.code, Self::relocations),
            (asked.dynamic_relocations, Self::dynamic_relocations),
            (asked.contents, Self::contents),
        ];
        parts.into_iter().filter(|part| part.0).try_for_each(|(_, write)| write(self))
    }

    /// The sections that GNU's tools count as such, with their places in the file's table.
    fn sections(&self) -> impl Iterator<Item = (usize, &'a SectionEntry<'a>)> + use<'a> {
        self.file.sections.iter().enumerate().filter(|(_, section)| !crate::is_table(section))
    }

    fn takes(&self, section: &SectionEntry) -> bool {
        let only = &self.asked.only_sections;
        only.is_empty() || only.iter().any(|name| *name.as_bytes() == *section.name)
    }

    fn chosen_sections(&self) -> Vec<(usize, &'a SectionEntry<'a>)> {
        self.sections().filter(|(_, section)| self.takes(section)).collect()
    }

    fn section_of_kind(&self, kind: u32) -> Option<&'a SectionEntry<'a>> {
        self.file.sections.iter().find(|section| section.kind == kind)
    }

    /// The number of `size` bytes at `offset`.
    fn number(&self, bytes: &[u8], offset: usize, size: usize) -> Option<u64> {
        Some(self.file.format.byte_order.read(bytes.get(offset..)?.get(..size)?) as u64)
    }

    fn relocations_in(&self, table: &SectionEntry) -> Vec<Relocation<'a>> {
        let (file, word) = (self.file, self.digits / 2);
        let symbols = if table.has(elf::SHF_ALLOC) { &file.dynamic_symbols } else { &file.symbols };
        let (kind_bits, unused) = if file.format.is_64_bit { (32, 0) } else { (8, 32) };
        let read = |entry: &[u8]| {
            let [offset, info, addend] = [0, 1, 2].map(|at| self.number(entry, at * word, word).unwrap_or(0));
            let symbol_index = (info >> kind_bits) as usize;
            let symbol = symbols.get(symbol_index).filter(|_| symbol_index != 0);
            let kind = (info & ((1 << kind_bits) - 1)) as u32;
            Relocation { offset, kind, symbol, symbol_index, addend: (addend << unused) as i64 >> unused }
        };
        table
            .data
            .chunks_exact(if table.kind == elf::SHT_RELA { 3 * word } else { 2 * word })
            .map(read)
            .collect()
    }

    fn relocations_of(&self, section: usize) -> Vec<Relocation<'a>> {
        self.relocation_tables[section].map(|table| self.relocations_in(table)).unwrap_or_default()
    }

    fn loader_relocations(&self) -> Vec<Relocation<'a>> {
        let is_table =
            |it: &&SectionEntry| matches!(it.kind, elf::SHT_REL | elf::SHT_RELA) && !it.is_relocations();
        self.file.sections.iter().filter(is_table).flat_map(|table| self.relocations_in(table)).collect()
    }

    /// A relocation's kind, and its symbol with an addend of at least so many digits.
    fn describe(&self, relocation: &Relocation, version: &str, digits: usize) -> (Cow<'static, str>, String) {
        let kind = self.machine.and_then(|machine| machine.relocator.relocation_name(relocation.kind));
        let name =
            relocation.symbol.map_or("*ABS*".into(), |it| text_of(crate::names::name_of(self.file, it)));
        let value = match relocation.addend {
            0 => format!("{name}{version}"),
            addend @ ..0 => format!("{name}{version}-0x{:0digits$x}", addend.unsigned_abs()),
            addend => format!("{name}{version}+0x{addend:0digits$x}"),
        };
        (kind.map_or_else(|| format!("{:#x}", relocation.kind).into(), Cow::from), value)
    }
}
