//! Control flow and calls, for Graphviz. Nodes are known by number, so users' text stands only in quoted labels.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{HashMap, HashSet, SortCompactly};
use embcc_ir::text::Subject;
use embcc_ir::{Block, Definition, Function, Inst, Module, SymbolId, SymbolKind};

use super::InspectOptions;
use super::ir::annotated;
use super::places::Places;
use super::text::symbol_name;
use crate::message::printable;

const STYLE: &str = "  node [shape=box, fontname=\"monospace\", fontsize=10];\n  edge [fontname=\"monospace\", fontsize=9];\n";
/// Graphviz can neither read nor lay out a line of any length.
const LONGEST_LINE: usize = 200;

/// A quoted line. Graphviz gives a meaning to backslashes and to HTML's entities.
fn quoted(text: &str, ending: &str) -> String {
    let cut = if text.chars().nth(LONGEST_LINE).is_some() { "…" } else { "" };
    let text = printable(&format!("{text:.LONGEST_LINE$}{cut}"));
    format!("\"{}{ending}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}

pub(super) fn flow(
    module: &Module,
    functions: &[Function],
    places: &mut Places,
    options: &InspectOptions,
) -> String {
    let mut text = format!("digraph flow {{\n{STYLE}");
    for function in functions.iter().filter(|function| options.selects(module.symbol_name(function.symbol))) {
        let id = function.symbol.as_u32();
        let node = |block: Block| format!("f{id}b{}", block.as_u32());
        text += &format!(
            "  subgraph cluster{id} {{\n    label={};\n",
            quoted(&symbol_name(module, function.symbol), "")
        );
        let mut labels: Vec<Vec<String>> = Vec::new();
        for (subject, line, note) in annotated(module, function, places) {
            let line = if note.is_empty() { line } else { format!("{}  ; {note}", line.trim()) };
            match (subject, labels.last_mut()) {
                (Subject::Block(_), _) => labels.push(Vec::from([quoted(&line, "\\l")])),
                (Subject::Instruction(_), Some(label)) => label.push(quoted(line.trim(), "\\l")),
                _ => {}
            }
        }
        for (&block, label) in function.order.iter().zip(labels) {
            text += &format!("    {} [label={}];\n", node(block), label.join(" +\n      "));
            for (target, conditions) in exits(function, block) {
                text += &format!(
                    "    {} -> {} [label={}];\n",
                    node(block),
                    node(target),
                    quoted(&conditions.join(", "), "")
                );
            }
        }
        text += "  }\n";
    }
    text + "}\n"
}

/// Where a block leads, and when.
fn exits(function: &Function, block: Block) -> Vec<(Block, Vec<String>)> {
    let condition = |index: usize| match function.last(block).map(|last| *function.inst(last)) {
        Some(Inst::Branch { .. }) => Some(["yes", "no"][index].into()),
        Some(Inst::Switch(..)) if index == 0 => Some("default".into()),
        Some(Inst::Switch(_, table)) => Some(match function.jump_tables[table].cases[index - 1] {
            case if case.low == case.high => format!("{}", case.low),
            case => format!("{} to {}", case.low, case.high),
        }),
        _ => None,
    };
    let mut edges = Vec::from_iter(function.successors(block).iter().copied().zip(0..));
    edges.sort_compactly();
    let exit = |edges: &[(Block, usize)]| {
        (edges[0].0, edges.iter().filter_map(|(_, index)| condition(*index)).collect())
    };
    edges.chunk_by(|first, second| first.0 == second.0).map(exit).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    Calls(SymbolId),
    /// Takes a function's address, or names a table that leads to one.
    Names(SymbolId),
    CallsThroughPointer,
}

fn links(function: &Function) -> Vec<Link> {
    let mut links = Vec::new();
    for value in function.order.iter().flat_map(|block| function.insts(*block)) {
        for (index, &operand) in function.operands(value).iter().enumerate() {
            let is_callee = index == 0 && matches!(function.inst(value), Inst::Call { .. });
            let link = match *function.inst(operand) {
                Inst::SymbolAddress(symbol) if is_callee => Link::Calls(symbol),
                Inst::SymbolAddress(symbol) => Link::Names(symbol),
                _ if is_callee => Link::CallsThroughPointer,
                _ => continue,
            };
            links.push(link);
        }
    }
    links
}

/// With `--only`, what those functions lead to.
pub(super) fn calls(
    module: &Module,
    functions: &[Function],
    places: &mut Places,
    options: &InspectOptions,
) -> String {
    let is_function = |id: SymbolId| module.symbols.get(id).is_some_and(|it| it.kind == SymbolKind::Function);
    let mut graph: HashMap<SymbolId, _> = functions.iter().map(|it| (it.symbol, links(it))).collect();
    for (id, symbol) in &module.symbols {
        let named = match &symbol.definition {
            Definition::Data(data) => data.references.iter().map(|reference| reference.symbol).collect(),
            Definition::Alias(target) => Vec::from([*target]),
            Definition::None | Definition::Function => Vec::new(),
        };
        for target in named.into_iter().filter(|target| is_function(*target)) {
            graph.entry(id).or_default().push(Link::Names(target));
        }
    }
    let is_root = |id: &SymbolId| graph.contains_key(id) && options.selects(module.symbol_name(*id));
    let mut pending = Vec::from_iter(module.symbols.keys().rev().filter(is_root));
    let (mut text, mut drawn) = (format!("digraph calls {{\n  rankdir=LR;\n{STYLE}"), HashSet::default());
    while let Some(id) = pending.pop() {
        if !drawn.insert(id) {
            continue;
        }
        let (node, name) = (id.as_u32(), symbol_name(module, id));
        let Some(mut links) = graph.get(&id).cloned() else {
            text += &format!("  s{node} [label={}, style=dashed];\n", quoted(&name, ""));
            continue;
        };
        let place = places.full(module.symbols[id].position);
        let shape = if is_function(id) { "" } else { ", shape=folder" };
        text += &format!("  s{node} [label={} + {}{shape}];\n", quoted(&name, "\\n"), quoted(&place, ""));
        links.sort_compactly();
        for equal in links.chunk_by(Link::eq) {
            let (link, count) = (equal[0], equal.len());
            let label = if count > 1 { format!("label=\"{count} calls\"") } else { String::new() };
            let (target, attributes) = match link {
                Link::Calls(target) => (target, label.as_str()),
                Link::Names(target) if is_function(target) || graph.contains_key(&target) => {
                    (target, "style=dotted")
                }
                Link::Names(_) => continue,
                Link::CallsThroughPointer => {
                    text += &format!(
                        "  p{node} [label=\"through a pointer\", shape=plain];\n  s{node} -> p{node} [{label}];\n"
                    );
                    continue;
                }
            };
            text += &format!("  s{node} -> s{} [{attributes}];\n", target.as_u32());
            pending.push(target);
        }
    }
    text + "}\n"
}
