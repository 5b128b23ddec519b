//! Unary operations. C widens every small integer and narrows it again; most of that cancels here.

use embcc_ir::UnaryOp::{self, *};
use embcc_ir::{BinaryOp, Extension, Inst, Type, Value, evaluate};

use super::Simplifier;
use crate::analysis::{Inspect, mask_of, sign_bit_of};

fn extension_of(op: UnaryOp) -> Extension {
    if op == SignExtend { Extension::Sign } else { Extension::Zero }
}

impl Simplifier<'_> {
    pub(super) fn rewrite_unary(&mut self, op: UnaryOp, ty: Type, operand: Value) -> Option<Value> {
        let from = self.function.ty(operand);
        let is_natural = from <= Type::I64 && self.possible(operand) & sign_bit_of(from) == 0;
        Some(match (op, self.inst(operand)) {
            (IsConstant, Inst::Undefined) => return None,
            (Truncate | Reinterpret, Inst::Undefined) => self.function.leaf(Inst::Undefined, ty),
            _ if let Some(bits) = self.bits(operand) => {
                let bits = evaluate::unary(op, from, ty, bits)?;
                self.function.constant(ty, bits)
            }
            (Negate | Not | SwapBytes | FloatNegate | Reinterpret, Inst::Unary(same, inner))
                if same == op =>
            {
                inner
            }
            (FloatAbsolute, Inst::Unary(FloatAbsolute | FloatNegate, inner)) => self.unary(op, ty, inner),
            (FloatConvert, Inst::Unary(FloatConvert, inner))
                if self.function.ty(inner) == ty && ty < from =>
            {
                inner
            }
            (Negate, Inst::Binary(BinaryOp::Subtract, [left, right])) if self.has_one_use(operand) => {
                self.binary(BinaryOp::Subtract, right, left)
            }
            (Truncate | ZeroExtend | SignExtend, compare @ Inst::Compare(..)) if ty <= Type::I64 => {
                self.build(compare, ty)
            }
            (Truncate, Inst::Unary(inner_op @ (Truncate | ZeroExtend | SignExtend), inner)) => {
                self.resize(inner, ty, extension_of(inner_op))
            }
            (ZeroExtend | SignExtend, Inst::Unary(inner_op, inner))
                if inner_op == op || inner_op == ZeroExtend =>
            {
                self.unary(inner_op, ty, inner)
            }
            (ZeroExtend, Inst::Unary(Truncate, whole))
                if self.function.ty(whole) <= Type::I64 && self.possible(whole) <= mask_of(from) =>
            {
                self.resize(whole, ty, Extension::Zero)
            }
            (SignExtend, _) if is_natural => self.unary(ZeroExtend, ty, operand),
            (UnsignedToFloat, _) if is_natural => self.unary(SignedToFloat, ty, operand),
            (Truncate, _) => self.truncate(ty, operand)?,
            _ => return None,
        })
    }

    /// Does the operation behind a truncation in the narrow type, if an operand came from that type.
    fn truncate(&mut self, ty: Type, operand: Value) -> Option<Value> {
        use BinaryOp::*;
        if let Some(simpler) = self.only_bits(operand, mask_of(ty)) {
            return Some(self.unary(Truncate, ty, simpler));
        }
        // An extension ahead of a shift is idle if its bits do not come down far enough.
        if let Some((UnsignedShiftRight | SignedShiftRight, extended, count @ 0..64)) =
            self.function.with_constant(operand)
            && let Inst::Unary(ZeroExtend | SignExtend, part) = self.inst(extended)
            && let Inst::Unary(Truncate, whole) = self.inst(part)
            && self.function.ty(whole) == self.function.ty(extended)
            && count as u32 + ty.bits() <= self.function.ty(part).bits()
            && self.has_one_use(operand)
            && self.has_one_use(extended)
        {
            let shifted = self.binary_with(UnsignedShiftRight, whole, count);
            return Some(self.unary(Truncate, ty, shifted));
        }
        let Inst::Binary(op @ (Add | Subtract | Multiply | And | Or | Xor), operands) = self.inst(operand)
        else {
            return None;
        };
        let was_narrow = |value: &Value| matches!(self.inst(*value), Inst::Unary(ZeroExtend | SignExtend, inner) if self.function.ty(inner) == ty);
        (self.has_one_use(operand) && operands.iter().any(was_narrow) && (op != Multiply || ty >= Type::I32))
            .then(|| {
                let [left, right] = operands.map(|operand| self.unary(Truncate, ty, operand));
                self.binary(op, left, right)
            })
    }
}
