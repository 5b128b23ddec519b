//! `size`: how much memory a file's sections take.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_obj::constants as elf;
use embcc_obj::elf::Tables;

use crate::{Radix, is_table};

/// The shape of the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SizeFormat {
    /// A line for each file, with constants counted as text.
    #[default]
    Berkeley,
    /// The same, with constants counted as data.
    Gnu,
    /// A line for each section.
    SystemV,
    /// How full the chip's memories are, if the machine has such a table; else as by default.
    Memories,
}

/// A table that grows by a file at a time.
#[derive(Clone, Debug, Default)]
pub struct SizeTable {
    /// Its shape.
    pub format: SizeFormat,
    /// Decimal by default.
    pub radix: Option<Radix>,
    /// The chip, for [`SizeFormat::Memories`].
    pub chip: Option<String>,
    /// Text, data and zeros; `None` before the first file.
    totals: Option<[u64; 3]>,
}

impl SizeTable {
    /// The lines for one more file. `archive` is what it is a member of.
    pub fn add(&mut self, file: &Tables, name: &str, archive: Option<&str>) -> String {
        if self.format == SizeFormat::Memories
            && let Some(memory_usage) = file.format.conventions().memory_usage
        {
            let named = |name: &str| file.sections.iter().find(|section| *section.name == *name.as_bytes());
            return memory_usage(self.chip.as_deref(), &|name| named(name).map_or(0, |section| section.size));
        } else if self.format == SizeFormat::SystemV {
            let origin = archive.map_or(String::new(), |archive| format!(" (ex {archive})"));
            return format!("{name}  {origin}:\n{}\n\n", self.sections(file));
        }
        let mut sizes = [0u64; 3];
        for section in file.sections.iter().filter(|section| section.has(elf::SHF_ALLOC)) {
            let is_text = section.has(elf::SHF_EXECINSTR)
                || self.format != SizeFormat::Gnu && !section.has(elf::SHF_WRITE);
            let column = if is_text { 0 } else { 2 - usize::from(section.is_stored()) };
            sizes[column] = sizes[column].wrapping_add(section.size);
        }
        let sum = if self.radix == Some(Radix::Octal) { "oct" } else { "dec" };
        let heading = match (self.totals, self.format) {
            (Some(_), _) => String::new(),
            (None, SizeFormat::Gnu) => "      text       data        bss      total filename\n".into(),
            (None, _) => format!("   text\t   data\t    bss\t    {sum}\t    hex\tfilename\n"),
        };
        let totals = self.totals.get_or_insert_default();
        *totals = core::array::from_fn(|column| totals[column].wrapping_add(sizes[column]));
        heading + &self.line(sizes, &archive.map_or(name.into(), |archive| format!("{name} (ex {archive})")))
    }

    /// The line that sums up the others, in the formats that have one.
    pub fn totals(&self) -> Option<String> {
        self.totals.map(|totals| self.line(totals, "(TOTALS)"))
    }

    fn line(&self, sizes: [u64; 3], name: &str) -> String {
        let [text, data, zeros] = sizes.map(|size| self.number(size));
        let sum = sizes.into_iter().fold(0, u64::wrapping_add);
        if self.format == SizeFormat::Gnu {
            return format!("{text:>10} {data:>10} {zeros:>10} {:>10} {name}\n", self.number(sum));
        }
        let plain =
            if self.radix == Some(Radix::Octal) { Radix::Octal } else { Radix::Decimal }.digits(sum, 1);
        format!("{text:>7}\t{data:>7}\t{zeros:>7}\t{plain:>7}\t{sum:7x}\t{name}\n")
    }

    fn sections(&self, file: &Tables) -> String {
        let sections = Vec::from_iter(file.sections.iter().filter(|section| !is_table(section)));
        let total = self.number(sections.iter().fold(0, |total, section| section.size.wrapping_add(total)));
        let highest = self.number(sections.iter().map(|section| section.address).max().unwrap_or(0));
        let names = sections.iter().map(|section| section.name.len()).max().unwrap_or(0).min(u16::MAX.into());
        let (sizes, addresses) = (total.len().max(4), highest.len().max(4));
        let mut text = format!("{:names$}   {:>sizes$}   {:>addresses$}\n", "section", "size", "addr");
        for section in sections {
            let (size, address) = (self.number(section.size), self.number(section.address));
            let name = String::from_utf8_lossy(&section.name);
            text += &format!("{name:names$}   {size:>sizes$}   {address:>addresses$}\n");
        }
        text + &format!("{:names$}   {total:>sizes$}\n", "Total")
    }

    fn number(&self, number: u64) -> String {
        match self.radix.unwrap_or(Radix::Decimal) {
            Radix::Octal => format!("0{number:o}"),
            Radix::Decimal => format!("{number}"),
            Radix::Hexadecimal => format!("{number:#x}"),
        }
    }
}
