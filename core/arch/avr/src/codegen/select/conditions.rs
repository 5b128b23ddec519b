//! Comparisons, as branches, as choices between two values, and as integers.

use embcc_codegen::{Constraint, RegisterSet, Role};
use embcc_ir::Condition::{self, *};
use embcc_ir::{BinaryOp, Block, Inst, Value};

use super::Selection;
use super::bytes::{Reads, View};
use crate::codegen::op::{Byte, Bytes, Op, Test};
use crate::isa::Mnemonic::{self, *};
use crate::registers::{RATHER_UPPER, Z, run};

const ZERO: Byte<Value> = Byte::Number(0);

impl<Holder> Test<Holder> {
    pub fn opposite(self) -> Self {
        match self {
            Self::Compare(branch, left, right) => Self::Compare(branch.opposite(), left, right),
            Self::Bit(byte, bit, is_set) => Self::Bit(byte, bit, !is_set),
            Self::Port(port, bit, is_set) => Self::Port(port, bit, !is_set),
        }
    }
}

/// Compares only the places that `matters` accepts, or else one.
fn compare_where(branch: Mnemonic, left: View, right: View, matters: impl Fn(usize) -> bool) -> Test<Value> {
    let places = (0..left.len()).filter(|at| matters(*at));
    let places = places.clone().chain((places.count() == 0).then_some(left.len() - 1));
    Test::Compare(branch, places.clone().map(|at| left[at]).collect(), places.map(|at| right[at]).collect())
}

impl Selection<'_, '_> {
    /// Holds unless `value` is zero.
    fn test(&mut self, value: Value) -> Test<Value> {
        match *self.function.inst(value) {
            Inst::Compare(condition, operands) if self.is_local(value) => {
                self.comparison(condition, operands)
            }
            _ => self.is_not_zero(value),
        }
    }

    fn is_not_zero(&mut self, value: Value) -> Test<Value> {
        let masked = match *self.function.inst(value) {
            Inst::Binary(BinaryOp::And, [source, mask]) => {
                self.function.as_bits(mask).map(|mask| (source, mask))
            }
            _ => None,
        };
        if let Some((source, mask)) =
            masked.filter(|(_, mask)| mask.is_power_of_two() && self.is_local(value))
            && let Some(test) = self.bit(source, mask.ilog2(), self.has_one_use(value))
        {
            return test;
        }
        let view = self.in_registers(value);
        let may_be_set =
            |at: usize| view[at] != ZERO && masked.is_none_or(|(_, mask)| mask >> (8 * at) & 0xff != 0);
        compare_where(Brne, view, Bytes::number(0, view.len()), may_be_set)
    }

    /// Holds if a bit is set. `is_only_use` says that nothing else asks this.
    fn bit(&mut self, value: Value, bit: u32, is_only_use: bool) -> Option<Test<Value>> {
        if let Some(port) = is_only_use.then(|| self.take_port(value)).flatten() {
            return Some(Test::Port(port, bit as u8, true));
        }
        let shifted = self
            .folded(BinaryOp::UnsignedShiftRight, value)
            .or(self.folded(BinaryOp::SignedShiftRight, value));
        if let Some([whole, count]) = shifted
            && let Some(count) =
                self.function.as_bits(count).filter(|count| *count < (self.ty(value).bits() - bit).into())
        {
            return self.bit(whole, bit + count as u32, is_only_use);
        }
        let byte = self.view(value)[bit as usize / 8];
        matches!(byte, Byte::Of(..)).then_some(Test::Bit(byte, bit as u8 % 8, true))
    }

    fn comparison(&mut self, condition: Condition, [left, right]: [Value; 2]) -> Test<Value> {
        let (ty, number) = (self.ty(left), self.function.as_integer(right));
        let largest = if condition.is_signed() { (1 << (ty.bits() - 1)) - 1 } else { -1 };
        // The flags tell "less" alone, so the rest swap their operands or move their constant.
        let (branch, is_strict_way) = match condition {
            Equal => (Breq, true),
            NotEqual => (Brne, true),
            SignedLess | SignedGreater => (Brlt, condition == SignedLess),
            SignedGreaterOrEqual | SignedLessOrEqual => (Brge, condition == SignedGreaterOrEqual),
            UnsignedLess | UnsignedGreater => (Brlo, condition == UnsignedLess),
            _ => (Brsh, condition == UnsignedGreaterOrEqual),
        };
        let (branch, first, second) = match number.filter(|number| *number != largest) {
            _ if is_strict_way => (branch, left, self.view(right)),
            Some(0) if condition.is_signed() => (branch, right, self.view(left)),
            Some(number) => (branch.opposite(), left, Bytes::number(number + 1, self.size(left))),
            None => (branch, right, self.view(left)),
        };
        match (branch, second.as_number()) {
            (Brne, Some(0)) => return self.is_not_zero(first),
            (Breq, Some(0)) => return self.is_not_zero(first).opposite(),
            (Brlt | Brge, Some(0)) if let Some(test) = self.bit(first, ty.bits() - 1, true) => {
                return if branch == Brlt { test } else { test.opposite() };
            }
            _ => {}
        }
        let first = self.in_registers(first);
        let lowest = second.iter().take_while(|byte| **byte == ZERO).count();
        let end =
            if condition.is_signed() { first.len() } else { first.significant().max(second.significant()) };
        compare_where(branch, first, second, |at| match branch {
            Breq | Brne => (first[at], second[at]) != (ZERO, ZERO),
            _ => (lowest..end).contains(&at),
        })
    }

    fn read_test(&mut self, test: Test<Value>, reads: &mut Reads) -> Test {
        match test {
            Test::Compare(branch, left, right) => {
                let has_immediate = !matches!(right[0], Byte::Of(..) | Byte::Number(0));
                let left =
                    self.read(&left, reads, if has_immediate { RATHER_UPPER } else { Constraint::Register });
                Test::Compare(branch, left, self.read(&right, reads, Constraint::Register))
            }
            Test::Bit(byte, bit, is_set) => {
                Test::Bit(self.read_byte(byte, reads, Constraint::Register), bit, is_set)
            }
            Test::Port(port, bit, is_set) => Test::Port(port, bit, is_set),
        }
    }

    pub(super) fn branch(&mut self, condition: Value, targets: [Block; 2]) {
        let test = self.test(condition);
        let op =
            Op::Branch(self.read_test(test, &mut Reads::new()), targets.map(|target| self.edge_to(target)));
        self.op(op);
    }

    pub(super) fn compare_to_integer(&mut self, value: Value, condition: Condition, operands: [Value; 2]) {
        let (test, result) = (self.comparison(condition, operands), self.output(value));
        self.operand(result, Role::Def, RATHER_UPPER);
        let test = self.read_test(test, &mut Reads::new());
        self.op(Op::Set(test));
    }

    /// The result starts as one of the two: that which needs no copy, if either.
    pub(super) fn choose(&mut self, value: Value, [condition, first, second]: [Value; 3]) {
        let test = self.test(condition);
        let starts_as_first = self.suitability(first) > self.suitability(second);
        let (test, start, other) =
            if starts_as_first { (test.opposite(), first, second) } else { (test, second, first) };
        let view = self.view(other);
        self.change(
            value,
            start,
            if view.as_number().is_some_and(|it| it != 0) { RATHER_UPPER } else { Constraint::Register },
        );
        let mut reads = Reads::new();
        let op =
            Op::Replace(self.read_test(test, &mut reads), self.read(&view, &mut reads, Constraint::Register));
        self.op(op);
    }

    pub(super) fn jump_through_table(&mut self, index: Value, targets: &[Block]) {
        self.read_fixed(index, Z);
        self.clobber(RegisterSet::EMPTY, run(Z, 2));
        let edges = targets.iter().map(|target| self.edge_to(*target)).collect();
        self.op(Op::Table(edges));
    }

    pub(super) fn jump_to_address(&mut self, target: Value) {
        self.read_fixed(target, Z);
        self.op(Op::JumpThrough);
    }
}
