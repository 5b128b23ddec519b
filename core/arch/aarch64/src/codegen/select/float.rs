//! Floating-point arithmetic and conversions.

use embcc_codegen::VirtualRegister;
use embcc_ir::{BinaryOp, UnaryOp, Value};

use super::{Argument, Selection};
use crate::isa::Mnemonic::*;
use crate::registers::view_of;

impl Selection<'_, '_> {
    pub(super) fn float_binary(&mut self, value: Value, op: BinaryOp, operands: [Value; 2]) {
        let mnemonic = match op {
            BinaryOp::FloatAdd => Fadd,
            BinaryOp::FloatSubtract => Fsub,
            BinaryOp::FloatMultiply => Fmul,
            _ => Fdiv,
        };
        let (result, [left, right]) = (self.write(value), operands.map(|operand| self.read(operand)));
        self.step(mnemonic, &[result, left, right]);
    }

    pub(super) fn float_unary(&mut self, value: Value, op: UnaryOp, operand: Value) {
        let mnemonic = match op {
            UnaryOp::FloatNegate => Fneg,
            UnaryOp::FloatAbsolute => Fabs,
            UnaryOp::FloatSquareRoot => Fsqrt,
            UnaryOp::FloatConvert => Fcvt,
            UnaryOp::SignedToFloat => Scvtf,
            UnaryOp::UnsignedToFloat => Ucvtf,
            UnaryOp::FloatToSigned => Fcvtzs,
            UnaryOp::FloatToUnsigned => Fcvtzu,
            _ => Fmov,
        };
        let (result, source) = (self.write(value), self.read(operand));
        self.step(mnemonic, &[result, source]);
    }

    /// Moves bits from one kind of register to the other.
    pub fn transfer(&mut self, to: VirtualRegister, from: VirtualRegister) {
        let [to_view, from_view] = [to, from].map(|register| view_of(self.type_of(register)));
        self.compute(Fmov, &[Argument::Written(to, to_view), Argument::Read(from, from_view)]);
    }
}
