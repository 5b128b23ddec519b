//! Choices between two values, without a branch.

use embcc_codegen::Role;
use embcc_ir::{BinaryOp, Inst, Type, UnaryOp, Value};

use super::{Argument, Selection};
use crate::isa::Mnemonic::{self, *};
use crate::isa::View;
use crate::registers::SCRATCH;

impl Selection<'_, '_> {
    /// `value` as something that a choice can make of its second source, which is zero if there is none.
    fn as_changed(&self, value: Value, other: Value) -> Option<(Mnemonic, Option<Value>)> {
        let follows =
            |number: i64| self.function.as_integer(other).is_some_and(|it| it.checked_add(1) == Some(number));
        match *self.function.inst(value) {
            Inst::Integer(1) => Some((Csinc, None)),
            // A narrower constant must not have bits above its type.
            Inst::Integer(-1) if self.ty(value) >= Type::I32 => Some((Csinv, None)),
            Inst::Integer(number @ 2..) if follows(number) => Some((Csinc, Some(other))),
            _ => match self.foldable(value)? {
                Inst::Binary(BinaryOp::Add, [operand, one]) if self.bits(one) == Some(1) => {
                    Some((Csinc, Some(operand)))
                }
                Inst::Unary(UnaryOp::Negate, operand) => Some((Csneg, Some(operand))),
                Inst::Unary(UnaryOp::Not, operand) => Some((Csinv, Some(operand))),
                _ => None,
            },
        }
    }

    pub(super) fn choose(&mut self, value: Value, [condition, first, second]: [Value; 3]) {
        let (test, ty, result) = (self.test(condition), self.ty(value), self.write(value));
        if ty == Type::F128 {
            let [first, second] = [first, second].map(|choice| self.read(choice).viewed(View::V16B));
            let (mask, holds) = (Argument::exact(View::X, SCRATCH), self.begin_with(test));
            let result = self.output(value);
            let result = self.open(result, Role::EarlyDef);
            self.step(Csetm, &[mask, holds.into()]);
            self.step(Dup, &[Argument::exact(View::V2D, result), mask]);
            return self.step(Bsl, &[Argument::exact(View::V16B, result), first, second]);
        }
        let (is_swapped, (mnemonic, changed)) =
            match [self.as_changed(second, first), self.as_changed(first, second)] {
                _ if ty.is_float() => (false, (Fcsel, Some(second))),
                [Some(changed), _] => (false, changed),
                [_, Some(changed)] => (true, changed),
                _ => (false, (Csel, Some(second))),
            };
        let kept = self.read_or_zero(if is_swapped { second } else { first });
        let changed = changed.map_or(Argument::zero(self.view(value)), |changed| self.read_or_zero(changed));
        let holds = self.begin_with(test);
        self.step(
            mnemonic,
            &[result, kept, changed, if is_swapped { holds.opposite() } else { holds }.into()],
        );
    }
}
