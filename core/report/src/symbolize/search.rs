//! Finds the functions and the lines of many addresses, in one walk of each unit of DWARF that covers any.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::SortCompactly;
use gimli::{AttributeValue, ColumnType, constants};

use super::{Answer, Location};
use crate::Program;
use crate::lines::{Reader, Unit, path_of};

type Entry<'file> = gimli::DebuggingInformationEntry<Reader<'file>>;

/// How many entries may stand between a function and its name.
const MOST_ORIGINS: usize = 16;

/// `answers` are sorted by address.
pub(super) fn fill<'a>(
    answers: &mut [Answer],
    program: &Program<'a>,
    dwarf: &gimli::Dwarf<Reader<'a>>,
) -> gimli::Result<()> {
    let (mut headers, mut units) = (dwarf.units(), Vec::new());
    while let Some(header) = headers.next()? {
        units.push(dwarf.unit(header)?);
    }
    let mut search = Search { program, dwarf, units: &units, answers, functions: 0 };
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
