//! Passes what `gimli` has written on to the stream, with its relocations.

use alloc::vec::Vec;

use embcc_asm::{SectionSpec, Stream, Symbol, Value};
use embcc_base::ByteOrder;
use gimli::write::{Address, EndianVec, RelocateWriter, Relocation, RelocationTarget, Sections};
use gimli::{RunTimeEndian, SectionId};

#[derive(Clone)]
pub(super) struct Section {
    bytes: EndianVec<RunTimeEndian>,
    relocations: Vec<Relocation>,
}

impl RelocateWriter for Section {
    type Writer = EndianVec<RunTimeEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

pub(super) fn address(symbol: Symbol) -> Address {
    Address::Symbol { symbol: symbol.as_u32() as usize, addend: 0 }
}

pub(super) fn empty(byte_order: ByteOrder) -> Sections<Section> {
    let endian = if byte_order == ByteOrder::Little { RunTimeEndian::Little } else { RunTimeEndian::Big };
    Sections::new(Section { bytes: EndianVec::new(endian), relocations: Vec::new() })
}

/// Continues in a section, and gives a label for that place.
pub(super) fn enter(stream: &mut Stream, id: SectionId) -> Symbol {
    let section = stream.section(SectionSpec::named(id.name().as_bytes()));
    stream.switch_section(section);
    stream.label_here()
}

/// Writes the 32-bit length of what `write` adds.
pub(super) fn with_length(stream: &mut Stream, write: impl FnOnce(&mut Stream)) {
    let (start, end) = (stream.new_label(), stream.new_label());
    let length = stream.difference(end, start);
    stream.value(length, 4);
    stream.define_label(start);
    write(stream);
    stream.define_label(end);
}

/// Writes every section that has anything. The line section has only a header so far: `line_program` adds the rest.
pub(super) fn write(
    stream: &mut Stream,
    sections: &mut Sections<Section>,
    mut line_program: impl FnMut(&mut Stream),
) {
    use SectionId::*;
    let mut starts: Vec<(SectionId, Symbol)> = Vec::new();
    for id in [DebugAbbrev, DebugLine, DebugRngLists, DebugInfo] {
        let Some(section) = sections.get_mut(id).filter(|section| !section.bytes.slice().is_empty()) else {
            continue;
        };
        starts.push((id, enter(stream, id)));
        let bytes = section.bytes.slice();
        if id == DebugLine {
            with_length(stream, |stream| {
                stream.bytes(&bytes[4..]);
                line_program(stream);
            });
            continue;
        }
        section.relocations.sort_unstable_by_key(|relocation| relocation.offset);
        let mut written = 0;
        for relocation in &section.relocations {
            let target = match relocation.target {
                RelocationTarget::Symbol(symbol) => Some(Symbol::from_u32(symbol as u32)),
                RelocationTarget::Section(id) => {
                    starts.iter().find(|(other, _)| *other == id).map(|(_, start)| *start)
                }
            };
            stream.bytes(&bytes[written..relocation.offset]);
            stream
                .value(target.map_or(Value::default(), Value::from).plus(relocation.addend), relocation.size);
            written = relocation.offset + usize::from(relocation.size);
        }
        stream.bytes(&bytes[written..]);
    }
}
