//! The module's symbols and data. A symbol is made when something first refers to it, so the thousands of
//! declarations in headers cost nothing here.

use alloc::format;
use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use embcc_base::{Context, HashMap, Interner, Name, SortCompactly};
use embcc_ir as ir;
use embcc_ir::{Align, Data, DataReference, Definition, Module, Symbol, SymbolFlags, SymbolId, SymbolKind};

use super::source_types::SourceTypes;
use crate::dialect::{Dialect, Inlining};
use crate::tree::LabelId;
use crate::types::Class;
use crate::unit::{
    AddressTarget, Global, GlobalFlags, GlobalId, Linkage, StaticData, StringId, Unit, Visibility,
};

pub(super) struct Symbols {
    pub module: Module,
    /// The globals that have a symbol, in the order that they got it.
    pub referenced: Vec<GlobalId>,
    /// The labels of the current function that have a symbol.
    pub labels: SecondaryMap<LabelId, PackedOption<SymbolId>>,
    /// What those labels belong to.
    pub current_function: PackedOption<SymbolId>,
    globals: SecondaryMap<GlobalId, PackedOption<SymbolId>>,
    strings: SecondaryMap<StringId, PackedOption<SymbolId>>,
    /// By the module's names: `asm` labels can give two declarations one symbol. Thread-local ones are
    /// kept apart, since their addresses are taken by another instruction.
    by_name: SecondaryMap<Name, [PackedOption<SymbolId>; 2]>,
    /// Numbers the names of static locals.
    local_count: u32,
    inlining: Inlining,
    /// That of the definitions that have none of their own.
    visibility: Visibility,
    allows_interposition: bool,
    /// What the object format puts before C's names.
    prefix: &'static [u8],
}

impl Symbols {
    pub fn new(
        module: Module,
        &Dialect { inlining, visibility, allows_interposition, object_format, .. }: &Dialect<'_>,
    ) -> Self {
        let (referenced, labels, current_function, globals, strings, by_name) = Default::default();
        Self {
            module,
            referenced,
            labels,
            current_function,
            globals,
            strings,
            by_name,
            local_count: 0,
            inlining,
            visibility,
            allows_interposition,
            prefix: object_format.symbol_prefix(),
        }
    }

    #[inline]
    pub fn global(&mut self, id: GlobalId, unit: &Unit, names: &Interner) -> SymbolId {
        self.globals[id].expand().unwrap_or_else(|| self.declare(id, unit, names))
    }

    fn declare(&mut self, id: GlobalId, unit: &Unit, names: &Interner) -> SymbolId {
        let global = &unit.globals[id];
        let is_per_thread = global.flags.contains(GlobalFlags::THREAD_LOCAL);
        let symbol = match global.symbol() {
            None => self.anonymous(SymbolKind::Data),
            Some(name) if global.linkage == Linkage::None && global.attributes.asm_name.is_none() => {
                self.local_count += 1;
                self.named(format!("{}.{}", names.text(name), self.local_count).as_bytes(), is_per_thread)
            }
            // An `asm` label is the whole name, and the code generator will add the prefix.
            Some(label)
                if global.attributes.asm_name.is_some()
                    && !global.flags.contains(GlobalFlags::WEAK_REFERENCE) =>
            {
                match names.bytes(label).strip_prefix(self.prefix) {
                    Some(name) => self.named(name, is_per_thread),
                    None => self.named(&[&[Symbol::UNPREFIXED], names.bytes(label)].concat(), is_per_thread),
                }
            }
            Some(name) => self.named(names.bytes(name), is_per_thread),
        };
        self.globals[id] = symbol.into();
        self.referenced.push(id);
        if !self.is_defined(symbol) {
            self.describe(symbol, global, unit, names);
        }
        if let Some((reason, is_error)) = global.attributes.complaint {
            self.module
                .forbidden
                .insert(symbol, ir::Forbidden { is_error, reason: names.text(reason).into() });
        }
        symbol
    }

    /// The symbol of this name; a function of another unit if nothing says otherwise.
    pub fn named(&mut self, name: &[u8], is_per_thread: bool) -> SymbolId {
        let name = self.module.names.intern(name);
        self.by_name[name][usize::from(is_per_thread)].expand().unwrap_or_else(|| {
            let symbol = self.module.symbols.push(Symbol::new(
                Some(name),
                SymbolKind::Function,
                ir::Linkage::External,
            ));
            self.by_name[name][usize::from(is_per_thread)] = symbol.into();
            symbol
        })
    }

    fn anonymous(&mut self, kind: SymbolKind) -> SymbolId {
        self.module.symbols.push(Symbol::new(None, kind, ir::Linkage::Internal))
    }

    fn is_defined(&self, symbol: SymbolId) -> bool {
        !matches!(self.module.symbols[symbol].definition, Definition::None)
    }

    pub fn string(&mut self, id: StringId, unit: &Unit, names: &Interner) -> SymbolId {
        self.strings[id].expand().unwrap_or_else(|| {
            let literal = unit.strings[id];
            let symbol =
                self.constant(names.bytes(literal.bytes).into(), Align::of(literal.element_size.into()));
            self.strings[id] = symbol.into();
            symbol
        })
    }

    /// Read-only bytes whose address has no meaning.
    pub fn constant(&mut self, bytes: Vec<u8>, align: Align) -> SymbolId {
        let id = self.anonymous(SymbolKind::Data);
        let symbol = &mut self.module.symbols[id];
        (symbol.flags, symbol.align) = (SymbolFlags::READ_ONLY | SymbolFlags::MERGEABLE, align);
        symbol.definition =
            Definition::Data(Data { size: bytes.len() as u64, bytes, references: Vec::new() });
        id
    }

    pub fn label(&mut self, id: LabelId) -> SymbolId {
        self.labels[id].expand().unwrap_or_else(|| {
            let symbol =
                self.anonymous(self.current_function.expand().map_or(SymbolKind::Data, SymbolKind::Label));
            self.labels[id] = symbol.into();
            symbol
        })
    }

    pub fn define(
        &mut self,
        id: GlobalId,
        definition: Definition,
        unit: &Unit,
        context: &mut Context,
    ) -> SymbolId {
        let (symbol, global) = (self.global(id, unit, &context.names), &unit.globals[id]);
        let old = &self.module.symbols[symbol];
        if self.is_defined(symbol) && old.linkage != ir::Linkage::InlineOnly {
            let name = self.module.symbol_name(symbol).escape_ascii();
            context.diagnostics.error(global.position, format!("symbol '{name}' is already defined"));
        }
        self.describe(symbol, global, unit, &context.names);
        self.module.symbols[symbol].definition = definition;
        symbol
    }

    pub fn define_object(&mut self, id: GlobalId, data: StaticData, unit: &Unit, context: &mut Context) {
        self.global(id, unit, &context.names);
        let references = data.relocations.iter().map(|relocation| {
            let (symbol, minus) = match relocation.target {
                AddressTarget::Global(id) => (self.global(id, unit, &context.names), None),
                AddressTarget::String(id) => (self.string(id, unit, &context.names), None),
                AddressTarget::Label(id) => (self.label(id), None),
                AddressTarget::LabelDifference(end, start) => (self.label(end), Some(self.label(start))),
            };
            DataReference {
                offset: relocation.offset,
                size: relocation.size,
                symbol,
                minus,
                addend: relocation.addend,
            }
        });
        let data = Data { size: data.size, references: references.collect(), bytes: data.bytes };
        self.define(id, Definition::Data(data), unit, context);
    }

    /// Defines every alias. Its target, and that of a weak reference, counts as referenced.
    pub fn declare_aliases(&mut self, unit: &Unit, context: &mut Context) {
        let mut by_symbol: Option<HashMap<Name, GlobalId>> = None;
        for (id, global) in &unit.globals {
            let is_weak_reference =
                global.flags.contains(GlobalFlags::WEAK_REFERENCE | GlobalFlags::REFERENCED);
            let weak_target = global.attributes.asm_name.filter(|_| is_weak_reference);
            let Some(name) = global.attributes.alias.or(weak_target) else { continue };
            let by_symbol = by_symbol.get_or_insert_with(|| {
                let defines = GlobalFlags::DEFINED | GlobalFlags::TENTATIVE;
                let is_target =
                    |global: &Global| global.linkage != Linkage::None && global.flags.intersects(defines);
                let targets = unit.globals.iter().filter(|(_, global)| is_target(global));
                targets.filter_map(|(id, global)| Some((global.symbol()?, id))).collect()
            });
            if is_weak_reference {
                by_symbol
                    .get(&name)
                    .into_iter()
                    .for_each(|target| _ = self.global(*target, unit, &context.names));
                continue;
            }
            // An alias of an alias names the same thing; a cycle has no end.
            let step = |global: &GlobalId| by_symbol.get(&unit.globals[*global].attributes.alias?).copied();
            let chain = || core::iter::successors(Some(id), step).take(by_symbol.len() + 1);
            let end = chain().last().unwrap_or(id);
            if unit.globals[end].attributes.alias.is_some() || unit.globals[end].is_inline_definition() {
                let message =
                    format!("the alias target '{}' is not defined in this unit", context.names.text(name));
                context.diagnostics.error(global.position, message);
            } else {
                let target = self.global(end, unit, &context.names);
                let alias = self.define(id, Definition::Alias(target), unit, context);
                if chain().any(|link| unit.globals[link].flags.contains(GlobalFlags::INDIRECT)) {
                    self.module.symbols[alias].flags |= SymbolFlags::INDIRECT;
                    if !unit.types.is(unit.globals[end].ty, Class::FUNCTION) {
                        let message =
                            format!("the resolver '{}' is not a function", context.names.text(name));
                        context.diagnostics.error(global.position, message);
                    }
                }
            }
        }
    }

    /// Has the assembler give definitions the names of their `symver` attributes.
    pub fn declare_versions(&mut self, unit: &Unit, context: &mut Context) {
        let mut versions = unit.versions.clone();
        versions.sort_compactly();
        versions.dedup();
        for (id, version) in versions {
            let global = &unit.globals[id];
            let is_defined = global.flags.intersects(GlobalFlags::DEFINED | GlobalFlags::TENTATIVE);
            let (position, version) = (global.position, context.names.text(version));
            match global.symbol().map(|name| context.names.text(name)) {
                Some(name) if is_defined && global.linkage == Linkage::External => {
                    let text = format!(".symver {name}, {version}").into_bytes();
                    self.module.assembly.push(ir::TopLevelAsm { text, position });
                }
                _ => {
                    let message = format!("only a public definition can have the version '{version}'");
                    context.diagnostics.error(position, message);
                }
            }
        }
    }

    /// Applies what later declarations have added.
    pub fn finish(&mut self, unit: &Unit, context: &Context, source_types: Option<SourceTypes>) {
        let mut referenced = core::mem::take(&mut self.referenced);
        // Any other declaration of a weak reference's symbol has the last word.
        referenced.sort_compactly_by_key(|id| !unit.globals[*id].flags.contains(GlobalFlags::WEAK_REFERENCE));
        for id in referenced {
            let (symbol, global) = (self.global(id, unit, &context.names), &unit.globals[id]);
            if global.flags.intersects(GlobalFlags::DEFINED | GlobalFlags::TENTATIVE)
                || !self.is_defined(symbol)
            {
                self.describe(symbol, global, unit, &context.names);
            }
            // A `static` function that is never defined is left for the linker to find, as GCC leaves it.
            let is_undefined = !self.is_defined(symbol);
            let linkage = &mut self.module.symbols[symbol].linkage;
            if is_undefined && matches!(linkage, ir::Linkage::Internal | ir::Linkage::InlineOnly) {
                *linkage = ir::Linkage::External;
            }
        }
        if let Some(source_types) = source_types {
            let known = self.globals.iter().filter_map(|(id, symbol)| Some((symbol.expand()?, id)));
            let defined: Vec<_> = known.filter(|(symbol, _)| self.is_defined(*symbol)).collect();
            let defined = defined.into_iter().map(|(symbol, id)| (symbol, &unit.globals[id]));
            source_types.finish(defined, unit, &context.names, &mut self.module);
        }
    }

    /// Gives a symbol all that is known of its global so far.
    fn describe(&mut self, id: SymbolId, global: &Global, unit: &Unit, names: &Interner) {
        let (flags, attributes) = (global.flags, &global.attributes);
        let section = attributes.section.map(|name| self.module.names.intern(names.bytes(name)));
        let symbol = &mut self.module.symbols[id];
        let is_function = unit.types.is(global.ty, Class::FUNCTION);
        (symbol.kind, symbol.align) = if is_function {
            (SymbolKind::Function, Align::of(attributes.align.unwrap_or(1).into()))
        } else {
            let is_per_thread = flags.contains(GlobalFlags::THREAD_LOCAL);
            let kind = if is_per_thread { SymbolKind::ThreadLocal } else { SymbolKind::Data };
            (kind, Align::of(global.align(&unit.types).into()))
        };
        let is_in_flash = global.ty.is_in_flash() || flags.contains(GlobalFlags::PROGRAM_MEMORY);
        let may_be_common = flags.contains(GlobalFlags::COMMON | GlobalFlags::TENTATIVE)
            && !flags.intersects(GlobalFlags::NO_COMMON | GlobalFlags::THREAD_LOCAL);
        symbol.linkage = match global.linkage {
            Linkage::None | Linkage::Internal => ir::Linkage::Internal,
            _ if global.is_inline_definition() && flags.contains(GlobalFlags::DEFINED) => {
                ir::Linkage::InlineOnly
            }
            _ if flags.contains(GlobalFlags::WEAK) => ir::Linkage::Weak,
            _ if may_be_common && section.is_none() && !is_in_flash => ir::Linkage::Common,
            _ => ir::Linkage::External,
        };
        let is_exported = flags.intersects(GlobalFlags::DEFINED | GlobalFlags::TENTATIVE)
            && !matches!(symbol.linkage, ir::Linkage::Internal | ir::Linkage::InlineOnly);
        symbol.visibility =
            attributes.visibility.or(is_exported.then_some(self.visibility)).unwrap_or_default();
        let is_programs_own = flags.contains(GlobalFlags::DEFINED) && !flags.contains(GlobalFlags::WEAK);
        symbol.flags &= if is_programs_own {
            SymbolFlags::INDIRECT
        } else {
            SymbolFlags::INDIRECT | SymbolFlags::STANDARD
        };
        for (source, flag) in [
            (GlobalFlags::USED, SymbolFlags::USED),
            (GlobalFlags::INLINE, SymbolFlags::INLINE_HINT),
            (GlobalFlags::ALWAYS_INLINE, SymbolFlags::ALWAYS_INLINE),
            (GlobalFlags::NO_INLINE, SymbolFlags::NO_INLINE),
            (GlobalFlags::NO_IPA, SymbolFlags::OPAQUE),
            (GlobalFlags::FLATTEN, SymbolFlags::FLATTEN),
            (GlobalFlags::RETAIN, SymbolFlags::RETAIN),
            (GlobalFlags::IMPORTED, SymbolFlags::IMPORTED),
            (GlobalFlags::EXPORTED, SymbolFlags::EXPORTED),
            (GlobalFlags::PICK_ANY, SymbolFlags::PICK_ANY),
            (GlobalFlags::COLD, SymbolFlags::COLD),
            (GlobalFlags::NAKED, SymbolFlags::NAKED),
            (GlobalFlags::INTERRUPT, SymbolFlags::INTERRUPT),
            (GlobalFlags::SUPERVISOR, SymbolFlags::SUPERVISOR),
            (GlobalFlags::SIGNAL, SymbolFlags::MASKED),
        ] {
            symbol.flags.set(flag, flags.contains(source));
        }
        symbol.flags.set(SymbolFlags::PROGRAM, is_in_flash && !is_function);
        let is_inlinable = match self.inlining {
            Inlining::Any => true,
            Inlining::Declared => flags.intersects(GlobalFlags::INLINE | GlobalFlags::ALWAYS_INLINE),
            Inlining::Never => flags.contains(GlobalFlags::ALWAYS_INLINE),
        };
        if is_function && !is_inlinable {
            symbol.flags |= SymbolFlags::NO_INLINE;
        }
        // As in GCC, `inline` promises that every definition does the same.
        let is_open = is_function && is_exported && symbol.visibility == Visibility::Default;
        if self.allows_interposition
            && is_open
            && !flags.intersects(GlobalFlags::INLINE | GlobalFlags::ALWAYS_INLINE)
        {
            symbol.flags |= SymbolFlags::INTERPOSABLE;
        }
        symbol.thread_model = attributes.thread_model.unwrap_or_default();
        symbol.flags.set(SymbolFlags::DISCARDABLE, super::is_optional(global));
        symbol
            .flags
            .set(SymbolFlags::READ_ONLY, !is_function && global.ty.is_const() && !global.ty.is_volatile());
        (symbol.constructor, symbol.destructor) = (attributes.constructor, attributes.destructor);
        (symbol.section, symbol.level, symbol.position) = (section, attributes.level, global.position);
    }
}
