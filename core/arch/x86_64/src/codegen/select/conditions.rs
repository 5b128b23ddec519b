//! Comparisons, and the branches, selections and integers that they decide.
//!
//! A comparison is made again by each user in its block, in the same instruction, so flags never have to live.

use embcc_codegen::{Constraint, Role};
use embcc_ir::{BinaryOp, Block, Condition as Asked, Inst, Type, UnaryOp, Value};

use super::Selection;
use crate::codegen::op::{Argument, Op, size_of, working_size};
use crate::isa::{Condition, Mnemonic, Register, Size};

/// How to read the flags after a test.
#[derive(Clone, Copy)]
struct Outcome {
    condition: Condition,
    /// For floating-point equality, whose condition also holds for unordered operands: the answer for those.
    if_unordered: Option<bool>,
}

impl From<Condition> for Outcome {
    fn from(condition: Condition) -> Self {
        Self { condition, if_unordered: None }
    }
}

impl Outcome {
    fn negated(self) -> Self {
        Self { condition: self.condition.negated(), if_unordered: self.if_unordered.map(|answer| !answer) }
    }
}

impl Selection<'_, '_> {
    #[inline]
    pub(super) fn branch(&mut self, condition: Value, targets: [Block; 2]) {
        let (outcome, edges) = (self.test(condition, true), targets.map(|target| self.edge_to(target)));
        if let Some(answer) = outcome.if_unordered {
            self.op(Op::JumpIf(Condition::Parity, edges[usize::from(!answer)]));
        }
        self.op(Op::Branch(outcome.condition, edges));
    }

    pub(super) fn choose(&mut self, value: Value, [condition, if_not_zero, if_zero]: [Value; 3]) {
        self.write(value, size_of(self.ty(value)));
        self.read_as(if_not_zero, Role::ReusableUse, Constraint::Anywhere);
        self.read_as(if_zero, Role::ReusableUse, Constraint::Anywhere);
        let outcome = self.test(condition, false);
        self.op(Op::Choose(outcome.condition));
    }

    pub(super) fn compare_to_integer(&mut self, value: Value, condition: Asked, operands: [Value; 2]) {
        let result = self.write(value, Size::Dword);
        let (outcome, low) = (self.compare(condition, operands, true), Argument::Operand(0, Size::Byte));
        self.op(Op::Set(outcome.condition, 0));
        if let Some(answer) = outcome.if_unordered {
            let parity = self.temporary(Type::I8);
            let parity = self.in_register(parity, Role::Def);
            self.op(Op::Set(if answer { Condition::Parity } else { Condition::NoParity }, parity));
            self.binary(
                if answer { Mnemonic::Or } else { Mnemonic::And },
                Size::Byte,
                low,
                Argument::Operand(parity, Size::Byte),
            );
        }
        self.binary(Mnemonic::Movzx8, Size::Dword, result, low);
    }

    /// Sets the flags to say whether `value` is not zero. Only with `allows_parity` may that take two of them.
    #[inline]
    fn test(&mut self, mut value: Value, allows_parity: bool) -> Outcome {
        let mut is_negated = false;
        let outcome = loop {
            match *self.function.inst(value) {
                _ if !self.is_local(value) => break self.test_bits(value),
                Inst::Compare(asked @ (Asked::Equal | Asked::NotEqual), [left, right])
                    if self.function.as_integer(right) == Some(0) =>
                {
                    (value, is_negated) = (left, is_negated ^ (asked == Asked::Equal));
                }
                Inst::Compare(Asked::FloatEqual | Asked::FloatNotEqual, _) if !allows_parity => {
                    break self.test_bits(value);
                }
                Inst::Compare(asked, operands) => break self.compare(asked, operands, false),
                Inst::Unary(UnaryOp::ZeroExtend | UnaryOp::SignExtend, operand)
                    if self.has_one_use(value) =>
                {
                    value = operand
                }
                _ => break self.test_bits(value),
            }
        };
        if is_negated { outcome.negated() } else { outcome }
    }

    #[inline]
    fn test_bits(&mut self, value: Value) -> Outcome {
        let size = size_of(self.ty(value));
        if let Some(Inst::Binary(BinaryOp::And, [left, right])) = self.foldable(value) {
            return self.test_mask(left, right, size).into();
        }
        self.compare_with_zero(value, size, true);
        Condition::NotEqual.into()
    }

    fn test_mask(&mut self, bits: Value, mask: Value, size: Size) -> Condition {
        let constant = self.function.as_integer(mask);
        if let (
            Some(1),
            Some(Inst::Binary(BinaryOp::UnsignedShiftRight | BinaryOp::SignedShiftRight, [word, index])),
        ) = (constant, self.foldable(bits))
            && !self.function.inst(index).is_leaf()
        {
            let size = working_size(self.ty(word));
            let [word, index] = [word, index].map(|operand| Argument::Operand(self.read(operand), size));
            self.binary(Mnemonic::Bt, size, word, index);
            return Condition::Below;
        }
        let narrow = match constant {
            Some(0..=0xff) => Size::Byte,
            Some(0..=0x7fff_ffff) if size == Size::Qword => Size::Dword,
            _ => size,
        };
        let bits = match self.read_or_load(bits, size) {
            Argument::Operand(index, _) => Argument::Operand(index, narrow),
            memory => memory,
        };
        let mask = self.immediate_or_read(mask, narrow);
        self.binary(Mnemonic::Test, narrow, bits, mask);
        Condition::NotEqual
    }

    #[inline]
    fn compare_with_zero(&mut self, value: Value, size: Size, reads_zero_or_sign: bool) {
        match self.read_or_load(value, size) {
            Argument::Operand(operand, _) => self.op(Op::TestOperand { operand, size, reads_zero_or_sign }),
            memory => self.binary(Mnemonic::Cmp, size, memory, Argument::Number(0)),
        }
    }

    /// With `may_look_inside`, a comparison with zero is passed on to [`Self::test`].
    #[inline]
    fn compare(
        &mut self,
        mut asked: Asked,
        [mut left, mut right]: [Value; 2],
        may_look_inside: bool,
    ) -> Outcome {
        if asked.is_float() {
            return self.compare_floats(asked, [left, right]);
        }
        let size = size_of(self.ty(left));
        if self.immediate(left).is_some() || self.is_loaded_at(right, size) {
            (asked, left, right) = (asked.swapped(), right, left);
        }
        let condition = match asked {
            Asked::Equal => Condition::Equal,
            Asked::SignedLess => Condition::Less,
            Asked::SignedLessOrEqual => Condition::LessOrEqual,
            Asked::SignedGreater => Condition::Greater,
            Asked::SignedGreaterOrEqual => Condition::GreaterOrEqual,
            Asked::UnsignedLess => Condition::Below,
            Asked::UnsignedLessOrEqual => Condition::BelowOrEqual,
            Asked::UnsignedGreater => Condition::Above,
            Asked::UnsignedGreaterOrEqual => Condition::AboveOrEqual,
            _ => Condition::NotEqual,
        };
        if self.function.as_integer(right) == Some(0) {
            let by_sign = match condition {
                Condition::NotEqual if may_look_inside => return self.test(left, true),
                Condition::Equal if may_look_inside => return self.test(left, true).negated(),
                Condition::Less => Some(Condition::Sign),
                Condition::GreaterOrEqual => Some(Condition::NoSign),
                _ => None,
            };
            self.compare_with_zero(left, size, by_sign.is_some());
            return by_sign.unwrap_or(condition).into();
        }
        let (left, right) = match self.immediate(right).is_some() || self.is_loaded_at(left, size) {
            true => (self.read_or_load(left, size), self.immediate_or_read(right, size)),
            false => (Argument::Operand(self.read(left), size), self.read_or_load(right, size)),
        };
        self.binary(Mnemonic::Cmp, size, left, right);
        condition.into()
    }

    /// Unordered operands set the flags as if the first were below, so only "above" is ever asked.
    fn compare_floats(&mut self, asked: Asked, [left, right]: [Value; 2]) -> Outcome {
        let (condition, if_unordered) = match asked {
            Asked::FloatLess | Asked::FloatLessOrEqual => {
                return self.compare_floats(asked.swapped(), [right, left]);
            }
            Asked::FloatGreater => (Condition::Above, None),
            Asked::FloatGreaterOrEqual => (Condition::AboveOrEqual, None),
            Asked::FloatEqual => (Condition::Equal, Some(false)),
            Asked::FloatNotEqual => (Condition::NotEqual, Some(true)),
            Asked::FloatOrdered => (Condition::NoParity, None),
            _ => (Condition::Parity, None),
        };
        let (ty, size) = (self.ty(left), size_of(self.ty(left)));
        if ty == Type::F80 {
            self.push_x87(right);
            self.push_x87(left);
            let [top, next] = [0, 1].map(|depth| Argument::Register(Register::x87(depth)));
            self.binary(Mnemonic::Fucomip, Size::None, top, next);
            self.discard_x87();
        } else {
            let (left, right) = (Argument::Operand(self.read(left), size), self.read_or_load(right, size));
            self.binary(
                if ty == Type::F32 { Mnemonic::Ucomiss } else { Mnemonic::Ucomisd },
                Size::None,
                left,
                right,
            );
        }
        Outcome { condition, if_unordered }
    }
}
