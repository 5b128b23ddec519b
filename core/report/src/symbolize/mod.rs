//! From addresses to functions, files and lines, through DWARF.
//!
//! Where there is no DWARF, the symbol table still names the function.

mod search;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{ByteOrder, SortCompactly};
use embcc_obj::FormatError;
use embcc_obj::constants::SHF_COMPRESSED;
use gimli::{EndianSlice, RunTimeEndian};
use serde_json::{Value, json};

use crate::lines::{COMPRESSED, Reader, damaged};
use crate::{Lack, Program};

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
            search::fill(&mut result.answers, program, &dwarf).map_err(damaged)?;
        }
        Ok(result)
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
                json!({
                    "function": name, "file": at.map(|at| &at.file),
                    "line": at.map(|at| at.line), "column": at.map(|at| at.column),
                })
            });
            let section = self.program.section_at(answer.address);
            let symbol = section.and(self.program.symbol_around(answer.address));
            json!({
                "address": address, "names": self.names(answer), "frames": Value::from_iter(frames),
                "section": section.map(|section| &section.name),
                "symbol": symbol.map(|symbol| &symbol.name),
                "offset": symbol.map(|symbol| answer.address - symbol.address),
            })
        };
        self.asked.iter().map(answer).collect()
    }
}

/// None if there are no lines.
fn load_sections<'a>(program: &'a Program<'a>) -> Result<Option<gimli::Dwarf<Reader<'a>>>, FormatError> {
    let Some(file) = &program.elf else { return Ok(None) };
    let named = |name: &str| file.sections.iter().find(|section| *section.name == *name.as_bytes());
    if named(".debug_line").is_none() {
        return named(".zdebug_line").map_or(Ok(None), |_| Err(COMPRESSED.into()));
    }
    let endian =
        if file.format.byte_order == ByteOrder::Little { RunTimeEndian::Little } else { RunTimeEndian::Big };
    let load = |id: gimli::SectionId| match named(id.name()) {
        Some(section) if section.has(SHF_COMPRESSED) => Err(COMPRESSED.into()),
        section => Ok(EndianSlice::new(section.map_or(&[], |section| &section.data), endian)),
    };
    gimli::Dwarf::load(load).map(Some)
}
