//! What `nm`, `size`, `objcopy`, `strip` and `objdump` do to one ELF file.
//!
//! Scripts read the output of GNU's tools, so the text here is theirs to the byte. Command lines, archives and the
//! file system are the driver's business.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod dump;
mod edit;
mod names;
mod output;
mod raw;
mod rewrite;
mod sizes;

pub use dump::{Dump, MachineKnowledge, ReadSource};
pub use edit::{Edits, Stripping};
pub use names::{NameFormat, NameList, NameOrder};
pub use raw::{format_named, format_names, object_holding, tables_holding, tables_of_records};
pub use sizes::{SizeFormat, SizeTable};

/// The base in which numbers are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Radix {
    /// 8.
    Octal,
    /// 10.
    Decimal,
    /// 16.
    Hexadecimal,
}

impl Radix {
    fn digits(self, number: u64, least: usize) -> alloc::string::String {
        match self {
            Self::Octal => alloc::format!("{number:0least$o}"),
            Self::Decimal => alloc::format!("{number:0least$}"),
            Self::Hexadecimal => alloc::format!("{number:0least$x}"),
        }
    }
}

/// Whether a section only describes others, so that GNU's tools do not list it.
fn is_table(section: &embcc_obj::elf::SectionEntry) -> bool {
    use embcc_obj::constants as elf;
    let kinds = [elf::SHT_NULL, elf::SHT_SYMTAB, elf::SHT_SYMTAB_SHNDX, elf::SHT_STRTAB];
    section.is_relocations() || kinds.contains(&section.kind) && !section.has(elf::SHF_ALLOC)
}
