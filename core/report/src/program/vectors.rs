//! Where the vector tables of a program are.
//!
//! A section's name may say so. Otherwise a table is known by its second word, which points at the entry point.

use alloc::vec::Vec;
use core::ops::Range;

use embcc_obj::description::{Role, Uses, may_be_reset_vector};

use crate::Program;

impl Program<'_> {
    /// The extents of the tables that hold the entry point.
    pub(crate) fn reset_tables(&self) -> Vec<Range<u64>> {
        let (description, mut tables) = (&self.description, Vec::new());
        if !self.rules.is_some_and(|rules| rules.has_vector_table) {
            return tables;
        }
        for entry @ (part, _) in self.parts.iter().filter(|(part, _)| part.role != Role::Constructors) {
            let mut references = self.references_of(entry).iter();
            let reset = references.find(|(offset, edge)| {
                edge.uses() == Uses::ADDRESS
                    && self.code_address(description.targets[edge.target()].0) == self.entry
                    && (4..part.size).contains(&u64::from(*offset))
                    && may_be_reset_vector(part.address, (*offset).into())
            });
            let Some(start) = reset.map(|(offset, _)| part.address + u64::from(offset - 4)) else { continue };
            // A table may be written as several arrays, so only code ends it.
            let functions =
                self.symbols[self.symbols.partition_point(|symbol| symbol.address <= start)..].iter();
            let end = part.address + part.size;
            let next = functions.take_while(|symbol| symbol.address < end).find(|symbol| symbol.is_function);
            tables.push(start..next.map_or(end, |symbol| symbol.address));
        }
        tables
    }
}
