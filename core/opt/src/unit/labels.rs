//! Inlining a function that takes the address of a label, as code that logs its own address does.
//!
//! Each copy needs symbols of its own for its labels. Functions are optimized in parallel and cannot add to
//! the module, so those symbols are set aside beforehand.

use alloc::vec::Vec;

use embcc_ir::{Definition, Linkage, Module, Symbol, SymbolFlags, SymbolId, SymbolKind};

use super::summary::Bodies;
use crate::analysis::Inspect;

/// Static data cannot follow a label into each copy, so the function that has such a label is never inlined.
pub(super) fn pin_those_in_data(module: &mut Module) {
    let references = module.symbols.values().flat_map(|symbol| match &symbol.definition {
        Definition::Data(data) => &data.references[..],
        _ => &[],
    });
    let owner = |symbol: SymbolId| {
        if let SymbolKind::Label(owner) = module.symbols[symbol].kind { Some(owner) } else { None }
    };
    let owners: Vec<SymbolId> = references.filter_map(|reference| owner(reference.symbol)).collect();
    owners.into_iter().for_each(|owner| module.symbols[owner].flags |= SymbolFlags::NO_INLINE);
}

/// Adds a symbol for each label of the callee at each direct call in `caller`, and gives the range of their ids.
pub(super) fn set_aside(module: &mut Module, bodies: &Bodies, caller: SymbolId) -> (u32, u32) {
    let first = module.symbols.len() as u32;
    let callees = bodies[caller]
        .iter()
        .flat_map(|function| function.placed().filter_map(|call| function.direct_callee(call)));
    let inlinable = callees.filter(|callee| !module.symbols[*callee].flags.contains(SymbolFlags::NO_INLINE));
    let count: usize =
        inlinable.filter_map(|callee| bodies[callee].as_ref()).map(|callee| callee.labels.len()).sum();
    let label = Symbol {
        flags: SymbolFlags::DISCARDABLE,
        ..Symbol::new(None, SymbolKind::Label(caller), Linkage::Internal)
    };
    (0..count).for_each(|_| _ = module.symbols.push(label.clone()));
    (first, module.symbols.len() as u32)
}
