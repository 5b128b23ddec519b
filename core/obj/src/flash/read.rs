//! The stored sections of an ELF executable. A section's load address follows from its place in its segment.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::ByteOrder;
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};
use object::{Endianness, File, Object, ObjectKind, ObjectSection, ObjectSymbol, elf};

use super::{Flash, Run};
use crate::FormatError;

impl Flash {
    /// Takes the stored sections of `file` that `wanted` accepts by name.
    pub fn read(file: &[u8], wanted: &dyn Fn(&str) -> bool) -> Result<Self, FormatError> {
        let parsed = executable(file)?;
        let (mut runs, mut total) = (Vec::new(), 0);
        for section in parsed.sections() {
            let name = String::from_utf8_lossy(section.name_bytes()?).into_owned();
            if let Some(address) = load_address(&parsed, section.index())?.filter(|_| wanted(&name)) {
                let bytes = section.data()?;
                total += bytes.len();
                if total > file.len() {
                    return Err(FormatError::damaged("its sections share their bytes"));
                }
                runs.push(Run { name, address, bytes: bytes.into() });
            }
        }
        runs.retain(|run| !run.bytes.is_empty());
        runs.sort_by_key(|run| run.address);
        if let Some(run) = runs.iter().find(|run| run.address.checked_add(run.bytes.len() as u64).is_none()) {
            return Err(FormatError(format!("section {} does not fit in the address space", run.name)));
        } else if let Some([first, next]) =
            runs.array_windows().find(|[first, next]| first.end() > next.address)
        {
            return Err(FormatError(format!(
                "sections {} and {} overlap where they are stored",
                first.name, next.name
            )));
        } else if runs.is_empty() {
            return Err("there is no section to store".into());
        }
        let byte_order = if parsed.is_little_endian() { ByteOrder::Little } else { ByteOrder::Big };
        Ok(Self { runs, entry: parsed.entry(), byte_order, fill: 0 })
    }

    /// Where the bytes that `name` labels in `file` are stored.
    pub fn address_of(file: &[u8], name: &str) -> Result<u64, FormatError> {
        let parsed = executable(file)?;
        let symbol =
            parsed.symbol_by_name(name).ok_or_else(|| FormatError(format!("there is no symbol '{name}'")))?;
        let Some(index) = symbol.section_index() else { return Ok(symbol.address()) };
        let offset = symbol.address().wrapping_sub(parsed.section_by_index(index)?.address());
        let stored = load_address(&parsed, index)?.map(|start| start.wrapping_add(offset));
        stored.ok_or_else(|| FormatError(format!("'{name}' is in a section that is not stored")))
    }
}

fn executable(file: &[u8]) -> Result<File<'_>, FormatError> {
    if !crate::elf::is_elf(file) {
        return Err("it is not an ELF file".into());
    }
    let parsed = File::parse(file)?;
    if parsed.kind() == ObjectKind::Executable {
        Ok(parsed)
    } else {
        Err("it is not a linked, static program".into())
    }
}

/// Where a section is stored. None for one that takes no memory or has no contents.
pub fn load_address(file: &File<'_>, index: object::SectionIndex) -> Result<Option<u64>, FormatError> {
    fn find<Elf: FileHeader<Endian = Endianness>>(
        file: &object::read::elf::ElfFile<'_, Elf>,
        index: object::SectionIndex,
    ) -> Result<Option<u64>, FormatError> {
        let (endian, section) = (file.endian(), file.elf_section_table().section(index)?);
        let is_allocated = section.sh_flags(endian).into() & u64::from(elf::SHF_ALLOC) != 0;
        let mut loaded =
            file.elf_program_headers().iter().filter(|segment| segment.p_type(endian) == elf::PT_LOAD);
        Ok(section.file_range(endian).filter(|_| is_allocated).map(|(offset, _)| {
            let in_segment = |segment: &Elf::ProgramHeader| {
                let (start, size) = segment.file_range(endian);
                let distance = offset.checked_sub(start).filter(|distance| *distance < size)?;
                Some(segment.p_paddr(endian).into().wrapping_add(distance))
            };
            loaded.find_map(in_segment).unwrap_or(section.sh_addr(endian).into())
        }))
    }
    match file {
        File::Elf32(file) => find(file, index),
        File::Elf64(file) => find(file, index),
        _ => Ok(None),
    }
}
