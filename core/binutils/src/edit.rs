//! `objcopy` and `strip`: decides what becomes of each section and symbol. [`crate::rewrite`] then makes the file.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::take;

use embcc_base::HashSet;
use embcc_link::Pattern;
use embcc_obj::elf::{SectionEntry, SymbolEntry, Tables};
use embcc_obj::{FormatError, constants as elf};

use crate::rewrite::{Kept, relocation_symbols, rewrite};

/// How much is stripped. Each takes what those before it take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stripping {
    /// Nothing.
    #[default]
    None,
    /// What only a debugger reads.
    Debugging,
    /// Every symbol that no link can need.
    Unneeded,
    /// Every symbol that no relocation names.
    All,
}

/// The changes to make. Sections are named by wildcards, and symbols exactly.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "each is an option of objcopy")]
pub struct Edits {
    pub stripping: Stripping,
    pub only_keeps_debugging: bool,
    pub discards_locals: bool,
    pub discards_labels: bool,
    pub only_sections: Vec<Pattern>,
    pub removed_sections: Vec<Pattern>,
    pub renamed_sections: Vec<(String, String)>,
    /// With `sh_flags`, and whether the section has contents.
    pub section_flags: Vec<(Pattern, u32, bool)>,
    pub section_alignments: Vec<(Pattern, u64)>,
    pub added_sections: Vec<(String, Vec<u8>)>,
    pub updated_sections: Vec<(String, Vec<u8>)>,
    /// The name and the contents of the file that has the debugging information.
    pub debug_link: Option<(String, Vec<u8>)>,
    pub kept_symbols: HashSet<Vec<u8>>,
    pub stripped_symbols: HashSet<Vec<u8>>,
    pub only_globals: HashSet<Vec<u8>>,
    pub localizes_hidden: bool,
    pub weakens_all: bool,
    /// With the binding that each is to have.
    pub rebound_symbols: embcc_base::HashMap<Vec<u8>, u8>,
    pub renamed_symbols: embcc_base::HashMap<Vec<u8>, Vec<u8>>,
    pub symbol_prefix: String,
}

impl Edits {
    /// Takes the words of `--set-section-flags`.
    pub fn set_section_flags(&mut self, section: &str, words: &str) -> Result<(), String> {
        let (mut flags, mut has_contents) = (elf::SHF_WRITE, false);
        for word in words.split(',').map(str::to_ascii_lowercase) {
            match word.trim() {
                "alloc" => flags |= elf::SHF_ALLOC,
                "readonly" => flags &= !elf::SHF_WRITE,
                "code" => flags |= elf::SHF_EXECINSTR,
                "exclude" => flags |= elf::SHF_EXCLUDE,
                "load" | "contents" => has_contents = true,
                "data" | "rom" | "noload" | "debug" => {}
                other => return Err(format!("'{other}' is not a flag of a section")),
            }
        }
        self.section_flags.push((Pattern::new(section.as_bytes()), flags, has_contents));
        Ok(())
    }

    /// Whether `-j` and `-R` let a section of this name through.
    pub fn takes_section(&self, name: &[u8]) -> bool {
        let is_in = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(name));
        (self.only_sections.is_empty() || is_in(&self.only_sections)) && !is_in(&self.removed_sections)
    }

    /// `file` with its sections changed and added to, and none removed.
    pub fn with_new_contents<'data>(
        &'data self,
        mut file: Tables<'data>,
    ) -> Result<Tables<'data>, FormatError> {
        self.change_sections(&mut file).map(|()| file)
    }

    /// The edited file.
    pub fn apply(&self, mut original: Tables) -> Result<Vec<u8>, FormatError> {
        // Only the sections are needed both as they were and as they become.
        let (symbols, dynamic_symbols) = (take(&mut original.symbols), take(&mut original.dynamic_symbols));
        let mut file = self.with_new_contents(Tables { symbols, ..original.clone() })?;
        let original = &Tables { dynamic_symbols, ..original };
        let mut sections = self.choose_sections(original);
        sections.resize(file.sections.len(), true);
        let symbols = self.choose_symbols(&file, &sections)?;
        file.symbols.iter_mut().skip(1).for_each(|symbol| self.change_symbol(symbol));
        rewrite(original, file, Kept { sections, symbols, has_image: !self.only_keeps_debugging })
    }

    fn choose_sections(&self, file: &Tables) -> Vec<bool> {
        let is_stripped = |section: &SectionEntry| {
            // What EmbCC's reports read is of no use without the symbols.
            let is_report = section.name.starts_with(b".embcc.") && !file.is_relocatable();
            (self.stripping >= Stripping::Debugging || self.discards_locals) && section.is_debugging()
                || self.stripping >= Stripping::Unneeded && is_report
        };
        let is_wanted = |section: &SectionEntry| self.takes_section(&section.name) && !is_stripped(section);
        let is_kept = |index: u32| file.sections.get(index as usize).is_some_and(is_wanted);
        let keep = |section: &SectionEntry| match section.kind {
            _ if section.is_relocations() => {
                is_kept(section.info) && !self.removed_sections.iter().any(|it| it.matches(&section.name))
            }
            elf::SHT_NULL | elf::SHT_SYMTAB | elf::SHT_STRTAB if !section.has(elf::SHF_ALLOC) => true,
            elf::SHT_GROUP => section
                .data
                .chunks(4)
                .skip(1)
                .any(|member| is_kept(file.format.byte_order.read(member) as u32)),
            _ => is_wanted(section) && (!section.has(elf::SHF_LINK_ORDER) || is_kept(section.link)),
        };
        file.sections.iter().map(keep).collect()
    }

    fn change_sections<'data>(&'data self, file: &mut Tables<'data>) -> Result<(), FormatError> {
        let note = |name: &[u8]| if name.starts_with(b".note") { elf::SHT_NOTE } else { elf::SHT_PROGBITS };
        let link = self.debug_link.iter().map(|(name, contents)| {
            let mut data = Vec::from(name.as_bytes());
            let checksum_place = (data.len() + 1).next_multiple_of(4);
            data.resize(checksum_place + 4, 0);
            let checksum = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(contents);
            file.format.byte_order.write(&mut data[checksum_place..], checksum.into());
            (&b".gnu_debuglink"[..], Cow::Owned(data), 4)
        });
        let added = self.added_sections.iter().map(|(name, data)| (name.as_bytes(), Cow::from(data), 1));
        for (name, data, align) in added.chain(link) {
            if file.sections.iter().any(|section| *section.name == *name && self.takes_section(name)) {
                return Err(FormatError(format!("there is a section '{}' already", name.escape_ascii())));
            }
            let (kind, size) = (note(name), data.len() as u64);
            file.sections.push(SectionEntry {
                name: name.into(),
                kind,
                size,
                align,
                data,
                ..Default::default()
            });
        }
        for (name, data) in &self.updated_sections {
            let section = file.sections.iter_mut().find(|section| *section.name == *name.as_bytes());
            let section = section.filter(|section| section.kind != elf::SHT_NOBITS);
            let section = section.ok_or_else(|| FormatError(format!("no section '{name}' has contents")))?;
            (section.data, section.size) = (data.into(), data.len() as u64);
        }
        for section in file.sections.iter_mut().skip(1) {
            self.change_section(section)?;
        }
        Ok(())
    }

    fn change_section<'data>(&'data self, section: &mut SectionEntry<'data>) -> Result<(), FormatError> {
        const SETTABLE: u32 = elf::SHF_WRITE | elf::SHF_ALLOC | elf::SHF_EXECINSTR | elf::SHF_EXCLUDE;
        if let Some(&(_, flags, has_contents)) =
            self.section_flags.iter().rfind(|it| it.0.matches(&section.name))
        {
            section.flags = section.flags & !u64::from(SETTABLE) | u64::from(flags);
            if has_contents && section.kind == elf::SHT_NOBITS {
                let size = embcc_obj::within_limit(section.size).map(|_| section.size as usize)?;
                (section.kind, section.data) = (elf::SHT_PROGBITS, alloc::vec![0; size].into());
            }
        }
        if let Some((_, align)) = self.section_alignments.iter().rfind(|it| it.0.matches(&section.name)) {
            section.align = *align;
        }
        for (old, new) in &self.renamed_sections {
            match section.name.strip_suffix(old.as_bytes()) {
                Some([]) => section.name = new.as_bytes().into(),
                Some(start @ (b".rel" | b".rela")) => section.name = [start, new.as_bytes()].concat().into(),
                _ => continue,
            }
            break;
        }
        if self.only_keeps_debugging && section.is_stored() && section.kind != elf::SHT_NOTE {
            (section.kind, section.data) = (elf::SHT_NOBITS, Cow::default());
        }
        Ok(())
    }

    fn choose_symbols(&self, file: &Tables, kept_sections: &[bool]) -> Result<Vec<bool>, FormatError> {
        let mut is_used = alloc::vec![false; file.symbols.len()];
        for (section, _) in file.sections.iter().zip(kept_sections).filter(|(_, is_kept)| **is_kept) {
            let signature = (section.kind == elf::SHT_GROUP).then_some(section.info as usize);
            for index in relocation_symbols(file.format, section).chain(signature).filter(|index| *index != 0)
            {
                *is_used.get_mut(index).ok_or("the file is damaged: a relocation names no symbol")? = true;
            }
        }
        let keep = |(index, symbol): (usize, &SymbolEntry)| {
            let lost = symbol.section.filter(|section| !kept_sections[*section]);
            let (lost, is_named) =
                (lost.map(|it| &file.sections[it]), self.stripped_symbols.contains(&*symbol.name));
            match lost {
                Some(section) if is_used[index] => Err(FormatError(format!(
                    "section '{}' cannot be removed, since a section that stays refers to it",
                    section.name.escape_ascii()
                ))),
                None if is_used[index] && is_named => Err(FormatError(format!(
                    "symbol '{}' cannot be removed, since a relocation names it",
                    symbol.name.escape_ascii()
                ))),
                Some(_) => Ok(false),
                None => Ok(index == 0
                    || is_used[index]
                    || self.kept_symbols.contains(&*symbol.name)
                    || !is_named && !self.strips(file, symbol)),
            }
        };
        file.symbols.iter().enumerate().map(keep).collect()
    }

    fn strips(&self, file: &Tables, symbol: &SymbolEntry) -> bool {
        let is_local = symbol.binding == elf::STB_LOCAL;
        // A linker cannot tell an object's code from its data without the marks.
        let is_mark = is_local && symbol.name.starts_with(b"$") && file.is_relocatable();
        let is_unneeded = !file.is_relocatable() || is_local || symbol.is_undefined();
        let is_stripped = match self.stripping {
            Stripping::All => true,
            Stripping::Unneeded => is_unneeded,
            Stripping::Debugging => matches!(symbol.kind, elf::STT_FILE | elf::STT_SECTION),
            Stripping::None => false,
        };
        let is_discarded = self.discards_locals && symbol.kind != elf::STT_FILE
            || self.discards_labels && symbol.name.starts_with(b".L");
        !is_mark && (is_stripped || is_local && is_discarded)
    }

    fn change_symbol<'data>(&'data self, symbol: &mut SymbolEntry<'data>) {
        if matches!(symbol.kind, elf::STT_SECTION | elf::STT_FILE) || symbol.name.starts_with(b"$") {
            return;
        }
        if let Some(name) = self.renamed_symbols.get(&*symbol.name) {
            symbol.name = name.into();
        }
        let is_hidden = matches!(symbol.other & 3, elf::STV_HIDDEN | elf::STV_INTERNAL);
        let is_private = self.localizes_hidden && is_hidden
            || !self.only_globals.is_empty() && !self.only_globals.contains(&*symbol.name);
        let is_defined = symbol.section.is_some() || symbol.special == elf::SHN_ABS;
        symbol.binding = match (self.rebound_symbols.get(&*symbol.name).copied(), symbol.binding) {
            (Some(elf::STB_GLOBAL), elf::STB_LOCAL) => elf::STB_GLOBAL,
            (_, elf::STB_LOCAL) => elf::STB_LOCAL,
            (asked, _) if is_defined && (is_private || asked == Some(elf::STB_LOCAL)) => elf::STB_LOCAL,
            (asked, _) if self.weakens_all || asked == Some(elf::STB_WEAK) => elf::STB_WEAK,
            (_, binding) => binding,
        };
        if !self.symbol_prefix.is_empty() {
            symbol.name = [self.symbol_prefix.as_bytes(), &symbol.name].concat().into();
        }
    }
}
