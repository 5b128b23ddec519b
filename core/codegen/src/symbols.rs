//! The assembler's symbols for a module's, and for the constants that code reads from memory.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use embcc_asm::{Binding, ObjectFormat, Stream, Symbol};
use embcc_base::HashMap;
use embcc_ir::{Linkage, Module, SymbolFlags, SymbolId, SymbolKind, Visibility};

use crate::legalize::Routine;

/// A constant of 4, 8 or 16 bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Literal {
    pub size: u8,
    pub bits: u128,
}

pub(crate) const SLOT_PREFIX: &[u8] = b".refptr.";

/// A symbol's name in Mach-O or COFF. There that of a thread-local object leads to its descriptor.
pub(crate) fn platform_name(module: &Module, id: SymbolId, format: ObjectFormat) -> Vec<u8> {
    match module.symbol_name(id) {
        [embcc_ir::Symbol::UNPREFIXED, name @ ..] => name.into(),
        name if (format, module.symbols[id].kind) == (ObjectFormat::Coff, SymbolKind::ThreadLocal) => {
            [b"__emutls_v.", name].concat()
        }
        name => [format.symbol_prefix(), name].concat(),
    }
}

#[derive(Default)]
pub(crate) struct Symbols {
    of_module: SecondaryMap<SymbolId, PackedOption<Symbol>>,
    declared: SecondaryMap<SymbolId, Option<(Linkage, Visibility)>>,
    private_names: SecondaryMap<SymbolId, PackedOption<Symbol>>,
    of_literal: HashMap<Literal, Symbol>,
    of_address: SecondaryMap<SymbolId, PackedOption<Symbol>>,
    /// The symbols whose addresses have a slot in this object, in the order they were first needed.
    pub address_slots: Vec<SymbolId>,
    /// In the order they were first needed.
    pub literals: Vec<(Literal, Symbol)>,
}

impl Symbols {
    #[inline]
    pub fn get(&mut self, module: &Module, stream: &mut Stream, id: SymbolId) -> Symbol {
        self.known(id).unwrap_or_else(|| self.make(module, stream, id))
    }

    /// The symbol for `id`, if anything written so far has referred to it.
    #[inline]
    fn known(&self, id: SymbolId) -> Option<Symbol> {
        self.of_module[id].expand()
    }

    /// The symbol for a routine, or for one of the module's that has a name and has been referred to.
    #[inline]
    pub fn named_in_code(&mut self, module: &Module, stream: &mut Stream, id: SymbolId) -> Option<Symbol> {
        match module.symbols.get(id) {
            Some(symbol) => symbol.name.and(self.known(id)),
            None => Routine::from_symbol(id).map(|_| self.make(module, stream, id)),
        }
    }

    fn make(&mut self, module: &Module, stream: &mut Stream, id: SymbolId) -> Symbol {
        let format = stream.format.container;
        if let Some(routine) = Routine::from_symbol(id) {
            return stream.symbol(&[format.symbol_prefix(), routine.name().as_bytes()].concat());
        }
        let symbol = match module.symbols[id].name {
            Some(name) if format == ObjectFormat::Elf => stream.symbol(module.names.bytes(name)),
            Some(_) => stream.symbol(&platform_name(module, id, format)),
            None => stream.new_label(),
        };
        self.of_module[id] = symbol.into();
        symbol
    }

    /// The slot that holds a symbol's address in COFF, which has no GOT: the linker's for an import, and else one
    /// that MinGW's start-up code mends if the symbol turns out to be in a DLL.
    pub fn address_slot(&mut self, module: &Module, stream: &mut Stream, id: SymbolId) -> Symbol {
        self.of_address[id].expand().unwrap_or_else(|| {
            let is_imported = crate::addressing::is_imported(&module.symbols[id]);
            let prefix = if is_imported { b"__imp_" } else { SLOT_PREFIX };
            let slot = stream.symbol(&[prefix, &platform_name(module, id, ObjectFormat::Coff)].concat());
            self.address_slots.extend((!is_imported).then_some(id));
            self.of_address[id] = slot.into();
            slot
        })
    }

    /// A local alias of a public symbol.
    pub fn private_name(&mut self, module: &Module, stream: &mut Stream, id: SymbolId) -> Symbol {
        self.private_names[id].expand().unwrap_or_else(|| {
            let public = self.get(module, stream, id);
            let private = stream.symbol(&[module.symbol_name(id), b".localalias"].concat());
            stream.define_alias(private, public.into());
            self.private_names[id] = private.into();
            private
        })
    }

    pub fn literal(&mut self, stream: &mut Stream, literal: Literal) -> Symbol {
        *self.of_literal.entry(literal).or_insert_with(|| {
            let symbol = stream.new_label();
            self.literals.push((literal, symbol));
            symbol
        })
    }

    /// Gives a symbol that is in use its linkage, or the new one if a later declaration has changed it.
    pub fn declare(&mut self, module: &Module, stream: &mut Stream, id: SymbolId) {
        let declared = &module.symbols[id];
        let Some(symbol) = self.known(id).filter(|_| declared.name.is_some()) else { return };
        let linkage = Some((declared.linkage, declared.visibility));
        if core::mem::replace(&mut self.declared[id], linkage) == linkage {
            return;
        }
        let is_defined = declared.is_defined() && declared.linkage != Linkage::InlineOnly;
        match declared.linkage {
            Linkage::External if is_defined => stream.set_binding(symbol, Binding::Global),
            Linkage::Weak => stream.set_binding(symbol, Binding::Weak),
            _ => {}
        }
        match declared.visibility {
            Visibility::Default => {}
            Visibility::Internal => stream.set_visibility(symbol, embcc_asm::Visibility::Internal),
            Visibility::Hidden => stream.set_visibility(symbol, embcc_asm::Visibility::Hidden),
            Visibility::Protected => stream.set_visibility(symbol, embcc_asm::Visibility::Protected),
        }
        match declared.kind {
            SymbolKind::Function if declared.flags.contains(SymbolFlags::INDIRECT) => {
                stream.set_kind(symbol, embcc_asm::SymbolKind::IndirectFunction)
            }
            SymbolKind::Function if is_defined => stream.set_kind(symbol, embcc_asm::SymbolKind::Function),
            SymbolKind::Data | SymbolKind::ThreadLocal if is_defined => {
                stream.set_kind(symbol, embcc_asm::SymbolKind::Data)
            }
            _ => {}
        }
    }
}
