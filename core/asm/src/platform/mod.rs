//! What differs in assembly for macOS and Windows.
//!
//! A stream's symbols and sections have the platform's own names. Code that writes to it asks for the usual sections
//! by their ELF names all the same, and those are translated here.

pub(crate) mod coff;
pub(crate) mod macho;

use alloc::format;

use embcc_obj::{ObjectFormat, SectionFlags, SectionId};

use crate::{SectionSpec, Statement, Stream, Symbol, parse};

/// What follows `prefix` in the ELF name of a section, if it is that or `prefix.anything`.
fn after<'name>(prefix: &str, name: &'name [u8]) -> Option<&'name [u8]> {
    match name.strip_prefix(prefix.as_bytes())? {
        [] => Some(&[]),
        rest => rest.strip_prefix(b"."),
    }
}

impl Stream {
    /// The section that `spec` identifies, or the one that stands for it where objects are not ELF. The first
    /// description of a section is the one that counts.
    pub fn section(&mut self, spec: SectionSpec) -> SectionId {
        self.section_as_described(self.counterpart(spec))
    }

    pub(crate) fn counterpart(&self, spec: SectionSpec) -> SectionSpec {
        match self.format.container {
            ObjectFormat::Elf => spec,
            ObjectFormat::MachO => macho::counterpart(spec),
            ObjectFormat::Coff => coff::counterpart(spec),
        }
    }

    /// The same for a section that the program names, in the platform's own terms.
    pub fn named_section(&mut self, spec: SectionSpec) -> SectionId {
        let own = match self.format.container {
            ObjectFormat::MachO => macho::described(&spec.name)
                .map(|own| SectionSpec { flags: own.flags | spec.flags & SectionFlags::EXECUTE, ..own }),
            // GCC pastes the name into `.section`, so programs state flags in it and comment out the rest.
            _ if spec.name.contains(&b',') && spec.name.contains(&b'"') => {
                parse::section_description(&mut Statement::new(&spec.name, self))
                    .map(|own| SectionSpec { flags: own.flags | spec.flags & SectionFlags::RETAIN, ..own })
                    .map_err(|error| format!("in the name of a section: {}", error.message))
            }
            _ => Ok(spec),
        };
        match own {
            Ok(own) => self.section_as_described(own),
            Err(message) => {
                self.error(message);
                self.current
            }
        }
    }

    /// How a section was described.
    pub fn section_spec(&self, section: SectionId) -> &SectionSpec {
        &self.sections[section].spec
    }

    /// Has Apple's linker keep a symbol although nothing refers to it.
    pub fn keep_symbol(&mut self, symbol: Symbol) {
        self.kept_symbols.push(symbol);
        if let Some(mut printer) = self.printer() {
            printer.directive(".no_dead_strip", &[symbol.into()]);
        }
    }

    /// A section is never divided, so it is kept whole for the sake of any such symbol.
    pub(crate) fn retain_kept_symbols(&mut self) {
        for symbol in core::mem::take(&mut self.kept_symbols) {
            if let crate::symbols::Definition::Label(place) = self.symbols.definition(symbol) {
                self.sections[place.section].spec.flags |= SectionFlags::RETAIN;
            }
        }
    }
}
