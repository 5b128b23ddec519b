//! Writes a unit's objects, its literals and its lists of constructors, and gives every symbol its linkage.

mod platforms;

use alloc::format;
use alloc::vec::Vec;

use embcc_asm::{ObjectFormat, SectionFlags, SectionId, SectionSpec, Stream, Symbol, Value};
use embcc_base::{HashSet, Name, SortCompactly};
use embcc_ir::{Align, Data, Definition, Linkage, Module, SymbolFlags, SymbolId, SymbolKind};

use crate::Options;
use crate::anchors::Anchors;
use crate::symbols::Symbols;

/// The priority of a constructor or destructor that was given none.
const DEFAULT_PRIORITY: u16 = u16::MAX;

/// When size matters, zeroed variables above this size follow the others.
const LARGE_BYTES: u64 = 64;

struct DataWriter<'a> {
    module: &'a Module,
    options: &'a Options,
    symbols: &'a mut Symbols,
    stream: &'a mut Stream,
    /// The sections named by the program that hold anything writable.
    writable: HashSet<Name>,
    strings: Option<SectionId>,
}

pub(crate) fn write_all(
    module: &Module,
    options: &Options,
    anchors: &Anchors,
    [constructors, destructors]: [&str; 2],
    symbols: &mut Symbols,
    stream: &mut Stream,
) {
    let variables = module.symbols.values().filter(|symbol| matches!(symbol.definition, Definition::Data(_)));
    let writable = variables.filter(|symbol| {
        !symbol.flags.contains(SymbolFlags::READ_ONLY) || is_filled_by_loader(options, symbol)
    });
    let writable = writable.filter_map(|symbol| symbol.section).collect();
    let mut writer = DataWriter { module, options, symbols, stream, writable, strings: None };
    let is_macho = options.addressing.format == ObjectFormat::MachO;
    // Small variables come first, since only so much is near a global pointer.
    let is_late = |symbol: &embcc_ir::Symbol| {
        options.for_size()
            && symbol.section.is_none()
            && symbol.kind == SymbolKind::Data
            && matches!(&symbol.definition, Definition::Data(data) if data.size > LARGE_BYTES && data.is_zero())
    };
    let mut late = Vec::from_iter(module.symbols.iter().filter(|(_, symbol)| is_late(symbol)));
    late.sort_compactly_by_key(
        |(_, symbol)| if let Definition::Data(data) = &symbol.definition { data.size } else { 0 },
    );
    for (id, symbol) in module.symbols.iter().filter(|(_, symbol)| !is_late(symbol)).chain(late) {
        writer.stream.set_position(symbol.position);
        match &symbol.definition {
            Definition::Data(data) => match anchors.block_of(module, id) {
                Some((members, align)) if members[0] == id => writer.write_block(members, align),
                Some(_) => {}
                None => writer.write_object(id, data, symbol.align),
            },
            Definition::Alias(target) => {
                let (alias, target) = (writer.symbol(id), writer.symbol(*target));
                writer.stream.define_alias(alias, target.into());
            }
            Definition::Function if is_macho => {}
            Definition::Function => {
                let lists = [
                    (constructors, ".init_array", symbol.constructor),
                    (destructors, ".fini_array", symbol.destructor),
                ];
                for (plain, ranked, priority) in lists {
                    writer.list_in(
                        if priority == Some(DEFAULT_PRIORITY) { plain } else { ranked },
                        priority,
                        id,
                    );
                }
            }
            Definition::None => {}
        }
    }
    writer.write_literals();
    writer.write_platform_tables();
    module.symbols.keys().for_each(|id| symbols.declare(module, stream, id));
}

/// `.text.name` from `.text` and `name`; `.text` alone if the name is empty.
pub(crate) fn suffixed(base: &str, name: &[u8]) -> Vec<u8> {
    [base.as_bytes(), if name.is_empty() { b"" } else { b"." }, name].concat()
}

/// The section that the program asked for, or else the usual one.
pub(crate) fn section_name(module: &Module, id: SymbolId, usual: &str, separately: bool) -> Vec<u8> {
    match (module.symbols[id].section, module.symbol_name(id)) {
        (Some(section), _) => module.names.bytes(section).to_vec(),
        (None, []) if separately => suffixed(usual, format!(".{}", id.as_u32()).as_bytes()),
        (None, name) => suffixed(usual, if separately { name } else { b"" }),
    }
}

impl DataWriter<'_> {
    fn symbol(&mut self, id: SymbolId) -> Symbol {
        self.symbols.get(self.module, self.stream, id)
    }

    fn write_block(&mut self, members: &[SymbolId], align: Align) {
        for &id in members {
            let symbol = &self.module.symbols[id];
            if let Definition::Data(data) = &symbol.definition {
                self.write_object(id, data, if id == members[0] { align } else { symbol.align });
            }
        }
    }

    fn write_object(&mut self, id: SymbolId, data: &Data, align: Align) {
        let (symbol, declared) = (self.symbol(id), &self.module.symbols[id]);
        if declared.linkage == Linkage::Common {
            return self.stream.define_common(symbol, data.size, declared.align.bytes().into());
        }
        if declared.kind == SymbolKind::ThreadLocal && self.options.addressing.format != ObjectFormat::Elf {
            return self.write_with_descriptor(id, data, align);
        }
        // Apple's linker cannot pick among weak objects that have no bytes in the file.
        let needs_bytes =
            declared.linkage == Linkage::Weak && self.options.addressing.format == ObjectFormat::MachO;
        let is_zero = data.is_zero() && !needs_bytes;
        let section = self.section_of(id, data, is_zero);
        self.stream.switch_section(section);
        self.stream.align(align.bytes().into());
        self.symbols.declare(self.module, self.stream, id);
        self.stream.define_label(symbol);
        self.write_content(data, is_zero);
        if declared.name.is_some() {
            self.stream.set_size(symbol, Value::number(data.size as i64));
        }
    }

    fn write_content(&mut self, data: &Data, is_zero: bool) {
        let bytes = if is_zero { &[][..] } else { &data.bytes };
        let mut written = 0;
        for reference in &data.references {
            self.write_bytes(bytes, written, reference.offset);
            let target = self.symbol(reference.symbol);
            let minus = reference.minus.map(|minus| self.symbol(minus));
            if self.module.symbols[reference.symbol].kind.is_code() {
                self.stream.code_address(target, minus, reference.addend, reference.size);
            } else {
                let address = minus.map_or(target.into(), |minus| self.stream.difference(target, minus));
                self.stream.value(address.plus(reference.addend), reference.size);
            }
            written = reference.offset + u64::from(reference.size);
        }
        self.write_bytes(bytes, written, data.size);
    }

    /// Writes from `start` to `end` of an object whose first bytes are `bytes`.
    fn write_bytes(&mut self, bytes: &[u8], start: u64, end: u64) {
        let stored = &bytes[start.min(bytes.len() as u64) as usize..end.min(bytes.len() as u64) as usize];
        if !stored.is_empty() {
            self.stream.bytes(stored);
        }
        self.stream.zeros(end - start - stored.len() as u64);
    }

    fn section_of(&mut self, id: SymbolId, data: &Data, is_zero: bool) -> SectionId {
        let symbol = &self.module.symbols[id];
        if symbol.flags.contains(SymbolFlags::MERGEABLE)
            && symbol.section.is_none()
            && symbol.align.bytes() == 1
            && is_string(data)
        {
            let spec = || mergeable(".rodata.str1.1", 1, SectionFlags::STRINGS);
            return *self.strings.get_or_insert_with(|| self.stream.section(spec()));
        }
        let usual = match (symbol.kind, is_zero) {
            _ if symbol.flags.contains(SymbolFlags::PROGRAM) => ".progmem.data",
            (SymbolKind::ThreadLocal, true) => ".tbss",
            (SymbolKind::ThreadLocal, false) => ".tdata",
            _ if symbol.flags.contains(SymbolFlags::READ_ONLY) => {
                if is_filled_by_loader(self.options, symbol) { ".data.rel.ro" } else { ".rodata" }
            }
            (_, true) => ".bss",
            (_, false) => ".data",
        };
        let is_retained = symbol.flags.contains(SymbolFlags::RETAIN);
        let is_shared = symbol.flags.contains(SymbolFlags::PICK_ANY) && symbol.linkage == Linkage::External;
        let mut spec = SectionSpec::named(&section_name(
            self.module,
            id,
            usual,
            self.options.data_sections || is_retained || is_shared,
        ));
        spec.flags |= SectionFlags::ALLOCATE;
        spec.flags.set(SectionFlags::RETAIN, is_retained);
        if symbol.section.is_some_and(|section| self.writable.contains(&section)) {
            spec.flags |= SectionFlags::WRITE;
            spec.flags.set(SectionFlags::THREAD_LOCAL, symbol.kind == SymbolKind::ThreadLocal);
        }
        spec.group = is_shared.then(|| self.symbol(id));
        if symbol.section.is_some() { self.stream.named_section(spec) } else { self.stream.section(spec) }
    }

    fn list_in(&mut self, array: &str, priority: Option<u16>, function: SymbolId) {
        let Some(priority) = priority else { return };
        let suffix = if priority == DEFAULT_PRIORITY { Default::default() } else { format!("{priority:05}") };
        let section = self.stream.section(SectionSpec::named(&suffixed(array, suffix.as_bytes())));
        let (address, size) = (self.symbol(function), self.module.pointer.bytes() as u8);
        self.stream.switch_section(section);
        self.stream.align(size.into());
        self.stream.code_address(address, None, 0, size);
    }

    fn write_literals(&mut self) {
        for (literal, symbol) in core::mem::take(&mut self.symbols.literals) {
            let name = format!(".rodata.cst{}", literal.size);
            let section = self.stream.section(mergeable(&name, literal.size, SectionFlags::empty()));
            let bytes = &mut [0; 16][..literal.size.into()];
            self.module.byte_order.write(bytes, literal.bits);
            self.stream.switch_section(section);
            self.stream.align(literal.size.into());
            self.stream.define_label(symbol);
            self.stream.bytes(bytes);
        }
    }
}

fn mergeable(name: &str, entry_size: u8, more: SectionFlags) -> SectionSpec {
    let spec = SectionSpec::named(name.as_bytes());
    SectionSpec { flags: spec.flags | SectionFlags::MERGE | more, entry_size: entry_size.into(), ..spec }
}

/// Whether an object holds addresses that are known only once the program is loaded.
fn is_filled_by_loader(options: &Options, symbol: &embcc_ir::Symbol) -> bool {
    options.addressing.is_position_independent()
        && matches!(&symbol.definition, Definition::Data(data) if data.references.iter().any(|it| it.minus.is_none()))
}

/// Whether its last byte is its only zero.
fn is_string(data: &Data) -> bool {
    let length = data.bytes.iter().take_while(|byte| **byte != 0).count();
    data.references.is_empty() && length as u64 + 1 == data.size
}
