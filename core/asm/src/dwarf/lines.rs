//! `.debug_line`: one sequence for each section, so that the linker may drop any of them.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use embcc_base::{HashMap, SortCompactly};
use gimli::SectionId;
use gimli::constants::*;

use super::points::Distance;
use crate::{CodePoint, Draft, Stream, Symbol};

/// A special opcode moves the line by -5 to 8, and the address too.
const LINE_BASE: i8 = -5;
const LINE_RANGE: u8 = 14;
/// How many operands each standard opcode has. The special ones follow.
const OPERAND_COUNTS: [u8; 12] = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
/// The file of a row that only ends a sequence.
const NO_FILE: u32 = u32::MAX;
const FIRST_SPECIAL: u8 = OPERAND_COUNTS.len() as u8 + 1;

/// What holds of a [`LineRow`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineFlags {
    /// It is the place for a breakpoint on its line.
    pub is_statement: bool,
    /// It is the place for a breakpoint on its function.
    pub ends_prologue: bool,
}

/// Says where the code from a point on came from.
#[derive(Clone, Copy, Debug)]
pub struct LineRow {
    /// The point.
    pub point: CodePoint,
    /// From [`Stream::source_file`].
    pub file: u32,
    /// From 1.
    pub line: u32,
    /// From 1, or 0 if it is not known.
    pub column: u16,
    /// What else holds.
    pub flags: LineFlags,
}

#[derive(Default)]
pub(crate) struct LineTable {
    /// By number. File 0 is the unit's own, and only DWARF 5 has it.
    pub files: BTreeMap<u32, Vec<u8>>,
    /// The folder that relative paths start from, if the text has named one.
    pub folder: Option<Vec<u8>>,
    numbers: HashMap<String, u32>,
    pub rows: Vec<LineRow>,
    /// Whether the last `.loc` left `is_stmt` off.
    pub is_between_statements: bool,
    /// The label of the table, if a unit refers to it.
    pub start: Option<Symbol>,
}

impl Stream {
    /// The number of a source file in the line table. The first one asked for is the unit's own.
    pub fn source_file(&mut self, path: &str) -> u32 {
        let table = &mut self.tables.lines;
        table.numbers.get(path).copied().unwrap_or_else(|| {
            let (number, mapped) = (
                table.numbers.len() as u32 + u32::from(self.dwarf.version < 5),
                self.dwarf.prefix_map.apply(path),
            );
            table.files.insert(number, if mapped.is_empty() { "-" } else { &mapped }.into());
            *table.numbers.entry(path.into()).or_insert(number)
        })
    }

    /// Adds a row to the line table. Those of one section come in order.
    #[inline]
    pub fn add_line(&mut self, row: LineRow) {
        self.tables.lines.rows.push(row);
    }

    /// Says that the code from a point on, up to the next row, has no source.
    pub fn end_lines(&mut self, point: CodePoint) {
        self.add_line(LineRow { point, file: NO_FILE, line: 0, column: 0, flags: LineFlags::default() });
    }

    /// From the first row of each section to its end.
    pub(super) fn extents_with_lines(&mut self) -> Vec<[CodePoint; 2]> {
        self.tables.lines.rows.sort_compactly_by_key(|row| row.point.section);
        let sequences =
            self.tables.lines.rows.chunk_by(|one, other| one.point.section == other.point.section);
        sequences.map(|rows| [rows[0].point, self.end_of(rows[0].point.section)]).collect()
    }

    pub(super) fn write_line_table(&mut self) {
        if self.tables.lines.files.is_empty() || self.has_contents(b".debug_line") {
            return;
        }
        let mut table = core::mem::take(&mut self.tables.lines);
        if self.text.is_some() {
            self.print_lines(&table);
        }
        self.enter_dwarf_section(SectionId::DebugLine);
        table.start.into_iter().for_each(|label| self.define_label(label));
        if self.text.is_none() {
            let mut out = Draft::new(self);
            let length = out.open_length();
            table.write_header(&mut out, self.dwarf.version);
            if !table.rows.is_sorted_by_key(|row| row.point.section) {
                table.rows.sort_compactly_by_key(|row| row.point.section);
            }
            let sequences = table.rows.chunk_by(|one, other| one.point.section == other.point.section);
            for rows in sequences.flat_map(|rows| rows.split_inclusive(|row| row.file == NO_FILE)) {
                match rows {
                    [LineRow { file: NO_FILE, .. }] => {}
                    [rows @ .., LineRow { file: NO_FILE, point, .. }] => {
                        self.write_sequence(&mut out, rows, *point)
                    }
                    _ => self.write_sequence(&mut out, rows, self.end_of(rows[0].point.section)),
                }
            }
            out.close_length(length);
            drop(table);
            self.write_draft(out);
        }
    }

    fn print_lines(&mut self, table: &LineTable) {
        for (number, path) in &table.files {
            self.splice(CodePoint::start_of(self.current), |printer| {
                printer.line(|printer| {
                    write!(printer, ".file\t{number} {}", if *number == 0 { "\".\" " } else { "" })?;
                    printer.string(path);
                    Ok(())
                })
            });
        }
        let mut rows = Vec::from_iter(table.rows.iter().filter(|row| row.file != NO_FILE));
        rows.sort_compactly_by_key(|row| row.point.in_text());
        let mut was_statement = true;
        for &LineRow { point, file, line, column, flags } in rows {
            let prologue = if flags.ends_prologue { " prologue_end" } else { "" };
            let statement =
                match (core::mem::replace(&mut was_statement, flags.is_statement), flags.is_statement) {
                    (false, true) => " is_stmt 1",
                    (true, false) => " is_stmt 0",
                    _ => "",
                };
            self.annotate(point, format_args!(".loc\t{file} {line} {column}{prologue}{statement}"));
        }
    }

    fn write_sequence(&mut self, out: &mut Draft, rows: &[LineRow], end: CodePoint) {
        let flags = LineFlags { is_statement: true, ends_prologue: false };
        let mut last = LineRow { file: 1, line: 1, column: 0, flags, ..rows[0] };
        self.set_address(out, last.point);
        for row in rows {
            for (opcode, old, new) in [
                (DW_LNS_set_file, last.file, row.file),
                (DW_LNS_set_column, last.column.into(), row.column.into()),
            ] {
                if old != new {
                    out.bytes(&[opcode.0]);
                    out.unsigned(new.into());
                }
            }
            if row.flags.is_statement != last.flags.is_statement {
                out.bytes(&[DW_LNS_negate_stmt.0]);
            }
            if row.flags.ends_prologue {
                out.bytes(&[DW_LNS_set_prologue_end.0]);
            }
            let mut lines = i64::from(row.line) - i64::from(last.line);
            if !(0..LINE_RANGE.into()).contains(&(lines - i64::from(LINE_BASE))) {
                out.bytes(&[DW_LNS_advance_line.0]);
                out.signed(core::mem::take(&mut lines));
            }
            let special = FIRST_SPECIAL + (lines as i8 - LINE_BASE) as u8;
            let bytes = self.advance(out, [last.point, row.point], (u8::MAX - special) / LINE_RANGE);
            out.bytes(&[special + bytes * LINE_RANGE]);
            last = *row;
        }
        self.advance(out, [last.point, end], 0);
        out.bytes(&[0, 1, DW_LNE_end_sequence.0]);
    }

    /// Moves the address on, or else gives the distance, if that is at most `most_left`.
    fn advance(&mut self, out: &mut Draft, points: [CodePoint; 2], most_left: u8) -> u8 {
        match self.distance(points[0], points[1]) {
            Distance::Exactly(bytes) if bytes <= most_left.into() => return bytes as u8,
            Distance::Exactly(bytes) => {
                out.bytes(&[DW_LNS_advance_pc.0]);
                out.unsigned(bytes);
            }
            Distance::AtMost(..0x1_0000) => {
                out.bytes(&[DW_LNS_fixed_advance_pc.0]);
                out.difference(self, points, 2);
            }
            Distance::AtMost(_) => self.set_address(out, points[1]),
        }
        0
    }

    fn set_address(&mut self, out: &mut Draft, point: CodePoint) {
        out.bytes(&[0, 1 + out.address_size, DW_LNE_set_address.0]);
        out.address(self.label_at(point).into());
    }
}

impl LineTable {
    fn write_header(&self, out: &mut Draft, version: u8) {
        out.integer(version.into(), 2);
        if version >= 5 {
            out.bytes(&[out.address_size, 0]);
        }
        let length = out.open_length();
        // Addresses count in bytes, an instruction is one operation, and rows start as statements.
        out.bytes(&[1, 1, 1, LINE_BASE as u8, LINE_RANGE, FIRST_SPECIAL]);
        out.bytes(&OPERAND_COUNTS);
        let last = self.files.keys().next_back().map_or(0, |last| *last);
        let path = |number: u32| self.files.range(number..).next().map_or(&b"-"[..], |(_, path)| path);
        if version >= 5 {
            let path_alone = [1, DW_LNCT_path.0 as u8, DW_FORM_string.0 as u8];
            out.bytes(&path_alone);
            out.unsigned(1);
            out.string(self.folder.as_deref().unwrap_or(b"."));
            out.bytes(&[
                2,
                path_alone[1],
                path_alone[2],
                DW_LNCT_directory_index.0 as u8,
                DW_FORM_udata.0 as u8,
            ]);
            out.unsigned(u64::from(last) + 1);
        } else {
            out.bytes(&[0]);
        }
        for number in u32::from(version < 5)..=last {
            out.string(path(number));
            // Its folder, and in DWARF 4 its time and size.
            out.bytes(&[0; 3][..if version >= 5 { 1 } else { 3 }]);
        }
        if version < 5 {
            out.bytes(&[0]);
        }
        out.close_length(length);
    }
}
