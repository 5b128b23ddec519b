//! Any ELF file as its tables stand, for the tools that list and edit files rather than link them.
//!
//! Sections and symbols keep their numbers and raw fields, widened so that no caller minds the file's class.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use embcc_base::ByteOrder;
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, Sym};
use object::{Endianness, elf};

use crate::{Bytes, Format, FormatError};

/// An object, a program or a shared library.
#[derive(Clone, Debug)]
pub struct Tables<'data> {
    /// The whole file.
    pub bytes: &'data [u8],
    /// Its machine.
    pub format: Format,
    /// `e_type`.
    pub kind: u16,
    /// Where it starts to run.
    pub entry: u64,
    /// Where its program headers are.
    pub segments_offset: u64,
    /// Its program headers.
    pub segments: Vec<SegmentEntry>,
    /// Its sections, the null one included.
    pub sections: Vec<SectionEntry<'data>>,
    /// The number of the section that holds the sections' names.
    pub section_names: usize,
    /// Its symbol table, the null symbol included; empty if it is stripped.
    pub symbols: Vec<SymbolEntry<'data>>,
    /// Likewise, the symbols for the dynamic linker.
    pub dynamic_symbols: Vec<SymbolEntry<'data>>,
}

/// How much of a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parts {
    /// Every table.
    All,
    /// Not the symbols, which take most of the time.
    NoSymbols,
}

/// A program header.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "these are ELF's fields")]
pub struct SegmentEntry {
    pub kind: u32,
    pub flags: u32,
    pub offset: u64,
    pub address: u64,
    pub load_address: u64,
    pub file_size: u64,
    pub memory_size: u64,
    pub align: u64,
}

/// A section header, and the contents that it points at.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "these are ELF's fields")]
pub struct SectionEntry<'data> {
    pub name: Bytes<'data>,
    pub kind: u32,
    pub flags: u64,
    pub address: u64,
    pub offset: u64,
    pub size: u64,
    pub link: u32,
    pub info: u32,
    pub align: u64,
    pub entry_size: u64,
    pub data: Bytes<'data>,
}

/// A row of a symbol table.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "these are ELF's fields")]
pub struct SymbolEntry<'data> {
    pub name: Bytes<'data>,
    pub value: u64,
    pub size: u64,
    pub binding: u8,
    pub kind: u8,
    pub other: u8,
    /// The number of the section that defines it, which exists.
    pub section: Option<usize>,
    /// Otherwise `st_shndx`.
    pub special: u16,
}

/// A name or some contents as [`Tables::read`] found them in the file, which outlives the tables.
pub fn as_read<'data>(bytes: &Bytes<'data>) -> &'data [u8] {
    match bytes {
        Cow::Borrowed(bytes) => bytes,
        Cow::Owned(_) => &[],
    }
}

impl SectionEntry<'_> {
    /// Whether it has all these bits of `sh_flags`.
    pub fn has(&self, flags: u32) -> bool {
        self.flags as u32 & flags == flags
    }

    /// Whether it takes memory, and the file has its contents.
    pub fn is_stored(&self) -> bool {
        self.has(elf::SHF_ALLOC) && self.kind != elf::SHT_NOBITS
    }

    /// Whether it holds relocations for a linker, and not for a loader.
    pub fn is_relocations(&self) -> bool {
        matches!(self.kind, elf::SHT_REL | elf::SHT_RELA) && !self.has(elf::SHF_ALLOC)
    }

    /// Whether only a debugger reads it.
    pub fn is_debugging(&self) -> bool {
        let starts: [&[u8]; 4] = [b".debug", b".zdebug", b".stab", b".gdb_index"];
        !self.has(elf::SHF_ALLOC) && starts.iter().any(|start| self.name.starts_with(start))
    }
}

impl SymbolEntry<'_> {
    /// Whether another file is to define it.
    pub fn is_undefined(&self) -> bool {
        self.section.is_none() && self.special == elf::SHN_UNDEF
    }
}

impl<'data> Tables<'data> {
    /// Reads a file of either class and byte order.
    pub fn read(bytes: &'data [u8]) -> Result<Self, FormatError> {
        Self::read_parts(bytes, Parts::All)
    }

    /// The same, perhaps with no symbols.
    pub fn read_parts(bytes: &'data [u8], parts: Parts) -> Result<Self, FormatError> {
        match bytes.get(4) {
            _ if !super::is_elf(bytes) => Err("it is not an ELF file".into()),
            Some(&elf::ELFCLASS32) => read::<elf::FileHeader32<Endianness>>(bytes, parts),
            _ => read::<elf::FileHeader64<Endianness>>(bytes, parts),
        }
    }

    /// Whether it is an object for a linker.
    pub fn is_relocatable(&self) -> bool {
        self.kind == elf::ET_REL
    }

    /// Where a section is stored, which follows from its place in its segment.
    pub fn load_address(&self, section: &SectionEntry) -> u64 {
        let in_segment = |segment: &SegmentEntry| {
            let distance = if section.is_stored() {
                section.offset.checked_sub(segment.offset).filter(|distance| *distance < segment.file_size)
            } else {
                section
                    .address
                    .checked_sub(segment.address)
                    .filter(|distance| *distance < segment.memory_size)
            };
            Some(segment.load_address.wrapping_add(distance?))
        };
        let mut loaded = self.segments.iter().filter(|segment| segment.kind == elf::PT_LOAD);
        loaded.find_map(in_segment).filter(|_| section.has(elf::SHF_ALLOC)).unwrap_or(section.address)
    }
}

fn read<Elf: FileHeader<Endian = Endianness>>(bytes: &[u8], parts: Parts) -> Result<Tables<'_>, FormatError> {
    let header = Elf::parse(bytes)?;
    let endian = header.endian()?;
    let table = header.sections(endian, bytes)?;
    let (mut sections, mut stored) = (Vec::with_capacity(table.len()), 0);
    for raw in table.iter() {
        let kind = raw.sh_type(endian);
        let data = if kind == elf::SHT_NULL { &[] } else { raw.data(endian, bytes)? };
        stored += data.len() as u64;
        if stored > bytes.len() as u64 {
            return Err(FormatError::damaged("its sections share their bytes"));
        }
        sections.push(SectionEntry {
            name: Cow::Borrowed(table.section_name(endian, raw)?),
            kind,
            flags: raw.sh_flags(endian).into(),
            address: raw.sh_addr(endian).into(),
            offset: raw.sh_offset(endian).into(),
            size: raw.sh_size(endian).into(),
            link: raw.sh_link(endian),
            info: raw.sh_info(endian),
            align: raw.sh_addralign(endian).into(),
            entry_size: raw.sh_entsize(endian).into(),
            data: Cow::Borrowed(data),
        });
    }
    let symbols_in = |kind| -> Result<Vec<SymbolEntry>, FormatError> {
        if parts == Parts::NoSymbols {
            return Ok(Vec::new());
        }
        let symbols = table.symbols(endian, bytes, kind)?;
        let mut entries = Vec::with_capacity(symbols.len());
        for (index, raw) in symbols.enumerate() {
            let section = symbols.symbol_section(endian, raw, index)?.map(|section| section.0);
            if section.is_some_and(|section| section >= table.len()) {
                return Err(FormatError::damaged("a symbol is in a section that does not exist"));
            }
            entries.push(SymbolEntry {
                name: Cow::Borrowed(symbols.symbol_name(endian, raw)?),
                value: raw.st_value(endian).into(),
                size: raw.st_size(endian).into(),
                binding: raw.st_bind(),
                kind: raw.st_type(),
                other: raw.st_other(),
                section,
                special: raw.st_shndx(endian),
            });
        }
        Ok(entries)
    };
    let segments = header.program_headers(endian, bytes)?.iter().map(|raw| SegmentEntry {
        kind: raw.p_type(endian),
        flags: raw.p_flags(endian),
        offset: raw.p_offset(endian).into(),
        address: raw.p_vaddr(endian).into(),
        load_address: raw.p_paddr(endian).into(),
        file_size: raw.p_filesz(endian).into(),
        memory_size: raw.p_memsz(endian).into(),
        align: raw.p_align(endian).into(),
    });
    Ok(Tables {
        bytes,
        format: Format {
            container: embcc_targets::ObjectFormat::Elf,
            machine: header.e_machine(endian),
            flags: header.e_flags(endian),
            is_64_bit: header.is_type_64(),
            byte_order: if header.is_big_endian() { ByteOrder::Big } else { ByteOrder::Little },
            addends_in_place: sections.iter().any(|section| section.kind == elf::SHT_REL),
        },
        kind: header.e_type(endian),
        entry: header.e_entry(endian).into(),
        segments_offset: header.e_phoff(endian).into(),
        segments: segments.collect(),
        section_names: if table.is_empty() { 0 } else { header.shstrndx(endian, bytes)? as usize },
        symbols: symbols_in(elf::SHT_SYMTAB)?,
        dynamic_symbols: symbols_in(elf::SHT_DYNSYM)?,
        sections,
    })
}
