//! Sections, and the bytes that lines add to them. Every pass keeps the sections' sizes; the last one also has a
//! stream, which gets the bytes, and as fixups the fields whose value is not a number.

use alloc::format;
use alloc::vec::Vec;

use embcc_asm::{FixupKind, SectionFlags, SectionId, SectionKind, SectionSpec, Stream, Symbol, Value};
use embcc_base::{ByteOrder, HashMap, Interner, Name};
use embcc_obj::Object;

use super::expression::{Base, Sum};
use super::{Assembler, Parsed, Width, text};
use crate::isa::machine::Fixup;
use crate::isa::modifier;

/// The sections that NASM knows, with their alignments. Any other is only allocated, and not aligned.
const CONVENTIONS: &[(&str, &str, u64)] = &[
    (".text", ".text", 16),
    (".rodata", ".rodata", 4),
    (".lrodata", ".rodata", 4),
    (".data", ".data", 4),
    (".ldata", ".data", 4),
    (".bss", ".bss", 4),
    (".lbss", ".bss", 4),
    (".tdata", ".tdata", 4),
    (".tbss", ".tbss", 4),
    (".comment", ".comment", 1),
    (".note", ".note", 4),
    (".preinit_array", ".preinit_array", 8),
    (".init_array", ".init_array", 8),
    (".fini_array", ".fini_array", 8),
];

pub(super) struct Section {
    pub spec: SectionSpec,
    /// Without one, the usual alignment holds.
    pub align: Option<u64>,
    usual_align: u64,
    /// `start=` and `vstart=`.
    pub stored_at: Option<u64>,
    pub runs_at: Option<u64>,
    pub size: u64,
    /// Its twin in the stream and a label for its start, once the last pass has needed them.
    pub written: Option<(SectionId, Symbol)>,
}

/// What one line assembles to.
#[derive(Default)]
pub(super) struct Code {
    pub bytes: Vec<u8>,
    fields: Vec<Field>,
}

/// How the processor reads a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Plain,
    SignExtended,
    /// As a distance from the end of the code.
    Distance,
    /// The same, in a mode where addresses wrap around at the field's size.
    WrappingDistance,
}

struct Field {
    offset: usize,
    width: Width,
    reading: Reading,
    value: Sum,
}

impl Code {
    pub fn field(&mut self, value: &Sum, width: Width, reading: Reading) -> Parsed {
        let offset = self.bytes.len();
        self.bytes.resize(offset + usize::from(width), 0);
        match (value.as_number(), reading) {
            (Some(number), Reading::Plain | Reading::SignExtended) => {
                return store(&mut self.bytes[offset..], number, reading);
            }
            _ => self.fields.push(Field { offset, width, reading, value: value.clone() }),
        }
        Ok(())
    }
}

fn store(bytes: &mut [u8], number: i64, reading: Reading) -> Parsed {
    let bits = 8 * bytes.len() as u32;
    let is_signed = matches!(reading, Reading::SignExtended | Reading::Distance);
    ByteOrder::Little.write(bytes, number as u128);
    match (number.unbounded_shr(bits - u32::from(is_signed)), reading) {
        (0 | -1, _) => Ok(()),
        (_, Reading::Distance) => {
            Err(format!("this instruction cannot reach its target, {number} bytes away"))
        }
        _ => Err(format!("{number} does not fit in {bits}{} bits", if is_signed { " signed" } else { "" })),
    }
}

#[derive(Default)]
pub(super) struct Output {
    pub is_flat: bool,
    pub sections: Vec<Section>,
    indexes: HashMap<Vec<u8>, usize>,
    pub current: usize,
    /// The present address after `absolute`, where lines define labels and make no bytes.
    pub absolute: Option<Sum>,
    /// `$`.
    pub line_start: Sum,
    pub origin: Option<u64>,
    /// Where each section of a flat binary is stored and where it runs, for the last pass.
    pub addresses: Vec<[u64; 2]>,
    pub stream: Option<Stream>,
}

impl Output {
    pub fn new(is_flat: bool) -> Self {
        Self { is_flat, ..Self::default() }
    }

    /// Sections keep their indexes, which the values of symbols refer to.
    pub fn begin_pass(&mut self, stream: Option<Stream>) {
        (self.stream, self.origin) = (stream, None);
        for section in &mut self.sections {
            (section.size, section.align) = (0, None);
        }
        let text = self.section(b".text");
        self.switch(text);
    }

    pub fn section(&mut self, name: &[u8]) -> usize {
        *self.indexes.entry(name.to_vec()).or_insert_with(|| {
            let known = CONVENTIONS.iter().find(|(known, ..)| known.as_bytes() == name);
            let (like, usual_align) = known.map_or((".rodata", 1), |&(_, like, align)| (like, align));
            let mut spec = SectionSpec { name: name.to_vec(), ..SectionSpec::named(like.as_bytes()) };
            if name.ends_with(b"_array") {
                spec.flags = SectionFlags::ALLOCATE;
            }
            let (align, stored_at, runs_at, written) = (None, None, None, None);
            self.sections.push(Section { spec, align, usual_align, stored_at, runs_at, size: 0, written });
            self.sections.len() - 1
        })
    }

    pub fn switch(&mut self, index: usize) {
        (self.current, self.absolute) = (index, None);
        if let (Some((id, _)), Some(stream)) = (self.written(index), &mut self.stream) {
            stream.switch_section(id);
        }
    }

    fn written(&mut self, index: usize) -> Option<(SectionId, Symbol)> {
        let (stream, section) = (self.stream.as_mut()?, &mut self.sections[index]);
        Some(*section.written.get_or_insert_with(|| {
            let (previous, id) = (stream.current_section(), stream.section(section.spec.clone()));
            stream.switch_section(id);
            let start = stream.label_here();
            stream.switch_section(previous);
            (id, start)
        }))
    }

    /// Gives the object's sections the attributes that any line has asked for.
    pub fn describe_sections(&self, object: &mut Object) {
        for section in &self.sections {
            let Some((id, _)) = section.written else { continue };
            let built = &mut object.sections[id];
            (built.flags, built.align) = (section.spec.flags, section.align.unwrap_or(section.usual_align));
        }
    }

    /// Makes the present section start at a multiple of `align`.
    pub fn align_section(&mut self, align: u64) {
        let section = &mut self.sections[self.current];
        let least = if self.is_flat { 1 } else { section.usual_align };
        if self.absolute.is_none() {
            section.align = Some(section.align.unwrap_or(least).max(align));
        }
    }

    pub fn here(&self) -> Sum {
        let in_section = || Sum::at(Base::Section(self.current), self.sections[self.current].size as i64);
        self.absolute.clone().unwrap_or_else(in_section)
    }

    pub fn section_start(&self) -> Sum {
        Sum { number: 0, ..self.here() }
    }

    /// Whether lines here can only reserve space.
    pub fn is_blank(&self) -> bool {
        self.absolute.is_some() || self.sections[self.current].spec.kind == SectionKind::ZEROED
    }

    /// Enters a symbol in the object's table, if it can be listed there.
    pub fn define(&mut self, names: &Interner, name: Name, value: &Sum) {
        let listed = match value.terms[..] {
            [] => Some(Value::number(value.number)),
            [term] if let (Base::Section(index), 1) = (term.base, term.factor) => {
                self.written(index).map(|(_, start)| Value::from(start).plus(value.number))
            }
            _ => None,
        };
        if let (Some(stream), Some(value)) = (&mut self.stream, listed) {
            let symbol = stream.symbol(names.bytes(name));
            stream.define_alias(symbol, value);
        }
    }

    /// Writes `pattern` `count` times.
    pub fn repeat(&mut self, pattern: &[u8], count: u64) {
        let size = count.saturating_mul(pattern.len() as u64);
        if let Some(address) = &mut self.absolute {
            address.number = address.number.wrapping_add(size as i64);
            return;
        }
        let section = &mut self.sections[self.current];
        section.size = section.size.saturating_add(size);
        self.stream.iter_mut().for_each(|stream| stream.repeat(pattern, count));
    }

    /// Fills in a field of `length` bytes of code that start here, or leaves it to the stream.
    fn settle(&mut self, names: &Interner, field: &Field, bytes: &mut [u8], length: usize) -> Parsed {
        let mut value = field.value.clone();
        let is_distance = matches!(field.reading, Reading::Distance | Reading::WrappingDistance);
        if is_distance {
            value = value.plus(&self.here(), -1).plus(&Sum::number(length as i64), -1);
        }
        let (mut added, mut subtracted) = (None, None);
        for term in &value.terms {
            let symbol = match term.base {
                Base::Register(_) => return Err("a register cannot be part of this value".into()),
                Base::Section(index) if self.is_flat => {
                    let address = self.addresses.get(index).map_or(0, |[_, address]| *address as i64);
                    value.number = value.number.wrapping_add(address.wrapping_mul(term.factor));
                    continue;
                }
                Base::Symbol(name) if self.is_flat => {
                    return Err(format!("a flat binary cannot refer to the external '{}'", names.text(name)));
                }
                Base::Section(index) => self.written(index).map(|(_, start)| start),
                Base::Symbol(name) => self.stream.as_mut().map(|stream| stream.symbol(names.bytes(name))),
            };
            match (term.factor, added) {
                (1, None) => added = symbol,
                (-1, _) if term.base == Base::Section(self.current) => subtracted = symbol,
                _ => return Err("expression is neither a number nor a symbol plus a number".into()),
            }
        }
        let Some(stream) = self.stream.as_mut().filter(|_| added.is_some() || subtracted.is_some()) else {
            return store(bytes, value.number, field.reading);
        };
        let target = added.unwrap_or_else(|| {
            let zero = stream.new_label();
            stream.define_alias(zero, Value::default());
            zero
        });
        let target = subtracted.map_or(target.into(), |start| stream.difference(target, start));
        let kind = match (field.reading, field.width, subtracted) {
            (Reading::SignExtended, 4, None) => Fixup::Signed32.into(),
            _ => FixupKind::Data(field.width),
        };
        let modifier =
            if is_distance && value.modifier == modifier::GOT { modifier::GOTPCREL } else { value.modifier };
        stream.fixup(
            embcc_asm::Field { offset: 0, kind, bias: 0 },
            target.plus(value.number).with_modifier(modifier),
        );
        Ok(())
    }
}

impl Assembler<'_, '_> {
    /// Writes `code` `count` times.
    pub(super) fn write(&mut self, code: &Code, count: u64) -> Parsed {
        let output = &mut self.output;
        if output.is_blank() && (!code.fields.is_empty() || code.bytes.iter().any(|&byte| byte != 0)) {
            let name = &output.sections[output.current].spec.name;
            return Err(match output.absolute {
                Some(_) => "only space can be reserved in a structure or after 'absolute'".into(),
                None => format!("section '{}' can hold only zeros", text(name)),
            });
        }
        if output.stream.is_none() || code.fields.is_empty() {
            output.repeat(&code.bytes, count);
            return Ok(());
        }
        self.spend(code.bytes.len() + super::STEP_COST * code.fields.len(), count.saturating_sub(1))?;
        // A field that fails still takes its room, so that the labels after it keep their values.
        let mut result = Ok(());
        for _ in 0..count {
            let mut written = 0;
            for field in &code.fields {
                self.output.repeat(&code.bytes[written..field.offset], 1);
                let bytes = &mut [0; 8][..usize::from(field.width)];
                let remaining = code.bytes.len() - field.offset;
                result = result.and(self.output.settle(&self.symbols.names, field, bytes, remaining));
                self.output.repeat(bytes, 1);
                written = field.offset + bytes.len();
            }
            self.output.repeat(&code.bytes[written..], 1);
        }
        result
    }
}
