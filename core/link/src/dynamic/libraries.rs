//! What shared libraries offer and ask for. Of two that define a name, the earlier on the command line wins.

use alloc::vec::Vec;

use embcc_base::HashMap;
use embcc_obj::elf::{SymbolEntry, Tables, as_read, is_elf};
use embcc_obj::{Format, FormatError, constants as elf};

use super::{RELOCATION_SIZE, WORD};

/// Whether `bytes` start as a little-endian shared library does.
pub fn is_shared_library(bytes: &[u8]) -> bool {
    is_elf(bytes) && bytes.get(16..18) == Some(&elf::ET_DYN.to_le_bytes())
}

pub struct Library<'data> {
    /// What the loader is to ask for.
    pub name: Vec<u8>,
    /// Its place on the command line.
    pub position: usize,
    /// Whether it is left out unless something uses it.
    pub is_optional: bool,
    /// The names of the libraries that it loads itself.
    pub dependencies: Vec<&'data [u8]>,
    pub file: Tables<'data>,
    /// By number.
    versions: HashMap<u16, &'data [u8]>,
    /// Two bytes for each symbol.
    symbol_versions: &'data [u8],
}

/// A library's definition of a name.
#[derive(Clone, Copy)]
pub struct Import {
    pub library: usize,
    symbol: usize,
}

#[derive(Default)]
pub struct Libraries<'data> {
    pub all: Vec<Library<'data>>,
    offers: HashMap<&'data [u8], Import>,
}

fn number(bytes: &[u8], at: usize, width: usize) -> Option<u64> {
    Some(embcc_base::ByteOrder::Little.read(bytes.get(at..)?.get(..width)?) as u64)
}

impl<'data> Library<'data> {
    fn read(bytes: &'data [u8]) -> Result<Self, FormatError> {
        let file = Tables::read(bytes)?;
        let contents = |index: usize| file.sections.get(index).map(|section| as_read(&section.data));
        let table = |kind: u32| {
            let index = file.sections.iter().position(|section| section.kind == kind)?;
            Some((contents(index)?, contents(file.sections[index].link as usize)?))
        };
        let text = |strings: &'data [u8], at: u64| {
            strings.get(usize::try_from(at).ok()?..)?.split(|byte| *byte == 0).next()
        };
        let (tags, strings) =
            table(elf::SHT_DYNAMIC).ok_or("the shared library has no section of dynamic tags")?;
        let values = |wanted: u32| {
            let tags = tags.chunks(2 * WORD).filter(move |tag| number(tag, 0, WORD) == Some(wanted.into()));
            tags.filter_map(|tag| number(tag, WORD, WORD))
        };
        if values(elf::DT_FLAGS_1).any(|flags| flags & u64::from(elf::DF_1_PIE) != 0) {
            return Err("the file is an executable, not an object".into());
        }
        let mut versions = HashMap::default();
        if let Some((mut rest, strings)) = table(elf::SHT_GNU_VERDEF) {
            let mut read_next = || {
                let name = number(rest, number(rest, 12, 4)? as usize, 4)?;
                versions.insert(number(rest, 4, 2)? as u16, text(strings, name)?);
                rest = rest.get(number(rest, 16, 4).filter(|distance| *distance != 0)? as usize..)?;
                Some(())
            };
            while read_next().is_some() {}
        }
        Ok(Self {
            name: values(elf::DT_SONAME).find_map(|at| text(strings, at)).unwrap_or_default().into(),
            dependencies: values(elf::DT_NEEDED).filter_map(|at| text(strings, at)).collect(),
            symbol_versions: table(elf::SHT_GNU_VERSYM).map_or(&[], |(versions, _)| versions),
            position: 0,
            is_optional: false,
            versions,
            file,
        })
    }

    fn version_number(&self, symbol: usize) -> u16 {
        number(self.symbol_versions, 2 * symbol, 2).map_or(elf::VER_NDX_GLOBAL, |number| number as u16)
    }

    fn version(&self, symbol: usize) -> Option<&'data [u8]> {
        let number = self.version_number(symbol) & elf::VERSYM_VERSION;
        self.versions.get(&number).copied().filter(|_| number > elf::VER_NDX_GLOBAL)
    }

    fn definitions(&self) -> impl Iterator<Item = (usize, &SymbolEntry<'data>)> {
        let symbols = self.file.dynamic_symbols.iter().enumerate();
        symbols.filter(|(_, symbol)| !symbol.is_undefined() && symbol.binding != elf::STB_LOCAL)
    }

    /// What it leaves undefined, and whether it can do without.
    pub fn references(&self) -> impl Iterator<Item = (&[u8], bool)> {
        let symbols = self.file.dynamic_symbols.iter().skip(1).filter(|symbol| symbol.is_undefined());
        symbols.map(|symbol| (&*symbol.name, symbol.binding == elf::STB_WEAK))
    }
}

impl<'data> Libraries<'data> {
    /// `name` serves if the library has none of its own. Gives the library's format.
    pub fn add(
        &mut self,
        name: &str,
        bytes: &'data [u8],
        position: usize,
        is_optional: bool,
    ) -> Result<Format, FormatError> {
        let mut library = Library { position, is_optional, ..Library::read(bytes)? };
        let format = library.file.format;
        if library.name.is_empty() {
            library.name = name.into();
        }
        if let Some(earlier) = self.all.iter_mut().find(|earlier| earlier.name == library.name) {
            earlier.is_optional &= is_optional;
            return Ok(format);
        }
        self.offers.reserve(library.file.dynamic_symbols.len());
        for (symbol, entry) in library.definitions() {
            if library.version_number(symbol) & elf::VERSYM_HIDDEN == 0 {
                self.offers.entry(as_read(&entry.name)).or_insert(Import { library: self.all.len(), symbol });
            }
        }
        self.all.push(library);
        Ok(format)
    }

    /// The definition of `NAME`, or of `NAME@VERSION`.
    pub fn find(&self, name: &[u8]) -> Option<Import> {
        if self.all.is_empty() {
            return None;
        }
        let (plain, Some(version)) = split_version(name) else { return self.offers.get(name).copied() };
        self.all.iter().enumerate().find_map(|(index, library)| {
            let mut named = library.definitions().filter(|(_, entry)| *entry.name == *plain);
            let (symbol, _) = named.find(|(symbol, _)| library.version(*symbol) == Some(version))?;
            Some(Import { library: index, symbol })
        })
    }

    /// Whether any has a definition of `name`, under whatever version.
    pub fn define(&self, name: &[u8]) -> bool {
        let mut definitions = self.all.iter().flat_map(Library::definitions);
        self.offers.contains_key(name) || definitions.any(|(_, symbol)| *symbol.name == *name)
    }

    /// Whether they are all that a loader will load, since they need no other.
    pub fn are_complete(&self) -> bool {
        let mut dependencies = self.all.iter().flat_map(|library| &library.dependencies);
        dependencies.all(|name| self.all.iter().any(|library| library.name == *name))
    }

    pub fn symbol(&self, import: Import) -> &SymbolEntry<'data> {
        &self.all[import.library].file.dynamic_symbols[import.symbol]
    }

    pub fn version(&self, import: Import) -> Option<&'data [u8]> {
        self.all[import.library].version(import.symbol)
    }

    /// The greatest alignment that a variable may rely on.
    pub fn alignment(&self, import: Import) -> u64 {
        let (symbol, file) = (self.symbol(import), &self.all[import.library].file);
        let of_section = symbol.section.map_or(1, |section| file.sections[section].align.max(1));
        1 << (symbol.value | of_section | 1 << 16).trailing_zeros()
    }

    /// A variable's initial value; nothing if it is all zeros.
    pub fn contents(&self, import: Import) -> &[u8] {
        let symbol = self.symbol(import);
        let stored = || {
            let section = &self.all[import.library].file.sections[symbol.section?];
            let start = usize::try_from(symbol.value.checked_sub(section.address)?).ok()?;
            section.data.get(start..)?.get(..usize::try_from(symbol.size).ok()?)
        };
        stored().unwrap_or_default()
    }

    /// Whether a loader writes an address into a variable.
    pub fn is_relocated(&self, import: Import) -> bool {
        let SymbolEntry { value, size, .. } = *self.symbol(import);
        let tables = self.all[import.library].file.sections.iter().filter(|it| it.kind == elf::SHT_RELA);
        let entries = tables.flat_map(|table| table.data.chunks(RELOCATION_SIZE));
        entries.filter_map(|entry| number(entry, 0, WORD)).any(|place| place.wrapping_sub(value) < size)
    }

    /// All the names of a variable, such as `environ` and `__environ`.
    pub fn aliases(&self, import: Import) -> impl Iterator<Item = &[u8]> {
        let (original, library) = (self.symbol(import), &self.all[import.library]);
        let same =
            library.definitions().filter(|(_, it)| (it.value, it.kind) == (original.value, original.kind));
        same.map(|(_, symbol)| &*symbol.name)
            .filter(move |name| self.offers.get(name).is_some_and(|offer| offer.library == import.library))
    }
}

/// `NAME@VERSION` and `NAME@@VERSION` as their parts.
pub fn split_version(name: &[u8]) -> (&[u8], Option<&[u8]>) {
    match name.iter().position(|byte| *byte == b'@') {
        Some(at) => (&name[..at], Some(name[at + 1..].strip_prefix(b"@").unwrap_or(&name[at + 1..]))),
        None => (name, None),
    }
}
