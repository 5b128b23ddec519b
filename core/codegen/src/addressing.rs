//! How code reaches a symbol when either may be loaded anywhere.
//!
//! Code counts from itself to what is sure to lie in its own module, and loads the address of anything else from a
//! slot that the loader fills. The slot is always right, so it also serves where the unit has not said yet whether
//! it defines the symbol; a linker turns the load back into the address.

use embcc_ir::{Definition, Linkage, Module, Symbol, SymbolFlags, SymbolId, ThreadModel, Visibility};
use embcc_targets::{ObjectFormat, Placement};

/// What decides how symbols are reached.
#[derive(Clone, Copy, Debug, Default)]
pub struct Addressing {
    /// Where the code may come to lie.
    pub placement: Placement,
    /// Whose linker and loader it will meet.
    pub format: ObjectFormat,
    /// Whether even a program at a fixed address may use shared libraries.
    pub meets_libraries: bool,
    /// `-fno-plt`.
    pub no_stubs: bool,
    /// `-ftls-model`.
    pub thread_model: ThreadModel,
}

/// How a call reaches a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// By a plain call, which the linker may still lead through a stub.
    Direct,
    /// By a call that must go through the PLT, even if the function stands next to it.
    Stub,
    /// Through the slot that holds its address.
    Slot,
}

/// Whether this object is sure to hold its code or its bytes.
fn is_emitted(symbol: &Symbol) -> bool {
    symbol.is_defined() && !matches!(symbol.linkage, Linkage::InlineOnly | Linkage::Common)
}

/// Whether its slot is in the table of what a program takes from DLLs.
pub(crate) fn is_imported(symbol: &Symbol) -> bool {
    symbol.flags.contains(SymbolFlags::IMPORTED) && !is_emitted(symbol) && symbol.linkage != Linkage::Common
}

impl Addressing {
    /// Whether no instruction, and no read-only data, may hold an address.
    #[inline]
    pub fn is_position_independent(&self) -> bool {
        self.placement != Placement::Fixed
    }

    /// Whether the symbol is sure to be defined in the module that this unit is linked into.
    fn binds_locally(&self, symbol: &Symbol) -> bool {
        let (is_emitted, is_weak) = (is_emitted(symbol), symbol.linkage == Linkage::Weak);
        let is_private = symbol.visibility != Visibility::Default;
        match self.format {
            _ if symbol.flags.contains(SymbolFlags::INDIRECT) => false,
            _ if symbol.linkage == Linkage::Internal => true,
            // A weak symbol may have no address at all.
            _ if is_weak && !is_emitted => false,
            ObjectFormat::Elf => is_private || is_emitted && self.placement != Placement::Shared,
            // The loader picks one of the weak definitions of all modules.
            ObjectFormat::MachO => is_emitted && (!is_weak || is_private),
            ObjectFormat::Coff => is_emitted,
        }
    }

    /// Whether the address of a function or an object must be loaded from a slot, such as one of the GOT.
    #[inline]
    pub fn needs_slot(&self, module: &Module, id: SymbolId) -> bool {
        self.is_position_independent()
            && module.symbols.get(id).is_none_or(|symbol| {
                // A program may give a library's protected symbol another address, by a copy or a stub.
                !self.binds_locally(symbol)
                    || self.placement == Placement::Shared
                        && symbol.visibility == Visibility::Protected
                        && symbol.linkage != Linkage::Internal
            })
    }

    /// How to call one of the module's functions or a routine of the runtime.
    #[inline]
    pub fn route(&self, module: &Module, id: SymbolId) -> Route {
        if !self.is_position_independent() {
            return Route::Direct;
        }
        let symbol = module.symbols.get(id);
        let is_weak = symbol.is_some_and(|symbol| symbol.linkage == Linkage::Weak);
        match self.format {
            // Given our text, Clang's assembler would settle a call to a weak neighbour by itself.
            ObjectFormat::MachO if is_weak => Route::Slot,
            _ if symbol.is_some_and(|symbol| self.binds_locally(symbol) || self.calls_own_copy(symbol)) => {
                Route::Direct
            }
            // No call reaches address 0 from where Windows puts a program.
            ObjectFormat::Coff if is_weak || symbol.is_some_and(is_imported) => Route::Slot,
            ObjectFormat::MachO | ObjectFormat::Coff => Route::Direct,
            ObjectFormat::Elf if self.no_stubs => Route::Slot,
            ObjectFormat::Elf => Route::Stub,
        }
    }

    /// Whether calls go to this unit's definition, by a private name, even if the public name is preempted.
    pub(crate) fn calls_own_copy(&self, symbol: &Symbol) -> bool {
        self.placement == Placement::Shared
            && matches!(symbol.definition, Definition::Function)
            && (symbol.linkage, symbol.visibility) == (Linkage::External, Visibility::Default)
            && !symbol.flags.contains(SymbolFlags::INTERPOSABLE)
    }

    /// How to find a thread-local object. Only ELF has more ways than a call.
    #[inline]
    pub fn thread_model(&self, module: &Module, id: SymbolId) -> ThreadModel {
        let symbol = &module.symbols[id];
        let safe = match self.placement {
            _ if self.format != ObjectFormat::Elf => return ThreadModel::Dynamic,
            Placement::Fixed if !self.meets_libraries => ThreadModel::LocalExec,
            Placement::Fixed | Placement::Movable if self.binds_locally(symbol) => ThreadModel::LocalExec,
            Placement::Fixed | Placement::Movable => ThreadModel::InitialExec,
            Placement::Shared => ThreadModel::Dynamic,
        };
        safe.max(self.thread_model).max(symbol.thread_model)
    }
}
