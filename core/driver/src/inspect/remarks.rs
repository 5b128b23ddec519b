//! Turns the passes' decisions into remarks at lines of the source.
//!
//! A pass may look at one thing several times, and copies of it may be made. Each verdict is told once, and a
//! refusal not at all if a later attempt succeeded.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use embcc_base::{HashMap, HashSet, Position, SortCompactly};
use embcc_ir::observer::{self, Decision, Topic};
use embcc_ir::{Function, Inst, Module, Origin, Scope, SymbolId};
use serde_json::{Value, json};

use super::InspectOptions;
use super::ir::variable_name;
use super::places::Places;
use super::text::symbol_name;
use crate::message::printable;

/// A decision of the compiler. [`Display`](fmt::Display) gives the line that the command line prints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// The pass that made it.
    pub pass: &'static str,
    /// What was decided, such as `not-inlined`.
    pub decision: &'static str,
    /// The callee, the variable or the operation, or `loop`.
    pub subject: String,
    /// Why, in a word for tools.
    pub reason: &'static str,
    /// Why, for people.
    pub detail: String,
    /// The function that was being compiled.
    pub function: String,
    /// The file; empty if the input has no positions.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
}

impl fmt::Display for Remark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pass, decision, subject, reason, detail, function, path, line, .. } = self;
        let place = if path.is_empty() { String::new() } else { format!("{path}:{line}: ") };
        let text =
            format!("{place}remark: {decision} '{subject}': {detail} (in {function}) [{pass}/{reason}]");
        formatter.write_str(&printable(&text))
    }
}

/// A line for each, or one array of JSON.
pub(crate) fn render_remarks(remarks: &[Remark], as_json: bool) -> String {
    if !as_json {
        return remarks.iter().map(|remark| format!("{remark}\n")).collect();
    }
    let object =
        |Remark { pass, decision, subject, reason, detail, function, path, line, column }: &Remark| {
            json!({
                "pass": pass, "decision": decision, "subject": subject, "reason": reason, "detail": detail,
                "function": function, "location": { "file": path, "line": line, "column": column },
            })
        };
    format!("{}\n", Value::from_iter(remarks.iter().map(object)))
}

/// A remark that waits for the source map.
pub(super) struct Decided {
    pub(super) function: SymbolId,
    pub(super) origin: Origin,
    decision: Decision,
    /// The calls that brought it into the function, innermost first.
    calls: Vec<Position>,
    pub(super) remark: Remark,
}

impl Decided {
    pub(super) fn of(module: &Module, function: &Function, remark: observer::Remark) -> Self {
        let observer::Remark { decision, topic, origin, reason, detail } = remark;
        let subject = match topic {
            Topic::Symbol(symbol) => symbol_name(module, symbol),
            Topic::Loop => "loop".into(),
            Topic::Variable(variable) => module.names.text(function.variables[variable].name).into(),
            Topic::Value(value) => variable_name(module, function, value).unwrap_or_else(|| {
                match (
                    function.inst(value),
                    function.operands(value).first().map(|first| *function.inst(*first)),
                ) {
                    (Inst::Load { .. }, Some(Inst::SymbolAddress(symbol))) => symbol_name(module, symbol),
                    (inst, _) => embcc_ir::text::operation_word(inst).into(),
                }
            }),
        };
        let parent = |scope: &Scope| (*scope != Scope::ROOT).then(|| function.scopes[*scope].parent);
        let scopes = core::iter::successors(Some(origin.scope), parent);
        let remark = Remark {
            pass: decision.pass(),
            decision: decision.name(),
            subject,
            reason,
            detail,
            function: symbol_name(module, function.symbol),
            path: String::new(),
            line: 0,
            column: 0,
        };
        let calls = scopes.filter_map(|scope| Some(function.scopes[scope].inlined?.position)).collect();
        Self { function: function.symbol, origin, decision, calls, remark }
    }
}

/// The verdicts that stand.
pub(super) fn final_verdicts(all: &[Decided]) -> impl Iterator<Item = &Decided> {
    let key =
        |it: &Decided, decision: Decision| (it.function, it.origin.position, it.origin.scope, decision as u8);
    let last: HashMap<_, _> = all
        .iter()
        .enumerate()
        .map(|(index, it)| ((key(it, it.decision), &it.remark.subject), index))
        .collect();
    all.iter().enumerate().filter_map(move |(index, it)| {
        let last_of = |decision| last.get(&(key(it, decision), &it.remark.subject)).copied();
        let is_overruled = match it.decision {
            Decision::NotInlined => last_of(Decision::Inlined).is_some(),
            Decision::NotUnrolled => last_of(Decision::Unrolled).is_some(),
            _ => false,
        };
        // Without a position, two things cannot be told apart.
        (it.origin.position == Position::NONE || !is_overruled && last_of(it.decision) == Some(index))
            .then_some(it)
    })
}

/// What happens in a system header's code is told at the line that calls it.
pub(super) fn locate(all: &[Decided], places: &mut Places, options: &InspectOptions) -> Vec<Remark> {
    let (mut located, mut told) = (Vec::new(), HashSet::default());
    for decided in final_verdicts(all) {
        let mut positions = [decided.origin.position].into_iter().chain(decided.calls.iter().copied());
        let Some(position) = positions.find(|at| options.system_headers || !places.sources.is_system(*at))
        else {
            continue;
        };
        let (mut remark, place) = (decided.remark.clone(), places.find(position));
        if let Some(place) = place {
            (remark.path, remark.line, remark.column) = (place.path.into(), place.line, place.column);
        }
        if options.selects(remark.function.as_bytes()) && told.insert(format!("{remark}")) {
            located.push((place.map(|at| (at.file, at.index, at.column)), remark));
        }
    }
    located.sort_compactly_by_key(|(place, _)| *place);
    // In a whole program, what has no place is the library's.
    let has_places = located.iter().any(|(place, _)| place.is_some());
    located
        .into_iter()
        .map(|(_, remark)| remark)
        .filter(|remark| !has_places || !remark.path.is_empty())
        .collect()
}
