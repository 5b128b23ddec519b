//! The line table: one sequence for each function, so that the linker may drop any of them.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::{Stream, Symbol};
use embcc_base::{HashMap, LineCache, Position};
use gimli::write::{FileId, LineProgram, LineString};
use gimli::{Encoding, LineEncoding, constants::*};

use super::{Sources, Trace};

/// The special opcodes of the header: they move the line by -5 to 8.
const ENCODING: LineEncoding = LineEncoding {
    minimum_instruction_length: 1,
    maximum_operations_per_instruction: 1,
    default_is_stmt: true,
    line_base: -5,
    line_range: 14,
};
const FIRST_SPECIAL: u8 = 13;

/// A line of a file: the file's index in the header, its id, and the number.
pub(super) type Line = (usize, FileId, u32);

pub(super) struct Lines<'a> {
    sources: Sources<'a>,
    cache: LineCache,
    /// Only its header is used.
    pub header: LineProgram,
    files: Vec<FileId>,
    indices: HashMap<&'a str, usize>,
}

/// One row of the table.
pub(super) struct Row {
    label: Symbol,
    file: usize,
    line: u32,
    ends_prologue: bool,
}

fn text(path: impl Into<String>) -> LineString {
    LineString::String(path.into().replace('\0', "").into_bytes())
}

impl<'a> Lines<'a> {
    /// No output holds the current directory, so paths are left as the user gave them.
    pub fn new(sources: Sources<'a>, encoding: Encoding) -> Self {
        let header =
            LineProgram::new(encoding, ENCODING, text("."), None, Self::path(sources, sources.path), None);
        let mut lines = Self {
            sources,
            cache: LineCache::default(),
            header,
            files: Vec::new(),
            indices: HashMap::default(),
        };
        lines.file(sources.path);
        lines
    }

    fn path(sources: Sources<'_>, path: &str) -> LineString {
        let mapped = sources.prefix_map.apply(path);
        if mapped.is_empty() { text("-") } else { text(mapped) }
    }

    fn file(&mut self, path: &'a str) -> usize {
        *self.indices.entry(path).or_insert_with(|| {
            let id =
                self.header.add_file(Self::path(self.sources, path), self.header.default_directory(), None);
            self.files.iter().position(|known| *known == id).unwrap_or_else(|| {
                self.files.push(id);
                self.files.len() - 1
            })
        })
    }

    pub fn locate(&mut self, position: Position) -> Option<Line> {
        let (path, line) = self.sources.map.line(&mut self.cache, position)?;
        let index = self.file(path);
        Some((index, self.files[index], line))
    }

    /// A function's rows: one for each change of line, and one where its parameters are all in place.
    pub fn rows(&mut self, trace: &Trace) -> Vec<Row> {
        let parameters = trace.source.variables.values().filter(|variable| variable.is_parameter);
        let heading: Vec<Position> =
            parameters.map(|parameter| parameter.origin.position).chain([trace.rows[0].1.position]).collect();
        let (mut rows, mut is_in_prologue): (Vec<Row>, bool) = (Vec::new(), true);
        for &(label, origin) in &trace.rows[..trace.rows.len() - 1] {
            let Some((file, _, line)) = self.locate(origin.position) else { continue };
            let ends_prologue = is_in_prologue && !heading.contains(&origin.position);
            is_in_prologue &= !ends_prologue;
            if ends_prologue
                || rows.last().is_none_or(|last| !is_in_prologue && (last.file, last.line) != (file, line))
            {
                rows.push(Row { label, file, line, ends_prologue });
            }
        }
        rows
    }
}

pub(super) fn write_sequence(stream: &mut Stream, trace: &Trace, rows: &[Row], address_size: u8) {
    let (mut at, end) = trace.extent();
    stream.bytes(&[0, 1 + address_size, DW_LNE_set_address.0]);
    stream.value(at.into(), address_size);
    let mut advance = |stream: &mut Stream, to: Symbol| {
        if to != at {
            let distance = stream.difference(to, core::mem::replace(&mut at, to));
            stream.bytes(&[DW_LNS_fixed_advance_pc.0]);
            stream.value(distance, 2);
        }
    };
    let (mut file, mut line) = (1, 1);
    for row in rows {
        advance(stream, row.label);
        if core::mem::replace(&mut file, row.file) != row.file {
            stream.bytes(&[DW_LNS_set_file.0]);
            stream.leb128(row.file as i64, false);
        }
        if row.ends_prologue {
            stream.bytes(&[DW_LNS_set_prologue_end.0]);
        }
        let step = i64::from(row.line) - i64::from(core::mem::replace(&mut line, row.line));
        match u8::try_from(step - i64::from(ENCODING.line_base))
            .ok()
            .filter(|special| *special < ENCODING.line_range)
        {
            Some(special) => stream.bytes(&[FIRST_SPECIAL + special]),
            None => {
                stream.bytes(&[DW_LNS_advance_line.0]);
                stream.leb128(step, true);
                stream.bytes(&[DW_LNS_copy.0]);
            }
        }
    }
    advance(stream, end);
    stream.bytes(&[0, 1, DW_LNE_end_sequence.0]);
}
