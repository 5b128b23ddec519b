//! What is done with a test: a branch, a choice between two values, or a 1 or a 0.

use embcc_codegen::{Constraint, Role};
use embcc_ir::{BinaryOp, Block, Inst, UnaryOp, Value};

use super::conditions::{Probe, Test};
use super::{Selection, Source};
use crate::codegen::op::{Argument, Op, Step};
use crate::isa::Condition::*;
use crate::isa::Mnemonic::*;
use crate::isa::{Flags, Mnemonic};

impl Selection<'_, '_> {
    pub(super) fn branch(&mut self, condition: Value, targets: [Block; 2]) {
        let (test, [first, second]) = (self.truth(condition), targets.map(|target| self.edge_to(target)));
        let op = if let Test { probe: Probe::Zero(tested), holds: Eq | Ne } = test {
            let edges = if test.holds == Eq { [first, second] } else { [second, first] };
            Op::BranchIfZero(self.in_register(tested, Role::Use), edges)
        } else {
            self.set_flags(test.probe, Role::Def);
            Op::Branch(test.holds, [first, second])
        };
        self.op(op);
        self.finish();
    }

    pub(super) fn jump_through_table(&mut self, index: Value, targets: &[Block]) {
        let index = self.input(index);
        if self.has_thumb2() {
            self.read(index);
        } else {
            let destroyed = self.new_word();
            self.overwrite(destroyed, index);
        }
        let edges = targets.iter().map(|target| self.edge_to(*target)).collect();
        self.op(Op::Table(edges));
        self.finish();
    }

    pub(super) fn test_to_integer(&mut self, value: Value, Test { probe, holds }: Test) {
        let result = self.output(value);
        let [zero, one] = [0, 1].map(Argument::number);
        let difference = match probe {
            Probe::Zero(register) => Some((register, Source::Number(0))),
            Probe::Compare(Cmp, left, right)
                if self.has_thumb2() || !matches!(right, Source::Number(8..)) =>
            {
                Some((left, right))
            }
            _ => None,
        };
        match (holds, probe, difference) {
            (Mi, Probe::Zero(register), _) => return self.compute(Lsr, result, register, Source::Number(31)),
            // Negating sets the carry only for zero.
            (Eq, _, Some((mut left, right))) => {
                if !matches!(right, Source::Number(0)) {
                    let difference = self.new_word();
                    self.compute(Sub, difference, core::mem::replace(&mut left, difference), right);
                }
                let (result, source) = (self.write_early(result), self.read(left));
                self.setting_step(Rsb, [result, source, zero]);
                self.short_step(Adc, [result, result, source]);
            }
            (Ne, _, Some((left, right))) => {
                let (result, left) = (self.write(result), self.read(left));
                let [right, shift] = self.read_source(right, Role::Use);
                self.setting_step(Sub, [result, left, right, shift]);
                self.op(Op::When(Ne, Step::new(Mov, Flags::Either, [result, one])));
            }
            (Lo | Hs, ..) => {
                let result = self.write(result);
                self.set_flags(probe, Role::EarlyDef);
                self.short_step(Sbc, [result, result, result]);
                let (mnemonic, number) = if holds == Lo { (Rsb, zero) } else { (Add, one) };
                self.short_step(mnemonic, [result, result, number]);
            }
            _ => {
                let otherwise = if self.has_thumb2() {
                    self.write(result);
                    zero
                } else {
                    let zero = self.number(0);
                    self.overwrite(result, zero)
                };
                self.set_flags(probe, Role::EarlyDef);
                self.op(Op::Choose(holds, [one, otherwise]));
            }
        }
        self.finish();
    }

    pub(super) fn choose(&mut self, value: Value, operands @ [condition, first, second]: [Value; 3]) {
        if let Some(test) = self.wide_ordering(operands) {
            return self.test_to_integer(value, test);
        }
        let (Test { probe, holds }, result) = (self.truth(condition), self.output(value));
        for (holds, changed, kept) in [(holds, first, second), (holds.inverse(), second, first)] {
            if let Some((mnemonic, source)) = self.as_update(changed, kept) {
                let kept = self.input(kept);
                let (result, [source, _]) =
                    (self.overwrite(result, kept), self.read_source(source, Role::Use));
                self.set_flags(probe, Role::EarlyDef);
                self.op(Op::When(holds, Step::new(mnemonic, Flags::Either, [result, result, source])));
                return self.finish();
            }
        }
        // Without IT blocks, making a constant destroys the flags, so one of two is made beforehand.
        let second = if !self.has_thumb2() && self.word(first).and(self.word(second)).is_some() {
            let second = self.input(second);
            self.overwrite(result, second)
        } else {
            self.operand(result, Role::Def, Constraint::Register);
            self.arm(second)
        };
        let first = self.arm(first);
        self.set_flags(probe, Role::EarlyDef);
        self.op(Op::Choose(holds, [first, second]));
        self.finish();
    }

    fn arm(&mut self, value: Value) -> Argument {
        match self.word(value) {
            Some(word) => Argument::number(word as i32),
            None => {
                let register = self.input(value);
                self.reuse(register)
            }
        }
    }

    /// The one instruction that turns `kept` into `changed` in place.
    fn as_update(&mut self, changed: Value, kept: Value) -> Option<(Mnemonic, Source)> {
        let (op, right) = match self.foldable(changed)? {
            Inst::Unary(UnaryOp::Negate, operand) if operand == kept => {
                return Some((Rsb, Source::Number(0)));
            }
            Inst::Binary(op, [left, right]) if left == kept => (op, right),
            _ => return None,
        };
        let mnemonic = match op {
            BinaryOp::Add => Add,
            BinaryOp::Subtract => Sub,
            BinaryOp::And => And,
            BinaryOp::Or => Orr,
            BinaryOp::Xor => Eor,
            _ => return None,
        };
        Some(match (mnemonic, self.function.as_integer(right), self.word(right)) {
            (Add, Some(number @ -255..0), _) => (Sub, Source::Number(-number as i32)),
            (Add, _, Some(word @ 0..256)) => (Add, Source::Number(word as i32)),
            (_, _, Some(word)) if self.is_immediate(word) => (mnemonic, Source::Number(word as i32)),
            _ => (mnemonic, Source::Register(self.input(right))),
        })
    }
}
