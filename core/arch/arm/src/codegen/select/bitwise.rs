//! Logical operations, shifts, and the extraction and insertion of fields.

use embcc_codegen::VirtualRegister;
use embcc_ir::{BinaryOp, Extension, Inst, Type, UnaryOp, Value};

use super::{Selection, Source};
use crate::codegen::known_bits::{is_extended, significant_bits};
use crate::codegen::op::Argument;
use crate::isa::Mnemonic;
use crate::isa::Mnemonic::*;

/// The first bit and the width of a mask that is one run of ones.
pub(super) fn as_field(mask: u32) -> Option<(u32, u32)> {
    let (start, width) = (mask.trailing_zeros(), mask.count_ones());
    (mask != 0 && start + width + mask.leading_zeros() == 32 && width < 32).then_some((start, width))
}

impl Selection<'_, '_> {
    pub(super) fn logical(&mut self, result: VirtualRegister, op: BinaryOp, [left, right]: [Value; 2]) {
        let (mnemonic, inverting) = match op {
            BinaryOp::And => (And, Some(Bic)),
            BinaryOp::Or => (Orr, self.has_thumb2().then_some(Orn)),
            _ => (Eor, None),
        };
        if let Some(word) = self.word(right) {
            if mnemonic == And && self.mask(result, left, word) {
                return;
            }
            let (mnemonic, right) = match inverting {
                _ if self.is_immediate(word) => (mnemonic, Source::Number(word as i32)),
                Some(inverting) if self.is_immediate(!word) => (inverting, Source::Number(!word as i32)),
                Some(inverting) if !word < 256 => (inverting, Source::Register(self.number(!word))),
                _ => (mnemonic, Source::Register(self.input(right))),
            };
            let left = self.input(left);
            return self.compute(mnemonic, result, left, right);
        }
        for [first, second] in [[left, right], [right, left]] {
            if let (Some(inverting), Some(Inst::Unary(UnaryOp::Not, inverted))) =
                (inverting, self.foldable(second))
            {
                let (first, inverted) = (self.input(first), self.shifted_source(inverted));
                return self.compute(inverting, result, first, inverted);
            } else if mnemonic == Orr && self.insert(result, first, second).is_some() {
                return;
            }
        }
        let (left, right) = (self.input(left), self.shifted_source(right));
        self.compute(mnemonic, result, left, right);
    }

    /// Keeps a run of bits at either end, if there is a better way than `and`.
    fn mask(&mut self, result: VirtualRegister, bits: Value, mask: u32) -> bool {
        let Some((start, width)) = as_field(mask) else { return false };
        let shifted = [BinaryOp::UnsignedShiftRight, BinaryOp::SignedShiftRight]
            .into_iter()
            .find_map(|op| self.folded_with(op, bits))
            .filter(|(_, count)| start == 0 && count.saturating_add(width) <= self.ty(bits).bits());
        if let Some((whole, count)) = shifted {
            let source = self.input(whole);
            self.extract(result, source, count, width, Extension::Zero);
        } else if start == 0 && (width >= 8 || !self.has_thumb2()) {
            let source = self.input(bits);
            self.extract(result, source, 0, width, Extension::Zero);
        } else if start + width == 32 && !self.is_immediate(mask) && !self.is_immediate(!mask) {
            let source = self.input(bits);
            self.shift_twice(result, source, [(Lsr, start), (Lsl, start)]);
        } else {
            return false;
        }
        true
    }

    fn shift_twice(
        &mut self,
        result: VirtualRegister,
        source: VirtualRegister,
        shifts: [(Mnemonic, u32); 2],
    ) {
        let between = self.new_word();
        for ((mnemonic, count), (to, from)) in shifts.into_iter().zip([(between, source), (result, between)])
        {
            self.compute(mnemonic, to, from, Source::Number(count as i32));
        }
    }

    /// Widens the field of `width` bits from `start` on, which is not the whole word.
    pub(super) fn extract(
        &mut self,
        result: VirtualRegister,
        source: VirtualRegister,
        start: u32,
        width: u32,
        extension: Extension,
    ) {
        let [byte, half, field, shift] = match extension {
            Extension::Zero => [Uxtb, Uxth, Ubfx, Lsr],
            Extension::Sign => [Sxtb, Sxth, Sbfx, Asr],
        };
        match (start, width) {
            (0, 8) => self.apply(byte, result, &[source]),
            (0, 16) => self.apply(half, result, &[source]),
            _ if start + width == 32 => self.compute(shift, result, source, Source::Number(start as i32)),
            _ if self.has_thumb2() => {
                let [start, width] = [start, width].map(|number| Argument::number(number as i32));
                let arguments = [self.write(result), self.read(source), start, width];
                self.instruction_of(field, arguments);
            }
            _ => self.shift_twice(result, source, [(Lsl, 32 - start - width), (shift, 32 - width)]),
        }
    }

    /// `cleared | field` as a `bfi`, if the one clears just the bits that the other fills.
    fn insert(&mut self, result: VirtualRegister, cleared: Value, field: Value) -> Option<()> {
        let applies = self.has_thumb2() && self.ty(field) == Type::I32;
        let (whole, kept) = self.folded_with(BinaryOp::And, cleared).filter(|_| applies)?;
        let (start, width) = as_field(!kept)?;
        let without = |op: BinaryOp, value: Value, constant: u32| {
            self.folded_with(op, value).filter(|(_, own)| *own == constant).map(|(inner, _)| inner)
        };
        let masked_after = without(BinaryOp::And, field, !kept);
        let mut part = masked_after.unwrap_or(field);
        if start > 0 {
            part = without(BinaryOp::ShiftLeft, part, start)?;
        }
        let masked_before = without(BinaryOp::And, part, !kept >> start);
        let part = masked_before.unwrap_or(part);
        if masked_after.or(masked_before).is_none()
            && start + width < 32
            && significant_bits(self.function, part) > width
        {
            return None;
        }
        let whole = self.input(whole);
        let [start, width] = [start, width].map(|number| Argument::number(number as i32));
        let arguments = [self.overwrite(result, whole), self.read_value(part), start, width];
        self.instruction_of(Bfi, arguments);
        Some(())
    }

    pub(super) fn shift(&mut self, result: VirtualRegister, op: BinaryOp, [shifted, count]: [Value; 2]) {
        let (mnemonic, extension) = match op {
            BinaryOp::RotateLeft => return self.rotate(result, shifted, count),
            BinaryOp::ShiftLeft => (Lsl, None),
            BinaryOp::SignedShiftRight => (Asr, Some(Extension::Sign)),
            _ => (Lsr, Some(Extension::Zero)),
        };
        let bits = self.ty(shifted).bits();
        let known = self.word(count).filter(|count| (1..bits).contains(count));
        if let Some((extension, count)) = extension.zip(known) {
            let raised = self.folded_with(BinaryOp::ShiftLeft, shifted).filter(|(_, up)| *up <= count);
            let (whole, up) = raised.unwrap_or((shifted, 0));
            if up > 0 || !is_extended(self.function, shifted, extension) {
                let source = self.input(whole);
                return self.extract(result, source, count - up, bits - count, extension);
            }
        }
        // The shift that would undo a mask's first one stops short.
        if let (None, Some(count), Some((whole, mask))) =
            (extension, known, self.folded_with(BinaryOp::And, shifted))
            && let Some((0, width)) = as_field(mask).filter(|(_, width)| width + count < 32)
        {
            let source = self.input(whole);
            return self.shift_twice(result, source, [(Lsl, 32 - width), (Lsr, 32 - width - count)]);
        }
        let source = match extension {
            Some(extension) => self.extended(shifted, extension),
            None => self.input(shifted),
        };
        let count =
            known.map_or_else(|| Source::Register(self.input(count)), |count| Source::Number(count as i32));
        self.compute(mnemonic, result, source, count);
    }

    fn rotate(&mut self, result: VirtualRegister, rotated: Value, count: Value) {
        let rightwards = match (self.word(count).map(|count| count.wrapping_neg() % 32), self.foldable(count))
        {
            (Some(count @ 1..), _) if self.has_thumb2() => Source::Number(count as i32),
            (Some(count), _) => Source::Register(self.number(count)),
            (_, Some(Inst::Unary(UnaryOp::Negate, negated))) => Source::Register(self.input(negated)),
            _ => {
                let (negated, count) = (self.new_word(), self.input(count));
                self.compute(Rsb, negated, count, Source::Number(0));
                Source::Register(negated)
            }
        };
        let source = self.input(rotated);
        self.compute(Ror, result, source, rightwards);
    }
}
