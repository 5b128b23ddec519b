//! avr-libc's start-up code readies memory and runs constructors only if an object names the routines that do so.

use alloc::vec::Vec;

use embcc_ir::{Definition, Module, Symbol, SymbolFlags};
use embcc_targets::avr::{CLEAR_ZEROS, COPY_DATA};

pub(super) fn requests(module: &Module) -> Vec<&'static str> {
    let mut names = Vec::new();
    for symbol in module.symbols.values() {
        let is_function = matches!(symbol.definition, Definition::Function);
        let constructors = symbol.constructor.filter(|_| is_function).and(Some("__do_global_ctors"));
        let destructors = symbol.destructor.filter(|_| is_function).and(Some("__do_global_dtors"));
        for name in [readying(module, symbol), constructors, destructors].into_iter().flatten() {
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
    names
}

/// The routine that gives a variable its first value.
fn readying(module: &Module, symbol: &Symbol) -> Option<&'static str> {
    let Definition::Data(data) = &symbol.definition else { return None };
    match symbol.section.map(|name| module.names.bytes(name)) {
        Some(name) if name.starts_with(b".bss") => Some(CLEAR_ZEROS),
        Some(name) => (name.starts_with(b".data") || name.starts_with(b".rodata")).then_some(COPY_DATA),
        None if symbol.flags.contains(SymbolFlags::PROGRAM) => None,
        None if data.is_zero() && !symbol.flags.contains(SymbolFlags::READ_ONLY) => Some(CLEAR_ZEROS),
        None => Some(COPY_DATA),
    }
}
