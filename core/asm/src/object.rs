//! Turns a laid-out stream into an object: fills the gaps, settles the fixups that need no linker, and makes
//! relocations of the rest.
//!
//! A relocation against a local symbol names its section instead, so that labels stay out of the symbol table.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use embcc_base::{Diagnostic, HashMap, Position};
use embcc_obj::{
    self as obj, Binding, Group, Object, ObjectFormat, Relocation, SectionFlags, SectionId, SectionKind,
    SymbolId, SymbolKind,
};

use crate::evaluate::{Evaluator, NOT_RELOCATABLE, Resolved, Scene};
use crate::layout::is_direct_target;
use crate::machine::fits_in_bytes;
use crate::section::{Fixup, GapKind, Section, leb128};
use crate::symbols::{Attributes, Definition};
use crate::{FixupKind, Machine, Modifier, Reference, Stream, Symbol};

/// Keeps the offsets of fixups within 32 bits.
const SECTION_LIMIT: u64 = i32::MAX as u64;

pub(crate) fn build(stream: &mut Stream) -> Object<'static> {
    let mut builder = Builder {
        machine: stream.machine,
        features: stream.features,
        scene: Scene { symbols: &stream.symbols, sections: &stream.sections },
        errors: &mut stream.errors,
        evaluator: Evaluator::default(),
        object: Object::new(stream.format),
        symbol_ids: SecondaryMap::new(),
        section_symbols: SecondaryMap::new(),
        zero: None,
    };
    for attributes in stream.symbols.all_named() {
        builder.declare(attributes);
    }
    let mut groups = HashMap::default();
    for (id, section) in stream.sections.iter() {
        let mut built = builder.section(id, section);
        built.group = section.spec.group.map(|symbol| {
            *groups.entry(symbol).or_insert_with(|| {
                let signature = builder.signature(symbol, id);
                builder.object.groups.push(Group { signature, is_comdat: true })
            })
        });
        if let Some(names) = stream
            .machine
            .syntax()
            .mapping_symbols
            .filter(|_| section.is_code() && stream.format.container == ObjectFormat::Elf)
        {
            builder.mark_code_and_data(id, built.size(), names);
        }
        builder.object.sections.push(built);
    }
    let Builder { mut object, symbol_ids, .. } = builder;
    crate::stack::describe(stream, &symbol_ids, &mut object);
    object
}

struct Builder<'stream> {
    machine: &'static dyn Machine,
    features: u64,
    scene: Scene<'stream>,
    errors: &'stream mut Vec<Diagnostic>,
    evaluator: Evaluator,
    object: Object<'static>,
    symbol_ids: SecondaryMap<Symbol, PackedOption<SymbolId>>,
    section_symbols: SecondaryMap<SectionId, PackedOption<SymbolId>>,
    /// The symbol for the number zero.
    zero: Option<SymbolId>,
}

impl Builder<'_> {
    /// Enters a named symbol in the table, unless it is of interest only if something refers to it.
    fn declare(&mut self, attributes: &Attributes) {
        let (symbols, symbol) = (self.scene.symbols, attributes.symbol);
        let is_wanted = match symbols.definition(symbol) {
            Definition::Undefined => attributes.binding == Some(Binding::Global),
            Definition::Formula(_) => match self.evaluator.evaluate(self.scene, symbol.into()) {
                Ok(value) => value.symbol.is_none_or(|named| named == symbol) && value.relative_to.is_none(),
                Err(problem) => return self.error(attributes.position, problem),
            },
            _ => true,
        };
        if is_wanted && !symbols.is_temporary(symbol) {
            self.symbol_id(symbol);
        } else if matches!(symbols.definition(symbol), Definition::Formula(_))
            && symbols.binding(symbol) != Binding::Local
        {
            let message = format!(
                "global symbol '{}' is set to a value that this object does not define",
                symbols.text(symbol)
            );
            self.error(attributes.position, message);
        }
    }

    #[inline]
    fn symbol_id(&mut self, symbol: Symbol) -> SymbolId {
        self.symbol_ids[symbol].expand().unwrap_or_else(|| self.add_symbol(symbol))
    }

    #[inline(never)]
    fn add_symbol(&mut self, symbol: Symbol) -> SymbolId {
        let symbols = self.scene.symbols;
        let mut entry = obj::Symbol::undefined(symbols.spelling(symbol).into_owned());
        if let Some(attributes) = symbols.attributes(symbol) {
            (entry.kind, entry.visibility) = (attributes.kind, attributes.visibility);
            match self.evaluator.evaluate(self.scene, attributes.size).map(Resolved::as_number) {
                Ok(Some(size)) => entry.size = size as u64,
                _ => self.error(
                    attributes.position,
                    format!("size of '{}' is not a number", symbols.text(symbol)),
                ),
            }
        }
        let value = self.evaluator.evaluate(self.scene, symbol.into()).unwrap_or_default();
        (entry.place, entry.value) = match (symbols.definition(symbol), value.section) {
            (Definition::Undefined, _) => (obj::Place::Undefined, 0),
            (Definition::Common { align }, _) => (obj::Place::Common, align),
            (_, Some(section)) => (obj::Place::Section(section), value.offset() as u64),
            (_, None) => (obj::Place::Absolute, value.addend as u64),
        };
        if entry.place != obj::Place::Undefined || symbols.binding(symbol) == Binding::Weak {
            entry.binding = symbols.binding(symbol);
        }
        self.inherit_from_aliased(symbol, &mut entry);
        if entry.kind == SymbolKind::Function && entry.place != obj::Place::Undefined {
            entry.value |= u64::from(self.machine.syntax().function_bit);
        }
        if value
            .section
            .is_some_and(|id| self.scene.sections[id].spec.flags.contains(SectionFlags::THREAD_LOCAL))
        {
            entry.kind = SymbolKind::ThreadLocal;
        }
        let id = self.object.symbols.push(entry);
        self.symbol_ids[symbol] = id.into();
        id
    }

    /// Adds a symbol wherever a section of `size` bytes turns from data to code or back.
    fn mark_code_and_data(&mut self, id: SectionId, size: u64, [code, data]: [&'static str; 2]) {
        let section = &self.scene.sections[id];
        let mut mark = |name: &'static str, value| {
            let (name, kind) = (name.as_bytes().into(), SymbolKind::Unknown);
            self.object.symbols.push(obj::Symbol { name, kind, value, ..obj::Symbol::section(id) });
        };
        let mut data_end = None;
        for [start, end] in section.data_runs.iter().map(|run| run.map(|place| section.address(place))) {
            if start < end {
                if data_end.unwrap_or(0) < start {
                    mark(code, data_end.unwrap_or(0));
                }
                if data_end.is_none_or(|end| end < start) {
                    mark(data, start);
                }
                // No machine with such symbols has instructions at odd addresses.
                data_end = Some(end.next_multiple_of(2));
            }
        }
        if data_end.unwrap_or(0) < size {
            mark(code, data_end.unwrap_or(0));
        }
    }

    /// An alias has the kind and size of its original, unless it was given its own.
    fn inherit_from_aliased(&mut self, symbol: Symbol, entry: &mut obj::Symbol) {
        let symbols = self.scene.symbols;
        let Definition::Formula(formula) = symbols.definition(symbol) else { return };
        let aliased = symbols.formulas[formula].left.symbol.expand();
        let Some(original) = aliased.and_then(|aliased| symbols.attributes(aliased)) else { return };
        if entry.kind == SymbolKind::Unknown {
            entry.kind = original.kind;
        }
        if entry.size == 0 {
            entry.size =
                self.evaluator.evaluate(self.scene, original.size).map_or(0, |size| size.addend as u64);
        }
    }

    /// The symbol that names a group. If nothing defines or uses it, it is put in the group's first section.
    fn signature(&mut self, symbol: Symbol, section: SectionId) -> SymbolId {
        let symbols = self.scene.symbols;
        if !matches!(symbols.definition(symbol), Definition::Undefined) {
            return self.symbol_id(symbol);
        }
        let name = Cow::Owned(symbols.spelling(symbol).into_owned());
        self.object.symbols.push(obj::Symbol {
            name,
            kind: SymbolKind::Unknown,
            ..obj::Symbol::section(section)
        })
    }

    fn section(&mut self, id: SectionId, section: &Section) -> obj::Section<'static> {
        let spec = &section.spec;
        let mut built = obj::Section::new(spec.name.clone(), spec.kind, spec.flags);
        (built.align, built.entry_size) = (section.align, spec.entry_size);
        if matches!(spec.kind, SectionKind::INIT_ARRAY | SectionKind::FINI_ARRAY | SectionKind::PREINIT_ARRAY)
        {
            built.entry_size = self.object.format.address_size();
        }
        let size = section.offset() + section.growth(section.gaps.len() as u32);
        if section.is_zeroed() {
            built.zeroed_size = size;
            if holds_more_than_zeros(section) {
                let name = String::from_utf8_lossy(&spec.name);
                self.error(section.position, format!("section '{name}' can hold only zeros"));
            }
            return built;
        }
        if size > SECTION_LIMIT {
            let name = String::from_utf8_lossy(&spec.name);
            self.error(section.position, format!("section '{name}' has more than {SECTION_LIMIT} bytes"));
            return built;
        }
        let mut contents = Contents { id, bytes: Vec::with_capacity(size as usize), relocations: Vec::new() };
        let mut fixups = section.fixups.iter().peekable();
        let mut copied = 0;
        for index in 0..=section.gaps.len() {
            let end = section.gaps.get(index).map_or(section.bytes.len(), |gap| gap.offset as usize);
            let growth = (contents.bytes.len() - copied) as u32;
            contents.bytes.extend_from_slice(&section.bytes[copied..end]);
            copied = end;
            while let Some(fixup) = fixups.next_if(|fixup| fixup.gaps as usize == index) {
                self.settle(&mut contents, Fixup { offset: fixup.offset + growth, ..*fixup }, false);
            }
            if index < section.gaps.len() {
                self.fill_gap(&mut contents, section, index);
            }
        }
        (built.data, built.relocations) = (contents.bytes.into(), contents.relocations);
        built
    }

    fn fill_gap(&mut self, contents: &mut Contents, section: &Section, index: usize) {
        let gap = &section.gaps[index];
        let start = contents.bytes.len();
        contents.bytes.resize((gap.offset + gap.growth) as usize, 0);
        let bytes = &mut contents.bytes[start..];
        match gap.kind {
            GapKind::Branch { code, form, .. } => {
                let field = self.machine.encode_branch(code, usize::from(form), bytes);
                let (offset, value) = (start as u32 + u32::from(field.offset), field.biased(gap.value));
                self.settle(
                    contents,
                    Fixup { offset, gaps: 0, position: gap.position, kind: field.kind, value },
                    true,
                );
            }
            GapKind::Align(alignment) => {
                let kind = section.elastic.and_then(|(relaxation, _)| relaxation.alignment);
                if let Some((most, kind)) = section.reserved_padding(index, alignment).zip(kind) {
                    let (offset, symbol) = ((start + bytes.len()) as u64 - most, self.zero());
                    contents.relocations.push(Relocation { offset, kind, symbol, addend: most as i64 });
                }
                // A fill that is the machine's one-byte no-op asks for no-ops, and the long ones run faster.
                let mut nop = [0];
                self.machine.write_nops(self.features, &mut nop);
                match alignment.fill {
                    fill if section.is_code() && fill.is_none_or(|fill| fill != 0 && [fill] == nop) => {
                        self.machine.write_nops(self.features, bytes);
                    }
                    fill => bytes.fill(fill.unwrap_or(0)),
                }
            }
            GapKind::Origin { fill } | GapKind::Fill { fill } => bytes.fill(fill),
            GapKind::Leb128 { is_signed } => {
                let number = self.evaluator.evaluate(self.scene, gap.value).unwrap_or_default().addend;
                bytes
                    .iter_mut()
                    .zip(leb128(number, is_signed, gap.growth as usize + gap.offset as usize - start))
                    .for_each(|(slot, byte)| *slot = byte);
            }
        }
    }

    /// Fills a field or leaves a relocation. The fixup's offset is final.
    #[inline]
    fn settle(&mut self, contents: &mut Contents, fixup: Fixup, is_branch: bool) {
        if let Err(message) = self.try_to_settle(contents, fixup, is_branch) {
            self.error(fixup.position, message);
        }
    }

    fn try_to_settle(
        &mut self,
        contents: &mut Contents,
        fixup: Fixup,
        is_branch: bool,
    ) -> Result<(), String> {
        let symbols = self.scene.symbols;
        if self.relocate_difference(contents, fixup).is_some() {
            return Ok(());
        }
        let mut target = self.evaluator.evaluate(self.scene, fixup.value)?;
        let mut is_relative =
            matches!(fixup.kind, FixupKind::Machine(kind) if self.machine.is_relative(kind));
        if let Some(section) = target.relative_to {
            if section != contents.id || is_relative {
                return Err(NOT_RELOCATABLE.into());
            }
            target.addend = target.addend.wrapping_add(i64::from(fixup.offset));
            is_relative = true;
        }
        let modifier = self.machine.syntax().spelling(fixup.value.modifier);
        let wants_address = modifier.is_none_or(|modifier| modifier.is_void_if_local);
        let is_local = |symbol| {
            symbols.binding(symbol) == Binding::Local
                && is_direct_target(symbols, symbol, fixup.value.modifier)
        };
        let (symbol, addend) = match (target.symbol, target.section) {
            (None, _) if !is_relative && wants_address => return self.store(contents, fixup, target.addend),
            (None, _) => (self.zero(), target.addend),
            _ if (fixup.value.modifier, self.object.format.container)
                == (Modifier::SECTION_OFFSET, ObjectFormat::MachO) =>
            {
                return self.store(contents, fixup, target.offset());
            }
            (Some(symbol), Some(section))
                if is_relative
                    && wants_address
                    && section == contents.id
                    && (is_local(symbol)
                        || is_branch && is_direct_target(symbols, symbol, fixup.value.modifier)) =>
            {
                if self.machine.makes_address(fixup.kind) && self.kind_of(symbol) == SymbolKind::Function {
                    target.addend |= i64::from(self.machine.syntax().function_bit);
                }
                let origin = self.machine.distance_origin(fixup.kind, fixup.offset);
                self.store(contents, fixup, target.offset().wrapping_sub(i64::from(origin)))?;
                if self.scene.sections[section].elastic.is_none() {
                    return Ok(());
                }
                (self.symbol_id(symbol), target.addend)
            }
            // The linker finds an entry of a merged section by the symbol's address alone.
            (Some(symbol), Some(section))
                if wants_address
                    && is_local(symbol)
                    && self.scene.sections[section].elastic.is_none()
                    && !self.names_every_target(contents.id)
                    && !self.machine.keeps_symbol(fixup.kind, self.kind_of(symbol))
                    && (target.addend == 0 && !is_relative || !self.is_merged(section)) =>
            {
                (self.section_symbol(section), target.offset())
            }
            (Some(symbol), None) if symbols.is_temporary(symbol) => {
                return Err(format!("label '{}' is not defined", symbols.text(symbol)));
            }
            (Some(symbol), _) => (self.symbol_id(symbol), target.addend),
        };
        if modifier.is_some_and(|modifier| modifier.is_thread_local) {
            self.object.symbols[symbol].kind = SymbolKind::ThreadLocal;
        }
        let is_to_section = self.object.symbols[symbol].kind == SymbolKind::Section;
        let reference = Reference {
            kind: fixup.kind,
            modifier: fixup.value.modifier,
            is_relative,
            is_to_section,
            addend,
        };
        let offset = u64::from(fixup.offset);
        let kind = self.relocation_kind(contents, reference, offset, symbol).ok_or_else(|| {
            let wanted = modifier.map_or("an address".into(), |modifier| format!("'@{}'", modifier.name));
            format!("no relocation can put {wanted} in this field")
        })?;
        let in_place = self.object.format.addends_in_place;
        contents.relocations.push(Relocation {
            offset,
            kind,
            symbol,
            addend: if in_place { 0 } else { addend },
        });
        if let Some((relaxation, _)) = self.scene.sections[contents.id].elastic
            && relaxation.marks(&fixup)
        {
            contents.relocations.push(Relocation {
                offset,
                kind: relaxation.marker,
                symbol: self.zero(),
                addend: 0,
            });
        }
        match fixup.kind {
            _ if !in_place => Ok(()),
            FixupKind::Data(_) => self.store(contents, fixup, addend),
            FixupKind::Machine(kind) => {
                let fits = self.machine.store_addend(kind, addend, &mut contents.bytes[offset as usize..]);
                if fits { Ok(()) } else { Err(format!("offset {addend} does not fit in its field")) }
            }
        }
    }

    /// Apple's linker thinks in the pieces between symbols, and only debugging sections may count from a section.
    #[inline]
    fn names_every_target(&self, section: SectionId) -> bool {
        self.object.format.container == ObjectFormat::MachO
            && self.scene.sections[section].spec.flags.contains(SectionFlags::ALLOCATE)
    }

    /// The machine's type of relocation, if the object's format has one like it.
    #[inline]
    fn relocation_kind(
        &self,
        contents: &Contents,
        reference: Reference,
        offset: u64,
        symbol: SymbolId,
    ) -> Option<u32> {
        match (self.object.format.container, reference.modifier) {
            (ObjectFormat::Elf, _) => self.machine.relocation(reference),
            (_, Modifier::SECTION_OFFSET) => Some(Relocation::SECTION_OFFSET),
            (_, Modifier::IMAGE_OFFSET) => Some(Relocation::IMAGE_OFFSET),
            (container, _) => {
                let (kind, addend) = (self.machine.relocation(reference)?, reference.addend);
                let section = (&contents.bytes[..], self.scene.sections[contents.id].spec.flags);
                self.machine
                    .translate(container, section, &Relocation { offset, kind, symbol, addend })
                    .map(|_| kind)
            }
        }
    }

    /// What a symbol names, or else what the symbol that it is an alias of does.
    fn kind_of(&self, symbol: Symbol) -> SymbolKind {
        let symbols = self.scene.symbols;
        let own =
            |symbol| symbols.attributes(symbol).map_or(SymbolKind::Unknown, |attributes| attributes.kind);
        match (own(symbol), symbols.definition(symbol)) {
            (SymbolKind::Unknown, Definition::Formula(formula)) => {
                symbols.formulas[formula].left.symbol.expand().map_or(SymbolKind::Unknown, own)
            }
            (kind, _) => kind,
        }
    }

    #[inline]
    fn store(&self, contents: &mut Contents, fixup: Fixup, number: i64) -> Result<(), String> {
        let field = &mut contents.bytes[fixup.offset as usize..];
        let fits = match fixup.kind {
            FixupKind::Data(size) => {
                self.object.format.byte_order.write(&mut field[..usize::from(size)], number as u128);
                fits_in_bytes(number, size)
            }
            FixupKind::Machine(kind) => self.machine.apply_fixup(kind, number, field),
        };
        match fixup.kind {
            _ if fits => Ok(()),
            FixupKind::Machine(kind) if self.machine.is_relative(kind) => {
                Err(format!("this instruction cannot reach its target, {number} bytes away"))
            }
            _ => Err(format!("value {number} does not fit in its field")),
        }
    }

    fn zero(&mut self) -> SymbolId {
        let zero = obj::Symbol {
            binding: Binding::Local,
            place: obj::Place::Absolute,
            ..obj::Symbol::undefined(&[][..])
        };
        *self.zero.get_or_insert_with(|| self.object.symbols.push(zero))
    }

    /// Leaves to the linker a difference that is stored as data, if the linker may change it.
    fn relocate_difference(&mut self, contents: &mut Contents, fixup: Fixup) -> Option<()> {
        let FixupKind::Data(size) = fixup.kind else { return None };
        let [(end, place), (start, other)] = crate::elastic::difference(self.scene.symbols, fixup.value)?;
        let section = &self.scene.sections[place.section];
        let (relaxation, _) =
            section.elastic.filter(|(relaxation, _)| relaxation.lies_between(section, place, other))?;
        let kinds = relaxation.differences[size.ilog2() as usize];
        let is_in_place = kinds[0] == kinds[1];
        if is_in_place {
            let distance = self.evaluator.evaluate(self.scene, fixup.value).ok()?.addend;
            self.store(contents, fixup, distance).ok()?;
        }
        let labels = [end.plus(fixup.value.addend), start];
        for (kind, label) in kinds.into_iter().zip(labels).take(if is_in_place { 1 } else { 2 }) {
            let symbol = self.symbol_id(label.symbol.expand()?);
            contents.relocations.push(Relocation {
                offset: fixup.offset.into(),
                kind,
                symbol,
                addend: label.addend,
            });
        }
        Some(())
    }

    fn is_merged(&self, section: SectionId) -> bool {
        self.scene.sections[section].spec.flags.contains(SectionFlags::MERGE)
    }

    fn section_symbol(&mut self, section: SectionId) -> SymbolId {
        let known = self.section_symbols[section].expand();
        let id = known.unwrap_or_else(|| self.object.symbols.push(obj::Symbol::section(section)));
        self.section_symbols[section] = id.into();
        id
    }

    fn error(&mut self, position: Position, message: impl Into<String>) {
        self.errors.push(Diagnostic::error(position, message));
    }
}

/// The section being built.
struct Contents {
    id: SectionId,
    bytes: Vec<u8>,
    relocations: Vec<Relocation>,
}

fn holds_more_than_zeros(section: &Section) -> bool {
    let is_blank = |kind| match kind {
        GapKind::Align(alignment) => alignment.fill.unwrap_or(0) == 0,
        GapKind::Origin { fill } | GapKind::Fill { fill } => fill == 0,
        GapKind::Branch { .. } | GapKind::Leb128 { .. } => false,
    };
    !section.fixups.is_empty()
        || section.bytes.iter().any(|&byte| byte != 0)
        || !section.gaps.iter().all(|gap| is_blank(gap.kind))
}
