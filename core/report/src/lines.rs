//! All of DWARF's lines by address, for a listing that asks about every instruction.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{HashMap, SortCompactly, normalize_path};
use embcc_obj::FormatError;
use gimli::{Dwarf, EndianSlice, RunTimeEndian};

pub(crate) type Reader<'file> = EndianSlice<'file, RunTimeEndian>;
pub(crate) type Unit<'file> = gimli::Unit<Reader<'file>>;

/// The sections that lines are read from.
pub const SECTIONS: [&str; 7] = [
    ".debug_line",
    ".debug_info",
    ".debug_abbrev",
    ".debug_str",
    ".debug_line_str",
    ".debug_str_offsets",
    ".debug_addr",
];

/// Why compressed sections are refused.
pub const COMPRESSED: &str =
    "its debug information is compressed; 'objcopy --decompress-debug-sections' undoes that";

/// From an address on: the index of a path, and a line, which is 0 if there is none.
type Row = (u64, usize, usize);

/// The lines of one file.
#[derive(Default)]
pub struct LineTable {
    /// Of the sources.
    pub paths: Vec<String>,
    /// The rows of each stretch of code, by their first addresses. The last row of each marks its end.
    sequences: Vec<Vec<Row>>,
}

pub(crate) fn damaged(error: gimli::Error) -> FormatError {
    FormatError(format!("its debug information is damaged: {error}"))
}

/// The path of the source that a unit knows by a number.
pub(crate) fn path_of<'a>(
    dwarf: &Dwarf<Reader<'a>>,
    unit: &Unit<'a>,
    file: u64,
) -> gimli::Result<Option<String>> {
    let header = unit.line_program.as_ref().map(|program| program.header());
    let Some((header, entry)) = header.and_then(|header| Some((header, header.file(file)?))) else {
        return Ok(None);
    };
    let folder = entry.directory(header).map(|folder| dwarf.attr_string(unit, folder)).transpose()?;
    let base = unit.comp_dir.filter(|_| entry.directory_index() != 0);
    let mut file = dwarf.attr_string(unit, entry.path_name())?.to_string_lossy().into_owned();
    for outer in [folder, base].into_iter().flatten().filter(|outer| !outer.is_empty()) {
        if !file.starts_with(['/', '\\', '<']) && file.get(1..2) != Some(":") {
            file = format!("{}/{file}", outer.to_string_lossy());
        }
    }
    Ok(Some(normalize_path(&file)))
}

impl LineTable {
    /// Reads the contents of [`SECTIONS`]. `is_real` says whether the program has code from one address to another.
    pub fn read(
        sections: [&[u8]; SECTIONS.len()],
        is_little_endian: bool,
        is_real: &dyn Fn(u64, u64) -> bool,
    ) -> Result<Self, FormatError> {
        let endian = if is_little_endian { RunTimeEndian::Little } else { RunTimeEndian::Big };
        let load = |id: gimli::SectionId| {
            let place = SECTIONS.iter().position(|name| *name == id.name());
            Ok(EndianSlice::new(place.map_or(&[], |place| sections[place]), endian))
        };
        let mut table = Self::default();
        Dwarf::load(load).and_then(|dwarf| table.add(&dwarf)).map_err(damaged)?;
        table.sequences.retain(|rows| matches!(rows[..], [first, .., last] if is_real(first.0, last.0)));
        table.sequences.sort_compactly_by_key(|rows| rows[0].0);
        Ok(table)
    }

    fn add(&mut self, dwarf: &Dwarf<Reader>) -> gimli::Result<()> {
        let (mut headers, mut by_path) = (dwarf.units(), HashMap::default());
        while let Some(header) = headers.next()? {
            let unit = dwarf.unit(header)?;
            let Some(mut rows) = unit.line_program.clone().map(|program| program.rows()) else { continue };
            let (mut sequence, mut by_number) = (Vec::new(), HashMap::default());
            while let Some((_, row)) = rows.next_row()? {
                if !by_number.contains_key(&row.file_index()) {
                    let path = path_of(dwarf, &unit, row.file_index())?.unwrap_or_else(|| "??".into());
                    let index = *by_path.entry(path.clone()).or_insert(self.paths.len());
                    self.paths.extend((index == self.paths.len()).then_some(path));
                    by_number.insert(row.file_index(), index);
                }
                let line = row.line().filter(|_| !row.end_sequence()).map_or(0, |line| line.get() as usize);
                sequence.push((row.address(), by_number[&row.file_index()], line));
                if row.end_sequence() {
                    self.sequences.push(core::mem::take(&mut sequence));
                }
            }
        }
        Ok(())
    }

    /// The index of the path, and the line, that an address belongs to.
    pub fn find(&self, address: u64) -> Option<(usize, usize)> {
        let rows = self.sequences[..self.sequences.partition_point(|rows| rows[0].0 <= address)].last()?;
        let &(_, path, line) = rows[..rows.partition_point(|row| row.0 <= address)].last()?;
        (line != 0).then_some((path, line))
    }
}
