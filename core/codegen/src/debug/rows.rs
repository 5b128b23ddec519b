//! Turns the marks of a written function into rows, and their views into residences.
//!
//! Only then is it known which instructions took no bytes: a machine may drop one or merge it with the one before,
//! and the outliner leaves a call in place of several.

use alloc::vec::Vec;

use embcc_asm::{CodePoint, LineFlags, Stream};
use embcc_base::{Position, SortCompactly};

use super::Doubt;
use super::source::{Point, Shown, Site, SourceFunction};
use super::trace::{Described, Trace};
use crate::mir::Run;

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

impl Row {
    fn new(point: CodePoint, position: Position, is_statement: bool) -> Self {
        Self { point, position, flags: LineFlags { is_statement, ends_prologue: false } }
    }
}

impl Trace {
    pub(super) fn settle_rows(
        &self,
        stream: &Stream,
        source: &SourceFunction,
        end: CodePoint,
        out: &mut Described,
    ) {
        let mut residents = Residents {
            facts: alloc::vec![(None, 0); source.declared.facts.len()],
            row: 0,
            view: Vec::new(),
        };
        let (mut displaced, mut doubts) = (self.displaced.clone(), self.doubts.iter().peekable());
        displaced.sort_compactly();
        let (mut waiting, mut body) = (None, None);
        let point_at = |index: usize| self.rows.get(index).map_or(end, |(label, _)| stream.point_of(*label));
        for (index, &(label, site)) in self.rows.iter().enumerate() {
            let (at, mut point) = (point_at(index), source.point(site));
            let is_displaced = displaced.binary_search(&label).is_ok();
            if index == 0 {
                // The prologue keeps whatever the first instruction finds.
                point.view = self.rows.get(1).map_or(point.view, |(_, first)| source.point(*first).view);
                out.rows.push(Row::new(at, site.position, true));
            }
            let doubt = doubts.next_if(|(mark, _)| *mark == label).map(|(_, doubt)| doubt);
            let shown = source.shown[point.view.indices()].iter();
            let shown =
                shown.filter_map(|shown| doubt.map_or(Some(*shown), |doubt| doubt.leaves(source, *shown)));
            let shown = shown.filter(|shown| !(is_displaced && shown.is_brief()));
            if at == point_at(index + 1) {
                residents.confirm(shown);
                waiting = if point.statements.is_empty() { waiting } else { Some((site, point)) };
                waiting = waiting.filter(|(_, point): &(Site, Point)| point.may_wait && !is_displaced);
                continue;
            }
            let (site, opening) =
                waiting.take().filter(|_| point.statements.is_empty()).unwrap_or((site, point));
            let statements =
                if is_displaced { &[] } else { &source.statements[opening.statements.indices()] };
            if index > 0 {
                let is_first = !statements.is_empty() && self.entry_rows.is_none_or(|count| index < count);
                out.rows.extend(statements.iter().map(|position| Row::new(at, *position, true)));
                out.rows.extend(statements.is_empty().then(|| Row::new(at, site.position, false)));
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
        out.rows.push(Row::new(end, Position::NONE, false));
    }
}

impl Doubt {
    /// What can still be said of an entry of a view.
    fn leaves(&self, source: &SourceFunction, shown: Shown) -> Option<Shown> {
        let units = source.declared.facts[shown.fact()].spot.units();
        (!units.meets(self.at_start))
            .then(|| Shown::new(shown.fact(), shown.is_brief() || units.meets(self.later)))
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
