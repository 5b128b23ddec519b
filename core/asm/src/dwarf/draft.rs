//! Bytes on their way into a DWARF section, whose lengths and offsets can still be filled in.

use alloc::vec::Vec;

use embcc_base::ByteOrder;

use crate::evaluate::Operator;
use crate::section::leb128;
use crate::{CodePoint, Modifier, SectionSpec, Stream, Symbol, Value};

/// A field that waits for a value.
#[derive(Clone, Copy)]
struct Blank {
    offset: u32,
    size: u8,
    /// Whether its own address is subtracted.
    is_relative: bool,
    value: Value,
}

/// A part of a table, or an expression.
#[derive(Clone)]
pub struct Draft {
    pub(super) bytes: Vec<u8>,
    blanks: Vec<Blank>,
    byte_order: ByteOrder,
    /// What makes an offset in a section of a label. In ELF its address is that already.
    offset_modifier: Modifier,
    /// The size of an address in the object's format.
    pub address_size: u8,
}

impl Draft {
    /// An empty one, for the object that `stream` makes.
    pub fn new(stream: &Stream) -> Self {
        let (byte_order, address_size) = (stream.format.byte_order, stream.format.address_size() as u8);
        let is_elf = stream.format.container == crate::ObjectFormat::Elf;
        let offset_modifier = if is_elf { Modifier::NONE } else { Modifier::SECTION_OFFSET };
        Self { bytes: Vec::new(), blanks: Vec::new(), byte_order, offset_modifier, address_size }
    }

    /// How many bytes it has.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Empties it.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.blanks.clear();
    }

    /// Adds bytes.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Adds the low `size` bytes of a number, at most 8, in the target's order.
    pub fn integer(&mut self, number: u64, size: u8) {
        let bytes = &mut [0; 8][..size.into()];
        self.byte_order.write(bytes, number.into());
        self.bytes(bytes);
    }

    /// Adds an unsigned LEB128.
    #[inline]
    pub fn unsigned(&mut self, number: u64) {
        match number {
            ..0x80 => self.bytes.push(number as u8),
            _ => self.bytes(&leb128(number as i64, false, 0)),
        }
    }

    /// Adds a signed LEB128.
    pub fn signed(&mut self, number: i64) {
        self.bytes(&leb128(number, true, 0));
    }

    /// Adds a string and its terminator, of which it must hold no other.
    pub fn string(&mut self, text: &[u8]) {
        self.bytes.extend(text.iter().filter(|byte| **byte != 0));
        self.bytes.push(0);
    }

    /// Adds a field that the assembler or the linker fills.
    pub fn value(&mut self, value: Value, size: u8) {
        self.blank(value, size, false);
    }

    /// Adds an address.
    pub fn address(&mut self, value: Value) {
        self.value(value, self.address_size);
    }

    pub(super) fn blank(&mut self, value: Value, size: u8, is_relative: bool) {
        self.blanks.push(Blank { offset: self.bytes.len() as u32, size, is_relative, value });
        self.integer(0, size);
    }

    /// Adds the offset in a DWARF section of what lies `offset` bytes after the label `start`.
    pub(super) fn offset_in(&mut self, start: Symbol, offset: usize) {
        self.value(Value::from(start).plus(offset as i64).with_modifier(self.offset_modifier), 4);
    }

    /// Adds a distance that only the linker knows.
    pub(super) fn difference(&mut self, stream: &mut Stream, [start, end]: [CodePoint; 2], size: u8) {
        let [start, end] = [start, end].map(|point| stream.label_at(point));
        self.value(stream.difference(end, start), size);
    }

    /// Adds another draft.
    pub fn append(&mut self, other: &Self) {
        let start = self.bytes.len() as u32;
        self.blanks.extend(other.blanks.iter().map(|blank| Blank { offset: start + blank.offset, ..*blank }));
        self.bytes(&other.bytes);
    }

    pub(super) fn patch(&mut self, offset: usize, number: usize) {
        self.byte_order.write(&mut self.bytes[offset..][..4], number as u128);
    }

    /// Adds a 32-bit length, of what follows it up to [`Draft::close_length`].
    pub(super) fn open_length(&mut self) -> usize {
        self.integer(0, 4);
        self.size()
    }

    pub(super) fn close_length(&mut self, start: usize) {
        self.patch(start - 4, self.size() - start);
    }
}

impl Stream {
    /// Continues in a DWARF section.
    pub(super) fn enter_dwarf_section(&mut self, id: gimli::SectionId) {
        let mut spec = SectionSpec::named(id.name().as_bytes());
        spec.flags.set(crate::SectionFlags::ALLOCATE, id == gimli::SectionId::EhFrame);
        let section = self.section(spec);
        self.switch_section(section);
    }

    pub(super) fn write_draft(&mut self, draft: Draft) {
        let mut written = 0;
        for Blank { offset, size, is_relative, mut value } in draft.blanks {
            self.bytes(&draft.bytes[written..offset as usize]);
            if is_relative {
                let here = self.label_here();
                value = self.defer(Operator::Subtract, value, here.into());
            }
            self.value(value, size);
            written = offset as usize + usize::from(size);
        }
        self.bytes(&draft.bytes[written..]);
    }
}
