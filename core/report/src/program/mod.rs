//! A linked program, as far as the reports need it, and the ways from an address or a name to its parts.

mod link_map;
mod read;
mod vectors;

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use embcc_base::{SortCompactly, nearest};
use embcc_obj::FormatError;
use embcc_obj::description::{Edge, ImageDescription, Part};
use embcc_obj::elf::Tables;
use embcc_targets::stack::StackRules;

/// A linked program.
pub struct Program<'file> {
    /// None for an EMBX image.
    pub(crate) elf: Option<Tables<'file>>,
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

impl<'file> Program<'file> {
    pub(crate) fn index_parts(&mut self) {
        let mut end = 0;
        let firsts = |part: &Part| {
            end += part.reference_count as usize;
            (*part, end - part.reference_count as usize)
        };
        self.parts = self.description.parts.iter().map(firsts).collect();
        self.parts.sort_compactly_by_key(|(part, _)| part.address);
    }

    /// What an entry of `parts` refers to, each with its offset in the part.
    pub(crate) fn references_of(&self, (part, first): &(Part, usize)) -> &[(u32, Edge)] {
        &self.description.references[*first..][..part.reference_count as usize]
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

/// A name without the number that tells it from others of its kind.
pub(crate) fn stem(name: &str) -> &str {
    let is_number = |(stem, suffix): &(&str, &str)| !stem.is_empty() && suffix.parse::<u32>().is_ok();
    name.rsplit_once('.').filter(is_number).map_or(name, |(stem, _)| stem)
}
