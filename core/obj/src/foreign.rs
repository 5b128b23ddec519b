//! Mach-O and COFF, which are written for other linkers and never linked here.
//!
//! The object in memory already has the platform's names for its symbols and sections, and ELF's flags and
//! relocation types. The flags are translated here, and the relocations by the machine.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{FormatError, Object, ObjectFormat, Relocation, Section, SectionFlags};

/// What a relocation asks for, in the terms of another format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Translation {
    /// An address of so many bytes.
    Address(u8),
    /// The distance to it from the field, in so many bytes.
    Distance(u8),
    /// A 32-bit field of an instruction, with the format's own type of relocation.
    Instruction {
        /// That type.
        kind: u8,
        /// Whether it counts from the instruction.
        is_relative: bool,
        /// Where the addend goes.
        addend: Addend,
    },
}

/// The addend of a [`Translation::Instruction`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addend {
    /// In the field.
    InField(i32),
    /// Unless it is zero, in a relocation of this type that comes first.
    Before(u8, i32),
}

/// A machine's translation of a relocation in a section with these bytes and flags.
pub type Translate<'a> = &'a dyn Fn(&[u8], SectionFlags, &Relocation) -> Option<Translation>;

/// The format of an object file that is not ELF, if it is one of these two.
pub fn format_of(bytes: &[u8]) -> Option<ObjectFormat> {
    match bytes {
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] => Some(ObjectFormat::MachO),
        // A machine's number, and the size of an optional header, which only programs have.
        [low, high, ..] if bytes.get(16..18) == Some(&[0, 0]) => {
            let mut numbers = embcc_targets::TARGETS.iter().filter_map(|it| it.architecture.files.coff);
            numbers.any(|it| it.machine.to_le_bytes() == [*low, *high]).then_some(ObjectFormat::Coff)
        }
        _ => None,
    }
}

fn left_out(format: ObjectFormat) -> FormatError {
    FormatError(format!("this build of EmbCC leaves out {}", format.name()))
}

/// Writes an object in its own format, whichever that is.
#[cfg_attr(not(any(feature = "coff", feature = "macho")), expect(unused_variables))]
pub fn write_object(object: &Object<'_>, translate: Translate<'_>) -> Result<Vec<u8>, FormatError> {
    if object.format.container != ObjectFormat::Elf {
        let mut names =
            object.sections.values().map(|it| &it.name).chain(object.symbols.values().map(|it| &it.name));
        names.try_for_each(|name| crate::error::checked_name(name).map(drop))?;
    }
    match object.format.container {
        ObjectFormat::Elf => crate::elf::write_object(object),
        #[cfg(feature = "macho")]
        ObjectFormat::MachO => crate::macho::write_object(object, translate),
        #[cfg(feature = "coff")]
        ObjectFormat::Coff => crate::coff::write_object(object, translate),
        #[cfg(not(all(feature = "coff", feature = "macho")))]
        other => Err(left_out(other)),
    }
}

/// The symbols that an object file defines for others.
#[cfg_attr(not(any(feature = "coff", feature = "macho")), expect(unused_variables))]
pub(crate) fn exported_symbols(format: ObjectFormat, bytes: &[u8]) -> Result<Vec<&[u8]>, FormatError> {
    match format {
        #[cfg(feature = "macho")]
        ObjectFormat::MachO => crate::macho::exported_symbols(bytes),
        #[cfg(feature = "coff")]
        ObjectFormat::Coff => crate::coff::exported_symbols(bytes),
        other => Err(left_out(other)),
    }
}

impl Section<'_> {
    /// An error about this section.
    pub fn error(&self, problem: impl core::fmt::Display) -> FormatError {
        FormatError(format!("section '{}' {problem}", String::from_utf8_lossy(&self.name)))
    }

    /// Stores the addend of a relocation in a copy of this section's `bytes`, in a little-endian field.
    pub fn store_addend(
        &self,
        bytes: &mut [u8],
        offset: u64,
        size: u8,
        addend: i64,
    ) -> Result<(), FormatError> {
        let fits = size == 8 || (i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&addend);
        let field = bytes.get_mut(offset as usize..offset as usize + usize::from(size)).filter(|_| fits);
        let field = field.ok_or_else(|| self.error(format_args!("has no room for the offset {addend}")))?;
        field.copy_from_slice(&addend.to_le_bytes()[..size.into()]);
        Ok(())
    }
}
