//! A linked program, as far as the reports need it.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt;

use embcc_base::{HashMap, SortCompactly, nearest};
use embcc_obj::description::{self, Destination, IMAGE_SECTION, ImageDescription, Part, Unreadable};
use embcc_obj::elf::{Tables, as_read};
use embcc_obj::embx::{self, Capabilities, SegmentEntry};
use embcc_obj::{FormatError, constants as elf};
use embcc_targets::stack::StackRules;
use object::{File, Object, ObjectKind, ObjectSection, ObjectSymbol, SymbolKind, SymbolSection};

/// Names may share their bytes, so that a small file could ask for any amount of text.
const NAME_BYTES_PER_FILE_BYTE: usize = 16;

/// A linked program.
pub struct Program<'file> {
    /// None for an EMBX image.
    pub(crate) elf: Option<File<'file>>,
    pub(crate) rules: Option<&'static StackRules>,
    pub(crate) entry: u64,
    /// Those that take memory, by address.
    pub(crate) sections: Vec<Section<'file>>,
    /// By address. Of several at one address, the first is the best name for it.
    pub(crate) symbols: Vec<Symbol<'file>>,
    pub(crate) description: ImageDescription,
    /// The description's parts by address, each with where its references start.
    pub(crate) parts: Vec<(Part, usize)>,
    /// Why there is no description, if there is none.
    pub lack: Option<Lack>,
}

/// Why a program does not describe itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lack {
    /// It has no symbols either.
    Stripped,
    /// Another linker made it.
    Foreign,
    /// Another version of EmbCC did.
    OtherVersion,
    /// It is an EMBX image without its ELF file.
    Embx,
}

impl fmt::Display for Lack {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Stripped => "it is stripped, and has no symbols",
            Self::Foreign => "it has no section .embcc.map, so another linker or an earlier embld made it",
            Self::OtherVersion => "another version of embld linked it",
            Self::Embx => "an EMBX image has no symbols, and the ELF file that -g writes is not beside it",
        })
    }
}

pub(crate) struct Section<'file> {
    pub name: Cow<'file, str>,
    pub address: u64,
    pub size: u64,
    /// Where its bytes are stored, if it has any.
    pub load_address: Option<u64>,
    pub is_writable: bool,
    pub is_code: bool,
    pub bytes: &'file [u8],
}

impl Section<'_> {
    pub fn end(&self) -> u64 {
        self.address + self.size
    }

    pub fn is_in_ram(&self) -> bool {
        self.is_writable || self.load_address != Some(self.address)
    }
}

pub(crate) struct Symbol<'file> {
    pub name: Cow<'file, str>,
    pub address: u64,
    pub size: u64,
    pub is_function: bool,
    pub is_absolute: bool,
    /// For a local one, the source that the symbol table states.
    pub file: Option<&'file [u8]>,
}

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
            [b'!', b'<', b'a', b'r', b'c', b'h', ..] => {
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
        let file = File::parse(bytes)?;
        match file.kind() {
            ObjectKind::Executable | ObjectKind::Dynamic => {}
            ObjectKind::Relocatable => return Err("it is an object file, not a linked program".into()),
            _ => return Err("it is not a linked program".into()),
        }
        let tables = Tables::read(bytes)?;
        let mut program =
            Self { rules: StackRules::of(tables.format.machine), ..Self::empty(0, Some(Lack::Foreign)) };
        program.entry = program.code_address(file.entry());
        let mut budget = bytes.len().saturating_mul(NAME_BYTES_PER_FILE_BYTE);
        let mut text = |name: &'file [u8]| {
            budget = budget.checked_sub(name.len()).ok_or_else(|| damaged("its names overlap"))?;
            Ok(String::from_utf8_lossy(name))
        };
        program.read_sections(&tables, &mut text)?;
        program.read_symbols(&file, &mut text)?;
        if program.symbols.is_empty() {
            program.lack = Some(Lack::Stripped);
        } else if let Some(section) = file.section_by_name_bytes(IMAGE_SECTION) {
            match description::decode(section.data()?) {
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

    fn read_symbols(&mut self, file: &File<'file>, text: &mut Text<'_, 'file>) -> Result<(), FormatError> {
        let (mut source, mut ranked) = (None, Vec::new());
        for symbol in file.symbols() {
            let name = symbol.name_bytes()?;
            let is_absolute = symbol.section() == SymbolSection::Absolute;
            match symbol.kind() {
                SymbolKind::File => source = Some(name).filter(|name| !name.is_empty()),
                SymbolKind::Section | SymbolKind::Tls => {}
                _ if matches!(name, [] | [b'$', ..] | [b'.', b'L', ..]) => {}
                kind if symbol.section_index().is_some() || is_absolute && symbol.is_global() => {
                    let is_function = kind == SymbolKind::Text;
                    let address = if is_function || is_absolute {
                        self.code_address(symbol.address())
                    } else {
                        symbol.address()
                    };
                    let (size, file) =
                        (symbol.size().min(u64::MAX - address), source.filter(|_| symbol.is_local()));
                    let rank = (address, Reverse(size), !is_function, symbol.is_weak());
                    ranked.push((
                        rank,
                        Symbol { name: text(name)?, address, size, is_function, is_absolute, file },
                    ));
                }
                _ => {}
            }
        }
        ranked.sort_compactly_by_key(|(rank, _)| *rank);
        self.symbols = ranked.into_iter().map(|(_, symbol)| symbol).collect();
        Ok(())
    }

    pub(crate) fn index_parts(&mut self) {
        let mut end = 0;
        let firsts = |part: &Part| {
            end += part.reference_count as usize;
            (*part, end - part.reference_count as usize)
        };
        self.parts = self.description.parts.iter().map(firsts).collect();
        self.parts.sort_compactly_by_key(|(part, _)| part.address);
    }

    /// Whether this ELF program is the one that `embx` was written beside: every byte that it loads is there.
    pub fn accompanies(&self, embx: &Program<'_>) -> bool {
        let is_there = |section: &Section<'_>| {
            let holder = embx.section_at(section.address)?;
            let start = usize::try_from(section.address - holder.address).ok()?;
            Some(holder.bytes.get(start..)?.starts_with(section.bytes))
        };
        let mut stored = self.sections.iter().filter(|section| !section.bytes.is_empty());
        self.entry == embx.entry && stored.all(|section| is_there(section) == Some(true))
    }

    /// Where a pointer to a function leads.
    pub(crate) fn code_address(&self, pointer: u64) -> u64 {
        pointer & !self.rules.map_or(0, |rules| rules.function_bit)
    }

    pub(crate) fn section_at(&self, address: u64) -> Option<&Section<'file>> {
        let before = &self.sections[..self.sections.partition_point(|section| section.address <= address)];
        before.last().filter(|section| address < section.end())
    }

    /// An index into `parts`.
    pub(crate) fn part_at(&self, address: u64) -> Option<usize> {
        let index = self.parts.partition_point(|(part, _)| part.address <= address).checked_sub(1)?;
        (address - self.parts[index].0.address < self.parts[index].0.size).then_some(index)
    }

    /// The symbols whose address this is.
    pub(crate) fn symbols_at(&self, address: u64) -> &[Symbol<'file>] {
        let rest = &self.symbols[self.symbols.partition_point(|symbol| symbol.address < address)..];
        &rest[..rest.partition_point(|symbol| symbol.address == address)]
    }

    /// The symbol that holds an address, or else the last label before it in its section.
    pub(crate) fn symbol_around(&self, address: u64) -> Option<&Symbol<'file>> {
        /// How many labels inside a function are passed over.
        const MOST_LABELS: usize = 64;
        let Some(section) = self.section_at(address) else { return self.symbols_at(address).first() };
        let before = &self.symbols[..self.symbols.partition_point(|symbol| symbol.address <= address)];
        let near = || {
            before
                .iter()
                .rev()
                .take(MOST_LABELS)
                .filter(|it| !it.is_absolute && it.address >= section.address)
        };
        let found = near().find(|symbol| address - symbol.address < symbol.size).or_else(|| near().next());
        let best =
            self.symbols_at(found.or(before.last())?.address).iter().find(|symbol| !symbol.is_absolute)?;
        Some(best).filter(|best| {
            best.address >= section.address && (best.size == 0 || address - best.address < best.size)
        })
    }

    /// Such as `main`, `main+0x10` or `0x100`.
    pub(crate) fn name_of(&self, address: u64) -> String {
        match self.symbol_around(address) {
            Some(symbol) if symbol.address == address => String::from(&*symbol.name),
            Some(symbol) => format!("{}+{:#x}", symbol.name, address - symbol.address),
            None => format!("{address:#x}"),
        }
    }

    /// The addresses of the symbols of a name. The compiler may have put a dot and a number after it.
    pub(crate) fn addresses_named(&self, name: &str) -> Result<Vec<u64>, FormatError> {
        let named = self.symbols.iter().filter(|symbol| symbol.name == name || stem(&symbol.name) == name);
        let mut addresses: Vec<u64> = named.map(|symbol| symbol.address).collect();
        addresses.dedup();
        if !addresses.is_empty() {
            return Ok(addresses);
        }
        let advice = match nearest(name.as_bytes(), self.symbols.iter().map(|symbol| &*symbol.name)) {
            Some(nearest) => format!("did you mean '{nearest}'?"),
            None => "it may have been inlined or removed".into(),
        };
        Err(FormatError(format!("there is no symbol '{name}'; {advice}")))
    }

    pub(crate) fn require_description(&self, purpose: &str) -> Result<(), FormatError> {
        self.lack.map_or(Ok(()), |lack| Err(FormatError(format!("cannot {purpose}: {lack}"))))
    }
}

type Text<'a, 'file> = dyn FnMut(&'file [u8]) -> Result<Cow<'file, str>, FormatError> + 'a;

/// A name without the number that tells it from others of its kind.
pub(crate) fn stem(name: &str) -> &str {
    let is_number = |(stem, suffix): &(&str, &str)| !stem.is_empty() && suffix.parse::<u32>().is_ok();
    name.rsplit_once('.').filter(is_number).map_or(name, |(stem, _)| stem)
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
