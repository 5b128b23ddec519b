//! The marks that are left while a function is written, and what remains of them afterwards.

use alloc::sync::Arc;
use alloc::vec::Vec;

use embcc_asm::{CodePoint, Stream, Symbol};
use embcc_ir::{Scope, SymbolId};

use super::rows::{Residence, Row};
use super::source::{Declared, Site, SourceFunction};
use super::{Doubt, LocalArea, Unwind};

#[derive(Default)]
pub(crate) struct Trace {
    /// None for a routine that the outliner made.
    pub symbol: Option<SymbolId>,
    /// None if only the frame is described.
    pub source: Option<Arc<SourceFunction>>,
    /// Each change of site. The first is at the function's start.
    pub rows: Vec<(Symbol, Site)>,
    /// How many of those are in the entry block, if there are other blocks.
    pub entry_rows: Option<usize>,
    pub unwinding: Vec<(Symbol, Unwind)>,
    /// For some of the rows, in their order.
    pub doubts: Vec<(Symbol, Doubt)>,
    pub local_area: Option<LocalArea>,
    /// The labels that were made for it.
    pub marks: Vec<Symbol>,
    /// Those whose instructions have since gone to a routine.
    pub displaced: Vec<Symbol>,
    /// The site of a jump to the next block, which takes no bytes.
    pub silent: Option<Site>,
}

/// A function that has been written.
pub(crate) struct Described {
    pub(super) symbol: Option<SymbolId>,
    pub(super) declared: Arc<Declared>,
    pub(super) local_area: Option<LocalArea>,
    /// If the frame's address is listed: from each point on, a register and how far below it that is.
    pub(super) frame_addresses: Vec<(CodePoint, u16, u32)>,
    /// Whether the rows say where statements start. If not, one starts with each line.
    pub(super) has_statements: bool,
    /// The last is at its end.
    pub(super) rows: Vec<Row>,
    /// Each change of scope, with the index of its row.
    pub(super) scopes: Vec<(u32, Scope)>,
    pub(super) residences: Vec<Residence>,
}

impl Trace {
    /// Takes a label that has been made for it.
    pub fn own(&mut self, mark: Symbol, stream: &mut Stream) -> Symbol {
        stream.treat_as_mark(mark);
        self.marks.push(mark);
        mark
    }

    #[inline]
    pub fn needs_row(&self, site: Site) -> bool {
        self.source.is_some()
            && self.silent != Some(site)
            && self.rows.last().is_none_or(|(_, last)| *last != site)
    }

    /// `first` is the block's label and first site, if the prologue comes between the two.
    pub fn enter_block(&mut self, is_entry: bool, first: Option<(Symbol, Site)>, silent: Option<Site>) {
        // Padding may follow a jump, and must not seem to start a statement.
        self.silent = silent
            .filter(|site| self.source.as_ref().is_some_and(|it| !it.point(*site).statements.is_empty()));
        if !is_entry {
            self.entry_rows.get_or_insert(self.rows.len());
            self.rows.extend(first.filter(|(_, site)| self.needs_row(*site)));
        }
    }

    /// Describes the frame of a function that ends at the label `end`, and gives the rest if that is wanted.
    pub fn close(&self, stream: &mut Stream, end: Symbol) -> Option<Described> {
        let extent = [self.rows.first()?.0, end].map(|label| stream.point_of(label));
        self.describe_frame(stream, extent);
        self.source.as_ref().map(|source| {
            let mut described = Described {
                symbol: self.symbol,
                declared: source.declared.clone(),
                local_area: self.local_area,
                frame_addresses: self.listed_addresses(stream, extent[0]),
                has_statements: source.has_statements,
                rows: Vec::new(),
                scopes: Vec::new(),
                residences: Vec::new(),
            };
            self.settle_rows(stream, source, extent[1], &mut described);
            described.rows.shrink_to_fit();
            described.residences.shrink_to_fit();
            described
        })
    }

    fn listed_addresses(&self, stream: &Stream, start: CodePoint) -> Vec<(CodePoint, u16, u32)> {
        let (Some(LocalArea::UpwardsOfListed(_)), Some(frame)) = (self.local_area, stream.call_frame())
        else {
            return Vec::new();
        };
        let later = self.unwinding.iter().map(|(label, rule)| (stream.point_of(*label), *rule));
        let rules = frame.at_entry.iter().map(|rule| (start, *rule)).chain(later);
        Vec::from_iter(rules.filter_map(|(point, rule)| match rule {
            Unwind::FrameAddress(register, depth) => Some((point, register, depth)),
            _ => None,
        }))
    }

    /// A register whose place on the stack has been given up is back where it was.
    fn describe_frame(&self, stream: &mut Stream, extent: [CodePoint; 2]) {
        let Some(&[Unwind::FrameAddress(stack_pointer, _), ..]) =
            stream.call_frame().map(|frame| frame.at_entry)
        else {
            return;
        };
        let (mut saved, mut remembered, mut rules) =
            (Vec::new(), Vec::new(), Vec::with_capacity(self.unwinding.len() + 4));
        for &(label, rule) in &self.unwinding {
            let point = stream.point_of(label);
            rules.push((point, rule));
            match rule {
                Unwind::Saved(register, depth) => saved.push((register, depth)),
                Unwind::Restored(register) => saved.retain(|(own, _)| *own != register),
                Unwind::Remember => remembered.clone_from(&saved),
                Unwind::Restore => saved.clone_from(&remembered),
                Unwind::FrameAddress(register, depth) if register == stack_pointer => {
                    let popped = saved.extract_if(.., |(_, own)| *own > depth);
                    rules.extend(popped.map(|(register, _)| (point, Unwind::Restored(register))));
                }
                _ => {}
            }
        }
        // After the last epilogue there is nothing to describe.
        let last_restore =
            rules.iter().rposition(|(point, rule)| matches!(rule, Unwind::Restore) && *point != extent[1]);
        let is_needed = |(index, (point, rule)): &(usize, (CodePoint, Unwind))| {
            *point != extent[1] && (!matches!(rule, Unwind::Remember) || Some(*index) < last_restore)
        };
        stream.describe_frame(extent, rules.into_iter().enumerate().filter(is_needed).map(|(_, rule)| rule));
    }
}
