//! The symbol and string tables that end both kinds of ELF file that are written.
//!
//! ELF wants local symbols first, and a file's name before its locals. The model keeps any order, so the
//! table is ordered here, stably.

use alloc::vec;
use alloc::vec::Vec;

use object::elf;
use object::write::StringId;
use object::write::elf::{SectionIndex, Sym, SymbolIndex, Writer};

use crate::error::checked_name;
use crate::{Binding, FormatError, Place, SectionId, Symbol, SymbolKind};

pub(super) struct SymbolTable {
    entries: Vec<Sym>,
    local_count: u32,
    /// Where each symbol of the model went.
    pub indices: Vec<SymbolIndex>,
    /// The table's own section; 0 when there are no symbols.
    pub section: SectionIndex,
}

impl SymbolTable {
    /// Reserves the symbols, the last section numbers, and room for the tables. The symbols for which
    /// `leads` holds go first.
    pub fn reserve<'data>(
        writer: &mut Writer<'data>,
        symbols: &'data [Symbol<'data>],
        leads: impl Fn(&Symbol<'_>) -> bool,
        section_index: impl Fn(SectionId) -> SectionIndex,
    ) -> Result<Self, FormatError> {
        let rank =
            |symbol: &Symbol<'_>| u8::from(!leads(symbol)) + u8::from(symbol.binding != Binding::Local);
        let mut entries = Vec::with_capacity(symbols.len());
        let mut indices = vec![SymbolIndex(0); symbols.len()];
        for wanted in 0..=2 {
            for (symbol, index) in
                symbols.iter().zip(&mut indices).filter(|(symbol, _)| rank(symbol) == wanted)
            {
                let name = checked_name(&symbol.name)?;
                let entry =
                    encode(symbol, (!name.is_empty()).then(|| writer.add_string(name)), &section_index);
                *index = writer.reserve_symbol_index(entry.section);
                entries.push(entry);
            }
        }
        let mut section = SectionIndex(0);
        if !symbols.is_empty() {
            section = writer.reserve_symtab_section_index();
            writer.reserve_symtab();
            if writer.symtab_shndx_needed() {
                writer.reserve_symtab_shndx_section_index();
                writer.reserve_symtab_shndx();
            }
            writer.reserve_strtab_section_index();
            writer.reserve_strtab();
        }
        writer.reserve_shstrtab_section_index();
        writer.reserve_shstrtab();
        writer.reserve_section_headers();
        let local_count = symbols.iter().filter(|symbol| symbol.binding == Binding::Local).count() as u32 + 1;
        Ok(Self { entries, local_count, indices, section })
    }

    /// Writes the tables, then the null section header.
    pub fn write_contents(&self, writer: &mut Writer<'_>) {
        writer.write_null_symbol();
        self.entries.iter().for_each(|entry| writer.write_symbol(entry));
        writer.write_symtab_shndx();
        writer.write_strtab();
        writer.write_shstrtab();
        writer.write_null_section_header();
    }

    /// Writes the last section headers.
    pub fn write_headers(&self, writer: &mut Writer<'_>) {
        writer.write_symtab_section_header(self.local_count);
        writer.write_symtab_shndx_section_header();
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
    }
}

/// A symbol's `st_info` and `st_other`.
pub fn info_and_other(symbol: &Symbol<'_>) -> (u8, u8) {
    let binding = match symbol.binding {
        Binding::Local => elf::STB_LOCAL,
        Binding::Global => elf::STB_GLOBAL,
        Binding::Weak => elf::STB_WEAK,
    };
    let kind = match symbol.kind {
        SymbolKind::Unknown => elf::STT_NOTYPE,
        SymbolKind::Data => elf::STT_OBJECT,
        SymbolKind::Function => elf::STT_FUNC,
        SymbolKind::Section => elf::STT_SECTION,
        SymbolKind::File => elf::STT_FILE,
        SymbolKind::ThreadLocal => elf::STT_TLS,
        SymbolKind::IndirectFunction => elf::STT_GNU_IFUNC,
    };
    (binding << 4 | kind, symbol.visibility as u8)
}

fn encode(
    symbol: &Symbol<'_>,
    name: Option<StringId>,
    section_index: impl Fn(SectionId) -> SectionIndex,
) -> Sym {
    let (section, st_shndx) = match symbol.place {
        Place::Undefined => (None, elf::SHN_UNDEF),
        Place::Absolute => (None, elf::SHN_ABS),
        Place::Common => (None, elf::SHN_COMMON),
        Place::Section(section) => (Some(section_index(section)), 0),
    };
    let (st_info, st_other) = info_and_other(symbol);
    Sym { name, section, st_info, st_other, st_shndx, st_value: symbol.value, st_size: symbol.size }
}
