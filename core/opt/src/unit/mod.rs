//! Takes a unit's functions as the front end finishes them, and hands back those to emit.
//!
//! Without optimization most functions are emitted at once; the rest wait to see whether anything refers to
//! them, or for a callee that must be inlined. With it, each is cleaned and kept. At the end the live ones
//! are optimized from the leaves of the call graph upwards, and those still live are finished. Functions of
//! one wave see only earlier waves, so the number of threads changes nothing.

mod arguments;
mod call_graph;
mod labels;
mod liveness;
mod narrow_tables;
mod summary;
mod unused_data;
mod usage;

use alloc::boxed::Box;
use alloc::vec::Vec;

use cranelift_entity::EntitySet;
use embcc_base::{Host, OptLevel, SortCompactly, parallel_map};
use embcc_ir::{Function, Inst, Linkage, Module, SymbolFlags, SymbolId, Type, UnaryOp, WholeUnit};

use self::call_graph::Callees;
use self::liveness::{is_root, live_symbols, references};
use self::summary::{Bodies, Summaries};
pub(crate) use self::summary::{Summary, Unit};
use crate::pipeline::{self, Fault, Workspace, check};
use crate::{Options, Pass};

/// Starting a thread pays once there is about this much code for it.
const SIZE_PER_THREAD: usize = 1500;

/// What became of a function that was handed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Arrival {
    /// It is to be emitted as it stands.
    EmitNow,
    /// If it is needed, [`Optimizer::finish`] will give it.
    Held,
}

/// The optimizer of one unit.
pub struct Optimizer {
    options: Options,
    workspace: Workspace,
    bodies: Bodies,
    summaries: Summaries,
    /// The held functions in source order.
    held: Vec<SymbolId>,
    /// What the functions already emitted refer to.
    referenced: EntitySet<SymbolId>,
}

impl Optimizer {
    /// For a unit with no functions yet.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            workspace: Workspace::default(),
            bodies: Bodies::new(),
            summaries: Summaries::new(),
            held: Vec::new(),
            referenced: EntitySet::new(),
        }
    }

    /// Takes the next function. A second body for a symbol replaces the first. The caller may reuse the
    /// memory of a function that is held.
    pub fn add_function(&mut self, module: &mut Module, function: &mut Function) -> Result<Arrival, Fault> {
        check(&self.options, module, function, None)?;
        let (id, level) = (function.symbol, self.options.level_of(module, function.symbol));
        let is_forced = |symbol: SymbolId| is_always_inlined(module, symbol);
        if [level, self.options.level] == [OptLevel::None; 2]
            && is_root(&module.symbols[id], level)
            && !is_forced(id)
            && self.bodies[id].is_none()
        {
            let mut must_wait = false;
            for symbol in references(function) {
                must_wait |= is_forced(symbol);
                self.referenced.extend((!is_forced(symbol)).then_some(symbol));
            }
            if !must_wait {
                return Ok(Arrival::EmitNow);
            }
        }
        let passes = if level != OptLevel::None || is_forced(id) { pipeline::ON_ARRIVAL } else { &[] };
        self.hold(module, function, passes)?;
        Ok(Arrival::Held)
    }

    fn hold(&mut self, module: &mut Module, function: &mut Function, passes: &[Pass]) -> Result<(), Fault> {
        let id = function.symbol;
        self.summaries[id].is_unoptimized = self.options.level_of(module, id) == OptLevel::None;
        self.summaries[id].measure(function);
        let unit = Unit {
            module,
            options: &self.options,
            summaries: &self.summaries,
            bodies: &self.bodies,
            is_complete: false,
        };
        self.workspace.run(passes, function, &unit)?;
        self.workspace.new_tables.symbols.drain(..).for_each(|table| _ = module.symbols.push(table));
        let compact = self.workspace.copier.compact(function);
        check(&self.options, module, &compact, passes.last().copied())?;
        self.summaries[id].measure(&compact);
        if self.bodies[id].replace(Box::new(compact)).is_none() {
            self.held.push(id);
        }
        Ok(())
    }

    /// Ends the unit: gives the held functions that are needed, in source order, and takes their definitions
    /// from the symbols that are not. `copy` gets the unit as it is when inlining is over, the best state in which
    /// to join it with others.
    pub fn finish(
        mut self,
        module: &mut Module,
        host: &dyn Host,
        threads: usize,
        copy: Option<&mut Option<WholeUnit>>,
    ) -> Result<Vec<Function>, Fault> {
        if !self.held.is_empty() {
            self.survey(module, pipeline::whole_unit(self.options.level))?;
            for wave in self.waves(module) {
                self.set_labels_aside(module, &wave);
                self.optimize(module, host, threads, &wave, |function, level| match level {
                    OptLevel::None if !is_always_inlined(module, function.symbol) => {
                        let is_needed = references(function).any(|symbol| is_always_inlined(module, symbol));
                        if is_needed { pipeline::FORCED_INLINING } else { &[] }
                    }
                    _ => pipeline::BOTTOM_UP,
                })?;
            }
        }
        let mut live = self.drop_dead_bodies(module);
        if let Some(copy) = copy {
            let functions = self.held.iter().filter_map(|id| self.bodies[*id].as_deref().cloned()).collect();
            liveness::drop_dead_symbols(
                &mut copy.insert(WholeUnit { module: module.clone(), functions }).module,
                &live,
            );
        }
        if !self.held.is_empty() {
            self.bodies.values_mut().flatten().for_each(|function| deny_constants(function));
            let remaining = self.held.clone();
            self.optimize(module, host, threads, &remaining, |_, level| pipeline::finishing(level))?;
            live = self.drop_dead_bodies(module);
        }
        liveness::drop_dead_symbols(module, &live);
        Ok(self.held.iter().filter_map(|id| Some(*self.bodies[*id].take()?)).collect())
    }

    /// Learns how symbols are used, now that they are all known, and runs those `passes` that see the whole unit.
    fn survey(&mut self, module: &mut Module, passes: &[Pass]) -> Result<(), Fault> {
        let live = live_symbols(module, &self.bodies, self.options.level, &self.referenced, true);
        self.retain_bodies(|id| live.contains(id));
        usage::survey(module, &self.bodies, &mut self.summaries, &live, self.options.level);
        arguments::propagate_constants(module, &mut self.bodies, &self.summaries);
        for &pass in passes.iter().filter(|pass| !self.options.skipped.contains(pass)) {
            match pass {
                Pass::UnusedData => unused_data::run(module, &mut self.bodies, &self.summaries),
                Pass::UnusedResults => arguments::drop_results(&mut self.bodies, &self.summaries),
                Pass::NarrowTables => narrow_tables::run(module, &mut self.bodies, &self.summaries),
                _ => continue,
            }
            for body in self.bodies.values().flatten() {
                check(&self.options, module, body, Some(pass))?;
            }
        }
        labels::pin_those_in_data(module);
        for &id in &self.held {
            self.summaries[id].can_be_inlined &= may_be_inlined(module, id);
        }
        Ok(())
    }

    fn waves(&self, module: &Module) -> Vec<Vec<SymbolId>> {
        let mut callees = Callees::new();
        for function in self.bodies.values().flatten() {
            callees[function.symbol] =
                references(function).filter(|symbol| self.bodies[*symbol].is_some()).collect();
        }
        call_graph::waves(module, &self.summaries, &callees, &self.held)
    }

    fn set_labels_aside(&mut self, module: &mut Module, wave: &[SymbolId]) {
        for &id in wave {
            self.summaries[id].spare_labels = labels::set_aside(module, &self.bodies, id);
        }
    }

    fn retain_bodies(&mut self, keep: impl Fn(SymbolId) -> bool) {
        self.held.retain(|id| {
            self.bodies[*id].take_if(|_| !keep(*id));
            self.bodies[*id].is_some()
        });
    }

    fn drop_dead_bodies(&mut self, module: &mut Module) -> EntitySet<SymbolId> {
        loop {
            let live = live_symbols(module, &self.bodies, self.options.level, &self.referenced, false);
            if !liveness::keep_owners_of_labels(module, &live) {
                self.retain_bodies(|id| {
                    live.contains(id) && module.symbols[id].linkage != Linkage::InlineOnly
                });
                return live;
            }
        }
    }

    /// Runs passes over functions that do not need each other's results.
    fn optimize<'list>(
        &mut self,
        module: &Module,
        host: &dyn Host,
        threads: usize,
        wave: &[SymbolId],
        passes_for: impl Fn(&Function, OptLevel) -> &'list [Pass] + Sync,
    ) -> Result<(), Fault> {
        let mut functions: Vec<Box<Function>> =
            wave.iter().filter_map(|id| self.bodies[*id].take()).collect();
        // The largest go first, so that no thread is left alone with one at the end.
        functions.sort_compactly_by_key(|function| core::cmp::Reverse(function.value_count()));
        let threads = threads
            .min(functions.iter().map(|function| function.value_count()).sum::<usize>() / SIZE_PER_THREAD);
        let unit = Unit {
            module,
            options: &self.options,
            summaries: &self.summaries,
            bodies: &self.bodies,
            is_complete: true,
        };
        let work = |workspace: &mut Workspace, mut function: Box<Function>| {
            let (id, level) = (function.symbol, unit.options.level_of(module, function.symbol));
            let passes = passes_for(&function, level);
            let mut summary = unit.summaries[id];
            workspace.run(passes, &mut function, &unit)?;
            let symbol = &module.symbols[id];
            if !summary.is_ready
                && level != OptLevel::None
                && matches!(symbol.linkage, Linkage::Internal | Linkage::External)
                && !symbol.flags.intersects(SymbolFlags::OPAQUE | SymbolFlags::INTERPOSABLE)
            {
                summary.infer_effects(&function, &workspace.graph, &unit);
            }
            *function = workspace.copier.compact(&function);
            summary.measure(&function);
            summary.can_be_inlined &= may_be_inlined(module, id);
            summary.is_ready = true;
            Ok((function, summary, core::mem::take(&mut workspace.inliner.consumed)))
        };
        let results: Vec<Result<_, Fault>> = if threads <= 1 {
            functions.into_iter().map(|function| work(&mut self.workspace, function)).collect()
        } else {
            parallel_map(host, threads, functions, Workspace::default, work)
        };
        for result in results {
            let (function, summary, consumed) = result?;
            let id = function.symbol;
            (self.summaries[id], self.bodies[id]) = (summary, Some(function));
            consumed.into_iter().for_each(|callee| self.bodies[callee] = None);
        }
        Ok(())
    }
}

/// Runs just `passes` over each function of a whole unit, callees first, and keeps all: for trying them out.
pub fn run_passes(
    module: &mut Module,
    functions: Vec<Function>,
    options: Options,
    passes: &[Pass],
    host: &dyn Host,
) -> Result<Vec<Function>, Fault> {
    let mut optimizer = Optimizer::new(options);
    let (on_arrival, later): (Vec<Pass>, Vec<Pass>) =
        passes.iter().partition(|pass| **pass == Pass::SwitchTables);
    for mut function in functions {
        check(&optimizer.options, module, &function, None)?;
        optimizer.hold(module, &mut function, &on_arrival)?;
    }
    optimizer.survey(module, passes)?;
    for wave in optimizer.waves(module) {
        optimizer.set_labels_aside(module, &wave);
        optimizer.optimize(module, host, 1, &wave, |_, _| &later)?;
    }
    Ok(optimizer.held.iter().filter_map(|id| Some(*optimizer.bodies[*id].take()?)).collect())
}

fn is_always_inlined(module: &Module, symbol: SymbolId) -> bool {
    module.symbols[symbol].flags.contains(SymbolFlags::ALWAYS_INLINE)
}

fn may_be_inlined(module: &Module, symbol: SymbolId) -> bool {
    let symbol = &module.symbols[symbol];
    !symbol.is_replaceable() && !symbol.flags.intersects(SymbolFlags::NO_INLINE | SymbolFlags::OPAQUE)
}

/// Answers no wherever it is still asked whether a value is constant, since nothing more is inlined.
fn deny_constants(function: &mut Function) {
    let mut has_changed = false;
    for value in function.values() {
        if let Inst::Unary(UnaryOp::IsConstant, _) = function.inst(value) {
            let no = function.constant(Type::I32, 0);
            function.replace(value, no);
            has_changed = true;
        }
    }
    if has_changed {
        function.resolve_aliases();
    }
}
