//! From addresses to functions, files and lines, through DWARF.
//!
//! All addresses are looked up in one walk of each unit that covers any. Where there is no DWARF, the symbol table
//! still names the function.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::SortCompactly;
use embcc_obj::FormatError;
use gimli::{AttributeValue, ColumnType, EndianSlice, RunTimeEndian, constants};
use object::{Object, ObjectSection, SectionFlags};
use serde_json::{Value, json};

use crate::lines::{COMPRESSED, Reader, Unit, damaged, path_of};
use crate::{Lack, Program};

type Entry<'file> = gimli::DebuggingInformationEntry<Reader<'file>>;

/// How many entries may stand between a function and its name.
const MOST_ORIGINS: usize = 16;

/// A place in a source. A line or a column of 0 is unknown.
#[derive(Clone)]
struct Location {
    file: String,
    line: u64,
    column: u64,
}

/// What an address is.
#[derive(Clone, Default)]
struct Answer {
    address: u64,
    /// The function, and then each that was inlined into the one before, with the place of that call.
    functions: Vec<(Option<String>, Option<Location>)>,
    /// The number of the entry of the first function.
    owner: Option<usize>,
    location: Option<Location>,
}

/// The answers for some addresses.
pub struct Symbolized<'a> {
    program: &'a Program<'a>,
    /// Each address as it was given, and its index in `answers`.
    asked: Vec<(u64, usize)>,
    /// By address.
    answers: Vec<Answer>,
    /// Whether the program has DWARF's lines at all.
    pub has_lines: bool,
}

impl<'a> Symbolized<'a> {
    /// Looks up addresses. If they `follow_calls`, as return addresses do, each stands for the instruction before it.
    pub fn of(program: &'a Program<'a>, addresses: &[u64], follow_calls: bool) -> Result<Self, FormatError> {
        let sections = load_sections(program)?;
        let has_lines = sections.is_some();
        if let Some(lack @ (Lack::Stripped | Lack::Embx)) = program.lack.filter(|_| !has_lines) {
            return Err(FormatError(format!("cannot name addresses: {lack}")));
        }
        let meant = |address: u64| match program.section_at(address) {
            Some(section) if !section.is_code && !follow_calls => address,
            _ => program.code_address(address).saturating_sub(follow_calls.into()),
        };
        let mut sorted: Vec<u64> = addresses.iter().map(|address| meant(*address)).collect();
        sorted.sort_compactly();
        sorted.dedup();
        let asked =
            addresses.iter().map(|address| (*address, sorted.partition_point(|it| *it < meant(*address))));
        let (asked, answers) =
            (asked.collect(), sorted.iter().map(|&address| Answer { address, ..Answer::default() }));
        let mut result = Self { program, asked, answers: answers.collect(), has_lines };
        if let Some(dwarf) = sections {
            result.search(dwarf).map_err(damaged)?;
        }
        Ok(result)
    }

    fn search(&mut self, dwarf: gimli::Dwarf<Reader<'a>>) -> gimli::Result<()> {
        let (mut headers, mut units) = (dwarf.units(), Vec::new());
        while let Some(header) = headers.next()? {
            units.push(dwarf.unit(header)?);
        }
        let mut search = Search {
            program: self.program,
            dwarf: &dwarf,
            units: &units,
            answers: &mut self.answers,
            functions: 0,
        };
        for unit in &units {
            let (mut ranges, mut is_wanted) = (dwarf.unit_ranges(unit)?, None);
            while let Some(range) = ranges.next()? {
                is_wanted = is_wanted.max(Some(!search.within(range.begin..range.end).is_empty()));
            }
            if is_wanted != Some(false) {
                search.find_functions(unit)?;
                search.find_lines(unit)?;
            }
        }
        Ok(())
    }

    /// From the innermost function outwards.
    fn frames(&self, answer: &'a Answer) -> Vec<(String, Option<&'a Location>)> {
        let symbol = || self.program.symbol_around(answer.address).map_or("??", |symbol| &symbol.name).into();
        let mut location = answer.location.as_ref();
        let frames = answer.functions.iter().enumerate().rev().map(|(depth, (name, call))| {
            let name = name.clone().unwrap_or_else(|| if depth == 0 { symbol() } else { "??".into() });
            (name, core::mem::replace(&mut location, call.as_ref()))
        });
        let frames: Vec<_> = frames.collect();
        match self.program.section_at(answer.address) {
            Some(section) if section.is_code && frames.is_empty() => alloc::vec![(symbol(), location)],
            Some(section) if section.is_code => frames,
            _ => Vec::new(),
        }
    }

    /// All the names of the function at an address. It has several if they are aliases, or were folded into one.
    fn names(&self, answer: &Answer) -> Vec<&'a str> {
        let around = self.program.section_at(answer.address).and(self.program.symbol_around(answer.address));
        let symbols = around.map_or(&[][..], |symbol| self.program.symbols_at(symbol.address));
        symbols
            .iter()
            .filter(|symbol| symbol.is_function && symbol.size != 0)
            .map(|symbol| &*symbol.name)
            .collect()
    }

    /// A line for each frame.
    pub fn text(&'a self) -> String {
        let mut text = String::new();
        for &(address, index) in &self.asked {
            let (answer, program) = (&self.answers[index], self.program);
            let frames = self.frames(answer);
            let place = program.symbol_around(answer.address).map(|_| program.name_of(answer.address));
            text += &format!("{address:#x}: ");
            match (program.section_at(answer.address), &frames[..]) {
                (None, _) => text += "?? (not in the image)\n",
                (Some(section), [] | [(_, None)]) => {
                    text += &format!("{} in {}\n", place.as_deref().unwrap_or("??"), section.name)
                }
                _ => {
                    for (depth, (name, location)) in frames.iter().enumerate() {
                        text += &format!("{}{name}", if depth == 0 { "" } else { "  inlined into " });
                        text += &match location {
                            Some(Location { file, line: 0, .. }) => format!(" in {file}\n"),
                            Some(Location { file, line, column: 0 }) => format!(" at {file}:{line}\n"),
                            Some(Location { file, line, column }) => format!(" at {file}:{line}:{column}\n"),
                            None => "\n".into(),
                        };
                    }
                }
            }
            if let names @ [_, _, ..] = &self.names(answer)[..] {
                text += &format!("  this code is shared by {}\n", names.join(", "));
            }
        }
        text
    }

    /// The same for programs to read.
    pub fn json(&'a self) -> Value {
        let answer = |&(address, index): &(u64, usize)| {
            let answer = &self.answers[index];
            let frames = self.frames(answer).into_iter().map(|(name, at)| {
                json!({ "function": name, "file": at.map(|at| &at.file), "line": at.map(|at| at.line), "column": at.map(|at| at.column) })
            });
            let section = self.program.section_at(answer.address);
            let symbol = section.and(self.program.symbol_around(answer.address));
            json!({
                "address": address, "names": self.names(answer), "section": section.map(|section| &section.name), "frames": Value::from_iter(frames),
                "symbol": symbol.map(|symbol| &symbol.name), "offset": symbol.map(|symbol| answer.address - symbol.address),
            })
        };
        self.asked.iter().map(answer).collect()
    }
}

/// None if there are no lines.
fn load_sections<'a>(program: &'a Program<'a>) -> Result<Option<gimli::Dwarf<Reader<'a>>>, FormatError> {
    let Some(file) = &program.elf else { return Ok(None) };
    let compressed = || FormatError::from(COMPRESSED);
    if file.section_by_name(".debug_line").is_none() {
        return if file.section_by_name(".zdebug_line").is_some() { Err(compressed()) } else { Ok(None) };
    }
    let endian = if file.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big };
    let load = |id: gimli::SectionId| match file.section_by_name(id.name()) {
        Some(section) if matches!(section.flags(), SectionFlags::Elf { sh_flags } if sh_flags & u64::from(object::elf::SHF_COMPRESSED) != 0) => {
            Err(compressed())
        }
        Some(section) => Ok(EndianSlice::new(section.data()?, endian)),
        None => Ok(EndianSlice::new(&[], endian)),
    };
    gimli::Dwarf::load(load).map(Some)
}

struct Search<'a, 'file> {
    program: &'a Program<'file>,
    dwarf: &'a gimli::Dwarf<Reader<'file>>,
    units: &'a [Unit<'file>],
    answers: &'a mut [Answer],
    /// How many have been met.
    functions: usize,
}

impl<'file> Search<'_, 'file> {
    /// The indices of the answers for these addresses.
    fn within(&self, addresses: Range<u64>) -> Range<usize> {
        let [start, end] =
            [addresses.start, addresses.end].map(|at| self.answers.partition_point(|it| it.address < at));
        start..end.max(start)
    }

    /// Linkers put the code that they have removed at 0 or 1, where firmware may have real code.
    fn is_real(&self, extent: &Range<u64>) -> bool {
        let ends_there =
            |end: u64| self.program.symbol_around(end - 1).is_some_and(|it| it.address + it.size == end);
        extent.start > 1
            || self.program.symbols_at(0).iter().any(|it| it.is_function)
                && extent.end > 0
                && ends_there(extent.end)
    }

    fn find_functions(&mut self, unit: &Unit<'file>) -> gimli::Result<()> {
        // The depth and the number of each function around the present entry.
        let (mut entries, mut around) = (unit.entries(), Vec::<(isize, usize)>::new());
        while let Some(entry) = entries.next_dfs()? {
            around.truncate(around.partition_point(|(depth, _)| *depth < entry.depth()));
            let is_inlined = entry.tag() == constants::DW_TAG_inlined_subroutine;
            if entry.tag() == constants::DW_TAG_subprogram {
                self.functions += 1;
                around.push((entry.depth(), self.functions));
            } else if !is_inlined {
                continue;
            }
            let (owner, mut ranges) =
                (around.last().map(|(_, number)| *number), self.dwarf.die_ranges(unit, entry)?);
            let mut last_end = 0;
            let mut extents = Vec::new();
            while let Some(range) = ranges.next()? {
                let extent = self.program.code_address(range.begin)..range.end;
                extents.extend((is_inlined || self.is_real(&extent)).then(|| self.within(extent)));
            }
            extents.sort_compactly_by_key(|extent| (extent.start, extent.end));
            for extent in extents {
                for index in extent.start.max(last_end)..extent.end {
                    // Of folded functions, the first has the address.
                    if owner.is_some() && self.answers[index].owner == owner.filter(|_| is_inlined) {
                        let function = (self.name(unit, entry)?, self.call_site(unit, entry)?);
                        self.answers[index].functions.push(function);
                        self.answers[index].owner = owner;
                    }
                }
                last_end = last_end.max(extent.end);
            }
        }
        Ok(())
    }

    fn name(&self, unit: &Unit<'file>, entry: &Entry<'file>) -> gimli::Result<Option<String>> {
        let (mut unit, mut entry) = (unit, entry.clone());
        for _ in 0..MOST_ORIGINS {
            if let Some(name) = entry.attr_value(constants::DW_AT_name) {
                return self.string(unit, name).map(Some);
            }
            let origin = entry.attr_value(constants::DW_AT_abstract_origin);
            let offset;
            (unit, offset) = match origin.or(entry.attr_value(constants::DW_AT_specification)) {
                Some(AttributeValue::UnitRef(offset)) => (unit, offset),
                Some(AttributeValue::DebugInfoRef(offset))
                    if let Some(found) =
                        self.units.iter().find_map(|it| Some((it, offset.to_unit_offset(&it.header)?))) =>
                {
                    found
                }
                _ => break,
            };
            entry = unit.entry(offset)?;
        }
        Ok(None)
    }

    fn string(&self, unit: &Unit<'file>, value: AttributeValue<Reader<'file>>) -> gimli::Result<String> {
        Ok(self.dwarf.attr_string(unit, value)?.to_string_lossy().into_owned())
    }

    fn call_site(&self, unit: &Unit<'file>, entry: &Entry<'file>) -> gimli::Result<Option<Location>> {
        let number = |name| entry.attr(name).and_then(|attribute| attribute.udata_value());
        let [line, column] =
            [constants::DW_AT_call_line, constants::DW_AT_call_column].map(|name| number(name).unwrap_or(0));
        number(constants::DW_AT_call_file).map_or(Ok(None), |file| self.location(unit, [file, line, column]))
    }

    fn location(
        &self,
        unit: &Unit<'file>,
        [file, line, column]: [u64; 3],
    ) -> gimli::Result<Option<Location>> {
        Ok(path_of(self.dwarf, unit, file)?.map(|file| Location { file, line, column }))
    }

    fn find_lines(&mut self, unit: &Unit<'file>) -> gimli::Result<()> {
        let Some(mut rows) = unit.line_program.clone().map(|program| program.rows()) else { return Ok(()) };
        let (mut start, mut previous, mut found) = (None, None, Vec::new());
        while let Some((_, row)) = rows.next_row()? {
            let address = self.program.code_address(row.address());
            let first = *start.get_or_insert(address);
            let column = if let ColumnType::Column(column) = row.column() { column.get() } else { 0 };
            if let Some((from, place)) =
                previous.replace((address, [row.file_index(), row.line().map_or(0, u64::from), column]))
            {
                found.extend(self.within(from..address).map(|index| (index, place)));
            }
            if row.end_sequence() {
                let is_real = self.is_real(&(first..address));
                for (index, place) in found.drain(..).filter(|_| is_real) {
                    if self.answers[index].location.is_none() {
                        self.answers[index].location = self.location(unit, place)?;
                    }
                }
                (start, previous) = (None, None);
            }
        }
        Ok(())
    }
}
