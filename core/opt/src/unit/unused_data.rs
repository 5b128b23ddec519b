//! Finds the bytes of private variables that nothing reads, and those that are never anything but zero.
//!
//! Stores to the first go, and loads of the second become constants. A load that only feeds a store back to
//! the same place, as in a counter that nobody looks at, does not count as reading.

use alloc::vec::Vec;
use core::ops::Range;

use cranelift_entity::SecondaryMap;
use embcc_ir::{Definition, Function, Inst, Module, SymbolId, Value};

use super::liveness::references;
use super::{Bodies, Summaries};
use crate::analysis::{Aliases, Graph, Inspect, reset};

/// A variable that is accessed at more places than this is taken as a whole.
const MOST_SPANS: usize = 128;
/// How many operations may lie between a load and the store that it feeds.
const LONGEST_UPDATE: usize = 8;
const EVERYTHING: Range<i64> = i64::MIN..i64::MAX;

#[derive(Clone, Default)]
struct Spans(Vec<Range<i64>>);

impl Spans {
    fn add(&mut self, span: Range<i64>) {
        if self.0.len() == MOST_SPANS {
            self.0 = alloc::vec![EVERYTHING];
        } else if !self.0.iter().any(|known| known.start <= span.start && span.end <= known.end) {
            self.0.push(span);
        }
    }

    fn meets(&self, span: &Range<i64>) -> bool {
        self.0.iter().any(|known| known.start < span.end && span.start < known.end)
    }
}

#[derive(Clone, Default)]
struct Variable {
    read: Spans,
    /// Read only to be written back.
    updated: Spans,
    /// With anything but zeros.
    written: Spans,
}

impl Variable {
    /// All the bytes of an update have a say in its result, so they are read if any of them is.
    fn read_through_updates(&mut self) {
        while let Some(index) = self.updated.0.iter().position(|span| self.read.meets(span)) {
            self.read.add(self.updated.0.swap_remove(index));
        }
    }
}

/// An instruction that reads or writes a private variable.
struct Access {
    function: SymbolId,
    value: Value,
    variable: SymbolId,
    span: Range<i64>,
    writes: bool,
}

#[derive(Default)]
struct Survey {
    graph: Graph,
    aliases: Aliases,
    uses: SecondaryMap<Value, u32>,
    only_updates: SecondaryMap<Value, bool>,
    variables: SecondaryMap<SymbolId, Variable>,
    accesses: Vec<Access>,
}

pub(super) fn run(module: &mut Module, bodies: &mut Bodies, summaries: &Summaries) {
    let is_candidate = |symbol: SymbolId| summaries[symbol].is_private && !summaries[symbol].is_constant;
    let mut survey = Survey::default();
    for function in bodies.values().flatten().filter(|function| references(function).any(is_candidate)) {
        survey.add(function, &is_candidate);
    }
    survey.variables.values_mut().for_each(Variable::read_through_updates);
    let mut is_stale = SecondaryMap::<SymbolId, bool>::new();
    for own in survey.accesses.chunk_by(|first, second| first.function == second.function) {
        let body = bodies[own[0].function].as_deref_mut();
        let Some(function) = body.filter(|_| !summaries[own[0].function].is_unoptimized) else { continue };
        for Access { value, variable, span, writes, .. } in own {
            let Variable { read, written, .. } = &survey.variables[*variable];
            if *writes && !read.meets(span) {
                function.remove(*value);
                is_stale[*variable] = true;
            } else if matches!(function.inst(*value), Inst::Load { .. })
                && !written.meets(span)
                && starts_blank(&module.symbols[*variable].definition)
            {
                let zero = function.constant(function.ty(*value), 0);
                function.replace(*value, zero);
            }
        }
        function.resolve_aliases();
    }
    module.source.symbols.iter_mut().for_each(|source| source.is_stale |= is_stale[source.symbol]);
}

fn starts_blank(definition: &Definition) -> bool {
    // It is asked for each load, so a long initializer is not read.
    matches!(definition, Definition::Data(data) if data.bytes.len() <= 64 && data.is_zero())
}

impl Survey {
    fn add(&mut self, function: &Function, is_candidate: &impl Fn(SymbolId) -> bool) {
        self.graph.cfg.compute(function);
        self.aliases.compute(function, &self.graph.cfg);
        reset(&mut self.uses, function.value_count());
        reset(&mut self.only_updates, function.value_count());
        function.placed().flat_map(|user| function.operands(user)).for_each(|used| self.uses[*used] += 1);
        let first = self.accesses.len();
        for value in function.placed() {
            let mut add = |address: Value, offset: i32, size: Option<i64>, writes: bool| {
                let Some(leaf) = self.aliases.source(function, address) else { return };
                let Inst::SymbolAddress(variable) = *function.inst(leaf) else { return };
                let (base, start) = function.base_and_offset(address);
                let start = function.pointer.sign_extend(start.wrapping_add(offset.into()) as u128) as i64;
                let end =
                    size.filter(|size| base == leaf && *size > 0).and_then(|size| start.checked_add(size));
                let span = end.map_or(EVERYTHING, |end| start..end);
                let access = Access { function: function.symbol, value, variable, span, writes };
                self.accesses.extend(is_candidate(variable).then_some(access));
            };
            let size_of = |value: Value| Some(function.ty(value).bytes().into());
            match *function.inst(value) {
                Inst::Load { address, offset, .. } => add(address, offset, size_of(value), false),
                Inst::Store { operands: [address, stored], offset, .. } => {
                    add(address, offset, size_of(stored), true)
                }
                Inst::MemoryFill(_, [address, _, size]) => add(address, 0, function.as_integer(size), true),
                Inst::MemoryCopy(_, [address, source, size]) => {
                    add(address, 0, function.as_integer(size), true);
                    add(source, 0, function.as_integer(size), false);
                }
                _ => {}
            }
        }
        for index in first..self.accesses.len() {
            self.note_update(function, self.accesses[index].value);
        }
        for Access { value, variable, span, writes, .. } in &self.accesses[first..] {
            let variable = &mut self.variables[*variable];
            let spans = match *function.inst(*value) {
                _ if self.only_updates[*value] => &mut variable.updated,
                _ if !*writes => &mut variable.read,
                Inst::Store { operands: [_, stored], .. } | Inst::MemoryFill(_, [_, stored, _])
                    if function.as_bits(stored) == Some(0) =>
                {
                    continue;
                }
                _ => &mut variable.written,
            };
            spans.add(span.clone());
        }
    }

    /// Marks the loads that serve only to compute what `store` puts back where they read.
    fn note_update(&mut self, function: &Function, store: Value) {
        let Inst::Store { operands: [address, stored], offset, .. } = *function.inst(store) else { return };
        let mut pending = smallvec::SmallVec::<[Value; 8]>::from_slice(&[stored]);
        for _ in 0..LONGEST_UPDATE {
            let Some(value) = pending.pop() else { break };
            match *function.inst(value) {
                _ if self.uses[value] != 1 => {}
                Inst::Load { address: source, offset: own, .. } => {
                    self.only_updates[value] =
                        (source, own, function.ty(value)) == (address, offset, function.ty(stored))
                }
                inst if inst.is_pure() => pending.extend(
                    function.operands(value).iter().copied().filter(|it| !function.inst(*it).is_leaf()),
                ),
                _ => {}
            }
        }
    }
}
