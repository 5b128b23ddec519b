//! `-t`, `-T`, `-r`, `-R` and `-s`: symbols, relocations, and contents in hexadecimal.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

use embcc_obj::constants as elf;
use embcc_obj::elf::SymbolEntry;

use super::{Page, Relocation, digits_of, push_digits, text_of};
use crate::names::{is_special, name_of, value_of};

const BYTES_IN_LINE: usize = 16;

impl Page<'_> {
    pub(super) fn symbols(&mut self, is_dynamic: bool) -> fmt::Result {
        let (file, versions) = (self.file, self.versions());
        let symbols = if is_dynamic { &file.dynamic_symbols } else { &file.symbols };
        self.text.push_str(if is_dynamic { "DYNAMIC SYMBOL TABLE:\n" } else { "SYMBOL TABLE:\n" });
        self.text.push_str(if symbols.len() <= 1 { "no symbols\n" } else { "" });
        for (index, symbol) in symbols.iter().enumerate().skip(1) {
            let is_taken = symbol
                .section
                .map_or(self.asked.only_sections.is_empty(), |it| self.takes(&file.sections[it]));
            if is_taken && !is_special(file, symbol) {
                let version = versions
                    .as_ref()
                    .map(|it| if is_dynamic { self.version(it, index) } else { ("", false) });
                self.symbol(symbol, is_dynamic, version)?;
            }
        }
        self.text.write_str("\n\n")
    }

    fn symbol(
        &mut self,
        symbol: &SymbolEntry,
        is_dynamic: bool,
        version: Option<(&str, bool)>,
    ) -> fmt::Result {
        let (place, size) = match (symbol.section, symbol.special) {
            (Some(index), _) => (text_of(&self.file.sections[index].name), symbol.size),
            (None, elf::SHN_UNDEF) => ("*UND*".into(), symbol.size),
            (None, elf::SHN_COMMON) => ("*COM*".into(), symbol.value),
            (None, _) => ("*ABS*".into(), symbol.size),
        };
        let scope = match symbol.binding {
            elf::STB_LOCAL => "l ",
            elf::STB_GLOBAL if !matches!(&*place, "*UND*" | "*COM*") => "g ",
            elf::STB_WEAK => " w",
            elf::STB_GNU_UNIQUE => "u ",
            _ => "  ",
        };
        let dynamic = if is_dynamic { 'D' } else { ' ' };
        let kind = match symbol.kind {
            elf::STT_SECTION => [' ', 'd', ' '],
            elf::STT_FILE => [' ', 'd', 'f'],
            elf::STT_FUNC => [' ', dynamic, 'F'],
            elf::STT_OBJECT | elf::STT_COMMON => [' ', dynamic, 'O'],
            elf::STT_GNU_IFUNC => ['i', dynamic, ' '],
            _ => [' ', dynamic, ' '],
        };
        push_digits(self.text, value_of(self.file, symbol), self.digits);
        self.text.extend([" ", scope, "  "]);
        self.text.extend(kind);
        self.text.extend([" ", &place, "\t"]);
        push_digits(self.text, size, self.digits);
        match version {
            Some((name, true)) => write!(self.text, " {:12}", format!("({name})"))?,
            Some((name, false)) => write!(self.text, "  {name:11}")?,
            None => {}
        }
        match symbol.other {
            other @ ..4 => {
                self.text.push_str(["", " .internal", " .hidden", " .protected"][usize::from(other)])
            }
            other => write!(self.text, " {other:#04x}")?,
        }
        writeln!(self.text, " {}", text_of(name_of(self.file, symbol)))
    }

    pub(super) fn relocations(&mut self) -> fmt::Result {
        for (index, section) in self.chosen_sections() {
            if self.relocation_tables[index].is_some() {
                write!(self.text, "RELOCATION RECORDS FOR [{}]:", text_of(&section.name))?;
                self.relocation_table(&self.relocations_of(index), &[])?;
            }
        }
        Ok(())
    }

    pub(super) fn dynamic_relocations(&mut self) -> fmt::Result {
        let mut suffixes = Vec::new();
        if let Some(versions) = self.versions() {
            suffixes.extend(self.file.dynamic_symbols.iter().enumerate().map(|(index, symbol)| {
                match self.version(&versions, index) {
                    ("", _) => String::new(),
                    (name, is_hidden) if is_hidden || symbol.is_undefined() => format!("@{name}"),
                    (name, _) => format!("@@{name}"),
                }
            }));
        }
        self.text.push_str("DYNAMIC RELOCATION RECORDS");
        self.relocation_table(&self.loader_relocations(), &suffixes)
    }

    /// `versions` has what follows the name of each symbol, if anything does.
    fn relocation_table(&mut self, relocations: &[Relocation], versions: &[String]) -> fmt::Result {
        let digits = self.digits;
        if relocations.is_empty() {
            return self.text.write_str(" (none)\n\n");
        }
        writeln!(self.text, "\n{:digits$} TYPE              VALUE", "OFFSET")?;
        for relocation in relocations.iter().filter(|it| self.asked.takes_address(it.offset)) {
            let version = versions.get(relocation.symbol_index).map_or("", String::as_str);
            let (kind, value) = self.describe(relocation, version, digits);
            push_digits(self.text, relocation.offset, digits);
            writeln!(self.text, " {kind:16}  {value}")?;
        }
        self.text.write_str("\n\n")
    }

    pub(super) fn contents(&mut self) -> fmt::Result {
        for (_, section) in self.chosen_sections() {
            let offsets = self.asked.offsets_in(section);
            if offsets.is_empty() {
                continue;
            }
            writeln!(self.text, "Contents of section {}:", text_of(&section.name))?;
            let address = |offset: usize| section.address.wrapping_add(offset as u64);
            let width = digits_of(address(offsets.end - 1)).max(4);
            for (line, offset) in
                section.data[offsets.clone()].chunks(BYTES_IN_LINE).zip(offsets.step_by(BYTES_IN_LINE))
            {
                self.text.push(' ');
                push_digits(self.text, address(offset), width);
                for index in 0..BYTES_IN_LINE {
                    self.text.extend((index % 4 == 0).then_some(' '));
                    match line.get(index) {
                        Some(byte) => push_digits(self.text, (*byte).into(), 2),
                        None => self.text.push_str("  "),
                    }
                }
                let letters =
                    line.iter().map(|byte| if matches!(byte, b' '..=b'~') { (*byte).into() } else { '.' });
                self.text.push_str("  ");
                self.text.extend(letters.chain(core::iter::repeat(' ')).take(BYTES_IN_LINE).chain(['\n']));
            }
        }
        Ok(())
    }
}
