//! Integer arithmetic and extensions.

use embcc_codegen::{Role, VirtualRegister};
use embcc_ir::{BinaryOp, Extension, Inst, Type, UnaryOp, Value};
use embcc_targets::arm::Features;

use super::{Selection, Source, fixed_address};
use crate::codegen::known_bits::is_extended;
use crate::codegen::op::{Argument, Op};
use crate::isa::Mnemonic::*;
use crate::isa::{Mnemonic, Shift};

impl Selection<'_, '_> {
    pub(super) fn integer_unary(&mut self, value: Value, op: UnaryOp, operand: Value) {
        let result = self.output(value);
        match op {
            UnaryOp::ZeroExtend => return self.extend(result, operand, Extension::Zero),
            UnaryOp::SignExtend => return self.extend(result, operand, Extension::Sign),
            _ => {}
        }
        let source = self.input(operand);
        match op {
            UnaryOp::Negate => self.compute(Rsb, result, source, Source::Number(0)),
            UnaryOp::Not => {
                let arguments = [self.write(result), self.read(source)];
                self.short_step(Mvn, arguments);
                self.finish();
            }
            UnaryOp::SwapBytes => {
                self.apply(if self.ty(value) == Type::I16 { Rev16 } else { Rev }, result, &[source])
            }
            UnaryOp::CountLeadingZeros => self.apply(Clz, result, &[source]),
            UnaryOp::CountTrailingZeros => {
                let reversed = self.applied(Rbit, &[source]);
                self.apply(Clz, result, &[reversed]);
            }
            _ => self.refuse_unknown(value),
        }
    }

    fn extend(&mut self, result: VirtualRegister, narrow: Value, extension: Extension) {
        if extension == Extension::Sign && self.load_signed(result, narrow) {
            return;
        }
        let width = self.ty(narrow).bits();
        if let Inst::Unary(UnaryOp::Truncate, whole) = *self.function.inst(narrow)
            && self.has_one_use(narrow)
            && let Some((shifted, Shift::Lsr | Shift::Asr, start)) = self.as_shifted(whole)
            && u32::from(start) + width <= 32
        {
            let source = self.input(shifted);
            return self.extract(result, source, start.into(), width, extension);
        }
        let source = self.input(narrow);
        self.extract(result, source, 0, width, extension);
    }

    /// A register that holds `value` widened to a word.
    pub(super) fn extended(&mut self, value: Value, extension: Extension) -> VirtualRegister {
        if is_extended(self.function, value, extension) {
            return self.input(value);
        } else if let Some(number) = self.function.as_integer(value) {
            return self.number(number as u32);
        }
        let result = self.new_word();
        self.extend(result, value, extension);
        result
    }

    #[inline]
    pub(super) fn integer_binary(&mut self, value: Value, op: BinaryOp, operands: [Value; 2]) {
        use BinaryOp as B;
        let result = self.output(value);
        match op {
            B::Add | B::Subtract if self.carry_chain(value, op, operands) => {}
            B::Add => self.add(value, result, self.ordered(operands)),
            B::Subtract => self.subtract(result, operands),
            B::Multiply => self.multiply(result, self.ordered(operands)),
            B::SignedMultiplyHigh => self.multiply_long(value, Smull, operands),
            B::UnsignedMultiplyHigh => self.multiply_long(value, Umull, operands),
            B::SignedDivide | B::SignedRemainder => {
                self.divide(result, Sdiv, op == B::SignedRemainder, operands)
            }
            B::UnsignedDivide | B::UnsignedRemainder => {
                self.divide(result, Udiv, op == B::UnsignedRemainder, operands)
            }
            B::And | B::Or | B::Xor => self.logical(result, op, self.ordered(operands)),
            _ => self.shift(result, op, operands),
        }
    }

    /// Whether adding this number is no dearer than making it.
    pub(super) fn can_add(&self, number: i32) -> bool {
        let size = number.unsigned_abs();
        size < if self.has_thumb2() { 4096 } else { 256 } || self.is_immediate(size)
    }

    pub(super) fn add_number(&mut self, result: VirtualRegister, source: VirtualRegister, number: i32) {
        if !self.can_add(number) {
            let number = self.number(number as u32);
            return self.compute(Add, result, source, Source::Register(number));
        }
        let role = if (8..256).contains(&number.unsigned_abs()) { Role::ReusableUse } else { Role::Use };
        let (result, source) = (self.in_register(result, Role::Def), self.in_register(source, role));
        self.op(Op::AddNumber(result, source, number));
        self.finish();
    }

    fn add(&mut self, value: Value, result: VirtualRegister, [left, right]: [Value; 2]) {
        if let Some(address) = fixed_address(self.function, value) {
            return self.make(result, address);
        } else if let Some(number) = self.function.as_integer(right) {
            let left = self.input(left);
            if self.can_add(number as i32) {
                return self.add_number(result, left, number as i32);
            }
        }
        for [term, other] in [[right, left], [left, right]] {
            if self.accumulate(Mla, result, term, other) {
                return;
            } else if let Some((mnemonic, narrow)) = self.as_extended_term(term) {
                let sources = [self.input(other), self.input(narrow)];
                return self.apply(mnemonic, result, &sources);
            }
        }
        let (left, right) = (self.input(left), self.shifted_source(right));
        self.compute(Add, result, left, right);
    }

    /// An extension that an addition can do for itself.
    fn as_extended_term(&self, term: Value) -> Option<(Mnemonic, Value)> {
        let Inst::Unary(op, narrow) =
            self.foldable(term).filter(|_| self.machine.features.contains(Features::DSP))?
        else {
            return None;
        };
        let (extension, mnemonics) = match op {
            UnaryOp::ZeroExtend => (Extension::Zero, [Uxtab, Uxtah]),
            UnaryOp::SignExtend if !self.can_fold_load(narrow) => (Extension::Sign, [Sxtab, Sxtah]),
            _ => return None,
        };
        let mnemonic = mnemonics[usize::from(self.ty(narrow) == Type::I16)];
        (!is_extended(self.function, narrow, extension)).then_some((mnemonic, narrow))
    }

    /// Multiplies and accumulates, if `product` is one that nothing else needs.
    fn accumulate(
        &mut self,
        mnemonic: Mnemonic,
        result: VirtualRegister,
        product: Value,
        other: Value,
    ) -> bool {
        let Some([left, right]) = self.folded(BinaryOp::Multiply, product).filter(|_| self.has_thumb2())
        else {
            return false;
        };
        let sources = [left, right, other].map(|source| self.input(source));
        self.apply(mnemonic, result, &sources);
        true
    }

    fn subtract(&mut self, result: VirtualRegister, [left, right]: [Value; 2]) {
        if let Some(number) = self.function.as_integer(right) {
            let left = self.input(left);
            return self.add_number(result, left, (number as i32).wrapping_neg());
        } else if self.accumulate(Mls, result, right, left) {
            return;
        }
        let (mnemonic, left, right) = match self.word(left) {
            Some(word) if word == 0 || self.is_immediate(word) => (Rsb, right, Source::Number(word as i32)),
            _ if self.as_shifted(left).is_some() => (Rsb, right, self.shifted_source(left)),
            _ => (Sub, left, self.shifted_source(right)),
        };
        let left = self.input(left);
        self.compute(mnemonic, result, left, right);
    }

    fn multiply(&mut self, result: VirtualRegister, [left, right]: [Value; 2]) {
        let left = self.input(left);
        let power = |word: u32| (word > 1 && word.is_power_of_two()).then(|| word.ilog2() as u8);
        if let Some(factor) = self.word(right) {
            if let Some(amount) = power(factor) {
                return self.compute(Lsl, result, left, Source::Number(amount.into()));
            }
            for (mnemonic, near) in [(Add, factor.wrapping_sub(1)), (Rsb, factor.wrapping_add(1))] {
                if let Some(amount) = power(near).filter(|_| self.has_thumb2()) {
                    return self.compute(mnemonic, result, left, Source::Shifted(left, Shift::Lsl, amount));
                }
            }
        }
        let right = self.input(right);
        self.compute(Mul, result, left, Source::Register(right));
    }

    /// The upper half of a product, and the lower one too if that is computed just before.
    fn multiply_long(&mut self, value: Value, mnemonic: Mnemonic, operands: [Value; 2]) {
        let twin = Inst::Binary(BinaryOp::Multiply, operands);
        let low = match self.function.previous(value).filter(|earlier| *self.function.inst(*earlier) == twin)
        {
            Some(low) => self.take_over(low),
            None => self.new_word(),
        };
        let [left, right] = operands;
        let arguments: [Argument; 4] =
            [self.write(low), self.write_value(value), self.read_value(left), self.read_value(right)];
        self.instruction_of(mnemonic, arguments);
    }

    fn divide(
        &mut self,
        result: VirtualRegister,
        mnemonic: Mnemonic,
        is_remainder: bool,
        operands: [Value; 2],
    ) {
        let sources @ [dividend, divisor] = operands.map(|operand| self.input(operand));
        if !is_remainder {
            return self.apply(mnemonic, result, &sources);
        }
        let quotient = self.applied(mnemonic, &sources);
        if self.has_thumb2() {
            return self.apply(Mls, result, &[quotient, divisor, dividend]);
        }
        let product = self.new_word();
        self.compute(Mul, product, quotient, Source::Register(divisor));
        self.compute(Sub, result, dividend, Source::Register(product));
    }
}
