//! The observer of a unit: it keeps just what the options and the view ask for.
//!
//! The source map is the parser's until the unit ends, so everything here holds positions, and no lines.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{HashMap, Host, OptLevel, Position, SortCompactly};
use embcc_ir::observer::{Change, Observer, Remark, State};
use embcc_ir::{Function, Module, Origin, SymbolId};
use spin::mutex::SpinMutex;

use super::history::History;
use super::places::InlinedCalls;
use super::remarks::Decided;
use super::text::{replace_words, symbol_name};
use super::timing::Stopwatch;
use super::{CODE_GENERATOR, FRONT_END, InspectOptions, View, variables};
use crate::Options;

/// How many values of IR, as the front end makes it, the functions of one page may have.
pub(super) const PAGE_LIMIT: usize = 100_000;
/// The last step that changes the machine IR.
const LAST_STEP: &str = "layout";

pub(crate) struct Recorder {
    options: InspectOptions,
    level: OptLevel,
    view: Option<View>,
    pub(super) record: SpinMutex<Record>,
}

#[derive(Default)]
pub(super) struct Record {
    pub(super) stopwatch: Stopwatch,
    pub(super) remarks: Vec<Decided>,
    /// The steps that `--after` could have named.
    pub(super) steps: Vec<&'static str>,
    /// Each function, each time that the step of `--after` left it.
    pub(super) functions: Vec<Function>,
    /// The unit, once its code is written.
    pub(super) module: Option<Module>,
    /// Every function that was seen.
    pub(super) seen: HashMap<SymbolId, Seen>,
    pub(super) marks: HashMap<Vec<u8>, (SymbolId, Origin)>,
    /// What counts against [`PAGE_LIMIT`].
    pub(super) page_size: usize,
}

impl Record {
    /// In the order of their symbols.
    pub(super) fn all_seen(&self) -> Vec<(SymbolId, &Seen)> {
        let mut all = Vec::from_iter(self.seen.iter().map(|(id, seen)| (*id, seen)));
        all.sort_compactly_by_key(|(id, _)| *id);
        all
    }

    /// Each function as the step of `--after` last left it, in the same order.
    pub(super) fn take_functions(&mut self) -> Vec<Function> {
        let mut functions = core::mem::take(&mut self.functions);
        functions.reverse();
        functions.sort_compactly_by_key(|function| function.symbol);
        functions.dedup_by_key(|function| function.symbol);
        functions
    }
}

/// What a view knows of a function.
#[derive(Default)]
pub(super) struct Seen {
    pub(super) name: String,
    pub(super) position: Position,
    pub(super) calls: InlinedCalls,
    pub(super) machine_ir: Vec<(Origin, String)>,
    pub(super) history: History,
}

impl Recorder {
    pub(crate) fn new(host: &dyn Host, options: &Options, view: Option<View>) -> Self {
        let stopwatch = Stopwatch::start(host.stopwatch().filter(|_| options.inspect.time_report));
        let record = SpinMutex::new(Record { stopwatch, ..Record::default() });
        Self { options: options.inspect.clone(), level: options.code.level, view, record }
    }

    /// Whether the IR is to say which variable each value is.
    pub(crate) fn wants_names(&self) -> bool {
        self.view.is_some() || self.options.remarks
    }

    pub(crate) fn keep(&self, module: Module) {
        self.record.lock().module = self.view.map(|_| module);
    }

    fn show(&self, record: &mut Record, view: View, (stage, step): (&str, &'static str), state: State<'_>) {
        let (State::Ir(module, function, _) | State::Machine(module, function, _)) = state else { return };
        let id = function.symbol;
        let seen = record
            .seen
            .entry(id)
            .or_insert_with(|| Seen { name: symbol_name(module, id), ..Seen::default() });
        let is_for_view = matches!(state, State::Machine(..)) == (view == View::MachineIr);
        if is_for_view && !record.steps.contains(&step) {
            record.steps.push(step);
        }
        let is_wanted_step = step == self.options.after.as_deref().unwrap_or(LAST_STEP);
        if is_wanted_step && is_for_view && view != View::MachineIr {
            record.functions.push(function.clone());
        }
        if !self.options.selects(seen.name.as_bytes()) || record.page_size > PAGE_LIMIT {
            return;
        }
        if let State::Ir(_, _, Change::InPlace | Change::Copied) = state
            && (view == View::Html || stage == CODE_GENERATOR)
        {
            (seen.position, seen.calls) = (module.symbols[id].position, InlinedCalls::of(module, function));
        }
        match (view, state) {
            (View::MachineIr, State::Machine(_, _, print)) if is_wanted_step => {
                let name = |word: &str| {
                    let symbol = SymbolId::from_u32(word.strip_prefix("symbol")?.parse().ok()?);
                    let is_known =
                        module.symbols.is_valid(symbol) || embcc_codegen::routine_name(symbol).is_some();
                    is_known.then(|| format!("@{}", symbol_name(module, symbol)))
                };
                print(&mut |origin, line| {
                    seen.machine_ir.push((origin, replace_words(&format!("{line}"), &name)))
                });
            }
            (View::Html, State::Ir(_, _, change)) => {
                if stage == FRONT_END {
                    record.page_size += function.value_count();
                    seen.history = History::default();
                }
                if record.page_size <= PAGE_LIMIT {
                    seen.history.add(step, module, function, change);
                }
            }
            _ => {}
        }
    }
}

impl Observer for Recorder {
    fn step(&self, stage: &'static str, name: &'static str, state: State<'_>) {
        let record = &mut *self.record.lock();
        record.stopwatch.stop(stage, name, state);
        if let State::Ir(module, function, Change::Copied) = state
            && stage == CODE_GENERATOR
            && self.wants_remarks()
            && module.symbols[function.symbol].level_in(self.level) != OptLevel::None
        {
            variables::explain(module, function, &mut record.remarks);
        }
        if let Some(view) = self.view {
            self.show(record, view, (stage, name), state);
        }
        record.stopwatch.resume();
    }

    fn wants_remarks(&self) -> bool {
        self.options.remarks || self.view == Some(View::Html)
    }

    fn remark(&self, module: &Module, function: &Function, remark: Remark) {
        self.record.lock().remarks.push(Decided::of(module, function, remark));
    }

    fn wants_marks(&self) -> bool {
        matches!(self.view, Some(View::Assembly | View::Html))
    }

    fn mark(&self, label: Vec<u8>, function: SymbolId, origin: Origin) {
        self.record.lock().marks.insert(label, (function, origin));
    }
}
