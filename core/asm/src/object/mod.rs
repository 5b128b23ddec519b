//! Turns a laid-out stream into an object. Each section's bytes are copied with their gaps filled, and its
//! [`fixups`] are settled on the way, which enters in the table the [`symbols`] that they need.

mod fixups;
mod symbols;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use embcc_base::{Diagnostic, HashMap, Position};
use embcc_obj::{self as obj, Group, Object, ObjectFormat, Relocation, SectionId, SectionKind, SymbolId};

use crate::evaluate::{Evaluator, Scene};
use crate::section::{Fixup, GapKind, Section, leb128};
use crate::{Machine, Stream, Symbol};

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
        let marks_code = section.is_code() && stream.format.container == ObjectFormat::Elf;
        if let Some(names) = stream.machine.syntax().mapping_symbols.filter(|_| marks_code) {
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
                let digits = leb128(number, is_signed, bytes.len());
                bytes.iter_mut().zip(digits).for_each(|(slot, byte)| *slot = byte);
            }
        }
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
