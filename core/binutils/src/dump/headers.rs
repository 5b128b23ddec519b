//! `-f`, `-p` and `-h`: the headers of the file, of its segments and of its sections.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

use embcc_obj::elf::{SectionEntry, SegmentEntry};
use embcc_obj::{Format, constants as elf};
use embcc_targets::FileTraits;
use object::Endianness;
use object::read::elf::AttributesSection;

use super::{Page, text_of};

/// The type of section that every machine with build attributes has chosen for them.
const ATTRIBUTES: u32 = elf::SHT_LOPROC + 3;
/// Longer names are not lined up.
const WIDEST_NAME: usize = 1000;

fn names_of(flags: &[(bool, &str)]) -> String {
    Vec::from_iter(flags.iter().filter(|flag| flag.0).map(|flag| flag.1)).join(", ")
}

fn logarithm(align: u64) -> u32 {
    64 - align.saturating_sub(1).leading_zeros()
}

impl Page<'_> {
    pub(super) fn file_header(&mut self) -> fmt::Result {
        let (file, digits) = (self.file, self.digits);
        let flags = [
            (self.relocation_tables.iter().any(Option::is_some), "HAS_RELOC"),
            (file.kind == elf::ET_EXEC, "EXEC_P"),
            (!file.symbols.is_empty() || !file.dynamic_symbols.is_empty(), "HAS_SYMS"),
            (file.kind == elf::ET_DYN, "DYNAMIC"),
            (!file.segments.is_empty(), "D_PAGED"),
        ];
        let bits: u32 = flags.iter().zip([0, 1, 4, 6, 8]).map(|(flag, bit)| u32::from(flag.0) << bit).sum();
        let Format { flags: machine_flags, is_64_bit, .. } = file.format;
        let traits = FileTraits { flags: machine_flags, is_64_bit, attribute: &|tag| self.attribute(tag) };
        let architecture = (file.format.conventions().describe)(&traits);
        writeln!(self.text, "architecture: {architecture}, flags {bits:#010x}:\n{}", names_of(&flags))?;
        writeln!(self.text, "start address 0x{:0digits$x}", file.entry)
    }

    fn attribute(&self, wanted: u64) -> Option<u64> {
        let strings = self.file.format.conventions().string_attributes;
        let bytes = &self.section_of_kind(ATTRIBUTES)?.data;
        let all = AttributesSection::<elf::FileHeader32<Endianness>>::new(Endianness::Little, bytes).ok()?;
        let mut attributes =
            all.subsections().ok()?.next().ok()??.subsubsections().next().ok()??.attributes();
        loop {
            match attributes.read_tag().ok()?? {
                tag if strings.contains(&tag) => attributes.read_string().map(drop).ok()?,
                tag if tag == wanted => return attributes.read_integer().ok(),
                _ => attributes.read_integer().map(drop).ok()?,
            }
        }
    }

    pub(super) fn private_headers(&mut self) -> fmt::Result {
        let file = self.file;
        if !file.segments.is_empty() {
            self.text.push_str("\nProgram Header:\n");
        }
        file.segments.iter().try_for_each(|segment| self.segment(segment))?;
        self.dynamic_section()?;
        let (flags, Some(words)) = (file.format.flags, file.format.conventions().flag_words) else {
            return Ok(());
        };
        write!(self.text, "private flags = {flags:#x}:")?;
        for (.., word) in words.iter().filter(|(mask, value, _)| flags & mask == *value) {
            write!(self.text, " [{word}]")?;
        }
        writeln!(self.text)
    }

    fn segment(&mut self, segment: &SegmentEntry) -> fmt::Result {
        let SegmentEntry { kind, flags, offset, address, load_address, file_size, memory_size, align } =
            *segment;
        let (number, digits) = (format!("{kind:#x}"), self.digits);
        let kind = match kind {
            0..=7 => ["NULL", "LOAD", "DYNAMIC", "INTERP", "NOTE", "SHLIB", "PHDR", "TLS"][kind as usize],
            elf::PT_GNU_EH_FRAME => "EH_FRAME",
            elf::PT_GNU_STACK => "STACK",
            elf::PT_GNU_RELRO => "RELRO",
            _ => &number,
        };
        let letters = [(elf::PF_R, 'r'), (elf::PF_W, 'w'), (elf::PF_X, 'x')];
        let access =
            String::from_iter(letters.map(|(bit, letter)| if flags & bit == 0 { '-' } else { letter }));
        write!(self.text, "{kind:>8} off    0x{offset:0digits$x} vaddr 0x{address:0digits$x}")?;
        writeln!(self.text, " paddr 0x{load_address:0digits$x} align 2**{}", logarithm(align))?;
        writeln!(
            self.text,
            "         filesz 0x{file_size:0digits$x} memsz 0x{memory_size:0digits$x} flags {access}"
        )
    }

    pub(super) fn section_headers(&mut self) -> fmt::Result {
        let (digits, is_wide) = (self.digits, self.asked.is_wide);
        let longest = self.chosen_sections().iter().map(|(_, section)| section.name.len()).max();
        let width = longest.filter(|_| is_wide).unwrap_or(0).clamp(13, WIDEST_NAME);
        write!(
            self.text,
            "Sections:\nIdx {:width$} Size      {:digits$}  {:digits$}  ",
            "Name", "VMA", "LMA"
        )?;
        writeln!(self.text, "File off  Algn{}", if is_wide { "  Flags" } else { "" })?;
        for (number, (index, section)) in self.sections().enumerate() {
            if !self.takes(section) {
                continue;
            }
            let SectionEntry { size, address, offset, align, .. } = *section;
            let (name, stored) = (text_of(&section.name), self.file.load_address(section));
            let flags = self.section_flags(index, section);
            write!(
                self.text,
                "{number:3} {name:width$} {size:08x}  {address:0digits$x}  {stored:0digits$x}"
            )?;
            write!(self.text, "  {offset:08x}  2**{}", logarithm(align))?;
            writeln!(self.text, "{}  {flags}", if is_wide { "" } else { "\n                " })?;
        }
        Ok(())
    }

    fn section_flags(&self, index: usize, section: &SectionEntry) -> String {
        let (is_code, is_group) = (section.has(elf::SHF_EXECINSTR), section.kind == elf::SHT_GROUP);
        let is_note = section.name.starts_with(b".note.gnu") && !section.has(elf::SHF_ALLOC);
        names_of(&[
            (section.kind != elf::SHT_NOBITS, "CONTENTS"),
            (section.has(elf::SHF_ALLOC), "ALLOC"),
            (section.is_stored(), "LOAD"),
            (self.relocation_tables[index].is_some(), "RELOC"),
            (!section.has(elf::SHF_WRITE), "READONLY"),
            (is_code, "CODE"),
            (section.is_stored() && !is_code, "DATA"),
            (section.is_debugging(), "DEBUGGING"),
            (section.has(elf::SHF_EXCLUDE), "EXCLUDE"),
            (section.has(elf::SHF_TLS), "THREAD_LOCAL"),
            (is_group, "GROUP"),
            (is_note || section.is_debugging() && !section.name.starts_with(b".stab"), "OCTETS"),
            (
                is_group && self.number(&section.data, 0, 4) == Some(elf::GRP_COMDAT.into()),
                "LINK_ONCE_DISCARD",
            ),
        ])
    }
}
