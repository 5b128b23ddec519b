//! Gives the line table a row for each statement and for each change of line.

use alloc::vec::Vec;

use embcc_asm::{LineFlags, LineRow, Stream};
use embcc_base::{LineCache, Position, SourceMap};

use super::Described;

pub(super) struct Lines<'a> {
    map: &'a SourceMap,
    cache: LineCache,
    /// The file that was asked for last, and its number.
    file: (&'a str, u32),
}

impl<'a> Lines<'a> {
    pub fn new(sources: super::Sources<'a>, stream: &mut Stream) -> Self {
        Self {
            map: sources.map,
            cache: LineCache::default(),
            file: (sources.path, stream.source_file(sources.path)),
        }
    }

    /// The number of a position's file, and its line.
    pub fn locate(&mut self, stream: &mut Stream, position: Position) -> Option<(u32, u32)> {
        let (path, line) = self.map.line(&mut self.cache, position)?;
        if !core::ptr::eq(path, self.file.0) {
            self.file = (path, stream.source_file(path));
        }
        Some((self.file.1, line))
    }

    pub fn add_rows(&mut self, stream: &mut Stream, function: &Described) {
        let rows = &function.rows[..function.rows.len() - 1];
        // Unoptimized, the prologue ends where the parameters are all in place.
        let parameters = function.declared.variables.values().filter(|variable| variable.is_parameter);
        let heading =
            Vec::from_iter(parameters.map(|parameter| parameter.origin.position).chain([rows[0].position]));
        let (mut last, mut is_in_prologue) = (None, !function.has_statements);
        for row in rows {
            let Some(place @ (file, line)) = self.locate(stream, row.position) else { continue };
            let mut flags = row.flags;
            if !function.has_statements {
                let ends_prologue = is_in_prologue && !heading.contains(&row.position);
                is_in_prologue &= !ends_prologue;
                let is_statement = ends_prologue || last.is_none_or(|last| !is_in_prologue && last != place);
                flags = LineFlags { is_statement, ends_prologue };
            }
            if flags.is_statement || function.has_statements && last != Some(place) {
                stream.add_line(LineRow { point: row.point, file, line, column: 0, flags });
                last = Some(place);
            }
        }
        if last.is_none() {
            stream.end_lines(rows[0].point);
        }
    }
}
