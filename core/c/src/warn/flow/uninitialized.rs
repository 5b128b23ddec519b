//! Scalar variables that are read before they are set.
//!
//! For 64 variables at a time, a forward pass finds where each may be set and where it may be unset. A read
//! where it cannot be set is reported. One where it may be either is reported only if some branch, taken with
//! the variable surely unset, leads to that read whatever else happens: then the read is wrong or the branch is
//! dead. Anything weaker would blame paths that the program's logic rules out.

use alloc::vec::Vec;
use alloc::{format, vec};

use cranelift_entity::SecondaryMap;
use embcc_base::{Diagnostic, Position, Warning};

use super::{BlockId, Event, Graph};
use crate::tree::{Local, LocalId};
use crate::types::Class;
use crate::warn::Analysis;

/// How many times over the graph may be walked for one function, which keeps the time linear.
const MOST_PASSES: usize = 200;

/// A bit for each variable.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct State {
    may_be_set: u64,
    may_be_unset: u64,
}

struct Solver<'a> {
    graph: &'a Graph,
    /// Each variable's number from 1, or 0 if it is not followed.
    numbers: &'a SecondaryMap<LocalId, u32>,
    /// Which 64 of them are being followed.
    group: u32,
    entries: Vec<State>,
    exits: Vec<State>,
    /// Each edge as its end and its start, sorted; empty until needed.
    edges: Vec<(BlockId, BlockId)>,
    /// For each block, the read last searched from and how many of its ways on lead there.
    counts: Vec<(usize, usize)>,
    searches: usize,
    steps_left: usize,
}

/// A read of an unset variable, with the condition or case that leads to it if it is not always so.
type Finding = (LocalId, Position, Option<(BlockId, BlockId)>);

impl Solver<'_> {
    fn bit(&self, local: LocalId) -> u64 {
        self.numbers[local]
            .checked_sub(1)
            .filter(|number| number / 64 == self.group)
            .map_or(0, |number| 1 << (number % 64))
    }

    fn apply(&self, state: &mut State, event: Event) {
        match event {
            Event::Set(local) => {
                *state = State {
                    may_be_set: state.may_be_set | self.bit(local),
                    may_be_unset: state.may_be_unset & !self.bit(local),
                }
            }
            Event::Unset(local) => {
                *state = State {
                    may_be_set: state.may_be_set & !self.bit(local),
                    may_be_unset: state.may_be_unset | self.bit(local),
                }
            }
            _ => {}
        }
    }

    /// `None` if it takes too long.
    fn solve(&mut self) -> Option<()> {
        let graph = self.graph;
        self.entries.fill(State::default());
        self.entries[graph.order[0]].may_be_unset = u64::MAX;
        let mut is_stale = vec![false; graph.blocks.len()];
        is_stale[graph.order[0]] = true;
        while is_stale.contains(&true) {
            self.steps_left = self.steps_left.checked_sub(graph.blocks.len() + graph.events.len())?;
            for block in graph.reachable() {
                if !core::mem::take(&mut is_stale[block]) {
                    continue;
                }
                let mut state = self.entries[block];
                graph.events(block).iter().for_each(|&event| self.apply(&mut state, event));
                self.exits[block] = state;
                for &next in graph.successors(block) {
                    let old = self.entries[next];
                    self.entries[next] = State {
                        may_be_set: old.may_be_set | state.may_be_set,
                        may_be_unset: old.may_be_unset | state.may_be_unset,
                    };
                    is_stale[next] |= self.entries[next] != old;
                }
            }
        }
        Some(())
    }

    fn find(&mut self, findings: &mut Vec<Finding>) {
        let (graph, mut found) = (self.graph, 0);
        for block in graph.reachable() {
            let mut state = self.entries[block];
            for &event in graph.events(block) {
                if let Event::Read(local, position) = event
                    && let bit @ 1.. = self.bit(local) & state.may_be_unset & !found
                {
                    let cause = if state.may_be_set & bit == 0 {
                        Some(None)
                    } else {
                        self.sure_way_to(block, bit).map(Some)
                    };
                    found |= if cause.is_some() { bit } else { 0 };
                    findings.extend(cause.map(|cause| (local, position, cause)));
                }
                self.apply(&mut state, event);
            }
        }
    }

    /// An edge that is taken with a variable unset, and from which every way leads to `read` without setting it.
    fn sure_way_to(&mut self, read: BlockId, bit: u64) -> Option<(BlockId, BlockId)> {
        let graph = self.graph;
        if self.edges.is_empty() {
            self.edges.extend(
                graph.reachable().flat_map(|from| graph.successors(from).iter().map(move |&to| (to, from))),
            );
            self.edges.sort_unstable();
            self.counts.resize(graph.blocks.len(), (0, 0));
        }
        self.searches += 1;
        let (mut waiting, mut frontier) = (vec![read], Vec::new());
        while let Some(block) = waiting.pop() {
            let first = self.edges.partition_point(|&(to, _)| to < block);
            for &(_, from) in self.edges[first..].iter().take_while(|&&(to, _)| to == block) {
                self.steps_left = self.steps_left.checked_sub(1)?;
                if self.exits[from].may_be_unset & bit == 0 || from == read {
                    continue;
                }
                let (search, count) = self.counts[from];
                self.counts[from] = (self.searches, if search == self.searches { count + 1 } else { 1 });
                if self.counts[from].1 == graph.successors(from).len() {
                    waiting.push(from);
                } else if self.exits[from].may_be_set & bit == 0 {
                    frontier.push((from, block));
                }
            }
        }
        // A switch without `default` is trusted to have a case for every value.
        let is_written = |from: BlockId, to: BlockId| {
            graph.blocks[from].condition.is_some() || (to < graph.order[0] && from > graph.order[0] + 1)
        };
        frontier
            .into_iter()
            .find(|&(from, to)| self.counts[from].1 < graph.successors(from).len() && is_written(from, to))
    }
}

impl Analysis<'_> {
    pub(super) fn check_uninitialized(&mut self, graph: &Graph) {
        if self.body.calls_returns_twice
            || !(self.wants(Warning::Uninitialized) || self.wants(Warning::MaybeUninitialized))
        {
            return;
        }
        let (mut numbers, mut count) = (SecondaryMap::new(), 0u32);
        for &event in &graph.events {
            if let Event::Unset(local) = event
                && let Local { name: Some(_), ty, is_address_taken: false, asm_register: None, .. } =
                    self.body[local]
                && self.types().is(ty, Class::REAL | Class::POINTER)
                && !ty.is_volatile()
            {
                count += 1;
                numbers[local] = count;
            }
        }
        let states = vec![State::default(); if count > 0 { graph.blocks.len() } else { 0 }];
        let steps_left = MOST_PASSES * (graph.blocks.len() + graph.events.len());
        let mut solver = Solver {
            graph,
            numbers: &numbers,
            group: 0,
            entries: states.clone(),
            exits: states,
            edges: Vec::new(),
            counts: Vec::new(),
            searches: 0,
            steps_left,
        };
        let mut findings = Vec::new();
        while solver.group < count.div_ceil(64) && solver.solve().is_some() {
            solver.find(&mut findings);
            solver.group += 1;
        }
        findings.into_iter().for_each(|finding| self.report_uninitialized(graph, finding));
    }

    fn report_uninitialized(&mut self, graph: &Graph, (local, position, cause): Finding) {
        let Local { name: Some(name), position: declared, .. } = self.body[local] else { return };
        let (name, span) = self.named(name, position);
        let diagnostic = match cause {
            None => Diagnostic::warning(
                Warning::Uninitialized,
                span,
                format!("'{name}' is read before it is set"),
            ),
            Some((from, to)) => {
                let (place, note) = match graph.blocks[from].condition {
                    Some(condition) if graph.successors(from)[0] == to => {
                        (condition, "it is unset whenever this is true")
                    }
                    Some(condition) => (condition, "it is unset whenever this is false"),
                    None => (
                        self.body.labels.values().as_slice()[to].position,
                        "it is unset whenever control jumps here",
                    ),
                };
                Diagnostic::warning(
                    Warning::MaybeUninitialized,
                    span,
                    format!("'{name}' may be read before it is set"),
                )
                .with_note(place, note)
            }
        };
        self.report(diagnostic.with_note(declared, "it is declared here, without an initializer"));
    }
}
