//! An ELF relocatable file as an [`Object`] that borrows its bytes.
//!
//! Every index, offset and size is checked here, so that the linker can index freely, and nothing is
//! allocated that the file's own length does not pay for.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use cranelift_entity::{EntityRef, PrimaryMap};
use embcc_base::ByteOrder;
use object::read::elf::{FileHeader, Rel, Rela, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{Endianness, elf};

use crate::{
    Binding, Format, FormatError, Group, Object, Place, Relocation, Section, SectionFlags, SectionId,
    SectionKind, Symbol, SymbolId, SymbolKind, Visibility,
};

/// The flags that [`Section`] holds in other fields.
const STRUCTURAL_FLAGS: u32 = elf::SHF_GROUP | elf::SHF_LINK_ORDER | elf::SHF_INFO_LINK;

/// Reads a relocatable object. Any other kind of file is refused by name.
pub fn read_object(bytes: &[u8]) -> Result<Object<'_>, FormatError> {
    if !super::is_elf(bytes) {
        return Err(describe_foreign(bytes).into());
    }
    crate::image::within_limit(bytes.len() as u64)?;
    match bytes.get(4) {
        Some(&elf::ELFCLASS32) => read::<elf::FileHeader32<Endianness>>(bytes),
        _ => read::<elf::FileHeader64<Endianness>>(bytes),
    }
}

fn describe_foreign(bytes: &[u8]) -> &'static str {
    match bytes {
        [] => "the file is empty",
        [b'B', b'C', 0xc0, 0xde, ..] => {
            "the file holds LLVM bitcode for link-time optimization and no machine code; \
             compile it without -flto"
        }
        _ if let Some(format) = crate::foreign::format_of(bytes) => match format {
            crate::ObjectFormat::MachO => "the file is Mach-O, which only a linker for macOS can link",
            _ => "the file is COFF, which only a linker for Windows can link",
        },
        _ if bytes.starts_with(&crate::embx::MAGIC) => "the file is an EMBX executable, not an object",
        _ => "the file is neither an ELF object nor an archive",
    }
}

fn read<Elf: FileHeader<Endian = Endianness>>(bytes: &[u8]) -> Result<Object<'_>, FormatError> {
    let header = Elf::parse(bytes)?;
    let endian = header.endian()?;
    match header.e_type(endian) {
        elf::ET_REL => {}
        elf::ET_DYN => return Err("the file is a shared library, not an object".into()),
        elf::ET_EXEC => return Err("the file is an executable, not an object".into()),
        other => return Err(FormatError(format!("ELF file type {other} is not an object"))),
    }
    let format = Format {
        container: crate::ObjectFormat::Elf,
        machine: header.e_machine(endian),
        flags: header.e_flags(endian),
        is_64_bit: header.is_type_64(),
        byte_order: if header.is_big_endian() { ByteOrder::Big } else { ByteOrder::Little },
        addends_in_place: false,
    };
    let table = header.sections(endian, bytes)?;
    let symbols = table.symbols(endian, bytes, elf::SHT_SYMTAB)?;
    let mut reader = Reader { bytes, endian, table, section_ids: Vec::new(), object: Object::new(format) };
    reader.read_sections()?;
    reader.read_symbols(&symbols)?;
    reader.read_links()?;
    Ok(reader.object)
}

struct Reader<'data, Elf: FileHeader> {
    bytes: &'data [u8],
    endian: Endianness,
    table: SectionTable<'data, Elf>,
    /// For each section header, the section that it became; tables become none.
    section_ids: Vec<Option<SectionId>>,
    object: Object<'data>,
}

impl<'data, Elf: FileHeader<Endian = Endianness>> Reader<'data, Elf> {
    fn read_sections(&mut self) -> Result<(), FormatError> {
        let endian = self.endian;
        self.section_ids.reserve(self.table.len());
        let mut stored = 0;
        for header in self.table.iter() {
            let kind = header.sh_type(endian);
            let data = if kind == elf::SHT_NULL { &[] } else { header.data(endian, self.bytes)? };
            stored += data.len() as u64;
            if stored > self.bytes.len() as u64 {
                return Err(FormatError::damaged("its sections overlap"));
            }
            let id = match kind {
                elf::SHT_NULL | elf::SHT_SYMTAB | elf::SHT_SYMTAB_SHNDX | elf::SHT_STRTAB => None,
                elf::SHT_REL | elf::SHT_RELA | elf::SHT_GROUP => None,
                elf::SHT_CREL => return Err("compact relocations (CREL) are not supported".into()),
                _ => Some(self.read_section(header, data)?),
            };
            self.section_ids.push(id);
        }
        Ok(())
    }

    fn read_section(
        &mut self,
        header: &Elf::SectionHeader,
        data: &'data [u8],
    ) -> Result<SectionId, FormatError> {
        let endian = self.endian;
        let name = self.table.section_name(endian, header)?;
        let kind = SectionKind(header.sh_type(endian));
        let flags = SectionFlags::from_bits_retain(header.sh_flags(endian).into() as u32 & !STRUCTURAL_FLAGS);
        let align = header.sh_addralign(endian).into().max(1);
        check_alignment(name, align)?;
        Ok(self.object.sections.push(Section {
            align,
            entry_size: header.sh_entsize(endian).into(),
            data: Cow::Borrowed(data),
            zeroed_size: if kind == SectionKind::ZEROED { header.sh_size(endian).into() } else { 0 },
            ..Section::new(name, kind, flags)
        }))
    }

    fn read_symbols(&mut self, table: &SymbolTable<'data, Elf>) -> Result<(), FormatError> {
        let endian = self.endian;
        self.object.symbols = PrimaryMap::with_capacity(table.len());
        for (index, raw) in table.enumerate().skip(1) {
            let name = table.symbol_name(endian, raw)?;
            let unsupported = |what: &str, number: u16| {
                let name = String::from_utf8_lossy(name);
                FormatError(format!("symbol '{name}' has {what} {number}, which is not supported"))
            };
            let binding = match raw.st_bind() {
                elf::STB_LOCAL => Binding::Local,
                elf::STB_GLOBAL => Binding::Global,
                elf::STB_WEAK | elf::STB_GNU_UNIQUE => Binding::Weak,
                other => return Err(unsupported("binding", other.into())),
            };
            let kind = match raw.st_type() {
                elf::STT_NOTYPE => SymbolKind::Unknown,
                elf::STT_OBJECT | elf::STT_COMMON => SymbolKind::Data,
                elf::STT_FUNC => SymbolKind::Function,
                elf::STT_SECTION => SymbolKind::Section,
                elf::STT_FILE => SymbolKind::File,
                elf::STT_TLS => SymbolKind::ThreadLocal,
                elf::STT_GNU_IFUNC => SymbolKind::IndirectFunction,
                other => return Err(unsupported("type", other.into())),
            };
            let visibility = match raw.st_visibility() {
                elf::STV_DEFAULT => Visibility::Default,
                elf::STV_INTERNAL => Visibility::Internal,
                elf::STV_HIDDEN => Visibility::Hidden,
                _ => Visibility::Protected,
            };
            let (value, size) = (raw.st_value(endian).into(), raw.st_size(endian).into());
            let place = match (raw.st_shndx(endian), table.symbol_section(endian, raw, index)?) {
                // Some assemblers give tables a section symbol too, which nothing can use.
                (_, Some(section)) if kind == SymbolKind::Section => {
                    self.section(section.0 as u32).map_or(Place::Undefined, Place::Section)
                }
                // GNU as defines a symbol that only names a group in that group's table.
                (_, Some(section))
                    if self
                        .table
                        .section(section)
                        .is_ok_and(|header| header.sh_type(endian) == elf::SHT_GROUP) =>
                {
                    Place::Absolute
                }
                (_, Some(section)) => Place::Section(self.section(section.0 as u32)?),
                (elf::SHN_UNDEF, _) => Place::Undefined,
                (elf::SHN_ABS, _) => Place::Absolute,
                (elf::SHN_COMMON, _) => check_alignment(name, value).map(|()| Place::Common)?,
                (other, _) => return Err(unsupported("section number", other)),
            };
            if name == b"__gnu_lto_slim" {
                return Err("the file holds GCC's data for link-time optimization and no machine code; \
                            compile it without -flto, or with -ffat-lto-objects"
                    .into());
            }
            self.object.symbols.push(Symbol {
                name: name.into(),
                binding,
                kind,
                visibility,
                place,
                value,
                size,
            });
        }
        Ok(())
    }

    /// Reads what ties sections to symbols and to each other: relocations, groups and link order.
    fn read_links(&mut self) -> Result<(), FormatError> {
        let (endian, bytes) = (self.endian, self.bytes);
        let symbol_count = self.object.symbols.len();
        let mut has_explicit_addends = false;
        for (index, header) in self.table.enumerate() {
            if let Some((entries, _)) = header.rela(endian, bytes)? {
                has_explicit_addends = true;
                let entries = entries.iter().map(|entry| {
                    let (offset, addend) = (entry.r_offset(endian).into(), entry.r_addend(endian).into());
                    (offset, entry.r_type(endian, false), entry.r_sym(endian, false), addend)
                });
                self.add_relocations(header.sh_info(endian), entries, symbol_count)?;
            } else if let Some((entries, _)) = header.rel(endian, bytes)? {
                self.object.format.addends_in_place = true;
                let entries = entries.iter().map(|entry| {
                    (entry.r_offset(endian).into(), entry.r_type(endian), entry.r_sym(endian), 0)
                });
                self.add_relocations(header.sh_info(endian), entries, symbol_count)?;
            } else if let Some((flags, members)) = header.group(endian, bytes)? {
                let signature = symbol_id(header.sh_info(endian), symbol_count)?;
                let group =
                    self.object.groups.push(Group { signature, is_comdat: flags & elf::GRP_COMDAT != 0 });
                for member in members {
                    if let Ok(section) = self.section(member.get(endian)) {
                        self.object.sections[section].group = Some(group);
                    }
                }
            } else if let Some(section) = self.section_ids[index.0]
                && header.sh_flags(endian).into() & u64::from(elf::SHF_LINK_ORDER) != 0
                && header.sh_link(endian) != 0
            {
                self.object.sections[section].linked_to = Some(self.section(header.sh_link(endian))?);
            }
        }
        if has_explicit_addends && self.object.format.addends_in_place {
            return Err("objects that mix REL and RELA relocations are not supported".into());
        }
        Ok(())
    }

    fn add_relocations(
        &mut self,
        section: u32,
        entries: impl ExactSizeIterator<Item = (u64, u32, u32, i64)>,
        symbol_count: usize,
    ) -> Result<(), FormatError> {
        let section = self.section(section)?;
        if self.object.sections[section].is_compressed() {
            return Ok(());
        }
        let Section { data, relocations, .. } = &mut self.object.sections[section];
        let symbols = &mut self.object.symbols;
        relocations.reserve(entries.len());
        for (offset, kind, symbol, addend) in entries {
            if offset > data.len() as u64 {
                return Err(FormatError::damaged("a relocation lies outside its section"));
            }
            let symbol = if symbol == 0 {
                // ELF's null symbol stands for the number zero. It joins the table when first used.
                if symbols.len() == symbol_count {
                    let nameless = Symbol::undefined(&[][..]);
                    symbols.push(Symbol { binding: Binding::Local, place: Place::Absolute, ..nameless });
                }
                SymbolId::new(symbol_count)
            } else {
                symbol_id(symbol, symbol_count)?
            };
            relocations.push(Relocation { offset, kind, symbol, addend });
        }
        Ok(())
    }

    fn section(&self, index: u32) -> Result<SectionId, FormatError> {
        let id = self.section_ids.get(index as usize).copied().flatten();
        id.ok_or_else(|| FormatError::damaged(format_args!("there is no section {index} to refer to")))
    }
}

#[inline]
fn symbol_id(index: u32, symbol_count: usize) -> Result<SymbolId, FormatError> {
    if index == 0 || index as usize > symbol_count {
        return Err(FormatError::damaged(format_args!("there is no symbol {index} to refer to")));
    }
    Ok(SymbolId::from_u32(index - 1))
}

fn check_alignment(name: &[u8], align: u64) -> Result<(), FormatError> {
    if align.is_power_of_two() {
        return Ok(());
    }
    let name = String::from_utf8_lossy(name);
    Err(FormatError::damaged(format_args!("the alignment of '{name}' is {align}, not a power of two")))
}
