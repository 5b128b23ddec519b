//! Source positions that outlive their source map.
//!
//! A position is an offset into text that a later link does not have. So each that a unit uses becomes an entry in a
//! table of files and lines, and the link gives each entry one line of a stand-in file.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use embcc_base::{HashMap, LineCache, Position, SourceMap};
use embcc_ir::WholeUnit;
use serde::{Deserialize, Serialize};

use crate::Options;

#[derive(Serialize, Deserialize)]
pub(super) struct Lines {
    /// The unit's own file comes first.
    paths: Vec<String>,
    /// For each position from 1: the index of its path, and its line.
    places: Vec<(usize, u32)>,
}

impl Lines {
    /// Makes the positions of `unit` refer to the table. Only debug information, stack reports and remarks need any.
    pub fn extract<'a>(
        unit: &mut WholeUnit,
        path: &'a str,
        sources: &'a SourceMap,
        Options { code, inspect, .. }: &Options,
    ) -> Self {
        let mut lines = Self { paths: Vec::new(), places: Vec::new() };
        let (mut files, mut known, mut cache) =
            (HashMap::default(), HashMap::default(), LineCache::default());
        let mut file = |path: &'a str| {
            *files.entry(path).or_insert_with(|| {
                lines.paths.push(code.debug_prefix_map.apply(path).into());
                lines.paths.len() - 1
            })
        };
        let is_needed = code.debug || code.stack_usage || inspect.remarks;
        file(if is_needed { path } else { "" });
        unit.map_positions(|position| {
            *known.entry(if is_needed { position } else { Position::NONE }).or_insert_with_key(|position| {
                let Some((path, line)) = sources.line(&mut cache, *position) else { return Position::NONE };
                lines.places.push((file(path), line));
                Position(lines.places.len() as u32)
            })
        });
        lines
    }

    pub fn main_file(&self) -> &str {
        &self.paths[0]
    }

    /// Makes the positions of `unit` refer to `sources`.
    pub fn restore(&self, unit: &mut WholeUnit, sources: &mut SourceMap) {
        let file = sources.add(self.main_file().into(), vec![b'\n'; self.places.len()].into());
        let (start, mut cache) = (file.map(|file| sources.start(file)), LineCache::default());
        let moved = |position: Position| {
            start
                .zip(position.0.checked_sub(1))
                .map_or(Position::NONE, |(start, index)| Position(start.0 + index))
        };
        for (&(path, line), position) in self.places.iter().zip(1..) {
            sources.renumber(&mut cache, moved(Position(position)), &self.paths[path], line, false);
        }
        unit.map_positions(moved);
    }
}
