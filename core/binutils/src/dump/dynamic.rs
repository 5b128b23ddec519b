//! What the dynamic linker reads: the dynamic section, and the versions of symbols.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;
use core::fmt::{self, Write};

use embcc_base::HashMap;
use embcc_obj::constants as elf;
use embcc_obj::elf::SectionEntry;

use super::{Page, text_of};

/// The names of the tags from each of these on. A `*` follows those whose values are strings.
const TAGS: [(u64, &str); 4] = [
    (
        1,
        "NEEDED* PLTRELSZ PLTGOT HASH STRTAB SYMTAB RELA RELASZ RELAENT STRSZ SYMENT INIT FINI SONAME* RPATH* \
        SYMBOLIC REL RELSZ RELENT PLTREL DEBUG TEXTREL JMPREL BIND_NOW INIT_ARRAY FINI_ARRAY INIT_ARRAYSZ \
        FINI_ARRAYSZ RUNPATH* FLAGS",
    ),
    (32, "PREINIT_ARRAY PREINIT_ARRAYSZ SYMTAB_SHNDX RELRSZ RELR RELRENT"),
    (0x6fff_fef5, "GNU_HASH"),
    (0x6fff_fff9, "RELACOUNT RELCOUNT FLAGS_1 VERDEF VERDEFNUM VERNEED VERNEEDNUM"),
];

/// Its entry, and its name.
type NeededVersion<'a> = (&'a [u8], Cow<'a, str>);

/// The name of each version, and whether it is another file's.
pub(super) struct Versions<'a> {
    names: HashMap<u64, (Cow<'a, str>, bool)>,
    /// Two bytes for each dynamic symbol.
    numbers: &'a [u8],
}

/// The entries of a list, in which four bytes at `link` say how far ahead the next one is.
fn chain<'a>(page: &Page, first: Option<&'a [u8]>, link: usize) -> Vec<&'a [u8]> {
    // A damaged file could otherwise make every entry the start of a long list.
    const MOST_ENTRIES: usize = 512;
    let next =
        |entry: &&'a [u8]| entry.get(page.number(entry, link, 4).filter(|step| *step != 0)? as usize..);
    core::iter::successors(first, next)
        .take_while(|entry| entry.len() >= link + 4)
        .take(MOST_ENTRIES)
        .collect()
}

impl<'a> Page<'a> {
    fn field(&self, entry: &[u8], offset: usize, size: usize) -> u64 {
        self.number(entry, offset, size).unwrap_or(0)
    }

    fn string(&self, table: &SectionEntry, offset: u64) -> Cow<'a, str> {
        let strings = self.file.sections.get(table.link as usize);
        let rest = strings.and_then(|strings| strings.data.get(usize::try_from(offset).ok()?..));
        text_of(rest.and_then(|rest| rest.split(|byte| *byte == 0).next()).unwrap_or(b"<corrupt>"))
    }

    /// Each definition with its name and those of its parents.
    fn definitions(&self) -> Vec<(&'a [u8], Vec<Cow<'a, str>>)> {
        let Some(table) = self.section_of_kind(elf::SHT_GNU_VERDEF) else { return Vec::new() };
        let names = |entry: &'a [u8]| {
            let parts = chain(self, entry.get(self.field(entry, 12, 4) as usize..), 4);
            (entry, parts.iter().map(|part| self.string(table, self.field(part, 0, 4))).collect())
        };
        chain(self, Some(&table.data), 16).into_iter().map(names).collect()
    }

    /// Each needed library's name, with its versions.
    fn references(&self) -> Vec<(Cow<'a, str>, Vec<NeededVersion<'a>>)> {
        let Some(table) = self.section_of_kind(elf::SHT_GNU_VERNEED) else { return Vec::new() };
        let versions = |entry: &'a [u8]| {
            let parts = chain(self, entry.get(self.field(entry, 8, 4) as usize..), 12).into_iter();
            let named = parts.map(|part| (part, self.string(table, self.field(part, 8, 4))));
            (self.string(table, self.field(entry, 4, 4)), named.collect())
        };
        chain(self, Some(&table.data), 12).into_iter().map(versions).collect()
    }

    /// `None` if the file has no versions.
    pub(super) fn versions(&self) -> Option<Versions<'a>> {
        let mut names = HashMap::default();
        for (entry, own) in self.definitions() {
            names.extend(own.into_iter().next().map(|name| (self.field(entry, 4, 2), (name, false))));
        }
        for (entry, name) in self.references().into_iter().flat_map(|(_, versions)| versions) {
            names.insert(self.field(entry, 6, 2), (name, true));
        }
        let numbers = &self.section_of_kind(elf::SHT_GNU_VERSYM).filter(|_| !names.is_empty())?.data;
        Some(Versions { names, numbers })
    }

    /// The version of a dynamic symbol, and whether a new link cannot bind to it here.
    pub(super) fn version<'v>(&self, versions: &'v Versions, symbol: usize) -> (&'v str, bool) {
        let bits = self.field(versions.numbers, 2 * symbol, 2);
        let (number, is_hidden) = (bits & u64::from(elf::VERSYM_VERSION), bits > elf::VERSYM_VERSION.into());
        match (number, versions.names.get(&number)) {
            (0, _) => ("", is_hidden),
            (1, _) => ("Base", is_hidden),
            (_, Some((name, is_foreign))) => (name, is_hidden || *is_foreign),
            (_, None) => ("<corrupt>", is_hidden),
        }
    }

    pub(super) fn dynamic_section(&mut self) -> fmt::Result {
        let Some(table) = self.section_of_kind(elf::SHT_DYNAMIC) else { return Ok(()) };
        let (digits, word) = (self.digits, self.digits / 2);
        self.text.push_str("\nDynamic Section:\n");
        for entry in table.data.chunks_exact(2 * word) {
            let [tag, value] = [0, word].map(|at| self.field(entry, at, word));
            let in_run = |(first, names): &(u64, &'static str)| {
                names.split(' ').nth(tag.checked_sub(*first)?.try_into().ok()?)
            };
            let name = match TAGS.iter().chain(&[(elf::DT_VERSYM.into(), "VERSYM")]).find_map(in_run) {
                _ if tag == 0 => break,
                name => name.map_or_else(|| format!("{tag:#x}").into(), Cow::from),
            };
            match name.strip_suffix('*').map(|name| (name, self.string(table, value))) {
                Some((name, value)) => writeln!(self.text, "  {name:20} {value}"),
                None => writeln!(self.text, "  {name:20} 0x{value:0digits$x}"),
            }?;
        }
        for (index, (entry, names)) in self.definitions().into_iter().enumerate() {
            self.text.push_str(if index == 0 { "\nVersion definitions:\n" } else { "" });
            let [number, flags, hash] =
                [(4, 2), (2, 2), (8, 4)].map(|(at, size)| self.field(entry, at, size));
            writeln!(self.text, "{number} {flags:#04x} {hash:#010x} {}", names.first().map_or("", |it| it))?;
            if let [_, parents @ ..] = &names[..]
                && !parents.is_empty()
            {
                writeln!(self.text, "\t{} ", parents.join(" "))?;
            }
        }
        for (index, (library, versions)) in self.references().into_iter().enumerate() {
            self.text.push_str(if index == 0 { "\nVersion References:\n" } else { "" });
            writeln!(self.text, "  required from {library}:")?;
            for (entry, name) in versions {
                let [hash, flags, number] =
                    [(0, 4), (4, 2), (6, 2)].map(|(at, size)| self.field(entry, at, size));
                writeln!(self.text, "    {hash:#010x} {flags:#04x} {number:02} {name}")?;
            }
        }
        Ok(())
    }
}
