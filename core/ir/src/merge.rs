//! Joins the IR of several units into one, so that the optimizer sees a whole program.
//!
//! The linker has already chosen among definitions, so each public name has one at most. Definitions are numbered
//! first, which keeps constructors and data in the order of the units. Declarations then meet them by name, and
//! everything that holds an id is renumbered.

use alloc::format;
use alloc::vec::Vec;

use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_base::{HashMap, HashSet, Interner, Name, Position};
use serde::{Deserialize, Serialize};

use crate::{
    Content, Definition, Function, Inst, Linkage, Module, Note, Source, SourceSymbol, SourceType,
    SourceTypeData, Symbol, SymbolId, SymbolKind,
};

/// A module with the bodies of its functions.
#[derive(Clone, Serialize, Deserialize)]
pub struct WholeUnit {
    /// Its symbols and data.
    pub module: Module,
    /// In source order.
    pub functions: Vec<Function>,
}

impl WholeUnit {
    /// Replaces every source position.
    pub fn map_positions(&mut self, mut map: impl FnMut(Position) -> Position) {
        let mut update = |position: &mut Position| *position = map(*position);
        self.module.symbols.values_mut().for_each(|symbol| update(&mut symbol.position));
        for function in &mut self.functions {
            let calls = function.scopes.values_mut().filter_map(|scope| scope.inlined.as_mut());
            calls.for_each(|call| update(&mut call.position));
            function.variables.values_mut().for_each(|variable| update(&mut variable.origin.position));
            for note in function.notes.all_mut() {
                if let Note::Statement(origin) = note {
                    update(&mut origin.position);
                }
            }
            for value in function.values() {
                let mut origin = function.origin(value);
                update(&mut origin.position);
                function.set_origin(value, origin);
            }
        }
    }

    /// Makes declarations of symbols that another definition has beaten. What they were defined as stays, without a
    /// name, for the aliases that mean just that code or data.
    pub fn withdraw(&mut self, beaten: &[SymbolId]) {
        let symbols = &mut self.module.symbols;
        let mut heirs = HashMap::default();
        for &id in beaten {
            let definition = core::mem::replace(&mut symbols[id].definition, Definition::None);
            let Symbol { kind, flags, align, section, level, .. } = symbols[id];
            let flags = flags - crate::SymbolFlags::USED;
            let nameless = Symbol::new(None, kind, Linkage::Internal);
            heirs.insert(id, symbols.push(Symbol { flags, align, section, level, definition, ..nameless }));
            symbols[id] = Symbol::new(symbols[id].name, kind, Linkage::External);
        }
        let inherit = |id: &mut SymbolId| *id = heirs.get(id).copied().unwrap_or(*id);
        for symbol in symbols.values_mut() {
            if let Definition::Alias(target) = &mut symbol.definition {
                inherit(target);
            }
            if let SymbolKind::Label(owner) = &mut symbol.kind {
                inherit(owner);
            }
        }
        self.functions.iter_mut().for_each(|function| inherit(&mut function.symbol));
        self.module.source.symbols.iter_mut().for_each(|source| inherit(&mut source.symbol));
    }
}

/// One unit of `units`, of which there must be at least one. A public definition becomes internal unless
/// `is_exposed` holds for its name. No internal symbol keeps a name that `is_reserved`.
pub fn merge(
    units: Vec<WholeUnit>,
    is_exposed: &dyn Fn(&[u8]) -> bool,
    is_reserved: &dyn Fn(&[u8]) -> bool,
) -> WholeUnit {
    let module = Module::new(units[0].module.pointer, units[0].module.byte_order);
    let mut merger = Merger { module, public: HashMap::default() };
    let mut ids = Vec::from_iter(units.iter().map(|_| SecondaryMap::<SymbolId, Option<SymbolId>>::new()));
    for wants_definitions in [true, false] {
        for (WholeUnit { module, .. }, ids) in units.iter().zip(&mut ids) {
            let symbols =
                module.symbols.iter().filter(|(_, symbol)| symbol.is_defined() == wants_definitions);
            symbols.for_each(|(id, symbol)| ids[id] = Some(merger.place(symbol, &module.names)));
        }
    }
    let mut functions = Vec::new();
    for (unit, ids) in units.into_iter().zip(&ids) {
        let Module { names, symbols, source, reserved_registers, .. } = unit.module;
        merger.module.reserved_registers |= reserved_registers;
        merger.module.source.macros.extend(source.macros);
        let first_type = merger.module.source.types.len();
        let mut renumbering = Renumbering { ids, names: &names, first_type, module: &mut merger.module };
        symbols.into_iter().for_each(|(id, symbol)| renumbering.add_symbol(id, symbol));
        source.types.into_iter().for_each(|(_, ty)| renumbering.add_type(ty));
        source.symbols.into_iter().for_each(|symbol| renumbering.add_source_symbol(symbol));
        functions.extend(unit.functions.into_iter().map(|function| renumbering.function(function)));
    }
    merger.settle_linkage(is_exposed, is_reserved);
    WholeUnit { module: merger.module, functions }
}

struct Merger {
    module: Module,
    public: HashMap<Name, SymbolId>,
}

impl Merger {
    /// The id of a unit's symbol in the whole. Its definition comes later, once every symbol has an id.
    fn place(&mut self, symbol: &Symbol, names: &Interner) -> SymbolId {
        let Self { module, public } = self;
        let [name, section] =
            [symbol.name, symbol.section].map(|name| name.map(|name| module.names.intern(names.bytes(name))));
        let fresh = Symbol { name, section, definition: Definition::None, ..*symbol };
        let Some(name) = name.filter(|_| symbol.linkage != Linkage::Internal) else {
            return module.symbols.push(fresh);
        };
        let id = *public.entry(name).or_insert_with(|| module.symbols.push(fresh));
        let known = &mut module.symbols[id];
        if known.linkage == Linkage::Weak && symbol.linkage != Linkage::Weak {
            known.linkage = Linkage::External;
        }
        id
    }

    /// Nothing can replace a definition any more, and only internal symbols need new names.
    fn settle_linkage(&mut self, is_exposed: &dyn Fn(&[u8]) -> bool, is_reserved: &dyn Fn(&[u8]) -> bool) {
        let Module { names, symbols, .. } = &mut self.module;
        let mut taken: HashSet<Name> = self.public.keys().copied().collect();
        let mut serial = 0_u32;
        for symbol in
            symbols.values_mut().filter(|symbol| symbol.is_defined() && symbol.linkage != Linkage::Common)
        {
            let Some(name) = symbol.name else { continue };
            let was_public = symbol.linkage != Linkage::Internal;
            if was_public && is_exposed(names.bytes(name)) {
                symbol.linkage = Linkage::External;
                continue;
            }
            symbol.linkage = Linkage::Internal;
            symbol.flags -= crate::SymbolFlags::INTERPOSABLE;
            let mut is_free = !is_reserved(names.bytes(name)) && (was_public || taken.insert(name));
            while !is_free {
                serial += 1;
                let numbered = names.intern(&[names.bytes(name), format!(".{serial}").as_bytes()].concat());
                (symbol.name, is_free) = (Some(numbered), taken.insert(numbered));
            }
        }
    }
}

/// Carries the parts of one unit into the whole.
struct Renumbering<'a> {
    ids: &'a SecondaryMap<SymbolId, Option<SymbolId>>,
    names: &'a Interner,
    first_type: usize,
    module: &'a mut Module,
}

impl Renumbering<'_> {
    fn symbol(&self, id: &mut SymbolId) {
        *id = self.ids[*id].expect("every symbol has been placed");
    }

    fn name(&mut self, name: &mut Name) {
        *name = self.module.names.intern(self.names.bytes(*name));
    }

    fn source_type(&self, ty: &mut Option<SourceType>) {
        *ty = ty.map(|ty| SourceType::new(self.first_type + ty.index()));
    }

    fn add_symbol(&mut self, mut id: SymbolId, Symbol { mut kind, mut definition, flags, .. }: Symbol) {
        self.symbol(&mut id);
        match &mut definition {
            Definition::Alias(target) => self.symbol(target),
            Definition::Data(data) => data.references.iter_mut().for_each(|reference| {
                [&mut reference.symbol].into_iter().chain(&mut reference.minus).for_each(|id| self.symbol(id))
            }),
            Definition::Function | Definition::None => {}
        }
        if let SymbolKind::Label(owner) = &mut kind {
            self.symbol(owner);
            self.module.symbols[id].kind = kind;
        }
        let merged = &mut self.module.symbols[id];
        match definition {
            // Only what every declaration says of a symbol from outside is true.
            Definition::None if !merged.is_defined() && merged.linkage != Linkage::Internal => {
                merged.flags &= flags
            }
            Definition::None => {}
            _ => (merged.definition, merged.flags) = (definition, flags),
        }
    }

    fn add_type(&mut self, mut data: SourceTypeData) {
        use SourceTypeData::*;
        let (mut names, mut types): (Vec<&mut Name>, Vec<&mut Option<SourceType>>) = Default::default();
        match &mut data {
            Base(name, ..) => names.push(name),
            Pointer(ty) | Qualified(_, ty) | Array(ty, _) | Vector(ty, _) => types.push(ty),
            Alias(name, ty) => (names, types) = ([name].into(), [ty].into()),
            Record { name, members, .. } => {
                names.extend(name);
                for member in members {
                    names.extend(&mut member.name);
                    types.push(&mut member.ty);
                }
            }
            Enumeration { name, underlying, values, .. } => {
                names.extend(name.iter_mut().chain(values.iter_mut().map(|(name, _)| name)));
                types.push(underlying);
            }
            Function { result, parameters, .. } => {
                types.extend(parameters.iter_mut().flatten().chain([result]))
            }
        }
        names.into_iter().for_each(|name| self.name(name));
        types.into_iter().for_each(|ty| self.source_type(ty));
        self.module.source.types.push(data);
    }

    fn add_source_symbol(&mut self, mut source: SourceSymbol) {
        [&mut source.symbol].into_iter().chain(&mut source.owner).for_each(|id| self.symbol(id));
        self.name(&mut source.name);
        self.source_type(&mut source.ty);
        self.module.source.symbols.push(source);
    }

    fn function(&mut self, mut function: Function) -> Function {
        self.symbol(&mut function.symbol);
        function.labels.iter_mut().for_each(|(label, _)| self.symbol(label));
        let calls = function.scopes.values_mut().filter_map(|scope| scope.inlined.as_mut());
        calls.for_each(|call| self.symbol(&mut call.callee));
        for variable in function.variables.values_mut() {
            self.name(&mut variable.name);
            self.source_type(&mut variable.ty);
            self.source_type(&mut variable.measures);
        }
        for note in function.notes.all_mut() {
            if let Note::Binding(_, Content { source: Source::Symbol(id), .. }) = note {
                self.symbol(id);
            }
        }
        for value in function.values() {
            if let Inst::SymbolAddress(id) | Inst::ThreadLocalAddress(id) = function.inst_mut(value) {
                self.symbol(id);
            }
        }
        function.index_leaves();
        function
    }
}
