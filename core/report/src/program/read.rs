//! Makes a [`Program`] of an ELF file or an EMBX image, and checks all that the reports will rely on.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt;

use embcc_base::{HashMap, SortCompactly};
use embcc_obj::archive::is_archive;
use embcc_obj::description::{self, Destination, IMAGE_SECTION, ImageDescription, Unreadable};
use embcc_obj::elf::{Tables, as_read};
use embcc_obj::embx::{self, Capabilities, SegmentEntry};
use embcc_obj::{FormatError, constants as elf};
use embcc_targets::stack::StackRules;

use super::{Lack, Program, Section, Symbol};

/// Names may share their bytes, so that a small file could ask for any amount of text.
const NAME_BYTES_PER_FILE_BYTE: usize = 16;

type Text<'a, 'file> = dyn FnMut(&'file [u8]) -> Result<Cow<'file, str>, FormatError> + 'a;

fn damaged(detail: impl fmt::Display) -> FormatError {
    FormatError(format!("the file is damaged: {detail}"))
}

impl<'file> Program<'file> {
    /// Reads an ELF program or an EMBX image.
    pub fn read(bytes: &'file [u8]) -> Result<Self, FormatError> {
        let mut program = match bytes {
            _ if bytes.starts_with(&embx::MAGIC) => Self::of_embx(bytes)?,
            _ if embcc_obj::elf::is_elf(bytes) => Self::of_elf(bytes)?,
            [] => return Err("the file is empty".into()),
            _ if is_archive(bytes) => {
                return Err("it is an archive, not a linked program".into());
            }
            _ => return Err("it is neither an ELF program nor an EMBX image".into()),
        };
        let total = program.sections.iter().try_fold(0u64, |total, section| {
            section.address.max(section.load_address.unwrap_or(0)).checked_add(section.size)?;
            total.checked_add(section.size).filter(|total| i64::try_from(*total).is_ok())
        });
        total.ok_or_else(|| damaged("its sections do not fit in the address space"))?;
        program.sections.sort_compactly_by_key(|section| section.address);
        program.index_parts();
        program.number_namesakes();
        Ok(program)
    }

    /// Files have no folders here, so the second `util.c` that has anything in the program is `util.c #2`.
    fn number_namesakes(&mut self) {
        let ImageDescription { files, parts, origins, .. } = &mut self.description;
        let mut is_present = alloc::vec![false; files.len()];
        let owners = parts.iter().map(|part| part.file).chain(origins.iter().map(|(_, file)| *file));
        owners.for_each(|file| is_present[file as usize] = true);
        let mut counts = HashMap::<String, u32>::default();
        for (name, _) in files.iter_mut().zip(is_present).filter(|(_, is_present)| *is_present) {
            let count = counts.entry(name.clone()).or_default();
            *count += 1;
            if *count > 1 && !name.ends_with(')') {
                *name += &format!(" #{count}");
            }
        }
    }

    fn empty(entry: u64, lack: Option<Lack>) -> Self {
        let (sections, symbols, description, parts) = Default::default();
        Self { elf: None, rules: None, entry, sections, symbols, description, parts, lack }
    }

    fn of_embx(bytes: &'file [u8]) -> Result<Self, FormatError> {
        let contents = embx::check(bytes, Capabilities::ALL).map_err(damaged)?;
        let mut program = Self::empty(contents.header.entry, Some(Lack::Embx));
        for segment in contents.segments.iter().filter(|segment| segment.kind == SegmentEntry::LOAD) {
            let [is_writable, is_code] =
                [SegmentEntry::WRITE, SegmentEntry::EXECUTE].map(|flag| segment.flags & flag != 0);
            let (address, size, bytes) =
                (segment.address, segment.file_size, segment.payload(bytes).unwrap_or(&[]));
            let name = if is_code { "(code)" } else { "(data)" }.into();
            let stored =
                Section { name, address, size, load_address: Some(address), is_writable, is_code, bytes };
            let (address, size) = (address.saturating_add(size), segment.memory_size.saturating_sub(size));
            let zeros =
                Section { name: "(zeros)".into(), address, size, load_address: None, bytes: &[], ..stored };
            program.sections.extend([stored, zeros].into_iter().filter(|section| section.size != 0));
        }
        Ok(program)
    }

    fn of_elf(bytes: &'file [u8]) -> Result<Self, FormatError> {
        let file = Tables::read(bytes)?;
        match file.kind {
            elf::ET_EXEC | elf::ET_DYN => {}
            elf::ET_REL => return Err("it is an object file, not a linked program".into()),
            _ => return Err("it is not a linked program".into()),
        }
        let mut program =
            Self { rules: StackRules::of(file.format.machine), ..Self::empty(0, Some(Lack::Foreign)) };
        program.entry = program.code_address(file.entry);
        let mut budget = bytes.len().saturating_mul(NAME_BYTES_PER_FILE_BYTE);
        let mut text = |name: &'file [u8]| {
            budget = budget.checked_sub(name.len()).ok_or_else(|| damaged("its names overlap"))?;
            Ok(String::from_utf8_lossy(name))
        };
        program.read_sections(&file, &mut text)?;
        program.read_symbols(&file, &mut text)?;
        if program.symbols.is_empty() {
            program.lack = Some(Lack::Stripped);
        } else if let Some(section) = file.sections.iter().find(|section| *section.name == *IMAGE_SECTION) {
            match description::decode(&section.data) {
                Ok(description) if is_sound(&description) => {
                    (program.description, program.lack) = (description, None)
                }
                Err(Unreadable::OtherVersion) => program.lack = Some(Lack::OtherVersion),
                _ => return Err(damaged("its section .embcc.map cannot be read")),
            }
        }
        Ok(Self { elf: Some(file), ..program })
    }

    fn read_sections(&mut self, file: &Tables<'file>, text: &mut Text<'_, 'file>) -> Result<(), FormatError> {
        for section in file.sections.iter().filter(|section| section.size != 0) {
            // Each thread gets its own zeros, which are nowhere in the image.
            if section.is_stored() || section.has(elf::SHF_ALLOC) && !section.has(elf::SHF_TLS) {
                self.sections.push(Section {
                    name: text(as_read(&section.name))?,
                    address: section.address,
                    size: section.size,
                    load_address: section.is_stored().then(|| file.load_address(section)),
                    is_writable: section.has(elf::SHF_WRITE),
                    is_code: section.has(elf::SHF_EXECINSTR),
                    bytes: as_read(&section.data),
                });
            }
        }
        if self.sections.is_empty() {
            Err("it is stripped of its table of sections, or holds nothing".into())
        } else {
            Ok(())
        }
    }

    fn read_symbols(&mut self, file: &Tables<'file>, text: &mut Text<'_, 'file>) -> Result<(), FormatError> {
        let (mut source, mut ranked) = (None, Vec::new());
        for symbol in &file.symbols {
            let (name, is_local) = (as_read(&symbol.name), symbol.binding == elf::STB_LOCAL);
            let is_absolute = symbol.section.is_none() && symbol.special == elf::SHN_ABS;
            if symbol.kind == elf::STT_FILE {
                source = Some(name).filter(|name| !name.is_empty());
            }
            let is_place = !matches!(symbol.kind, elf::STT_FILE | elf::STT_SECTION | elf::STT_TLS)
                && !matches!(name, [] | [b'$', ..] | [b'.', b'L', ..])
                && (symbol.section.is_some() || is_absolute && !is_local);
            if !is_place {
                continue;
            }
            let is_function = matches!(symbol.kind, elf::STT_FUNC | elf::STT_GNU_IFUNC);
            let address =
                if is_function || is_absolute { self.code_address(symbol.value) } else { symbol.value };
            let (size, file) = (symbol.size.min(u64::MAX - address), source.filter(|_| is_local));
            let rank = (address, Reverse(size), !is_function, symbol.binding == elf::STB_WEAK);
            ranked.push((rank, Symbol { name: text(name)?, address, size, is_function, is_absolute, file }));
        }
        ranked.sort_compactly_by_key(|(rank, _)| *rank);
        self.symbols = ranked.into_iter().map(|(_, symbol)| symbol).collect();
        Ok(())
    }
}

/// Whether every index and count is in range.
fn is_sound(description: &ImageDescription) -> bool {
    let ImageDescription { files, parts, references, origins, functions, edges, targets, .. } = description;
    let mut owners = parts.iter().map(|part| part.file).chain(origins.iter().map(|(_, file)| *file));
    owners.all(|file| (file as usize) < files.len())
        && edges
            .iter()
            .chain(references.iter().map(|(_, edge)| edge))
            .all(|edge| edge.target() < targets.len())
        && targets
            .iter()
            .all(|(at, kind)| *kind != Destination::Import || *at < description.imports.len() as u64)
        && parts.iter().all(|part| part.address.checked_add(part.size).is_some())
        && parts.iter().map(|part| u64::from(part.reference_count)).sum::<u64>() == references.len() as u64
        && functions.iter().map(|function| u64::from(function.edge_count)).sum::<u64>() == edges.len() as u64
}
