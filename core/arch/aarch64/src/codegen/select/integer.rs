//! Integer arithmetic.

use embcc_ir::{BinaryOp, Extension, Inst, Type, UnaryOp, Value};

use super::{Argument, Selection};
use crate::isa::Mnemonic::{self, *};
use crate::isa::{Shift, View, is_arithmetic_immediate};

impl Selection<'_, '_> {
    pub(super) fn integer_unary(&mut self, value: Value, op: UnaryOp, operand: Value) {
        let (result, ty) = (self.write(value), self.ty(operand));
        match op {
            UnaryOp::ZeroExtend => self.extend(result, operand, Extension::Zero),
            UnaryOp::SignExtend => self.extend(result, operand, Extension::Sign),
            UnaryOp::Negate | UnaryOp::Not => {
                let [source, shift] = self.shifted(operand, op == UnaryOp::Not);
                self.compute(if op == UnaryOp::Not { Mvn } else { Neg }, &[result, source, shift])
            }
            UnaryOp::SwapBytes => {
                let source = self.read(operand);
                self.compute(if ty == Type::I16 { Rev16 } else { Rev }, &[result, source])
            }
            UnaryOp::CountOnes => {
                let [vector, counts, sum] = [(); 3].map(|()| self.fresh(Type::F64));
                let (source, lane) = (self.read(operand), if ty == Type::I64 { View::D } else { View::S });
                let vector = self.compute(Fmov, &[vector.viewed(lane), source]).viewed(View::V8B);
                let counts = self.compute(Cnt, &[counts.viewed(View::V8B), vector]);
                let sum = self.compute(Addv, &[sum.viewed(View::B), counts]);
                self.compute(Fmov, &[result.viewed(View::W), sum.viewed(View::S)])
            }
            _ => {
                let mut source = self.read(operand);
                if op == UnaryOp::CountTrailingZeros {
                    let reversed = self.fresh(ty);
                    source = self.compute(Rbit, &[reversed, source]);
                }
                let result = result.viewed(self.view(operand));
                self.compute(Clz, &[result, source])
            }
        };
    }

    #[inline]
    pub(super) fn integer_binary(
        &mut self,
        value: Value,
        op: BinaryOp,
        operands @ [left, right]: [Value; 2],
    ) {
        use BinaryOp::*;
        let (result, ty) = (self.write(value), self.ty(value));
        match op {
            Add | Subtract => self.sum(result, op == Subtract, operands),
            Multiply => self.product(result, operands, None),
            And | Or | Xor => self.logical(result, op, operands),
            SignedMultiplyHigh | UnsignedMultiplyHigh if ty == Type::I32 => {
                self.high_half(result, op, operands, 0)
            }
            SignedRemainder | UnsignedRemainder => {
                let (quotient, left, right) = (self.fresh(ty), self.read(left), self.read(right));
                let quotient =
                    self.compute(if op == SignedRemainder { Sdiv } else { Udiv }, &[quotient, left, right]);
                self.compute(Msub, &[result, quotient, right, left])
            }
            _ if op.is_shift() => self.shift(result, op, operands),
            _ => {
                let mnemonic = match op {
                    SignedMultiplyHigh => Smulh,
                    UnsignedMultiplyHigh => Umulh,
                    SignedDivide => Sdiv,
                    _ => Udiv,
                };
                let [left, right] = operands.map(|operand| self.read(operand));
                self.compute(mnemonic, &[result, left, right])
            }
        };
    }

    /// The upper half of a product of words, shifted right by `further`.
    pub(super) fn high_half(
        &mut self,
        result: Argument,
        op: BinaryOp,
        operands: [Value; 2],
        further: u32,
    ) -> Argument {
        let (whole, [left, right]) = (self.fresh(Type::I64), operands.map(|operand| self.read(operand)));
        let is_signed = op == BinaryOp::SignedMultiplyHigh;
        let whole = self.compute(if is_signed { Smull } else { Umull }, &[whole, left, right]);
        let shift = if is_signed && further > 0 { Asr } else { Lsr };
        self.compute(shift, &[result.viewed(View::X), whole, Argument::count(32 + further)])
    }

    /// `source + number`, for any number.
    pub(super) fn add_number(&mut self, result: Argument, source: Argument, number: i64) -> Argument {
        let (mnemonic, size) = if number < 0 { (Sub, number.wrapping_neg()) } else { (Add, number) };
        let Argument::Written(_, view) = result else { unreachable!("a sum goes to a new register") };
        if is_arithmetic_immediate(size) {
            self.compute(mnemonic, &[result, source, Argument::Number(size)])
        } else if size >> 24 == 0 && !self.runs_repeatedly() {
            let rough = self.fresh(Type::I64).viewed(view);
            let rough = self.compute(mnemonic, &[rough, source, Argument::Number(size & !0xfff)]);
            self.compute(mnemonic, &[result, rough, Argument::Number(size & 0xfff)])
        } else {
            let number = self.number(view, number as u64 & u64::MAX >> (64 - view.bits()));
            self.compute(Add, &[result, source, number])
        }
    }

    #[inline]
    fn sum(&mut self, result: Argument, is_difference: bool, [mut left, mut right]: [Value; 2]) -> Argument {
        if let Some(number) = self.function.as_integer(right).filter(|it| it.unsigned_abs() >> 24 == 0) {
            let is_dear = !is_arithmetic_immediate(number.abs()) && self.runs_repeatedly();
            if !is_dear {
                let left = self.read(left);
                return self.add_number(result, left, if is_difference { -number } else { number });
            }
        }
        if !is_difference && self.gain_of_folding(left) > self.gain_of_folding(right) {
            (left, right) = (right, left);
        }
        match self.foldable(right) {
            Some(Inst::Binary(BinaryOp::Multiply, factors)) => {
                let left = self.read(left);
                self.product(result, factors, Some((left, is_difference)))
            }
            Some(Inst::Compare(..)) if !is_difference => {
                let left = self.read(left);
                let holds = self.set_flags(right);
                self.compute(Cinc, &[result, left, holds.into()])
            }
            _ => {
                let (left, [right, how]) = (self.read(left), self.shifted_or_extended(right));
                self.compute(if is_difference { Sub } else { Add }, &[result, left, right, how])
            }
        }
    }

    /// Ranks the operands of a sum or a comparison by how much is saved if they come last.
    #[inline]
    pub(super) fn gain_of_folding(&self, value: Value) -> u8 {
        match *self.function.inst(value) {
            Inst::Binary(BinaryOp::Multiply, _) | Inst::Compare(..) if self.foldable(value).is_some() => 3,
            _ if self.as_extended(value).is_some() || self.as_shifted(value, false).is_some() => {
                1 + u8::from(self.has_one_use(value))
            }
            _ => 0,
        }
    }

    /// A product, or if there is a term, its sum with that or its difference from that.
    fn product(
        &mut self,
        result: Argument,
        [left, right]: [Value; 2],
        term: Option<(Argument, bool)>,
    ) -> Argument {
        let pick =
            |mnemonics: [Mnemonic; 3]| mnemonics[term.map_or(0, |(_, is_less)| 1 + usize::from(is_less))];
        let last = term.map_or(Argument::NONE, |(term, _)| term);
        if let Some(factor) =
            self.bits(right).filter(|it| *it > 2 && (it - 1).is_power_of_two() && term.is_none())
        {
            let left = self.read(left);
            return self.compute(Add, &[result, left, left, Argument::shift(Shift::Lsl, factor.ilog2())]);
        }
        for (extension, mnemonics) in
            [(UnaryOp::SignExtend, [Smull, Smaddl, Smsubl]), (UnaryOp::ZeroExtend, [Umull, Umaddl, Umsubl])]
        {
            let narrow = |value: Value| match *self.function.inst(value) {
                Inst::Unary(op, word)
                    if op == extension && self.ty(word) == Type::I32 && self.is_local(value) =>
                {
                    Some(word)
                }
                Inst::Integer(0..=0x7fff_ffff) => Some(value),
                _ => None,
            };
            if let Some((left, right)) =
                narrow(left).zip(narrow(right)).filter(|_| self.ty(left) == Type::I64)
            {
                let [left, right] = [left, right].map(|factor| self.read(factor).viewed(View::W));
                return self.compute(pick(mnemonics), &[result, left, right, last]);
            }
        }
        let [left, right] = [left, right].map(|factor| self.read(factor));
        self.compute(pick([Mul, Madd, Msub]), &[result, left, right, last])
    }
}
