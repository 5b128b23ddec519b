//! Turns a condition into the cheapest way of setting the flags.
//!
//! Finding a [`Test`] may add instructions, such as extensions, so it comes before the instruction that holds
//! the test is begun.

use embcc_codegen::{Role, VirtualRegister};
use embcc_ir::{BinaryOp, Extension, Inst, Type, Value};

use super::bitwise::as_field;
use super::{Selection, Source};
use crate::codegen::known_bits::is_extended;
use crate::codegen::op::{Argument, Op, Step};
use crate::isa::Condition::*;
use crate::isa::Mnemonic::*;
use crate::isa::{self, Condition, Flags, Mnemonic};

/// What sets the flags.
#[derive(Clone, Copy)]
pub(super) enum Probe {
    /// Only the zero and negative flags mean anything.
    Zero(VirtualRegister),
    /// An instruction without a result.
    Compare(Mnemonic, VirtualRegister, Source),
    /// An instruction with a number, whose result is not needed.
    Discard(Mnemonic, VirtualRegister, i32),
    /// Compares the lower halves, then the upper ones with this instruction.
    Borrow(Mnemonic, [(VirtualRegister, Source); 2]),
    BothEqual([(VirtualRegister, Source); 2]),
    /// With zero if there is no second register.
    Float(VirtualRegister, Option<VirtualRegister>),
}

#[derive(Clone, Copy)]
pub(super) struct Test {
    pub probe: Probe,
    pub holds: Condition,
}

fn flags_for(condition: embcc_ir::Condition) -> Condition {
    use embcc_ir::Condition::*;
    match condition {
        Equal | FloatEqual => Eq,
        NotEqual | FloatNotEqual => Ne,
        SignedLess => Lt,
        SignedLessOrEqual => Le,
        SignedGreater | FloatGreater => Gt,
        SignedGreaterOrEqual | FloatGreaterOrEqual => Ge,
        UnsignedLess => Lo,
        UnsignedLessOrEqual | FloatLessOrEqual => Ls,
        UnsignedGreater => Hi,
        UnsignedGreaterOrEqual => Hs,
        FloatLess => Mi,
        FloatOrdered => Vc,
        FloatUnordered => Vs,
    }
}

/// The same question about a neighbouring constant.
fn neighbour(holds: Condition, number: i32) -> Option<(Condition, i32)> {
    let unsigned = |step: i32| (number as u32).checked_add_signed(step).map(|word| word as i32);
    match holds {
        Lt => Some(Le).zip(number.checked_sub(1)),
        Ge => Some(Gt).zip(number.checked_sub(1)),
        Le => Some(Lt).zip(number.checked_add(1)),
        Gt => Some(Ge).zip(number.checked_add(1)),
        Lo => Some(Ls).zip(unsigned(-1)),
        Hs => Some(Hi).zip(unsigned(-1)),
        Ls => Some(Lo).zip(unsigned(1)),
        Hi => Some(Hs).zip(unsigned(1)),
        _ => None,
    }
}

impl Test {
    fn negated_if(self, negates: bool) -> Self {
        Self { holds: if negates { self.holds.inverse() } else { self.holds }, ..self }
    }
}

impl Selection<'_, '_> {
    /// The test for whether a value is not zero.
    pub(super) fn truth(&mut self, value: Value) -> Test {
        match *self.function.inst(value) {
            // Comparing again is shorter than keeping the answer.
            Inst::Compare(condition, operands) if self.has_one_use(value) || self.is_local(value) => {
                self.comparison(condition, operands)
            }
            _ => self.is_not_zero(value),
        }
    }

    fn is_not_zero(&mut self, value: Value) -> Test {
        let unless_zero = |probe: Probe| Test { probe, holds: Ne };
        if let Some(Inst::Select(operands)) = self.foldable(value)
            && let Some(test) = self.wide_ordering(operands)
        {
            return test;
        } else if let Some(probe) = self.wide_equality(value) {
            return unless_zero(probe);
        } else if let Some([bits, mask]) = self.folded(BinaryOp::And, value) {
            if let Some(mask) = self.word(mask) {
                return self.any_bit_of(bits, mask);
            } else if self.ty(value) == Type::I32 {
                let [bits, mask] = self.ordered([bits, mask]);
                return unless_zero(Probe::Compare(Tst, self.input(bits), self.shifted_source(mask)));
            }
        }
        let register = self.input(value);
        let is_whole = |extension| is_extended(self.function, value, extension);
        unless_zero(match is_whole(Extension::Zero) || is_whole(Extension::Sign) {
            true => Probe::Zero(register),
            false => Probe::Discard(Lsl, register, 32 - self.ty(value).bits() as i32),
        })
    }

    /// A shift that drops the other bits is half as long as a `tst`.
    fn any_bit_of(&mut self, mut bits: Value, mut mask: u32) -> Test {
        if let Some((whole, count)) = self.folded_with(BinaryOp::UnsignedShiftRight, bits)
            && count.saturating_add(32 - mask.leading_zeros()) <= self.ty(bits).bits()
            && mask.is_power_of_two()
        {
            (bits, mask) = (whole, mask << count);
        }
        let register = self.input(bits);
        let (probe, holds) = match as_field(mask).map(|(start, width)| (start as i32, width as i32)) {
            Some((31, _)) => (Probe::Zero(register), Mi),
            Some((bit, 1)) => (Probe::Discard(Lsl, register, 31 - bit), Mi),
            Some((0, width)) => (Probe::Discard(Lsl, register, 32 - width), Ne),
            Some((start, width)) if start + width == 32 => (Probe::Discard(Lsr, register, start), Ne),
            _ if self.is_immediate(mask) => (Probe::Compare(Tst, register, Source::Number(mask as i32)), Ne),
            _ => (Probe::Compare(Tst, register, Source::Register(self.number(mask))), Ne),
        };
        Test { probe, holds }
    }

    pub(super) fn comparison(
        &mut self,
        mut condition: embcc_ir::Condition,
        [mut left, mut right]: [Value; 2],
    ) -> Test {
        if condition.is_float() {
            let right = (self.function.as_bits(right) != Some(0)).then(|| self.input(right));
            return Test { probe: Probe::Float(self.input(left), right), holds: flags_for(condition) };
        }
        let is_word = self.ty(left) == Type::I32;
        if self.word(left).is_some() || is_word && self.ordered([left, right])[0] != left {
            (condition, left, right) = (condition.swapped(), right, left);
        }
        let holds = flags_for(condition);
        if matches!(holds, Eq | Ne) && self.word(right) == Some(0) {
            return self.is_not_zero(left).negated_if(holds == Eq);
        }
        let prefers_sign = matches!(holds, Eq | Ne)
            && !is_extended(self.function, left, Extension::Zero)
            && is_extended(self.function, left, Extension::Sign);
        let extension = if condition.is_signed() || prefers_sign { Extension::Sign } else { Extension::Zero };
        let register = self.extended(left, extension);
        let number = match extension {
            Extension::Sign => self.function.as_integer(right).map(|number| number as i32),
            Extension::Zero => self.word(right).map(|word| word as i32),
        };
        if let Some(test) = number.and_then(|number| self.comparison_with(register, holds, number)) {
            return test;
        }
        let right = if is_word {
            self.shifted_source(right)
        } else {
            Source::Register(self.extended(right, extension))
        };
        Test { probe: Probe::Compare(Cmp, register, right), holds }
    }

    /// The shortest test that needs no register for the number.
    fn comparison_with(&self, register: VirtualRegister, holds: Condition, number: i32) -> Option<Test> {
        let rank = |(holds, number): (Condition, i32)| {
            let negated = number.wrapping_neg();
            let (rank, probe, holds) = match (holds, number) {
                (Lt, 0) => (0, Probe::Zero(register), Mi),
                (Ge, 0) => (0, Probe::Zero(register), Pl),
                (Ls, 0) => (0, Probe::Zero(register), Eq),
                (Hi, 0) => (0, Probe::Zero(register), Ne),
                (_, 0..256) => (1, Probe::Compare(Cmp, register, Source::Number(number)), holds),
                (_, -7..0) => (2, Probe::Discard(Add, register, negated), holds),
                _ if self.is_immediate(number as u32) => {
                    (3, Probe::Compare(Cmp, register, Source::Number(number)), holds)
                }
                _ if self.is_immediate(negated as u32) => {
                    (3, Probe::Compare(Cmn, register, Source::Number(negated)), holds)
                }
                _ => return None,
            };
            Some((rank, Test { probe, holds }))
        };
        let forms = [Some((holds, number)), neighbour(holds, number)];
        forms.into_iter().flatten().filter_map(rank).min_by_key(|(rank, _)| *rank).map(|(_, test)| test)
    }

    fn comparing_step(&mut self, mnemonic: Mnemonic, (left, right): (VirtualRegister, Source)) -> Step {
        let (left, [right, shift]) = (self.read(left), self.read_source(right, Role::Use));
        Step::new(mnemonic, Flags::Keep, [left, right, shift])
    }

    /// Adds the ops of a probe. A result that is thrown away is written in the role `scratch`.
    pub(super) fn set_flags(&mut self, probe: Probe, scratch: Role) {
        match probe {
            Probe::Zero(register) => {
                let index = self.in_register(register, Role::Use);
                self.op(Op::TestZero(index));
            }
            Probe::Compare(mnemonic, left, right) => {
                let step = self.comparing_step(mnemonic, (left, right));
                self.op(Op::Plain(step));
            }
            Probe::Discard(mnemonic, source, number) => {
                let unused = self.new_word();
                let unused = Argument::Operand(self.in_register(unused, scratch));
                let source = self.read(source);
                self.setting_step(mnemonic, [unused, source, Argument::number(number)]);
            }
            Probe::Borrow(mnemonic, [lower, (left, right)]) => {
                let unused = self.new_word();
                let [unused, left] = match self.has_thumb2() && scratch == Role::Def {
                    true => [self.write(unused), self.reuse(left)],
                    false => [self.overwrite(unused, left); 2],
                };
                let (lower, [right, _]) =
                    (self.comparing_step(Cmp, lower), self.read_source(right, Role::Use));
                self.op(Op::Plain(lower));
                self.setting_step(mnemonic, [unused, left, right]);
            }
            Probe::BothEqual(halves) => {
                let [first, second] = halves.map(|half| self.comparing_step(Cmp, half));
                self.op(Op::Plain(first));
                self.op(Op::When(Eq, second));
            }
            Probe::Float(left, right) => {
                let left = self.read(left);
                let right = right.map_or(Argument::Exact(isa::Operand::Float(0)), |right| self.read(right));
                self.step(Vcmp, [left, right]);
                self.step(Vmrs, [isa::Operand::CONDITION_FLAGS, isa::Operand::FPSCR].map(Argument::Exact));
            }
        }
    }
}
