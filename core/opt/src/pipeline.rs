//! Which passes run, in what order.
//!
//! Between passes a function has no unreachable block, no phi input without its edge, and no operand that
//! names an alias. A pass says whether it changed anything, and is not run again until another has.

use core::fmt;

use embcc_base::OptLevel;
use embcc_ir::observer::{Change, State};
use embcc_ir::{Function, Module, VerifyError, verify};

use crate::Options;
use crate::Pass::{self, *};
use crate::analysis::Graph;
use crate::edit::Copier;
use crate::passes::simplify::Mode;
use crate::passes::unroll::Extent;
use crate::passes::{self, switch_tables::NewTables};
use crate::unit::Unit;

/// For each function as it arrives, so that the unit's IR stays small.
pub(crate) const ON_ARRIVAL: &[Pass] = &[Promote, Simplify, DeadCode, Branches, SwitchTables];

/// For the unit as a whole, once the use of every symbol is known.
pub(crate) fn whole_unit(level: OptLevel) -> &'static [Pass] {
    match level {
        OptLevel::None | OptLevel::Basic => &[],
        OptLevel::Size => &[UnusedData, UnusedResults, NarrowTables],
        OptLevel::Speed => &[UnusedData],
    }
}

/// For each function after its callees, so that it is measured and inlined at its best.
#[rustfmt::skip]
pub(crate) const BOTTOM_UP: &[Pass] = &[
    Inline, Promote, Branches, Loads, DeadCode, Branches,
    ThreadJumps, Promote, Simplify, DeadCode, Branches,
];

/// For a function that is not optimized, but calls one that must be inlined.
pub(crate) const FORCED_INLINING: &[Pass] = &[Inline, Simplify, DeadCode];

/// For each function that is emitted, once nothing more is inlined.
#[rustfmt::skip]
pub(crate) fn finishing(level: OptLevel) -> &'static [Pass] {
    match level {
        OptLevel::None => &[],
        OptLevel::Basic => &[Strength, DeadStores, DeadCode, Branches, Sink],
        OptLevel::Size => &[
            ThreadJumps, Promote, RotateLoops, Promote, Loads, DeadStores, DeadCode, Branches,
            MergeTests, MergeHeads, Selects, Strength, DeadCode, Branches, Sink, MergeTails,
        ],
        OptLevel::Speed => &[
            ThreadJumps, Promote, DeadCode, Branches, MergeTests,
            TailRecursion, Unroll, Unroll, Unroll,
            WidenCounters, RotateLoops, Promote, Hoist, Loads, DeadStores, DeadCode, Branches,
            Selects, SinkStores, UnrollPartly, ReduceCounters, Strength, DeadCode, Branches,
            Selects, Branches, ShareBases, Sink, StepAddresses,
        ],
    }
}

/// What clears up after a pass, and runs only if that pass has changed something.
fn sequel(pass: Pass) -> &'static [Pass] {
    match pass {
        Unroll => &[Promote, Simplify, DeadCode, Branches, Promote],
        UnrollPartly => &[Promote, Simplify, DeadCode, Branches],
        _ => &[],
    }
}

/// A function that broke a rule of the IR: a fault in the compiler.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The pass that had just run; none if the function arrived broken.
    pub pass: Option<Pass>,
    /// What the verifier found.
    pub error: VerifyError,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.pass {
            Some(pass) => write!(formatter, "invalid IR after the pass '{}': {}", pass.name(), self.error),
            None => write!(formatter, "invalid IR from the front end: {}", self.error),
        }
    }
}

/// Verifies `function` if the options ask for that.
pub(crate) fn check(
    options: &Options,
    module: &Module,
    function: &Function,
    pass: Option<Pass>,
) -> Result<(), Fault> {
    if options.verify { verify(module, function).map_err(|error| Fault { pass, error }) } else { Ok(()) }
}

/// The scratch memory of every pass, for one thread.
#[derive(Default)]
pub(crate) struct Workspace {
    pub(crate) graph: Graph,
    pub(crate) copier: Copier,
    pub(crate) new_tables: NewTables,
    pub(crate) inliner: passes::inline::Inliner,
    promoter: passes::promote::Promoter,
    simplifier: passes::simplify::Scratch,
    dead_code: passes::dead_code::DeadCode,
    dead_stores: passes::dead_stores::DeadStores,
    branches: passes::branches::Branches,
    threader: passes::thread_jumps::Threader,
    widener: passes::widen_counters::Widener,
    rotator: passes::rotate_loops::Rotator,
    hoister: passes::hoist::Hoister,
    unroller: passes::unroll::Unroller,
    reducer: passes::counters::Reducer,
    store_sinker: passes::sink_stores::StoreSinker,
    base_sharer: passes::share_bases::BaseSharer,
    stepper: passes::step_addresses::Stepper,
    sinker: passes::sink::Sinker,
    tail_merger: passes::merge_tails::TailMerger,
}

impl Workspace {
    /// Runs the passes of `list` that the options and the function allow.
    pub(crate) fn run(
        &mut self,
        list: &[Pass],
        function: &mut Function,
        unit: &Unit<'_>,
    ) -> Result<(), Fault> {
        let level = unit.options.level_of(unit.module, function.symbol);
        let own_options = (level != unit.options.level).then(|| Options { level, ..unit.options.clone() });
        let unit = &unit.with_options(own_options.as_ref().unwrap_or(unit.options));
        self.graph.invalidate();
        self.graph.refresh(function);
        unit.options.watcher.resume(unit.module, function);
        self.run_list(list, function, unit, &mut [false; Pass::ALL.len()])
    }

    /// A pass is `settled` if nothing has changed since it last ran.
    fn run_list(
        &mut self,
        list: &[Pass],
        function: &mut Function,
        unit: &Unit<'_>,
        settled: &mut [bool],
    ) -> Result<(), Fault> {
        // What is in a register when `setjmp` returns again is anyone's guess, so nothing is put there.
        let is_fragile = unit.summaries[function.symbol].may_resume;
        for &pass in list {
            let is_allowed =
                !is_fragile || matches!(pass, Inline | Simplify | Strength | DeadCode | Branches);
            if settled[pass as usize] || !is_allowed || unit.options.skipped.contains(&pass) {
                continue;
            }
            let has_changed = self.run_one(pass, function, unit);
            if has_changed {
                self.graph.refresh(function);
                settled.fill(false);
            }
            let change = if has_changed { Change::InPlace } else { Change::None };
            unit.options.watcher.step(pass.name(), State::Ir(unit.module, function, change));
            settled[pass as usize] = true;
            // New tables cannot be checked until they are in the module.
            if self.new_tables.symbols.is_empty() {
                check(unit.options, unit.module, function, Some(pass))?;
            }
            if has_changed {
                self.run_list(sequel(pass), function, unit, settled)?;
            }
        }
        Ok(())
    }

    fn run_one(&mut self, pass: Pass, function: &mut Function, unit: &Unit<'_>) -> bool {
        let graph = &mut self.graph;
        match pass {
            UnusedData | UnusedResults | NarrowTables => false,
            Promote => self.promoter.run(function, graph, unit),
            Inline => self.inliner.run(function, graph, unit, &mut self.copier),
            Simplify => self.simplifier.run(function, graph, unit, Mode::Plain),
            Loads => self.simplifier.run(function, graph, unit, Mode::Loads),
            Strength => self.simplifier.run(function, graph, unit, Mode::Strength),
            DeadCode => self.dead_code.run(function),
            DeadStores => self.dead_stores.run(function, graph, unit),
            Branches => self.branches.run(function, graph, unit),
            ThreadJumps => self.threader.run(function, graph, unit),
            SwitchTables => self.new_tables.run(function, graph, unit),
            MergeTests => passes::merge_tests::run(function, graph),
            WidenCounters => self.widener.run(function, graph),
            RotateLoops => self.rotator.run(function, graph, unit),
            Hoist => self.hoister.run(function, graph, unit),
            TailRecursion => passes::tail_recursion::run(function, graph, unit),
            Unroll => self.unroller.run(function, graph, unit, Extent::Whole),
            UnrollPartly => self.unroller.run(function, graph, unit, Extent::Partial),
            SinkStores => self.store_sinker.run(function, graph, unit),
            ReduceCounters => self.reducer.run(function, graph, unit),
            ShareBases => self.base_sharer.run(function, unit),
            StepAddresses => self.stepper.run(function, graph, unit),
            Selects => passes::selects::run(function, graph, unit),
            Sink => self.sinker.run(function, graph),
            MergeHeads => passes::merge_heads::run(function, graph),
            MergeTails => self.tail_merger.run(function, graph),
        }
    }
}
