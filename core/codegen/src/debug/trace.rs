//! The marks that are left while a function is written, and what remains of them afterwards.
//!
//! Only then is it known which instructions took no bytes: a machine may drop one or merge it with the one before,
//! and the outliner leaves a call in place of several.

use alloc::sync::Arc;
use alloc::vec::Vec;

use embcc_asm::{CodePoint, LineFlags, Stream, Symbol};
use embcc_base::{Position, SortCompactly};
use embcc_ir::{Scope, SymbolId};

use super::source::{Declared, Point, Shown, Site, SourceFunction};
use super::{LocalArea, Unwind};
use crate::mir::Run;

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
    pub local_area: Option<LocalArea>,
    /// The labels that were made for it.
    pub marks: Vec<Symbol>,
    /// Those whose instructions have since gone to a routine.
    pub displaced: Vec<Symbol>,
    /// The site of a jump to the next block, which takes no bytes.
    pub silent: Option<Site>,
}

/// Where a stretch of code with one origin and one view starts.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub point: CodePoint,
    pub position: Position,
    pub flags: LineFlags,
}

/// The rows in which a fact holds.
#[derive(Clone, Copy)]
pub(super) struct Residence {
    /// If it is brief, the fact also holds as the row after those starts.
    pub shown: Shown,
    pub rows: Run,
}

/// A function that has been written.
pub(crate) struct Described {
    pub(super) symbol: Option<SymbolId>,
    pub(super) declared: Arc<Declared>,
    pub(super) local_area: Option<LocalArea>,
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

    fn settle_rows(&self, stream: &Stream, source: &SourceFunction, end: CodePoint, out: &mut Described) {
        let mut residents = Residents {
            facts: alloc::vec![(None, 0); source.declared.facts.len()],
            row: 0,
            view: Vec::new(),
        };
        let mut displaced = self.displaced.clone();
        displaced.sort_compactly();
        let (mut waiting, mut body) = (None, None);
        let point_at = |index: usize| self.rows.get(index).map_or(end, |(label, _)| stream.point_of(*label));
        for (index, &(label, site)) in self.rows.iter().enumerate() {
            let (at, mut point) = (point_at(index), source.point(site));
            let is_displaced = displaced.binary_search(&label).is_ok();
            if index == 0 {
                // The prologue keeps whatever the first instruction finds.
                point.view = self.rows.get(1).map_or(point.view, |(_, first)| source.point(*first).view);
                let flags = LineFlags { is_statement: true, ends_prologue: false };
                out.rows.push(Row { point: at, position: site.position, flags });
            }
            let shown = source.shown[point.view.indices()].iter();
            let shown = shown.filter(|shown| !(is_displaced && shown.is_brief()));
            if at == point_at(index + 1) {
                residents.confirm(shown.copied());
                waiting = if point.statements.is_empty() { waiting } else { Some((site, point)) };
                waiting = waiting.filter(|(_, point): &(Site, Point)| point.may_wait && !is_displaced);
                continue;
            }
            let (site, opening) =
                waiting.take().filter(|_| point.statements.is_empty()).unwrap_or((site, point));
            let statements =
                if is_displaced { &[] } else { &source.statements[opening.statements.indices()] };
            let row = |position, is_statement| Row {
                point: at,
                position,
                flags: LineFlags { is_statement, ends_prologue: false },
            };
            if index > 0 {
                let is_first = !statements.is_empty() && self.entry_rows.is_none_or(|count| index < count);
                out.rows.extend(statements.iter().map(|position| row(*position, true)));
                out.rows.extend(statements.is_empty().then(|| row(site.position, false)));
                body = match body {
                    None | Some((_, false)) if is_first => Some((out.rows.len() - 1, true)),
                    _ => body.or(Some((out.rows.len() - 1, false))),
                };
            }
            let number = out.rows.len() as u32 - 1;
            if out.scopes.last().is_none_or(|(_, scope)| *scope != opening.scope) {
                out.scopes.push((number, opening.scope));
            }
            let shown = shown.map(|shown| Shown::new(shown.fact(), shown.is_brief() && index > 0));
            residents.enter(number, shown, &mut out.residences);
        }
        if let Some((index, is_statement)) = body.filter(|_| source.has_statements) {
            // Where no statement is sure to come first, a breakpoint on the function stops at its heading.
            let position = out.rows[if is_statement { index } else { 0 }].position;
            let flags = LineFlags { is_statement: true, ends_prologue: true };
            out.rows[index] = Row { position, flags, ..out.rows[index] };
        }
        residents.enter(out.rows.len() as u32, core::iter::empty(), &mut out.residences);
        out.rows.push(Row { point: end, position: Position::NONE, flags: LineFlags::default() });
    }
}

/// Turns the views of successive rows into residences.
struct Residents {
    /// For each fact, the row from which it has held, if it does, and the last row that has shown it.
    facts: Vec<(Option<u32>, u32)>,
    /// The last row, and its view.
    row: u32,
    view: Vec<Shown>,
}

impl Residents {
    /// The last row's bytes may have done the work of one that has none, so only what both show lasts through them.
    fn confirm(&mut self, view: impl Iterator<Item = Shown> + Clone) {
        for shown in &mut self.view {
            *shown = Shown::new(shown.fact(), shown.is_brief() || !view.clone().any(|other| other == *shown));
        }
    }

    fn enter(&mut self, row: u32, view: impl Iterator<Item = Shown> + Clone, out: &mut Vec<Residence>) {
        view.clone().for_each(|shown| self.facts[shown.fact()].1 = row);
        for shown in self.view.drain(..) {
            let (since, last) = &mut self.facts[shown.fact()];
            if let Some(start) = since.take_if(|_| shown.is_brief() || *last != row) {
                out.push(Residence {
                    shown,
                    rows: Run { start, end: if shown.is_brief() { self.row } else { row } },
                });
            }
        }
        self.row = row;
        self.view.extend(view.inspect(|shown| _ = self.facts[shown.fact()].0.get_or_insert(row)));
    }
}
