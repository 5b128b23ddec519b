//! Masks, shifts and rotations. Known bits undo the packing of bit-fields and of structures in registers.

use embcc_ir::BinaryOp::{self, *};
use embcc_ir::{Inst, Type, UnaryOp, Value};

use super::{Mode, Simplifier};
use crate::analysis::{Inspect, mask_of, sign_bit_of};

impl Simplifier<'_> {
    /// A simpler value that agrees with `value` in the bits of `wanted`.
    pub(super) fn only_bits(&mut self, value: Value, wanted: u64) -> Option<Value> {
        let Inst::Binary(op, [left, right]) = self.inst(value) else { return None };
        let is_idle = |operand: Value, bits: u64| self.possible(operand) & bits == 0;
        let with_carries = u64::MAX.unbounded_shr(wanted.leading_zeros());
        match op {
            _ if self.function.ty(value) > Type::I64 => None,
            Or | Xor if is_idle(right, wanted) => Some(left),
            Or | Xor if is_idle(left, wanted) => Some(right),
            Add if is_idle(right, with_carries) => Some(left),
            And if !self.function.as_integer(right)? as u64 & wanted == 0 => Some(left),
            _ => None,
        }
    }

    pub(super) fn and(&mut self, ty: Type, left: Value, right: Value) -> Option<Value> {
        let Some(constant) = self.function.as_integer(right) else { return (left == right).then_some(left) };
        let mask = constant as u64 & mask_of(ty);
        let simpler = match (self.inst(left), self.function.with_constant(left)) {
            _ if self.possible(left) & !mask == 0 => return Some(left),
            (_, Some((And, inner, other))) => return Some(self.binary_with(And, inner, constant & other)),
            (_, Some((Or, _, other))) if other & constant == constant => return Some(right),
            (Inst::Unary(UnaryOp::SignExtend, inner), _)
                if mask <= mask_of(self.function.ty(inner)) && self.has_one_use(left) =>
            {
                self.unary(UnaryOp::ZeroExtend, ty, inner)
            }
            (_, Some((SignedShiftRight, inner, count @ 0..64))) if mask <= mask_of(ty) >> count => {
                self.binary_with(UnsignedShiftRight, inner, count)
            }
            _ => self.only_bits(left, mask)?,
        };
        Some(self.binary(And, simpler, right))
    }

    /// `value` as some bits of another value of its type.
    fn as_masked(&self, value: Value) -> (Value, i64) {
        match (self.inst(value), self.function.with_constant(value)) {
            (_, Some((And, source, mask))) => (source, mask),
            (Inst::Unary(UnaryOp::ZeroExtend, part), _) => match self.inst(part) {
                Inst::Unary(UnaryOp::Truncate, source)
                    if self.function.ty(source) == self.function.ty(value) =>
                {
                    (source, mask_of(self.function.ty(part)) as i64)
                }
                _ => (value, -1),
            },
            _ => (value, -1),
        }
    }

    pub(super) fn or_or_xor(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Option<Value> {
        let Some(constant) = self.function.as_integer(right) else {
            let [(source, first), (same, second)] = [left, right].map(|operand| self.as_masked(operand));
            if source == same {
                return Some(self.binary_with(
                    And,
                    source,
                    if op == Or { first | second } else { first ^ second },
                ));
            }
            // A swap is found before inlining, so that a function that only swaps is seen to be small.
            let may_gather = op == Or && self.mode != Mode::Plain;
            let gathered = may_gather.then(|| self.gather_bytes(ty, [left, right])).flatten();
            return gathered.or_else(|| self.rotation(op, ty, left, right));
        };
        Some(match (op, self.inst(left), self.function.with_constant(left)) {
            _ if constant == 0 => left,
            (Or, ..) if self.possible(left) & !constant as u64 == 0 => right,
            (Xor, ..) if constant == -1 => self.unary(UnaryOp::Not, ty, left),
            (Xor, Inst::Compare(condition, operands), _) if constant == 1 => {
                self.build(Inst::Compare(condition.inverse()?, operands), ty)
            }
            (Or, _, Some((Or, inner, other))) => self.binary_with(Or, inner, constant | other),
            (Xor, _, Some((Xor, inner, other))) => self.binary_with(Xor, inner, constant ^ other),
            (Or, ..) => {
                let simpler = self.only_bits(left, !constant as u64 & mask_of(ty))?;
                self.binary(Or, simpler, right)
            }
            _ => return None,
        })
    }

    /// Two shifts of one value, in opposite directions, whose counts add up to the width.
    pub(super) fn rotation(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Option<Value> {
        let ((Inst::Binary(ShiftLeft, [source, up]), Inst::Binary(UnsignedShiftRight, [same, down]))
        | (Inst::Binary(UnsignedShiftRight, [same, down]), Inst::Binary(ShiftLeft, [source, up]))) =
            (self.inst(left), self.inst(right))
        else {
            return None;
        };
        let width = i64::from(ty.bits());
        let unmasked = |count: Value| match self.function.with_constant(count) {
            Some((And, count, mask)) if mask == width - 1 => count,
            _ => count,
        };
        let completes = |count: Value, other: Value| match self.inst(unmasked(other)) {
            Inst::Binary(Subtract, [whole, part]) => {
                self.function.as_integer(whole) == Some(width) && unmasked(part) == unmasked(count)
            }
            Inst::Unary(UnaryOp::Negate, part) => unmasked(part) == unmasked(count),
            _ => false,
        };
        let is_rotation = match (self.function.as_integer(up), self.function.as_integer(down)) {
            (Some(up @ 1..), Some(down @ 1..)) => up == width - down,
            // With a count of 0 both halves are the whole value, which only `or` leaves as it is.
            _ => op == Or && (completes(up, down) || completes(down, up)),
        };
        (source == same && is_rotation).then(|| self.binary(RotateLeft, source, up))
    }

    pub(super) fn shift(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Option<Value> {
        if op == SignedShiftRight && self.possible(left) & sign_bit_of(ty) == 0 {
            return Some(self.binary(UnsignedShiftRight, left, right));
        }
        let count = match (self.inst(left), self.inst(right)) {
            (Inst::Integer(0), _) | (_, Inst::Integer(0)) => return Some(left),
            (Inst::Integer(-1), _) if op == SignedShiftRight => return Some(left),
            (_, Inst::Unary(UnaryOp::ZeroExtend | UnaryOp::SignExtend, count)) => {
                return Some(self.binary(op, left, count));
            }
            (_, Inst::Integer(count)) if (0..ty.bits().into()).contains(&count) && op != RotateLeft => count,
            _ => return None,
        };
        if self.function.ty(right) != ty {
            return Some(self.binary_with(op, left, count));
        }
        let (width, mask) = (i64::from(ty.bits()), mask_of(ty));
        let inner = self.function.with_constant(left).filter(|(_, _, other)| (0..width).contains(other));
        Some(match (op, inner) {
            (_, Some((same, source, other))) if same == op && count + other < width => {
                self.binary_with(op, source, count + other)
            }
            (ShiftLeft, Some((UnsignedShiftRight | SignedShiftRight, source, other))) if other == count => {
                self.binary_with(And, source, (mask << count) as i64)
            }
            (UnsignedShiftRight, Some((ShiftLeft, source, other))) if other == count => {
                self.binary_with(And, source, (mask >> count) as i64)
            }
            (SignedShiftRight, Some((ShiftLeft, source, other))) if other == count && count % 8 == 0 => {
                let low_part =
                    self.unary(UnaryOp::Truncate, Type::integer((width - count) as u64 / 8)?, source);
                self.unary(UnaryOp::SignExtend, ty, low_part)
            }
            _ => match self
                .only_bits(left, if op == ShiftLeft { mask >> count } else { mask << count & mask })
            {
                Some(simpler) => self.binary(op, simpler, right),
                None if op == ShiftLeft => self.distribute(op, ty, left, right, 1 << count)?,
                None => return None,
            },
        })
    }
}
