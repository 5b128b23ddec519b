//! Comparisons, as branches, as choices between two values, and as integers.

use embcc_codegen::{Anchor, Machine, Recipe, Role};
use embcc_ir::Condition::{self, *};
use embcc_ir::{Block, Extension, Inst, Type, Value};

use super::float::is_negative;
use super::{Selection, Source, ZERO};
use crate::codegen::op::{Choice, Op, Test, transfers};
use crate::isa::Mnemonic::{self, *};
use crate::isa::form::LOW;

/// A table of 16-bit distances needs more code than one of addresses, and pays from this many entries on.
const FEWEST_DISTANCES: usize = 5;

/// A branch whose registers are not operands yet.
type Pending = (Mnemonic, [Source; 2]);

impl Selection<'_, '_> {
    /// How to widen both operands. Only a signed order cares which way, as long as it is the same for both.
    fn common_extension(&self, condition: Condition, operands: [Value; 2]) -> Extension {
        let all_are = |extension| operands.iter().all(|operand| self.is_extended(*operand, extension));
        match self.ty(operands[0]) {
            Type::I8 | Type::I16 if condition.is_signed() => Extension::Sign,
            Type::I8 | Type::I16 if !all_are(Extension::Sign) => Extension::Zero,
            _ => Extension::Sign,
        }
    }

    #[inline]
    fn comparable(&mut self, value: Value, extension: Extension) -> Source {
        if self.ty(value) < Type::I32 { self.extended(value, extension) } else { self.source(value) }
    }

    fn compare_integers(&mut self, condition: Condition, operands @ [left, right]: [Value; 2]) -> Pending {
        let extension = self.common_extension(condition, operands);
        let left = self.comparable(left, extension);
        let (condition, right) = match (condition, self.function.as_integer(right)) {
            (SignedLess, Some(1)) => (SignedLessOrEqual, ZERO),
            (SignedGreaterOrEqual, Some(1)) => (SignedGreater, ZERO),
            (SignedGreater, Some(-1)) => (SignedGreaterOrEqual, ZERO),
            (SignedLessOrEqual, Some(-1)) => (SignedLess, ZERO),
            _ => (condition, self.comparable(right, extension)),
        };
        match condition {
            Equal => (Beq, [left, right]),
            SignedLess => (Blt, [left, right]),
            SignedLessOrEqual => (Bge, [right, left]),
            SignedGreater => (Blt, [right, left]),
            SignedGreaterOrEqual => (Bge, [left, right]),
            UnsignedLess => (Bltu, [left, right]),
            UnsignedLessOrEqual => (Bgeu, [right, left]),
            UnsignedGreater => (Bltu, [right, left]),
            UnsignedGreaterOrEqual => (Bgeu, [left, right]),
            _ => (Bne, [left, right]),
        }
    }

    /// The branch that is taken unless `value` is zero.
    fn test(&mut self, value: Value) -> Pending {
        match *self.function.inst(value) {
            Inst::Compare(condition, operands) if condition.is_float() && self.foldable(value).is_some() => (
                if is_negative(condition) { Beq } else { Bne },
                [self.compare_floats(None, condition, operands), ZERO],
            ),
            Inst::Compare(condition, operands) if !condition.is_float() && self.is_local(value) => {
                self.compare_integers(condition, operands)
            }
            _ => (Bne, [self.comparable(value, self.common_extension(NotEqual, [value; 2])), ZERO]),
        }
    }

    fn read_test(&mut self, (mnemonic, sources): Pending) -> Test {
        Test(mnemonic, sources.map(|source| self.read(source, Role::Use)))
    }

    pub(super) fn branch(&mut self, condition: Value, targets: [Block; 2]) {
        let test = self.test(condition);
        let op = Op::Branch(self.read_test(test), targets.map(|target| self.edge_to(target)));
        self.complete(op);
    }

    pub(super) fn choose(&mut self, value: Value, [condition, first, second]: [Value; 3]) {
        let test = self.test(condition);
        self.define(value);
        let choices = [first, second].map(|choice| match self.immediate(choice) {
            Some(number) => Choice::Number(number as i16),
            None => {
                let source = self.source(choice);
                Choice::Register(self.read(source, Role::ReusableUse))
            }
        });
        let test = self.read_test(test);
        self.complete(Op::Choose(test, choices));
    }

    pub(super) fn compare_to_integer(&mut self, value: Value, condition: Condition, operands: [Value; 2]) {
        let target = self.target(value);
        if condition.is_float() {
            let holds = self.compare_floats(target.filter(|_| !is_negative(condition)), condition, operands);
            is_negative(condition).then(|| self.with_number(target, Xori, holds, 1));
            return;
        }
        // An order is `less` of the operands one way round, or the opposite of that.
        let (less, less_than_number) = if condition.is_signed() { (Slt, Slti) } else { (Sltu, Sltiu) };
        let is_swapped =
            matches!(condition, SignedGreater | UnsignedGreater | SignedLessOrEqual | UnsignedLessOrEqual);
        let is_strict = matches!(condition, SignedLess | UnsignedLess | SignedGreater | UnsignedGreater);
        let extension = self.common_extension(condition, operands);
        let left = self.comparable(operands[0], extension);
        let number = self.immediate(operands[1]).filter(|number| {
            (extension == Extension::Sign || *number >= 0) && LOW.fits(number + 1) && LOW.fits(-number)
        });
        let (mnemonic, sources, number, is_direct) = match (condition, number) {
            (Equal | NotEqual, _) => {
                let difference = match number {
                    Some(0) => left,
                    Some(number) => self.with_number(None, Addi, left, -number),
                    None => {
                        let right = self.comparable(operands[1], extension);
                        self.compute(None, Xor, [left, right], 0)
                    }
                };
                if condition == Equal {
                    (Sltiu, [difference, ZERO], 1, true)
                } else {
                    (Sltu, [ZERO, difference], 0, true)
                }
            }
            (_, Some(number)) if !is_swapped => (less_than_number, [left, ZERO], number, is_strict),
            (_, Some(number)) if !is_strict && (number != -1 || condition.is_signed()) => {
                (less_than_number, [left, ZERO], number + 1, true)
            }
            _ => {
                let right = self.comparable(operands[1], extension);
                (less, if is_swapped { [right, left] } else { [left, right] }, 0, is_strict)
            }
        };
        let holds = self.compute(target.filter(|_| is_direct), mnemonic, sources, number);
        if !is_direct {
            self.with_number(target, Xori, holds, 1);
        }
    }

    pub(super) fn jump_through_table(&mut self, index: Value, targets: &[Block]) {
        let (word, table, index) = (self.machine.word(), self.new_table(targets), self.source(index));
        if let (true, Source::Virtual(index)) =
            (self.options.for_size() && targets.len() >= FEWEST_DISTANCES, index)
        {
            let destroyed = self.temporary(word);
            self.in_place_of(destroyed, index);
            return self.complete(Op::Table(table));
        }
        let offset = self.with_number(None, Slli, index, word.bytes().ilog2().into());
        let start = Recipe { op: Op::Address(Anchor::Table(table), 0), is_storable: false, cost: 6 };
        let start = Source::Virtual(self.constant(word, start));
        let entry = self.compute(None, Add, [start, offset], 0);
        let target = self.with_number(None, transfers(word)[0], entry, 0);
        self.act(Jalr, [target, ZERO], 0);
    }
}
