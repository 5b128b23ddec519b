//! The IR and the machine IR as text. Names and lines are comments, so the IR can be read back.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::Position;
use embcc_ir::text::{Detail, Numbering, Subject, print_lines, print_module_with};
use embcc_ir::{Function, Inst, Module, Origin, SymbolId, Value, Variable};

use super::places::{InlinedCalls, Places};
use super::recorder::Record;
use super::text::{push_line, replace_words};
use super::{InspectOptions, Shown};

/// A line of a function.
#[derive(Clone, PartialEq)]
pub(super) struct Row {
    pub(super) text: String,
    pub(super) origin: Origin,
    /// The variable that it gives, declares or stores.
    pub(super) name: Option<String>,
}

fn name_of(module: &Module, function: &Function, variable: Option<Variable>) -> Option<String> {
    Some(module.names.text(function.variables[variable?].name).into())
}

/// The variable that an instruction gives, or that it loads or stores.
pub(super) fn variable_name(module: &Module, function: &Function, value: Value) -> Option<String> {
    let in_slot = || match *function.inst(value) {
        Inst::Load { address, .. } | Inst::Store { operands: [address, _], .. }
            if let Inst::SlotAddress(slot) = *function.inst(address) =>
        {
            function.slots[slot].variable
        }
        _ => None,
    };
    name_of(module, function, function.value_names[value].expand().or_else(in_slot))
}

pub(super) fn rows(module: &Module, function: &Function, numbering: &Numbering) -> Vec<(Subject, Row)> {
    let routine = |word: &str| {
        let name = embcc_codegen::routine_name(SymbolId::from_u32(word.strip_prefix('@')?.parse().ok()?));
        name.map(|name| format!("@{name}"))
    };
    let mut rows = Vec::new();
    print_lines(module, function, Detail::Code, numbering, &mut |subject, line| {
        let mut text = format!("{line}");
        let (origin, name) = match subject {
            Subject::Heading => {
                (Origin { position: module.symbols[function.symbol].position, ..Origin::default() }, None)
            }
            Subject::Slot(slot) => {
                let variable = function.slots[slot].variable;
                (
                    variable.map_or(Origin::default(), |it| function.variables[it].origin),
                    name_of(module, function, variable),
                )
            }
            Subject::Instruction(value) => {
                if let Inst::Call { .. } = function.inst(value) {
                    text = replace_words(&text, &routine);
                }
                (function.origin(value), variable_name(module, function, value))
            }
            Subject::Block(_) | Subject::Other => (Origin::default(), None),
        };
        rows.push((subject, Row { text, origin, name }));
    });
    rows
}

/// Each line of a function, with what is to be said beside it.
pub(super) fn annotated(
    module: &Module,
    function: &Function,
    places: &mut Places,
) -> Vec<(Subject, String, String)> {
    let (calls, home) = (InlinedCalls::of(module, function), module.symbols[function.symbol].position);
    let annotate = |(subject, Row { text, origin, name })| {
        let place =
            places.describe(origin, &calls, if subject == Subject::Heading { Position::NONE } else { home });
        let note = match name {
            Some(name) if !place.is_empty() => format!("{name}, {place}"),
            name => name.unwrap_or(place),
        };
        (subject, text, note)
    };
    rows(module, function, &Numbering::of(function)).into_iter().map(annotate).collect()
}

pub(super) fn show(
    module: &Module,
    functions: &[Function],
    places: &mut Places,
    options: &InspectOptions,
) -> String {
    let mut body = |function: &Function| {
        let mut text = String::new();
        annotated(module, function, places)
            .iter()
            .for_each(|(_, line, note)| push_line(&mut text, line, note));
        text
    };
    if options.only.is_empty() {
        return print_module_with(module, functions, Detail::Code, &mut body);
    }
    let chosen = functions.iter().filter(|function| options.selects(module.symbol_name(function.symbol)));
    chosen.map(body).collect::<Vec<_>>().join("\n")
}

pub(super) fn show_machine(record: &Record, places: &mut Places, options: &InspectOptions) -> Shown {
    let mut text = String::new();
    let functions =
        record.all_seen().into_iter().map(|(_, seen)| seen).filter(|seen| !seen.machine_ir.is_empty());
    for seen in functions.clone().filter(|seen| options.selects(seen.name.as_bytes())) {
        text += if text.is_empty() { "" } else { "\n" };
        push_line(&mut text, &format!("function @{} {{", seen.name), &places.full(seen.position));
        for (origin, line) in &seen.machine_ir {
            push_line(&mut text, line, &places.describe(*origin, &seen.calls, seen.position));
        }
        text += "}\n";
    }
    Shown { text, names: functions.map(|seen| seen.name.clone()).collect() }
}
