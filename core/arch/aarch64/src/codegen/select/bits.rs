//! Logic, shifts, extensions and bit-fields, as instructions and as the last operands of others.

use embcc_ir::BinaryOp::{self, RotateLeft, ShiftLeft, SignedShiftRight, UnsignedShiftRight};
use embcc_ir::{Extension, Inst, Type, UnaryOp, Value};

use super::{Argument, Selection};
use crate::codegen::op::OPEN;
use crate::codegen::width::significant_bits;
use crate::isa::Mnemonic::*;
use crate::isa::{Shift, View, mask_encoding};

/// The position and the width of the only run of ones in `mask`.
fn run_of(mask: u64) -> Option<(u32, u32)> {
    let shifted = mask.checked_shr(mask.trailing_zeros())?;
    (shifted & shifted.wrapping_add(1) == 0).then(|| (mask.trailing_zeros(), shifted.trailing_ones()))
}

impl Selection<'_, '_> {
    /// The instruction of `value`, if a user can do its work at no cost. Other users may still ask for it.
    #[inline]
    fn absorbed(&self, value: Value) -> Option<Inst> {
        self.is_local(value).then(|| *self.function.inst(value))
    }

    #[inline]
    fn shift_count(&self, operand: Value, count: Value) -> Option<u32> {
        self.function.as_integer(count).map(|count| count as u32 & (self.ty(operand).bits() - 1))
    }

    /// `value` as a shift by a constant.
    #[inline]
    pub(super) fn as_shifted(&self, value: Value, may_rotate: bool) -> Option<(Value, Shift, u32)> {
        let Inst::Binary(op, [operand, count]) = self.absorbed(value)? else { return None };
        let (count, ty) = (self.shift_count(operand, count).filter(|_| op.is_shift())?, self.ty(value));
        match op {
            ShiftLeft => Some((operand, Shift::Lsl, count)),
            _ if ty < Type::I32 || self.as_high_half(op, operand).is_some() => None,
            UnsignedShiftRight => Some((operand, Shift::Lsr, count)),
            SignedShiftRight => Some((operand, Shift::Asr, count)),
            _ => may_rotate.then_some((operand, Shift::Ror, count.wrapping_neg() % ty.bits())),
        }
    }

    /// `value` as an extension that takes code, and a shift by up to four after it.
    #[inline]
    pub(super) fn as_extended(&self, value: Value) -> Option<(Value, Shift, u32)> {
        let (value, by) = match self.as_shifted(value, false) {
            Some((operand, Shift::Lsl, by @ ..=4)) => (operand, by),
            _ => (value, 0),
        };
        let (narrow, bytes, is_signed) = match self.absorbed(value)? {
            Inst::Unary(op @ (UnaryOp::ZeroExtend | UnaryOp::SignExtend), narrow) => {
                // A load that nothing else uses extends its own value.
                let is_free = matches!(self.function.inst(narrow), Inst::Load { .. })
                    && self.has_one_use(narrow)
                    || significant_bits(self.function, value) == significant_bits(self.function, narrow)
                        && significant_bits(self.function, narrow) <= self.ty(narrow).bits();
                (!is_free).then_some((narrow, self.ty(narrow).bytes(), op == UnaryOp::SignExtend))?
            }
            Inst::Binary(BinaryOp::And, [operand, mask])
                if self.folded(UnsignedShiftRight, operand).is_none() =>
            {
                let bytes =
                    [1, 2, 4].into_iter().find(|bytes| self.bits(mask) == Some((1 << (8 * bytes)) - 1))?;
                (operand, bytes, false)
            }
            _ => return None,
        };
        let extensions = [[Shift::Uxtb, Shift::Uxth, Shift::Uxtw], [Shift::Sxtb, Shift::Sxth, Shift::Sxtw]];
        Some((narrow, extensions[usize::from(is_signed)][bytes.ilog2() as usize], by))
    }

    /// A register and perhaps its shift.
    #[inline]
    pub(super) fn shifted(&mut self, value: Value, may_rotate: bool) -> [Argument; 2] {
        match self.as_shifted(value, may_rotate) {
            Some((operand, shift, by)) => [self.read(operand), Argument::shift(shift, by)],
            None => [self.read(value), Argument::NONE],
        }
    }

    #[inline]
    pub(super) fn shifted_or_extended(&mut self, value: Value) -> [Argument; 2] {
        match self.as_extended(value) {
            Some((narrow, extension, by)) => {
                [self.read(narrow).viewed(View::W), Argument::shift(extension, by)]
            }
            None => self.shifted(value, false),
        }
    }

    pub(super) fn extend(&mut self, result: Argument, narrow: Value, extension: Extension) -> Argument {
        let ty = self.ty(narrow);
        if let Inst::Load { address, offset, .. } = *self.function.inst(narrow)
            && extension == Extension::Sign
            && self.can_fold_load(narrow)
        {
            let address = self.address(ty, address, offset);
            self.access([Ldrsb, Ldrsh, Ldrsw][ty.bytes().ilog2() as usize], result, address, true);
            return result.again();
        }
        if let Inst::Unary(UnaryOp::Truncate, wider) = *self.function.inst(narrow)
            && let Some((whole, Shift::Lsr | Shift::Asr, by)) = self.as_shifted(wider, false)
            && by + ty.bits() <= self.ty(whole).bits()
            && (extension == Extension::Zero
                || matches!(result, Argument::Written(_, view) if view == self.view(whole)))
        {
            let (result, whole) = (result.viewed(self.view(whole)), self.read(whole));
            let mnemonic = if extension == Extension::Sign { Sbfx } else { Ubfx };
            self.compute(mnemonic, &[result, whole, Argument::count(by), Argument::count(ty.bits())]);
        } else {
            let source = self.read(narrow);
            match (extension, ty.bytes().ilog2() as usize) {
                (Extension::Sign, scale) => self.compute([Sxtb, Sxth, Sxtw][scale], &[result, source]),
                (Extension::Zero, scale) => {
                    self.compute([Uxtb, Uxth, Mov][scale], &[result.viewed(View::W), source])
                }
            };
        }
        result.again()
    }

    /// Whether the register of `value` holds it extended to at least 32 bits.
    #[inline]
    pub(super) fn is_extended(&self, value: Value, extension: Extension) -> bool {
        let ty = self.ty(value);
        ty >= Type::I32
            || significant_bits(self.function, value) + u32::from(extension == Extension::Sign) <= ty.bits()
    }

    /// A register that does.
    #[inline]
    pub(super) fn extended(&mut self, value: Value, extension: Extension) -> Argument {
        match self.function.as_integer(value) {
            _ if self.is_extended(value, extension) => self.read(value),
            Some(negative) => self.number(View::W, (negative as u32).into()),
            None => {
                let result = self.fresh(Type::I32);
                self.extend(result, value, extension)
            }
        }
    }

    /// `value` as the number of a logical instruction.
    #[inline]
    pub(super) fn as_mask(&self, value: Value) -> Option<Argument> {
        let (mask, width) = (self.bits(value)?, self.view(value).bits());
        mask_encoding(mask, width)
            .map(|_| Argument::Number(if width == 32 { (mask as i32).into() } else { mask as i64 }))
    }

    pub(super) fn logical(
        &mut self,
        result: Argument,
        op: BinaryOp,
        operands @ [left, right]: [Value; 2],
    ) -> Argument {
        let special = match op {
            BinaryOp::And => self.extract_field(result, left, right),
            BinaryOp::Or => {
                [operands, [right, left]].into_iter().find_map(|parts| self.join_fields(result, parts))
            }
            _ => None,
        };
        let [plain, inverted] = match op {
            _ if let Some(result) = special => return result,
            BinaryOp::And => [And, Bic],
            BinaryOp::Or => [Orr, Orn],
            _ => [Eor, Eon],
        };
        if let Some(mask) = self.as_mask(right) {
            let left = self.read(left);
            return self.compute(plain, &[result, left, mask]);
        }
        let inverse = |value: Value| match self.absorbed(value) {
            Some(Inst::Unary(UnaryOp::Not, operand)) => Some(operand),
            _ => None,
        };
        let gain = |value| {
            (inverse(value).is_some() || self.as_shifted(value, true).is_some(), self.has_one_use(value))
        };
        let [left, right] = if gain(left).0 && gain(left) > gain(right) { [right, left] } else { operands };
        let (mnemonic, right) = inverse(right).map_or((plain, right), |operand| (inverted, operand));
        let (left, [right, shift]) = (self.read(left), self.shifted(right, true));
        self.compute(mnemonic, &[result, left, right, shift])
    }

    /// A value may have been computed in a wider type.
    fn before_truncation(&self, value: Value) -> Value {
        match *self.function.inst(value) {
            Inst::Unary(UnaryOp::Truncate, wider) if self.has_one_use(value) => wider,
            _ => value,
        }
    }

    /// A shift and then a mask.
    fn extract_field(&mut self, result: Argument, shifted: Value, mask: Value) -> Option<Argument> {
        let ((position, width), total) = (run_of(self.bits(mask)?)?, self.ty(shifted).bits());
        let Inst::Binary(op, [operand, count]) = self.absorbed(self.before_truncation(shifted))? else {
            return None;
        };
        let by = self.shift_count(operand, count)?;
        let mnemonic = match op {
            UnsignedShiftRight | SignedShiftRight
                if position == 0 && by + width <= self.ty(operand).bits() =>
            {
                Ubfx
            }
            ShiftLeft if position == by && by + width <= total => Ubfiz,
            _ => return None,
        };
        let (result, operand) = (result.viewed(self.view(operand)), self.read(operand));
        Some(self.compute(mnemonic, &[result, operand, Argument::count(by), Argument::count(width)]))
    }

    /// `first | second`, where the second fills a field that is clear in the first.
    fn join_fields(&mut self, result: Argument, [first, second]: [Value; 2]) -> Option<Argument> {
        let (view, total) = (self.view(first), self.ty(first).bits());
        if let (Some((high, Shift::Lsl, up)), Some((low, Shift::Lsr, down))) =
            (self.as_shifted(first, false), self.as_shifted(second, false))
            && up + down == total
        {
            let [high, low] = [high, low].map(|part| self.read(part));
            return Some(self.compute(Extr, &[result, high, low, Argument::count(down)]));
        }
        let (whole, kept) = self.folded_with(BinaryOp::And, first)?;
        let cleared = !kept & u64::MAX >> (64 - total);
        let (position, width) = run_of(cleared)?;
        let without = |mask: u64, value: Value| {
            let value = self.before_truncation(value);
            self.folded_with(BinaryOp::And, value).filter(|(_, own)| *own == mask).map(|(operand, _)| operand)
        };
        let unshifted = |value: Value| match self.as_shifted(value, false) {
            _ if position == 0 => Some(value),
            Some((operand, Shift::Lsl, by)) if by == position => Some(operand),
            _ => None,
        };
        let field = without(cleared, second).and_then(unshifted).or_else(|| {
            let field = unshifted(second)?;
            let fits =
                position + width == total && position > 0 || significant_bits(self.function, field) <= width;
            without(cleared >> position, field).or(fits.then_some(field))
        })?;
        let Argument::Written(register, _) = result else { return None };
        let (whole, field) = (self.input(whole), self.read(field).viewed(view));
        let changed = Argument::exact(view, OPEN + self.in_place_of(register, whole));
        self.compute(Bfi, &[changed, field, Argument::count(position), Argument::count(width)]);
        Some(result.again())
    }

    /// The product of words whose upper half `operand` is, if a shift to the right can take that from it.
    fn as_high_half(&self, shift: BinaryOp, operand: Value) -> Option<(BinaryOp, [Value; 2])> {
        let op = match shift {
            SignedShiftRight => BinaryOp::SignedMultiplyHigh,
            UnsignedShiftRight => BinaryOp::UnsignedMultiplyHigh,
            _ => return None,
        };
        self.folded(op, operand).filter(|_| self.ty(operand) == Type::I32).map(|factors| (op, factors))
    }

    pub(super) fn shift(&mut self, result: Argument, op: BinaryOp, [operand, count]: [Value; 2]) -> Argument {
        let Some(by) = self.shift_count(operand, count) else {
            return self.shift_by_register(result, op, operand, count);
        };
        let total = self.ty(operand).bits();
        if let Some((op, factors)) = self.as_high_half(op, operand) {
            return self.high_half(result, op, factors, by);
        }
        let (extract, insert) = if op == SignedShiftRight { (Sbfx, Sbfiz) } else { (Ubfx, Ubfiz) };
        let (mnemonic, source, position, width) = match (op, self.absorbed(operand)) {
            (RotateLeft, _) => (Ror, operand, by.wrapping_neg() % total, None),
            (
                ShiftLeft,
                Some(Inst::Unary(extension @ (UnaryOp::SignExtend | UnaryOp::ZeroExtend), narrow)),
            ) if !matches!(self.function.inst(narrow), Inst::Load { .. }) => {
                let mnemonic = if extension == UnaryOp::SignExtend { Sbfiz } else { Ubfiz };
                (mnemonic, narrow, by, Some(self.ty(narrow).bits().min(total - by)))
            }
            (ShiftLeft, _)
                if let Some((masked, mask)) = self.folded_with(BinaryOp::And, operand)
                    && let Some((0, width)) = run_of(mask) =>
            {
                (Ubfiz, masked, by, Some(width.min(total - by)))
            }
            (ShiftLeft, _) => (Lsl, operand, by, None),
            _ if let Some((whole, Shift::Lsl, up)) = self.as_shifted(operand, false) => {
                match by.checked_sub(up) {
                    Some(position) => (extract, whole, position, Some(total - by)),
                    None => (insert, whole, up - by, Some(total - up)),
                }
            }
            _ if total < 32 => (extract, operand, by, Some(total - by)),
            (SignedShiftRight, _) => (Asr, operand, by, None),
            _ => (Lsr, operand, by, None),
        };
        let source = self.read(source).viewed(self.view(operand));
        self.compute(
            mnemonic,
            &[result, source, Argument::count(position), width.map_or(Argument::NONE, Argument::count)],
        )
    }

    fn shift_by_register(
        &mut self,
        result: Argument,
        op: BinaryOp,
        operand: Value,
        mut count: Value,
    ) -> Argument {
        let (view, modulus) = (self.view(operand), u64::from(self.view(operand).bits()));
        // The instruction reads only the lowest bits of its count.
        count = match *self.function.inst(count) {
            Inst::Unary(UnaryOp::ZeroExtend | UnaryOp::SignExtend, narrow) if self.has_one_use(count) => {
                narrow
            }
            _ => count,
        };
        count = self
            .folded_with(BinaryOp::And, count)
            .filter(|(_, mask)| !mask % modulus == 0)
            .map_or(count, |it| it.0);
        let (mnemonic, source) = match op {
            ShiftLeft => (Lsl, self.read(operand)),
            SignedShiftRight => (Asr, self.extended(operand, Extension::Sign)),
            UnsignedShiftRight => (Lsr, self.extended(operand, Extension::Zero)),
            _ => (Ror, self.read(operand)),
        };
        let count = match *self.function.inst(count) {
            _ if op != RotateLeft => self.read(count),
            Inst::Unary(UnaryOp::Negate, right) => self.read(right),
            Inst::Binary(BinaryOp::Subtract, [whole, right]) if self.bits(whole) == Some(modulus) => {
                self.read(right)
            }
            _ => {
                let (right, left) = (self.fresh(Type::I32), self.read(count).viewed(View::W));
                self.compute(Neg, &[right, left])
            }
        };
        self.compute(mnemonic, &[result, source, count.viewed(view)])
    }
}
