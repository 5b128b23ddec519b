//! What a stream adds to its current section: data, padding and instructions.

use super::{FILL_LIMIT, ZEROED_LIMIT};
use crate::machine::fits_in_bytes;
use crate::section::{Alignment, Fixup, Gap, GapKind};
use crate::{Encoded, Field, FixupKind, Stream, Symbol, Value, layout};

impl Stream {
    /// Writes bytes.
    pub fn bytes(&mut self, bytes: &[u8]) {
        match self.printer() {
            Some(mut printer) => printer.bytes(bytes),
            None => self.as_data(|stream| stream.sections[stream.current].bytes.extend_from_slice(bytes)),
        }
    }

    /// Writes zeros.
    pub fn zeros(&mut self, count: u64) {
        match self.printer() {
            Some(_) if count == 0 => {}
            Some(mut printer) => printer.directive(".zero", &[Value::number(count as i64)]),
            None => self.repeat(&[0], count),
        }
    }

    /// Writes the low `size` bytes (1, 2, 4 or 8) of a number in the target's order.
    pub fn integer(&mut self, number: u64, size: u8) {
        let unused_bits = 64 - 8 * u32::from(size);
        self.value(Value::number((number << unused_bits >> unused_bits) as i64), size);
    }

    /// Writes a number as LEB128.
    pub fn leb128(&mut self, number: i64, is_signed: bool) {
        self.bytes(&crate::section::leb128(number, is_signed, 0));
    }

    /// Writes a value in `size` bytes (1, 2, 4 or 8).
    pub fn value(&mut self, value: Value, size: u8) {
        if let Some(mut printer) = self.printer() {
            return printer.data(value, size);
        }
        let number = value.as_number().filter(|&number| fits_in_bytes(number, size));
        if number.is_none() {
            self.fixup(Field { offset: 0, kind: FixupKind::Data(size), bias: 0 }, value);
        }
        let bytes = &mut [0; 8][..usize::from(size)];
        self.format.byte_order.write(bytes, number.unwrap_or(0) as u128);
        self.bytes(bytes);
    }

    /// Writes a pointer to code, or with a `start` the difference of two, in `size` bytes.
    pub fn code_address(&mut self, target: Symbol, start: Option<Symbol>, addend: i64, size: u8) {
        let distance = match (start, self.machine.code_address_unit()) {
            (None, _) => {
                return self.machine.write_code_address(self, Value::from(target).plus(addend), size);
            }
            (Some(start), 1) => self.difference(target, start),
            (Some(start), unit) => self.scaled_difference(target.into(), start, unit),
        };
        self.value(distance.plus(addend), size);
    }

    /// Pads to a multiple of `align`, a power of two: code with instructions, data with zeros.
    pub fn align(&mut self, align: u64) {
        self.align_within(align, u32::MAX);
    }

    /// Like [`Stream::align`], but does nothing if more than `limit` bytes would be needed.
    pub fn align_within(&mut self, align: u64, limit: u32) {
        if align > 1 && limit > 0 {
            self.pad(Alignment { log2: align.trailing_zeros() as u8, fill: None, limit });
        }
    }

    /// Pads to a multiple of `align` with zeros, even in code. Only for a stream without a printer.
    pub fn align_with_zeros(&mut self, align: u64) {
        let log2 = align.trailing_zeros() as u8;
        self.as_data(|stream| stream.pad(Alignment { log2, fill: Some(0), limit: u32::MAX }));
    }

    /// Pads for an instruction that follows data, on a machine that marks the two.
    pub fn align_after_data(&mut self) {
        if self.sections[self.current].data_runs.last().is_some_and(|[_, end]| *end == self.place()) {
            self.align_with_zeros(self.machine.instruction_align());
        }
    }

    /// Makes the current section start at a multiple of `align`, without padding here.
    #[inline]
    pub fn align_section(&mut self, align: u64) {
        let section = &mut self.sections[self.current];
        section.align = section.align.max(align);
    }

    /// Says that a field of the instruction written next holds `value`. Only for a stream without a printer.
    #[inline]
    pub fn fixup(&mut self, field: Field, value: Value) {
        let section = &mut self.sections[self.current];
        section.fixups.push(Fixup {
            offset: (section.bytes.len() + usize::from(field.offset)) as u32,
            gaps: section.gaps.len() as u32,
            position: self.position,
            kind: field.kind,
            value: field.biased(value),
        });
    }

    /// Writes an instruction. Only for a stream without a printer.
    #[inline]
    pub fn instruction(&mut self, encoded: &Encoded) {
        encoded.append_to(&mut self.sections[self.current].bytes);
    }

    /// The same for one that is the low `size` bytes of `bits`, in a section that must start at a multiple of `align`.
    #[inline]
    pub fn instruction_bits(&mut self, bits: u64, size: u8, align: u64) {
        let mut encoded = Encoded::default();
        encoded.push_low_bytes(bits, size);
        self.align_section(align);
        self.instruction(&encoded);
    }

    /// Writes the shortest form of the machine's branch `code` that reaches `target`. Only for a stream without
    /// a printer.
    #[inline]
    pub fn branch(&mut self, code: u16, target: Value) {
        self.gap(GapKind::Branch { code, form: 0, is_longest: false }, target);
    }

    #[inline]
    pub(crate) fn gap(&mut self, kind: GapKind, value: Value) {
        let section = &mut self.sections[self.current];
        let (offset, region) = (section.offset(), section.regions);
        section.gaps.push(Gap { offset, growth: 0, region, position: self.position, value, kind });
    }

    pub(crate) fn pad(&mut self, alignment: Alignment) {
        if let Some(mut printer) = self.printer() {
            return printer.alignment(alignment);
        }
        let section = &mut self.sections[self.current];
        section.align = section.align.max(1 << alignment.log2);
        // Data seldom has gaps, and without them the distances between its labels are known at once.
        if section.gaps.is_empty() && !section.is_code() {
            let padding = alignment.padding(section.offset());
            self.repeat(&[alignment.fill.unwrap_or(0)], padding);
        } else {
            self.gap(GapKind::Align(alignment), Value::default());
            self.sections[self.current].regions += 1;
        }
    }

    /// Notes that what `write` adds is not instructions.
    #[inline]
    pub(crate) fn as_data(&mut self, write: impl FnOnce(&mut Self)) {
        let start = self.place();
        write(self);
        if self.sections[self.current].is_code() && self.machine.syntax().mapping_symbols.is_some() {
            let end = self.place();
            let runs = &mut self.sections[self.current].data_runs;
            match runs.last_mut() {
                Some([_, last]) if *last == start => *last = end,
                _ => runs.push([start, end]),
            }
        }
    }

    /// Writes `pattern` `count` times. Only for a stream without a printer.
    pub fn repeat(&mut self, pattern: &[u8], count: u64) {
        self.as_data(|stream| stream.store_repeated(pattern, count));
    }

    fn store_repeated(&mut self, pattern: &[u8], count: u64) {
        let section = &mut self.sections[self.current];
        let size = count.saturating_mul(pattern.len() as u64);
        let is_zero = pattern.iter().all(|&byte| byte == 0);
        if is_zero && section.is_zeroed() && size <= ZEROED_LIMIT - section.unstored {
            section.unstored += size;
        } else if size <= FILL_LIMIT - self.filled {
            self.filled += size;
            match pattern {
                [byte] => section.bytes.resize(section.bytes.len() + size as usize, *byte),
                _ => section.bytes.append(&mut pattern.repeat(count as usize)),
            }
        } else {
            let message = layout::too_large(section);
            self.error(message);
        }
    }
}
