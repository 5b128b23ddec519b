//! Which symbols the object file needs: those that other units can see, and all that they lead to.

use alloc::vec::Vec;

use cranelift_entity::EntitySet;
use embcc_base::OptLevel;
use embcc_ir::{Definition, Function, Inst, Linkage, Module, Symbol, SymbolFlags, SymbolId, SymbolKind};

use super::Bodies;

/// The symbols that a function names. Unless it is compact, it may no longer use some of them.
pub(super) fn references(function: &Function) -> impl Iterator<Item = SymbolId> {
    function.values().filter_map(|value| match *function.inst(value) {
        Inst::SymbolAddress(symbol) | Inst::ThreadLocalAddress(symbol) => Some(symbol),
        _ => None,
    })
}

/// The symbols that an object or an alias names.
pub(super) fn data_references(symbol: &Symbol) -> impl Iterator<Item = SymbolId> {
    let (references, target) = match &symbol.definition {
        Definition::Data(data) => (&data.references[..], None),
        Definition::Alias(target) => (&[][..], Some(*target)),
        _ => (&[][..], None),
    };
    references.iter().flat_map(|reference| [Some(reference.symbol), reference.minus]).flatten().chain(target)
}

/// Whether a symbol stays although nothing in the unit refers to it.
pub(super) fn is_root(symbol: &Symbol, level: OptLevel) -> bool {
    let is_pinned = symbol.flags.contains(SymbolFlags::USED)
        || symbol.constructor.is_some()
        || symbol.destructor.is_some();
    match symbol.linkage {
        _ if matches!(symbol.kind, SymbolKind::Label(_)) => false,
        Linkage::InlineOnly => false,
        Linkage::Internal => {
            is_pinned || level == OptLevel::None && !symbol.flags.contains(SymbolFlags::DISCARDABLE)
        }
        _ => true,
    }
}

/// The symbols that the roots and `seeds` lead to. Bodies that are only for inlining are followed on request.
pub(super) fn live_symbols(
    module: &Module,
    bodies: &Bodies,
    level: OptLevel,
    seeds: &EntitySet<SymbolId>,
    through_inline_only: bool,
) -> EntitySet<SymbolId> {
    let roots = module.symbols.iter().filter(|(id, symbol)| is_root(symbol, level) || seeds.contains(*id));
    let mut pending: Vec<SymbolId> = roots.map(|(id, _)| id).collect();
    let mut live = EntitySet::with_capacity(module.symbols.len());
    while let Some(id) = pending.pop() {
        let symbol = &module.symbols[id];
        if !live.insert(id) {
            continue;
        }
        pending.extend(data_references(symbol));
        if let SymbolKind::Label(owner) = symbol.kind {
            pending.push(owner);
        }
        if let Some(body) =
            bodies[id].as_ref().filter(|_| through_inline_only || symbol.linkage != Linkage::InlineOnly)
        {
            pending.extend(references(body));
        }
    }
    live
}

/// Drops the internal symbols that are not live, and leaves other units to define inline-only functions.
pub(super) fn drop_dead_symbols(module: &mut Module, live: &EntitySet<SymbolId>) {
    for (id, symbol) in &mut module.symbols {
        match symbol.linkage {
            Linkage::InlineOnly => {
                (symbol.linkage, symbol.definition) = (Linkage::External, Definition::None)
            }
            Linkage::Internal if !live.contains(id) => symbol.definition = Definition::None,
            _ => {}
        }
    }
}

/// An inline-only function whose labels stay in use must be emitted here after all, as a private copy.
pub(super) fn keep_owners_of_labels(module: &mut Module, live: &EntitySet<SymbolId>) -> bool {
    let mut has_changed = false;
    for id in module.symbols.keys().filter(|id| live.contains(*id)) {
        if let SymbolKind::Label(owner) = module.symbols[id].kind
            && module.symbols[owner].linkage == Linkage::InlineOnly
        {
            (module.symbols[owner].linkage, has_changed) = (Linkage::Internal, true);
        }
    }
    has_changed
}
