//! The comparison that a branch or an edge stands for, in one form: a value on the left, and any constant on the right.

use embcc_ir::{Block, Condition, Function, Inst, Type, UnaryOp, Value};

use super::mask_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    Value(Value),
    /// Sign-extended.
    Constant(i64),
}

/// A comparison of integers of at most 64 bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Test {
    pub(crate) condition: Condition,
    pub(crate) left: Value,
    pub(crate) right: Operand,
}

impl Test {
    pub(crate) fn new(function: &Function, condition: Condition, left: Value, right: Value) -> Option<Self> {
        let is_backwards = function.as_integer(left).is_some() && function.as_integer(right).is_none();
        let (condition, left, right) =
            if is_backwards { (condition.swapped(), right, left) } else { (condition, left, right) };
        let right = function.as_integer(right).map_or(Operand::Value(right), Operand::Constant);
        (function.ty(left) <= Type::I64).then_some(Self { condition, left, right })
    }

    /// The test that holds when `value` is not zero.
    pub(crate) fn of(function: &Function, value: Value) -> Option<Self> {
        match *function.inst(value) {
            Inst::Compare(condition, [left, right]) if function.ty(left) <= Type::I64 => {
                Self::new(function, condition, left, right)
            }
            _ if function.ty(value) == Type::I128 => None,
            _ => Some(Self { condition: Condition::NotEqual, left: value, right: Operand::Constant(0) }),
        }
    }

    /// The test that holds when a branch at the end of `from` goes to `to`.
    pub(crate) fn on_edge(function: &Function, from: Block, to: Block) -> Option<Self> {
        match *function.inst(function.last(from)?) {
            Inst::Branch { condition, targets, .. } if targets[0] != targets[1] => {
                let test = Self::of(function, condition)?;
                Some(if targets[0] == to { test } else { test.negated() })
            }
            _ => None,
        }
    }

    pub(crate) fn negated(self) -> Self {
        Self { condition: self.condition.inverse().expect("integer conditions have inverses"), ..self }
    }

    /// The same test of the values from before an extension, if there is one.
    pub(crate) fn narrowed(self, function: &Function) -> Option<Self> {
        let Inst::Unary(op @ (UnaryOp::ZeroExtend | UnaryOp::SignExtend), left) = *function.inst(self.left)
        else {
            return None;
        };
        let ty = function.ty(left);
        let right = match self.right {
            Operand::Constant(constant) => {
                let narrow = ty.sign_extend(constant as u128) as i64;
                let fits = if op == UnaryOp::SignExtend {
                    narrow == constant
                } else {
                    constant as u64 <= mask_of(ty)
                };
                fits.then_some(Operand::Constant(narrow))?
            }
            Operand::Value(right) => match *function.inst(right) {
                Inst::Unary(same, right) if same == op && function.ty(right) == ty => Operand::Value(right),
                _ => return None,
            },
        };
        let condition = if op == UnaryOp::SignExtend { self.condition } else { self.condition.unsigned() };
        Some(Self { condition, left, right })
    }

    pub(super) fn normalized(self, function: &Function) -> Self {
        self.narrowed(function).unwrap_or(self)
    }

    pub(super) fn swapped(self) -> Option<Self> {
        let Operand::Value(left) = self.right else { return None };
        Some(Self { condition: self.condition.swapped(), left, right: Operand::Value(self.left) })
    }
}
