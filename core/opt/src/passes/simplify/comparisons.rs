//! Comparisons and selections.

use embcc_ir::Condition::{self, *};
use embcc_ir::{BinaryOp, Extension, Inst, Type, UnaryOp, Value, evaluate};

use super::{Mode, Simplifier};
use crate::analysis::{Inspect, Operand, Point, Test, mask_of};

impl Simplifier<'_> {
    fn decide(&mut self, test: Test) -> Option<bool> {
        self.scratch.facts.decide(Point::inside(self.function, self.graph, self.block), self.unit, test)
    }

    /// The least and the greatest that an integer can be here, read as signed.
    pub(super) fn signed_range(&mut self, value: Value) -> (i64, i64) {
        self.scratch.facts.range(Point::inside(self.function, self.graph, self.block), value).signed()
    }

    pub(super) fn rewrite_compare(
        &mut self,
        condition: Condition,
        ty: Type,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        match (self.bits(left), self.bits(right)) {
            (Some(first), Some(second)) => {
                let holds = evaluate::compare(condition, self.function.ty(left), first, second);
                return Some(self.constant(ty, holds.into()));
            }
            (Some(_), None) => {
                return Some(self.build(Inst::Compare(condition.swapped(), [right, left]), ty));
            }
            (_, Some(0))
                if condition == FloatLess
                    && matches!(self.inst(left), Inst::Unary(UnaryOp::FloatAbsolute, _)) =>
            {
                return Some(self.constant(ty, 0));
            }
            _ => {}
        }
        let test = Test::new(self.function, condition, left, right)?;
        if let Some(holds) = self.decide(test) {
            return Some(self.constant(ty, holds.into()));
        }
        let simpler = match (condition, test.right) {
            (Equal | NotEqual, Operand::Constant(constant)) => self.equality(condition, ty, left, constant),
            (UnsignedLess, Operand::Constant(1)) | (UnsignedLessOrEqual, Operand::Constant(0)) => {
                Some(self.compare_with(Equal, ty, left, 0))
            }
            (UnsignedGreater, Operand::Constant(0)) | (UnsignedGreaterOrEqual, Operand::Constant(1)) => {
                Some(self.compare_with(NotEqual, ty, left, 0))
            }
            _ => None,
        };
        simpler.or_else(|| self.narrow_compare(test, ty, right))
    }

    /// Compares what was extended instead, when nothing else needs the extensions.
    fn narrow_compare(&mut self, test: Test, ty: Type, right: Value) -> Option<Value> {
        let is_wanted = self.mode == Mode::Strength && self.has_one_use(test.left);
        let Test { condition, left, right: narrow_right } =
            is_wanted.then(|| test.narrowed(self.function))??;
        match narrow_right {
            Operand::Constant(constant) => Some(self.compare_with(condition, ty, left, constant)),
            Operand::Value(narrow) => {
                self.has_one_use(right).then(|| self.build(Inst::Compare(condition, [left, narrow]), ty))
            }
        }
    }

    fn equality(&mut self, condition: Condition, ty: Type, left: Value, constant: i64) -> Option<Value> {
        if self.is_boolean(left) && matches!((condition, constant), (NotEqual, 0) | (Equal, 1)) {
            return Some(self.resize(left, ty, Extension::Zero));
        }
        let is_loose = self.has_one_use(left);
        Some(match (self.inst(left), self.function.with_constant(left)) {
            _ if constant != 0
                && self.possible(left) == constant as u64
                && (constant as u64).is_power_of_two() =>
            {
                self.compare_with(condition.inverse()?, ty, left, 0)
            }
            (Inst::Compare(inner, operands), _) if constant == 0 => {
                self.build(Inst::Compare(inner.inverse()?, operands), ty)
            }
            (_, Some((BinaryOp::Add, term, other))) if is_loose => {
                self.compare_with(condition, ty, term, constant.wrapping_sub(other))
            }
            (_, Some((BinaryOp::Xor, term, other))) if is_loose => {
                self.compare_with(condition, ty, term, constant ^ other)
            }
            (Inst::Binary(BinaryOp::Subtract | BinaryOp::Xor, operands), _) if is_loose && constant == 0 => {
                self.build(Inst::Compare(condition, operands), ty)
            }
            (Inst::Select([test, first, second]), _) => {
                let arms = [self.function.as_integer(first)?, self.function.as_integer(second)?];
                let [first, second] =
                    arms.map(|arm| self.constant(ty, ((arm == constant) == (condition == Equal)).into()));
                self.build(Inst::Select([test, first, second]), ty)
            }
            _ if constant == 0 => {
                let simpler = self.same_zeroness(left)?;
                self.compare_with(condition, ty, simpler, 0)
            }
            _ => return None,
        })
    }

    /// A simpler value that is zero exactly when `value` is.
    fn same_zeroness(&mut self, value: Value) -> Option<Value> {
        let is_final = self.mode == Mode::Strength && self.has_one_use(value);
        match (self.inst(value), self.function.with_constant(value)) {
            (Inst::Unary(UnaryOp::Negate, inner), _) => Some(inner),
            (Inst::Unary(UnaryOp::ZeroExtend | UnaryOp::SignExtend, inner), _) if is_final => Some(inner),
            (_, Some((BinaryOp::And, source, mask))) if is_final && self.has_one_use(source) => {
                match (self.inst(source), self.function.with_constant(source)) {
                    (Inst::Unary(UnaryOp::ZeroExtend, narrow), _) => {
                        Some(self.binary_with(BinaryOp::And, narrow, mask))
                    }
                    (_, Some((BinaryOp::UnsignedShiftRight, whole, count @ 0..31)))
                        if (0..1 << (31 - count)).contains(&mask) =>
                    {
                        let is_inside = count < self.function.ty(whole).bits().into();
                        is_inside.then(|| self.binary_with(BinaryOp::And, whole, mask << count))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// A simpler condition for a branch or a selection, and whether it means the opposite.
    pub(super) fn simpler_condition(&mut self, condition: Value) -> Option<(Value, bool)> {
        match self.inst(condition) {
            Inst::Compare(kind @ (Equal | NotEqual), [left, right])
                if self.function.as_integer(right) == Some(0) =>
            {
                Some((left, kind == Equal))
            }
            Inst::Binary(BinaryOp::Xor, [left, right])
                if self.is_boolean(left) && self.function.as_integer(right) == Some(1) =>
            {
                Some((left, true))
            }
            Inst::Binary(BinaryOp::Subtract | BinaryOp::Xor, operands) if self.has_one_use(condition) => {
                Some((self.build(Inst::Compare(NotEqual, operands), Type::I32), false))
            }
            _ => Some((self.same_zeroness(condition)?, false)),
        }
    }

    /// Whether `condition` is not zero, if that is certain here.
    pub(super) fn truth_of(&mut self, condition: Value) -> Option<bool> {
        self.bits(condition)
            .map(|bits| bits != 0)
            .or_else(|| self.decide(Test::of(self.function, condition)?))
    }

    pub(super) fn rewrite_select(
        &mut self,
        ty: Type,
        condition: Value,
        first: Value,
        second: Value,
    ) -> Option<Value> {
        if first == second || self.inst(second) == Inst::Undefined {
            return Some(first);
        } else if let Some(holds) = self.truth_of(condition) {
            return Some(if holds { first } else { second });
        } else if let Some((simpler, is_opposite)) = self.simpler_condition(condition) {
            let operands = if is_opposite { [simpler, second, first] } else { [simpler, first, second] };
            return Some(self.build(Inst::Select(operands), ty));
        }
        // Arms that differ by one are a sum with the condition.
        let [(base, if_set), (other_base, if_clear)] =
            [first, second].map(|arm| match self.function.as_integer(arm) {
                Some(constant) => (None, constant),
                None => (Some(self.function.base_and_offset(arm).0), self.function.base_and_offset(arm).1),
            });
        let (test, lower) = match if_set.wrapping_sub(if_clear) as u64 & mask_of(ty) {
            _ if base != other_base || ty > Type::I64 => return None,
            1 => (NotEqual, second),
            difference if difference == mask_of(ty) => (Equal, first),
            _ => return None,
        };
        let step = self.compare_with(test, ty, condition, 0);
        Some(self.binary(BinaryOp::Add, step, lower))
    }
}
