//! Where compile time goes. Each step is charged the time since the one before it ended.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt;

use embcc_base::SortCompactly;
use embcc_base::entity::SecondaryMap;
use embcc_ir::SymbolId;
use embcc_ir::observer::{Change, State};

use super::text::{symbol_name, table};

const FUNCTIONS_SHOWN: usize = 5;

/// The time that one step took in all.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StepTime {
    /// The stage that it belongs to.
    pub stage: &'static str,
    /// Its name; for a pass, the one that `--no-pass` takes.
    pub name: &'static str,
    /// By the host's stopwatch.
    pub nanoseconds: u64,
}

/// Where the time went. [`Display`](fmt::Display) gives the report.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Timing {
    /// In the order in which they first ran.
    pub steps: Vec<StepTime>,
    /// The functions whose passes took longest, with their nanoseconds.
    pub functions: Vec<(String, u64)>,
}

impl Timing {
    pub(crate) fn add(&mut self, stage: &'static str, name: &'static str, nanoseconds: u64) {
        match self.steps.iter_mut().find(|step| step.name == name && step.stage == stage) {
            Some(step) => step.nanoseconds += nanoseconds,
            None => self.steps.push(StepTime { stage, name, nanoseconds }),
        }
    }

    pub(crate) fn total(&self) -> u64 {
        self.steps.iter().map(|step| step.nanoseconds).sum()
    }

    pub(super) fn absorb(&mut self, other: Self) {
        other.steps.iter().for_each(|step| self.add(step.stage, step.name, step.nanoseconds));
        for (name, nanoseconds) in other.functions {
            match self.functions.iter_mut().take(FUNCTIONS_SHOWN).find(|(known, _)| *known == name) {
                Some((_, sum)) => *sum += nanoseconds,
                None => self.functions.push((name, nanoseconds)),
            }
        }
        self.functions.sort_compactly_by_key(|(_, nanoseconds)| Reverse(*nanoseconds));
        self.functions.truncate(FUNCTIONS_SHOWN);
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.total();
        let row = |name: String, nanoseconds: u64| {
            let (time, share) = (nanoseconds / 10_000, nanoseconds * 1000 / total.max(1));
            Vec::from([
                format!("{}.{:02}", time / 100, time % 100),
                format!("{}.{}", share / 10, share % 10),
                name,
            ])
        };
        let mut rows = Vec::from([["ms", "%", "step"].map(String::from).to_vec()]);
        let mut rest = Vec::from_iter(&self.steps);
        while let Some(&&StepTime { stage, .. }) = rest.first() {
            let mut steps = Vec::from_iter(rest.extract_if(.., |step| step.stage == stage));
            steps.sort_compactly_by_key(|step| Reverse(step.nanoseconds));
            rows.push(row(stage.into(), steps.iter().map(|step| step.nanoseconds).sum()));
            let parts = if steps.len() > 1 { &steps[..] } else { &[] };
            rows.extend(parts.iter().map(|step| row(format!("  {}", step.name), step.nanoseconds)));
        }
        rows.push(row("total".into(), total));
        rows.extend(
            self.functions.iter().map(|(name, nanoseconds)| row(format!("  in {name}"), *nanoseconds)),
        );
        formatter.write_str(&table(&rows, |column| column < 2))
    }
}

/// Times the steps of one unit, if it has a clock.
#[derive(Default)]
pub(super) struct Stopwatch {
    clock: Option<fn() -> u64>,
    started: u64,
    timing: Timing,
    functions: SecondaryMap<SymbolId, Option<(String, u64)>>,
}

impl Stopwatch {
    pub(super) fn start(clock: Option<fn() -> u64>) -> Self {
        Self { clock, started: clock.map_or(0, |now| now()), ..Self::default() }
    }

    pub(super) fn stop(&mut self, stage: &'static str, name: &'static str, state: State<'_>) {
        let Some(now) = self.clock else { return };
        let elapsed = now().saturating_sub(self.started);
        self.timing.add(stage, name, elapsed);
        // What comes before work on a function starts is the whole unit's.
        if let State::Ir(module, function, Change::None | Change::InPlace)
        | State::Machine(module, function, _) = state
        {
            let id = function.symbol;
            self.functions[id].get_or_insert_with(|| (symbol_name(module, id), 0)).1 += elapsed;
        }
    }

    /// The observer's own time is nobody's.
    pub(super) fn resume(&mut self) {
        self.started = self.clock.map_or(0, |now| now());
    }

    pub(super) fn finish(mut self) -> Timing {
        self.timing.absorb(Timing {
            steps: Vec::new(),
            functions: self.functions.values_mut().filter_map(Option::take).collect(),
        });
        self.timing
    }
}
