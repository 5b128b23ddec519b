//! Arithmetic, a byte at a time.

use core::ops::Range;

use embcc_ir::BinaryOp::{self, ShiftLeft, SignedShiftRight, Subtract};

use super::{Source, Sources, Writer};
use crate::codegen::finish::{Drift, Step, When};
use crate::codegen::op::{Byte, Bytes};
use crate::isa::Mnemonic::*;
use crate::isa::field::Unit;
use crate::isa::{Immediate, Instruction, Part};
use crate::registers::{FIRST_UPPER, TEMPORARY, W, ZERO};

/// How many constants must be put in a register on the way to a low one.
fn loads(bytes: &[Source]) -> usize {
    let changes = bytes.iter().enumerate().filter(|(at, byte)| !bytes[..*at].contains(byte));
    changes.filter(|(_, byte)| byte.as_number() != Some(0)).count()
}

impl Writer<'_, '_> {
    pub(super) fn arithmetic(&mut self, op: BinaryOp, first: u8, sources: &[Source]) {
        if matches!(op, BinaryOp::Add | Subtract) {
            let skipped = sources.iter().take_while(|byte| byte.as_number() == Some(0)).count();
            return self.add(op == Subtract, first + skipped as u8, &sources[skipped..]);
        }
        for (register, &source) in (first..).zip(sources) {
            match (op, source.as_number()) {
                (BinaryOp::And, Some(0xff)) | (BinaryOp::Or | BinaryOp::Xor, Some(0)) => {}
                (BinaryOp::And, Some(0)) | (BinaryOp::Or, Some(0xff)) => self.put_with(Mov, register, source),
                (BinaryOp::And, _) => self.put_with(And, register, source),
                (BinaryOp::Or, _) => self.put_with(Or, register, source),
                (_, Some(0xff)) => self.put(Com, register, 0),
                (_, Some(0x80)) => self.put_with(Sub, register, source),
                _ => self.put_with(Eor, register, source),
            }
        }
    }

    pub(super) fn add_number(&mut self, pair: u8, number: i32) {
        self.arithmetic(BinaryOp::Add, pair, &Source::bytes_of(Immediate::number(number), 2));
    }

    /// Only subtraction takes an immediate, so the sum with a constant is mostly a difference.
    fn add(&mut self, subtracts: bool, first: u8, sources: &[Source]) {
        let count = sources.len() as u8;
        let number = sources
            .iter()
            .rev()
            .try_fold(0i64, |number, byte| Some(number << 8 | i64::from(byte.as_number()?)));
        let negated: Option<Sources> = match (number, sources) {
            (_, []) => return,
            (Some(number), _) => Some(Source::bytes_of(Immediate::number(-number), count)),
            (None, &[Source::Constant(low), Source::Constant(high)])
                if low.part == (Part { byte: Some(0), is_negated: false, unit: Unit::Bytes })
                    && (high.value, high.part.byte) == (low.value, Some(1)) =>
            {
                Some(Source::bytes_of(Immediate { part: Part { is_negated: true, ..low.part }, ..low }, 2))
            }
            _ => None,
        };
        let unused = 64 - 8 * u32::from(count);
        match number.map(|number| (if subtracts { -number } else { number }) << unused >> unused) {
            Some(step @ (1 | -1)) if count == 1 => {
                return self.put(if step > 0 { Inc } else { Dec }, first, 0);
            }
            Some(step @ -63..=63) if count > 1 && first >= W && first.is_multiple_of(2) => {
                self.write(
                    Instruction::new(if step > 0 { Adiw } else { Sbiw }, first, 0).with_number(step.abs()),
                );
                return (first + 2..first + count)
                    .for_each(|above| self.put(if step > 0 { Adc } else { Sbc }, above, ZERO));
            }
            _ => {}
        }
        let turns = |negated: &&Sources| {
            if first >= FIRST_UPPER { !subtracts } else { loads(negated) < loads(sources) }
        };
        let (subtracts, sources) =
            negated.as_ref().filter(turns).map_or((subtracts, sources), |negated| (!subtracts, negated));
        let mnemonics = if subtracts { [Sub, Sbc] } else { [Add, Adc] };
        (first..).zip(sources).for_each(|(register, source)| {
            self.put_with(mnemonics[usize::from(register > first)], register, *source)
        });
    }

    pub(super) fn negate(&mut self) {
        let (low, size) = self.result();
        if size == 2 {
            self.put(Neg, low + 1, 0);
            self.put(Neg, low, 0);
            return self.put(Sbc, low + 1, ZERO);
        }
        (low + 1..low + size).for_each(|above| self.put(Com, above, 0));
        self.put(Neg, low, 0);
        (low + 1..low + size).for_each(|above| self.put_with(Sbc, above, Source::number(0xff)));
    }

    fn fill_with_sign(&mut self, register: u8) {
        self.put(Lsl, register, 0);
        self.put(Sbc, register, register);
    }

    pub(super) fn extend(&mut self, count: u8) {
        let (low, size) = self.result();
        let sign = low + count;
        if count > 0 {
            self.put(Mov, sign, sign - 1);
        }
        self.fill_with_sign(sign);
        for above in sign + 1..low + size {
            match above - sign {
                2 if sign.is_multiple_of(2) => return self.put(Movw, above, sign),
                _ => self.put(Mov, above, sign),
            }
        }
    }

    fn shift_once(&mut self, op: BinaryOp, bytes: Range<u8>) {
        match op {
            ShiftLeft => {
                bytes.clone().for_each(|byte| self.put(if byte == bytes.start { Lsl } else { Rol }, byte, 0))
            }
            _ => {
                self.put(if op == SignedShiftRight { Asr } else { Lsr }, bytes.end - 1, 0);
                bytes.rev().skip(1).for_each(|byte| self.put(Ror, byte, 0));
            }
        }
    }

    pub(super) fn shift(&mut self, op: BinaryOp, bytes: Range<u8>, mut bits: u8, counter: Option<u8>) {
        if let Some(counter) = counter {
            self.put_with(Mov, counter, Source::number(bits));
            let again = self.label_here();
            self.shift_once(op, bytes);
            self.put(Dec, counter, 0);
            // If the counter has its value already, the loop leads back to where the instruction starts.
            self.listing.push(Step::Drift(Drift::Away(self.traffic.writes)));
            self.branch(When::Flags(Brne), again);
            return self.listing.push(Step::Drift(Drift::Back(self.traffic.writes)));
        } else if bits == 7 {
            return self.shift_by_seven(op, bytes);
        } else if bytes.len() == 1 && bits >= 4 && op != SignedShiftRight {
            self.put(Swap, bytes.start, 0);
            self.put_with(And, bytes.start, Source::number(if op == ShiftLeft { 0xf0 } else { 0x0f }));
            bits -= 4;
        }
        (0..bits).for_each(|_| self.shift_once(op, bytes.clone()));
    }

    /// By a whole byte, and one bit back.
    fn shift_by_seven(&mut self, op: BinaryOp, bytes: Range<u8>) {
        let (low, high) = (bytes.start, bytes.end - 1);
        if op == ShiftLeft {
            self.put(Lsr, high, 0);
            (low..high).rev().for_each(|byte| self.put(Mov, byte + 1, byte));
            self.put_with(Mov, low, Source::number(0));
            return bytes.rev().for_each(|byte| self.put(Ror, byte, 0));
        }
        self.put(Lsl, low, 0);
        for byte in low..high {
            self.put(Mov, byte, byte + 1);
            self.put(Rol, byte, 0);
        }
        if op == SignedShiftRight {
            return self.put(Sbc, high, high);
        }
        self.put_with(Mov, high, Source::number(0));
        self.put(Rol, high, 0);
    }

    pub(super) fn shift_by(&mut self, op: BinaryOp, count: Byte) {
        let ((low, size), count, test) = (self.result(), self.source(count), self.new_label());
        self.put_with(Mov, TEMPORARY, count);
        self.branch(When::Always, test);
        let again = self.label_here();
        self.shift_once(op, low..low + size);
        self.listing.label(test);
        self.put(Dec, TEMPORARY, 0);
        self.branch(When::Flags(Brpl), again);
    }

    /// A product goes to `r0` and `r1`, so a byte that is zero cannot be read from there.
    pub(super) fn multiply(&mut self, left: &Bytes, right: &Bytes) {
        let (low, size) = self.result();
        let [left, right] =
            [left, right].map(|bytes| [0, 1].map(|at| bytes.get(at).map_or(ZERO, |byte| self.held(*byte))));
        self.put(Mul, left[0], right[0]);
        self.put(if size == 1 { Mov } else { Movw }, low, TEMPORARY);
        for (first, second) in [(left[0], right[1]), (left[1], right[0])] {
            if first != ZERO && second != ZERO {
                self.put(Mul, first, second);
                self.put(Add, low + 1, TEMPORARY);
            }
        }
        self.put(Clr, ZERO, 0);
    }
}
