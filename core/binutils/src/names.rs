//! `nm`: a file's symbols, each with a letter for where it is.

use alloc::vec::Vec;

use embcc_obj::constants as elf;
use embcc_obj::elf::{SymbolEntry, Tables};

use crate::Radix;

/// The shape of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NameFormat {
    /// Value, letter, name.
    #[default]
    Bsd,
    /// Name, letter, value, size.
    Posix,
    /// The name alone.
    Bare,
}

/// What the lines are sorted by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NameOrder {
    /// The bytes of the name.
    #[default]
    Name,
    /// The value, after the undefined symbols.
    Address,
    /// The size; symbols without one are left out.
    Size,
    /// Nothing.
    AsStored,
}

/// Which symbols are listed, and how.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "each is an option of nm")]
pub struct NameList {
    pub format: NameFormat,
    pub order: NameOrder,
    pub radix: Option<Radix>,
    pub is_reversed: bool,
    pub shows_sizes: bool,
    pub is_dynamic: bool,
    pub only_external: bool,
    /// Only the defined symbols, or only the undefined.
    pub only_defined: Option<bool>,
    pub omits_weak: bool,
    /// Those of files and sections too.
    pub shows_all: bool,
    /// The marks of code and data too.
    pub shows_special: bool,
}

struct Line<'file> {
    name: &'file [u8],
    letter: u8,
    /// `None` if the symbol is undefined.
    value: Option<u64>,
    size: u64,
}

impl NameList {
    /// The lines for `file`, each starting with `prefix`. `None` if it has no symbol table.
    pub fn of(&self, file: &Tables, prefix: &str) -> Option<Vec<u8>> {
        let symbols = if self.is_dynamic { &file.dynamic_symbols } else { &file.symbols };
        let wanted = symbols.get(1..)?.iter().filter(|symbol| self.wants(file, symbol));
        let mut lines = Vec::from_iter(wanted.map(|symbol| Line::new(file, symbol)));
        if self.order != NameOrder::AsStored {
            let number = |line: &Line| match self.order {
                NameOrder::Address => line.value,
                NameOrder::Size => Some(line.size),
                _ => None,
            };
            lines.sort_by(|left, right| {
                let order = number(left).cmp(&number(right)).then_with(|| left.name.cmp(right.name));
                if self.is_reversed { order.reverse() } else { order }
            });
        }
        let mut text = Vec::new();
        for line in lines {
            text.extend(prefix.as_bytes());
            self.write(&line, 2 * file.format.address_size() as usize, &mut text);
        }
        Some(text)
    }

    fn wants(&self, file: &Tables, symbol: &SymbolEntry) -> bool {
        (self.shows_all || !matches!(symbol.kind, elf::STT_FILE | elf::STT_SECTION))
            && (self.shows_special || !is_special(file, symbol))
            && !(self.only_external && symbol.binding == elf::STB_LOCAL)
            && !(self.omits_weak && symbol.binding == elf::STB_WEAK)
            && self.only_defined != Some(symbol.is_undefined())
            && (self.order != NameOrder::Size || symbol.size != 0 && !symbol.is_undefined())
    }

    fn write(&self, &Line { name, letter, value, size }: &Line, width: usize, text: &mut Vec<u8>) {
        let radix = self.radix.unwrap_or(Radix::Hexadecimal);
        match (self.format, value) {
            (NameFormat::Bare, _) => text.extend(name),
            (NameFormat::Posix, None) => text.extend([name, b" ", &[letter], &[b' '; 9]].concat()),
            (NameFormat::Posix, Some(value)) => {
                text.extend([name, b" ", &[letter], b" ", radix.digits(value, 1).as_bytes(), b" "].concat());
                text.extend(radix.digits(size, 1).bytes().filter(|_| size != 0));
            }
            (NameFormat::Bsd, _) => {
                let only_size = self.order == NameOrder::Size && !self.shows_sizes;
                match value {
                    None => text.resize(text.len() + width, b' '),
                    Some(value) => {
                        text.extend(radix.digits(if only_size { size } else { value }, width).bytes())
                    }
                }
                if self.shows_sizes && value.is_some() && size != 0 {
                    text.push(b' ');
                    text.extend(radix.digits(size, width).bytes());
                }
                text.extend([b' ', letter, b' ']);
                text.extend(name);
            }
        }
        text.push(b'\n');
    }
}

impl<'file> Line<'file> {
    fn new(file: &'file Tables, symbol: &'file SymbolEntry) -> Self {
        let value = Some(value_of(file, symbol)).filter(|_| !symbol.is_undefined());
        Self { name: name_of(file, symbol), letter: letter(file, symbol), value, size: symbol.size }
    }
}

/// A section's symbol goes by the section's name.
pub(crate) fn name_of<'file>(file: &'file Tables, symbol: &'file SymbolEntry) -> &'file [u8] {
    let section = symbol.section.filter(|_| symbol.kind == elf::STT_SECTION);
    section.map_or(&symbol.name, |index| &file.sections[index].name)
}

/// The address without the bits that choose an instruction set, or the size of a common symbol.
pub(crate) fn value_of(file: &Tables, symbol: &SymbolEntry) -> u64 {
    match symbol.special {
        elf::SHN_COMMON => symbol.size,
        _ if symbol.kind == elf::STT_FUNC => symbol.value & !file.format.conventions().mode_bits,
        _ => symbol.value,
    }
}

/// Whether a symbol only marks where code turns to data, or is a label that was kept for the linker to relax by.
pub(crate) fn is_special(file: &Tables, symbol: &SymbolEntry) -> bool {
    let is_mark = matches!(*symbol.name, [b'$', b'a' | b'd' | b't', ref rest @ ..] if matches!(rest, [] | [b'.', ..]))
        || symbol.name.starts_with(b"$x");
    let is_label = symbol.name.starts_with(b".L") || symbol.name.is_empty() && symbol.kind == elf::STT_NOTYPE;
    is_mark && file.format.conventions().has_mapping_symbols
        || is_label && file.format.conventions().keeps_labels
}

fn letter(file: &Tables, symbol: &SymbolEntry) -> u8 {
    let weak = if symbol.kind == elf::STT_OBJECT { b'v' } else { b'w' };
    let local = match (symbol.section.map(|index| &file.sections[index]), symbol.binding) {
        (None, _) if symbol.special == elf::SHN_COMMON => return b'C',
        (_, elf::STB_WEAK) if symbol.is_undefined() => return weak,
        _ if symbol.is_undefined() => return b'U',
        _ if symbol.kind == elf::STT_GNU_IFUNC => return b'i',
        (_, elf::STB_GNU_UNIQUE) => return b'u',
        (_, elf::STB_WEAK) => weak,
        (None, _) => b'a',
        (Some(section), _) if section.has(elf::SHF_EXECINSTR) => b't',
        (Some(section), _) if section.kind == elf::SHT_NOBITS => b'b',
        (Some(section), _) if section.has(elf::SHF_ALLOC | elf::SHF_WRITE) => b'd',
        (Some(section), _) if section.has(elf::SHF_ALLOC) => b'r',
        (Some(section), _) if section.is_debugging() => b'N',
        _ => b'n',
    };
    if symbol.binding == elf::STB_LOCAL { local } else { local.to_ascii_uppercase() }
}
