//! Prints symbols and their data. Whatever has its default value is left out.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

use cranelift_entity::{EntitySet, SecondaryMap};
use embcc_base::{ByteOrder, Position};

use super::keywords::Keyword;
use super::lexer::is_word_byte;
use super::print_function::print_with_remark;
use crate::{
    Align, Data, Definition, Function, Inst, Linkage, Module, Scope, SymbolId, SymbolKind, Type, Visibility,
};

/// How much is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// What decides the code.
    Code,
    /// Also positions, scopes and the names of variables.
    Origins,
}

/// The text of one function.
pub fn print_function(module: &Module, function: &Function, detail: Detail) -> String {
    print_with_remark(module, function, detail, None)
}

/// The text of a unit. A function that is defined but not among `functions` is left out, and so is an internal symbol
/// that has no definition and that nothing refers to.
pub fn print_module(module: &Module, functions: &[Function], detail: Detail) -> String {
    print_module_with(module, functions, detail, &mut |function| print_function(module, function, detail))
}

/// The same, with the text that `body` gives for each function.
pub fn print_module_with(
    module: &Module,
    functions: &[Function],
    detail: Detail,
    body: &mut dyn FnMut(&Function) -> String,
) -> String {
    let mut text = String::new();
    _ = write_module(&mut text, module, functions, detail, body);
    text
}

/// The symbols that the text of a unit's code and data names.
fn mentioned(
    module: &Module,
    bodies: &SecondaryMap<SymbolId, Option<&Function>>,
    detail: Detail,
) -> EntitySet<SymbolId> {
    let mut named = Vec::new();
    for function in bodies.values().flatten() {
        let insts = function.all_insts();
        let values = insts.flat_map(|value| function.operands(value).iter().copied().chain([value]));
        named.extend(values.filter_map(|value| match *function.inst(value) {
            Inst::SymbolAddress(symbol) | Inst::ThreadLocalAddress(symbol) => Some(symbol),
            _ => None,
        }));
        named.extend(function.labels.iter().map(|(label, _)| *label));
        if shows_scopes(function, detail) {
            named.extend(function.scopes.values().filter_map(|scope| Some(scope.inlined?.callee)));
        }
    }
    for (_, symbol) in module.symbols.iter().filter(|(id, _)| bodies[*id].is_none()) {
        match &symbol.definition {
            Definition::Alias(target) => named.push(*target),
            Definition::Data(data) => named.extend(
                data.references
                    .iter()
                    .flat_map(|reference| reference.minus.into_iter().chain([reference.symbol])),
            ),
            Definition::None | Definition::Function => {}
        }
        if let SymbolKind::Label(owner) = symbol.kind {
            named.push(owner);
        }
    }
    let mut set = EntitySet::new();
    set.extend(named.into_iter().filter(|id| module.symbols.is_valid(*id)));
    set
}

/// Scopes decide the code only where slots lie in them.
pub(super) fn shows_scopes(function: &Function, detail: Detail) -> bool {
    detail == Detail::Origins || function.slots.values().any(|slot| slot.scope != Scope::ROOT)
}

fn write_module(
    out: &mut dyn Write,
    module: &Module,
    functions: &[Function],
    detail: Detail,
    body: &mut dyn FnMut(&Function) -> String,
) -> fmt::Result {
    if module.pointer != Type::I64 || module.byte_order != ByteOrder::Little {
        let order = if module.byte_order == ByteOrder::Big { " big_endian" } else { "" };
        writeln!(out, "pointer {}{order}", module.pointer.word())?;
    }
    let mut bodies = SecondaryMap::new();
    functions.iter().for_each(|function| bodies[function.symbol] = Some(function));
    let mentioned = mentioned(module, &bodies, detail);
    // Whether the last item was a body, which blank lines set apart.
    let mut last_was_body = None;
    for (id, symbol) in &module.symbols {
        let is_label = matches!(symbol.kind, SymbolKind::Label(_));
        match (bodies[id], &symbol.definition) {
            (Some(function), _) => {
                let before = last_was_body.replace(true).map_or("", |_| "\n");
                write!(out, "{before}{}", body(function))?;
            }
            (None, Definition::Function) if !is_label => {}
            (None, Definition::None)
                if symbol.linkage == Linkage::Internal && !is_label && !mentioned.contains(id) => {}
            _ => {
                if last_was_body.replace(false) == Some(true) {
                    writeln!(out)?;
                }
                write_symbol(out, module, id, detail)?;
            }
        }
    }
    for assembly in &module.assembly {
        writeln!(out, "asm {}{}", quoted(&assembly.text), position(assembly.position, detail))?;
    }
    Ok(())
}

fn write_symbol(out: &mut dyn Write, module: &Module, id: SymbolId, detail: Detail) -> fmt::Result {
    let name = symbol(module, id);
    match module.symbols[id].kind {
        SymbolKind::Function => write!(out, "function {name}")?,
        SymbolKind::Data => write!(out, "data {name}")?,
        SymbolKind::ThreadLocal => write!(out, "thread_local {name}")?,
        SymbolKind::Label(owner) => write!(out, "label {name} of {}", symbol(module, owner))?,
    }
    write_attributes(out, module, id, detail)?;
    match &module.symbols[id].definition {
        Definition::None | Definition::Function => {}
        Definition::Alias(target) => write!(out, " = {}", symbol(module, *target))?,
        Definition::Data(data) => write_data(out, module, data)?,
    }
    writeln!(out)
}

fn write_data(out: &mut dyn Write, module: &Module, data: &Data) -> fmt::Result {
    write!(out, " size {}", data.size)?;
    if !data.bytes.is_empty() {
        write!(out, " {}", quoted(&data.bytes))?;
    }
    for reference in &data.references {
        write!(
            out,
            ", {}: {}{}",
            reference.offset,
            symbol(module, reference.symbol),
            offset(reference.addend)
        )?;
        if let Some(minus) = reference.minus {
            write!(out, " minus {}", symbol(module, minus))?;
        }
        if u32::from(reference.size) != module.pointer.bytes() {
            write!(out, " size {}", reference.size)?;
        }
    }
    Ok(())
}

pub(super) fn write_attributes(
    out: &mut dyn Write,
    module: &Module,
    id: SymbolId,
    detail: Detail,
) -> fmt::Result {
    let symbol = &module.symbols[id];
    if symbol.linkage != Linkage::External {
        write!(out, " {}", symbol.linkage.word())?;
    }
    if symbol.visibility != Visibility::Default {
        write!(out, " visibility {}", symbol.visibility.word())?;
    }
    if symbol.thread_model != Default::default() {
        write!(out, " model {}", symbol.thread_model.word())?;
    }
    for (name, _) in symbol.flags.iter_names() {
        write!(out, " {}", name.to_ascii_lowercase())?;
    }
    if symbol.align != Align::BYTE {
        write!(out, " align {}", symbol.align.bytes())?;
    }
    if let Some(section) = symbol.section {
        write!(out, " section {}", quoted(module.names.bytes(section)))?;
    }
    for (word, priority) in [("constructor", symbol.constructor), ("destructor", symbol.destructor)] {
        priority.map_or(Ok(()), |priority| write!(out, " {word} {priority}"))?;
    }
    symbol.level.map_or(Ok(()), |level| write!(out, " optimize {}", level.word()))?;
    write!(out, "{}", position(symbol.position, detail))
}

/// `@name`, or `@number` for a symbol without one.
pub(super) fn symbol(module: &Module, id: SymbolId) -> impl fmt::Display {
    fmt::from_fn(move |out| match module.symbols.get(id).and_then(|symbol| symbol.name) {
        None => write!(out, "@{}", id.as_u32()),
        Some(name) => match module.names.bytes(name) {
            name @ [first, ..] if !first.is_ascii_digit() && name.iter().copied().all(is_word_byte) => {
                write!(out, "@{}", name.escape_ascii())
            }
            name => write!(out, "@{}", quoted(name)),
        },
    })
}

pub(super) fn quoted(bytes: &[u8]) -> impl fmt::Display {
    fmt::from_fn(move |out| write!(out, "\"{}\"", bytes.escape_ascii()))
}

pub(super) fn offset(offset: i64) -> impl fmt::Display {
    fmt::from_fn(move |out| match offset {
        0 => Ok(()),
        1.. => write!(out, " + {offset}"),
        _ => write!(out, " - {}", offset.unsigned_abs()),
    })
}

pub(super) fn position(position: Position, detail: Detail) -> impl fmt::Display {
    let is_shown = detail == Detail::Origins && position != Position::NONE;
    fmt::from_fn(move |out| if is_shown { write!(out, " at {}", position.0) } else { Ok(()) })
}
