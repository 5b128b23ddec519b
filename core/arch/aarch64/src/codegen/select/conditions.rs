//! Comparisons and branches.

use embcc_codegen::{Anchor, Recipe};
use embcc_ir::{BinaryOp, Block, Condition as Asked, Extension, Inst, Type, Value};

use super::{Argument, Selection};
use crate::codegen::op::{Jump, Op};
use crate::isa::Mnemonic::{self, *};
use crate::isa::{Condition, Shift, View, is_arithmetic_immediate};

/// A question whose operands are ready, but not yet part of an instruction.
#[derive(Clone, Copy)]
pub(super) enum Test {
    /// Whether a register, or one bit of it, is zero or is not.
    Zero {
        source: Argument,
        bit: Option<u8>,
        is_zero: bool,
    },
    Flags(Mnemonic, [Argument; 3], Condition),
}

fn flags_for(asked: Asked) -> Condition {
    match asked {
        Asked::Equal | Asked::FloatEqual => Condition::EQUAL,
        Asked::NotEqual | Asked::FloatNotEqual => Condition::NOT_EQUAL,
        Asked::SignedLess => Condition::LESS,
        Asked::SignedLessOrEqual => Condition::LESS_OR_EQUAL,
        Asked::SignedGreater | Asked::FloatGreater => Condition::GREATER,
        Asked::SignedGreaterOrEqual | Asked::FloatGreaterOrEqual => Condition::GREATER_OR_EQUAL,
        Asked::UnsignedLess => Condition::LOWER,
        Asked::UnsignedLessOrEqual | Asked::FloatLessOrEqual => Condition::LOWER_OR_SAME,
        Asked::UnsignedGreater => Condition::HIGHER,
        Asked::UnsignedGreaterOrEqual => Condition::HIGHER_OR_SAME,
        Asked::FloatLess => Condition::MINUS,
        Asked::FloatUnordered => Condition::OVERFLOW,
        Asked::FloatOrdered => Condition::OVERFLOW.opposite(),
    }
}

fn equality(is_equal: bool) -> Condition {
    if is_equal { Condition::EQUAL } else { Condition::NOT_EQUAL }
}

impl Selection<'_, '_> {
    /// The test that holds unless `value` is zero.
    #[inline]
    pub(super) fn test(&mut self, value: Value) -> Test {
        match *self.function.inst(value) {
            Inst::Compare(asked, operands) if self.is_local(value) => self.comparison(asked, operands),
            _ => self.zero_test(value, false),
        }
    }

    fn zero_test(&mut self, value: Value, is_zero: bool) -> Test {
        if let Some([left, right]) = self.folded(BinaryOp::And, value) {
            if let Some(bit) = self.bits(right).filter(|mask| mask.is_power_of_two()).map(u64::ilog2) {
                let (tested, bit) = match self.as_shifted(left, false) {
                    Some((whole, Shift::Lsr | Shift::Asr, by)) if by + bit < self.ty(left).bits() => {
                        (whole, by + bit)
                    }
                    _ => (left, bit),
                };
                return Test::Zero { source: self.read(tested), bit: Some(bit as u8), is_zero };
            } else if self.is_extended(value, Extension::Zero) {
                let mask = self.as_mask(right).map(|mask| [mask, Argument::NONE]);
                let (left, [right, shift]) =
                    (self.read(left), mask.unwrap_or_else(|| self.shifted(right, true)));
                return Test::Flags(Tst, [left, right, shift], equality(is_zero));
            }
        }
        let source = self.read(value);
        if self.is_extended(value, Extension::Zero) {
            return Test::Zero { source, bit: None, is_zero };
        }
        Test::Flags(
            Tst,
            [source, Argument::Number((1 << self.ty(value).bits()) - 1), Argument::NONE],
            equality(is_zero),
        )
    }

    fn comparison(&mut self, asked: Asked, [left, right]: [Value; 2]) -> Test {
        let (ty, number) = (self.ty(left), self.function.as_integer(right));
        match (asked, number) {
            _ if asked.is_float() => self.float_comparison(asked, [left, right]),
            (Asked::Equal | Asked::NotEqual, Some(0)) => self.zero_test(left, asked == Asked::Equal),
            (Asked::SignedLess | Asked::SignedGreaterOrEqual, Some(0))
            | (Asked::SignedLessOrEqual | Asked::SignedGreater, Some(-1)) => {
                let is_zero = matches!(asked, Asked::SignedGreaterOrEqual | Asked::SignedGreater);
                Test::Zero { source: self.read(left), bit: Some(ty.bits() as u8 - 1), is_zero }
            }
            (_, None)
                if ty >= Type::I32 && self.gain_of_folding(left) % 3 > self.gain_of_folding(right) % 3 =>
            {
                self.integer_comparison(asked.swapped(), [right, left])
            }
            _ => self.integer_comparison(asked, [left, right]),
        }
    }

    fn integer_comparison(&mut self, mut asked: Asked, [left, right]: [Value; 2]) -> Test {
        let extension = if asked.is_signed() { Extension::Sign } else { Extension::Zero };
        let (ty, source) = (self.ty(left), self.extended(left, extension));
        let mut number = match ty < Type::I32 && extension == Extension::Zero {
            true => self.bits(right).map(|bits| bits as i64),
            false => self.function.as_integer(right),
        };
        let fits = |number: i64| is_arithmetic_immediate(number.wrapping_abs());
        // The number next to it may fit, with the order that then means the same.
        let neighbour = match asked {
            Asked::SignedGreater => Some((Asked::SignedGreaterOrEqual, 1)),
            Asked::SignedLessOrEqual => Some((Asked::SignedLess, 1)),
            Asked::UnsignedGreater => Some((Asked::UnsignedGreaterOrEqual, 1)),
            Asked::UnsignedLessOrEqual => Some((Asked::UnsignedLess, 1)),
            _ => None,
        };
        if let Some((given, (other, step))) =
            number.zip(neighbour).filter(|(it, _)| !fits(*it) && fits(it.wrapping_add(1)))
        {
            (asked, number) = (other, Some(given + step));
        }
        let (mnemonic, [last, how]) = match number.filter(|number| fits(*number)) {
            Some(number) => {
                (if number < 0 { Cmn } else { Cmp }, [Argument::Number(number.abs()), Argument::NONE])
            }
            None if ty >= Type::I32 => (Cmp, self.shifted_or_extended(right)),
            None if number.is_some() || self.is_extended(right, extension) => {
                (Cmp, [self.extended(right, extension), Argument::NONE])
            }
            None => {
                let extensions =
                    [[Shift::Uxtb, Shift::Uxth], [Shift::Sxtb, Shift::Sxth]][usize::from(asked.is_signed())];
                (Cmp, [self.read(right), Argument::shift(extensions[usize::from(ty == Type::I16)], 0)])
            }
        };
        Test::Flags(mnemonic, [source, last, how], flags_for(asked))
    }

    /// An order raises an exception for a NaN, and an equality does not.
    fn float_comparison(&mut self, asked: Asked, [left, right]: [Value; 2]) -> Test {
        let mnemonic = if asked.inverse().is_some() { Fcmp } else { Fcmpe };
        let right = if *self.function.inst(right) == Inst::Float(0) {
            Argument::Exact(crate::isa::Operand::Float)
        } else {
            self.read(right)
        };
        Test::Flags(mnemonic, [self.read(left), right, Argument::NONE], flags_for(asked))
    }

    /// Begins an instruction with an op that sets the flags, and gives the condition under which the test holds.
    pub(super) fn begin_with(&mut self, test: Test) -> Condition {
        match test {
            Test::Zero { source, bit, is_zero } => {
                let is_word = matches!(source, Argument::Read(_, View::W));
                match bit {
                    Some(31) if is_word => self.step(Tst, &[source, Argument::Number(i32::MIN.into())]),
                    Some(bit) => self.step(Tst, &[source, Argument::Number(1 << bit)]),
                    None => self.step(Cmp, &[source, Argument::Number(0)]),
                }
                equality(is_zero)
            }
            Test::Flags(mnemonic, arguments, holds) => {
                self.step(mnemonic, &arguments);
                holds
            }
        }
    }

    /// The same, for the test of whether `value` is not zero.
    pub(super) fn set_flags(&mut self, value: Value) -> Condition {
        let test = self.test(value);
        self.begin_with(test)
    }

    pub(super) fn compare_to_integer(&mut self, value: Value, asked: Asked, operands: [Value; 2]) {
        let result = self.write(value);
        match self.comparison(asked, operands) {
            Test::Zero { source: source @ Argument::Read(_, view), bit: Some(bit), is_zero: false } => self
                .step(Ubfx, &[result.viewed(view), source, Argument::count(bit.into()), Argument::count(1)]),
            test => {
                let holds = self.begin_with(test);
                self.step(Cset, &[result.viewed(View::W), holds.into()]);
            }
        }
    }

    pub(super) fn branch(&mut self, condition: Value, targets: [Block; 2]) {
        let jump = match self.test(condition) {
            Test::Zero { source, bit, is_zero } => {
                Jump::Zero { register: self.add_register(source), bit, is_zero }
            }
            test => Jump::Flags(self.begin_with(test)),
        };
        let edges = targets.map(|target| self.edge_to(target));
        self.op(Op::Branch(jump, edges));
    }

    pub(super) fn jump_through_table(&mut self, index: Value, targets: &[Block]) {
        let table = self.new_table(targets);
        let start = Recipe { op: Op::Address(Anchor::Table(table), 0), is_storable: false, cost: 4 };
        let (start, index) = (Argument::Read(self.constant(Type::I64, start), View::X), self.read(index));
        self.add_argument(start);
        self.add_argument(index);
        self.op(Op::Table(table));
    }
}
