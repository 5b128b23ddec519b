//! What fills a program's memories.
//!
//! Each section is cut into pieces, at the ends of its symbols and of its input sections. Every byte is in just one,
//! so the symbols, the files and the sections all add up to the same totals. *Flash* is what is stored, and *RAM* is
//! what is writable, zeroed or copied; initialized data is both.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Reverse;

use embcc_base::{HashMap, SortCompactly};
pub use embcc_obj::description::Region;
use embcc_obj::description::Role;
use serde_json::{Value, json};

use crate::Program;
use crate::program::{Section, Symbol};
use crate::table::{percentage, table};

/// A symbol, or bytes of one input section that have none, or padding.
pub(crate) struct Piece<'a> {
    pub address: u64,
    pub size: u64,
    pub section: &'a Section<'a>,
    pub symbol: Option<&'a Symbol<'a>>,
    /// An index into the program's parts.
    pub part: Option<usize>,
    pub file: Cow<'a, str>,
}

impl Piece<'_> {
    pub fn name(&self) -> Cow<'_, str> {
        self.symbol.map_or_else(
            || format!("(unnamed in {})", self.section.name).into(),
            |it| Cow::Borrowed(&*it.name),
        )
    }

    pub fn usage(&self) -> Usage {
        Usage::of(self.section, self.size)
    }
}

/// Bytes of the two kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Stored.
    pub flash: u64,
    /// Writable, zeroed or copied.
    pub ram: u64,
}

impl Usage {
    pub(crate) fn of(section: &Section<'_>, size: u64) -> Self {
        Self {
            flash: section.load_address.map_or(0, |_| size),
            ram: if section.is_in_ram() { size } else { 0 },
        }
    }

    pub(crate) fn add(&mut self, more: Self) {
        (self.flash, self.ram) = (self.flash + more.flash, self.ram + more.ram);
    }
}

/// A program, cut up.
pub struct Sizes<'a> {
    pub(crate) program: &'a Program<'a>,
    /// By section and address.
    pub(crate) pieces: Vec<Piece<'a>>,
    /// Of the whole program.
    pub total: Usage,
}

impl<'a> Sizes<'a> {
    /// Measures a program.
    pub fn of(program: &'a Program<'a>) -> Self {
        let origins =
            program.description.origins.iter().map(|(at, file)| (program.code_address(*at), *file)).collect();
        let (mut sizes, mut covered) = (Self { program, pieces: Vec::new(), total: Usage::default() }, 0);
        for section in &program.sections {
            sizes.total.add(Usage::of(section, section.size));
            let mut at = section.address;
            // The symbols of overlays cannot be told apart by address, so the first section has them all.
            let first = program.symbols.partition_point(|symbol| symbol.address < at.max(covered));
            for symbol in program.symbols[first..].iter().take_while(|symbol| symbol.address < section.end())
            {
                if symbol.size != 0 && symbol.address >= at && !symbol.is_absolute {
                    sizes.add_unnamed(section, at..symbol.address, covered);
                    at = section.end().min(symbol.address + symbol.size);
                    sizes.add(section, symbol.address..at, Some((symbol, &origins)));
                }
            }
            sizes.add_unnamed(section, at..section.end(), covered);
            covered = covered.max(section.end());
        }
        sizes
    }

    fn add_unnamed(&mut self, section: &'a Section<'a>, mut gap: core::ops::Range<u64>, covered: u64) {
        let parts = &self.program.parts;
        while !gap.is_empty() {
            let next = parts.get(parts.partition_point(|(part, _)| part.address <= gap.start));
            let end = match self.program.part_at(gap.start).map(|index| parts[index].0) {
                _ if gap.start < covered => covered,
                Some(part) => part.address + part.size,
                None => next.map_or(gap.end, |(part, _)| part.address),
            };
            self.add(section, gap.start..end.min(gap.end), None);
            gap.start = end;
        }
    }

    fn add(
        &mut self,
        section: &'a Section<'a>,
        extent: core::ops::Range<u64>,
        symbol: Option<(&'a Symbol<'a>, &HashMap<u64, u32>)>,
    ) {
        let (program, address) = (self.program, extent.start);
        let part = program.part_at(address);
        let origin = symbol.and_then(|(_, origins)| origins.get(&program.code_address(address)));
        let symbol = symbol.map(|(symbol, _)| symbol);
        let file = match (part.map(|index| program.parts[index].0), symbol.and_then(|symbol| symbol.file)) {
            (Some(part), _) if part.role == Role::Merged => "(merged constants)".into(),
            (Some(part), _) => {
                program.description.files[*origin.unwrap_or(&part.file) as usize].as_str().into()
            }
            (None, Some(stated)) => String::from_utf8_lossy(&stated[..stated.len().min(256)]),
            (None, None) if program.parts.is_empty() || symbol.is_some() => "(unknown)".into(),
            (None, None) => "(padding and reserved)".into(),
        };
        self.pieces.push(Piece { address, size: extent.end - address, section, symbol, part, file });
    }

    /// The memories of the script, and those that were added.
    pub fn regions(&self) -> &[Region] {
        &self.program.description.regions
    }

    /// Sums the pieces by a name.
    pub(crate) fn grouped(&self, name: fn(&Piece<'_>) -> String) -> HashMap<String, Usage> {
        let mut groups = HashMap::<String, Usage>::default();
        self.pieces.iter().for_each(|piece| groups.entry(name(piece)).or_default().add(piece.usage()));
        groups
    }

    fn largest_files(&self) -> Vec<(String, Usage)> {
        let mut files = Vec::from_iter(self.grouped(|piece| piece.file.to_string()));
        let size = |usage: &Usage| usage.flash.max(usage.ram);
        files.sort_compactly_by(|left, right| (size(&right.1), &left.0).cmp(&(size(&left.1), &right.0)));
        files
    }

    fn largest_symbols(&self) -> Vec<&Piece<'a>> {
        let mut symbols = Vec::from_iter(self.pieces.iter().filter(|piece| piece.symbol.is_some()));
        symbols.sort_compactly_by_key(|piece| Reverse(piece.size));
        symbols
    }

    /// The report, with at most `top` rows in each list of the largest.
    pub fn text(&self, top: usize) -> String {
        let regions = self.regions().iter().map(|Region { name, origin, length, used }| {
            let free = i128::from(*length) - i128::from(*used);
            [
                name.clone(),
                format!("{origin:#x}"),
                length.to_string(),
                used.to_string(),
                free.to_string(),
                percentage(*used, *length),
            ]
        });
        let sections = self.program.sections.iter().map(|section| {
            let stored =
                section.load_address.filter(|at| *at != section.address).map(|at| format!("{at:#x}"));
            [
                section.name.to_string(),
                format!("{:#x}", section.address),
                section.size.to_string(),
                stored.unwrap_or_default(),
            ]
        });
        let files = self.largest_files().into_iter().take(top);
        let files = files.map(|(name, usage)| [usage.flash.to_string(), usage.ram.to_string(), name]);
        let symbols = self.largest_symbols();
        let symbols = |title, bytes: fn(Usage) -> u64| {
            let whole = bytes(self.total);
            let rows = symbols.iter().filter(|piece| bytes(piece.usage()) != 0).take(top).map(|piece| {
                [
                    piece.size.to_string(),
                    percentage(piece.size, whole),
                    piece.name().into(),
                    piece.section.name.to_string(),
                    piece.file.to_string(),
                ]
            });
            table([title, ">Share", "Symbol", "Section", "File"], rows)
        };
        [
            table(["Region", ">Origin", ">Size", ">Used", ">Free", ">Full"], regions),
            table(["Section", ">Address", ">Size", "Stored at"], sections),
            table([">Flash", ">RAM", "File"], files),
            symbols(">Flash", |usage| usage.flash),
            symbols(">RAM", |usage| usage.ram),
            format!("Total: {} bytes of flash, {} of RAM\n", self.total.flash, self.total.ram),
        ]
        .concat()
    }

    pub(crate) fn regions_json(&self) -> Value {
        let region = |Region { name, origin, length, used }: &Region| json!({ "name": name, "origin": origin, "length": length, "used": used });
        self.regions().iter().map(region).collect()
    }

    /// The same for programs to read.
    pub fn json(&self, top: usize) -> Value {
        let sections = self.program.sections.iter().map(|section| {
            let Usage { flash, ram } = Usage::of(section, section.size);
            json!({
                "name": section.name, "address": section.address, "load_address": section.load_address,
                "size": section.size, "flash": flash, "ram": ram,
            })
        });
        let files = self.largest_files().into_iter().take(top);
        let files =
            files.map(|(name, usage)| json!({ "name": name, "flash": usage.flash, "ram": usage.ram }));
        let symbols = self.largest_symbols().into_iter().take(top).map(|piece| {
            let kind =
                if piece.symbol.is_some_and(|symbol| symbol.is_function) { "function" } else { "data" };
            json!({
                "name": piece.name(), "kind": kind, "address": piece.address, "size": piece.size,
                "flash": piece.usage().flash, "ram": piece.usage().ram,
                "section": piece.section.name, "file": piece.file,
            })
        });
        json!({
            "flash": self.total.flash, "ram": self.total.ram, "regions": self.regions_json(),
            "sections": Value::from_iter(sections), "files": Value::from_iter(files),
            "symbols": Value::from_iter(symbols),
        })
    }
}
