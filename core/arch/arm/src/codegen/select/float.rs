//! Arithmetic and conversions in the floating-point unit.

use embcc_codegen::{Role, VirtualRegister};
use embcc_ir::{BinaryOp, Type, UnaryOp, Value};

use super::Selection;
use crate::codegen::op::Op;
use crate::isa::DataType;
use crate::isa::Mnemonic::*;

fn data_type(ty: Type) -> DataType {
    if ty == Type::F32 { DataType::F32 } else { DataType::F64 }
}

impl Selection<'_, '_> {
    pub(super) fn float_binary(&mut self, value: Value, op: BinaryOp, operands: [Value; 2]) {
        if self.accumulate_product(value, op, operands).is_some() {
            return;
        }
        let mnemonic = match op {
            BinaryOp::FloatAdd => Vadd,
            BinaryOp::FloatSubtract => Vsub,
            BinaryOp::FloatMultiply => Vmul,
            _ => Vdiv,
        };
        let (result, sources) = (self.output(value), operands.map(|operand| self.input(operand)));
        self.apply(mnemonic, result, &sources);
    }

    /// `vmla` and `vmls` round the product as `vmul` does. They overwrite the other term, so that must end here.
    fn accumulate_product(&mut self, value: Value, op: BinaryOp, [left, right]: [Value; 2]) -> Option<()> {
        let (mnemonic, orders) = match op {
            BinaryOp::FloatAdd => (Vmla, &[[left, right], [right, left]][..]),
            BinaryOp::FloatSubtract => (Vmls, &[[left, right]][..]),
            _ => return None,
        };
        let (total, factors) = orders.iter().find_map(|&[total, product]| {
            let ends_here = self.has_one_use(total) && self.is_local(total);
            Some((total, self.folded(BinaryOp::FloatMultiply, product).filter(|_| ends_here)?))
        })?;
        let (result, total) = (self.output(value), self.input(total));
        let arguments =
            [self.overwrite(result, total), self.read_value(factors[0]), self.read_value(factors[1])];
        self.instruction_of(mnemonic, arguments);
        Some(())
    }

    /// The integer of a conversion is in a floating-point register too.
    pub(super) fn float_unary(&mut self, value: Value, op: UnaryOp, operand: Value) {
        let (result, source) = (self.output(value), self.input(operand));
        let (to, from) = (data_type(self.ty(value)), data_type(self.ty(operand)));
        let is_signed = matches!(op, UnaryOp::SignedToFloat | UnaryOp::FloatToSigned);
        let integer = if is_signed { DataType::S32 } else { DataType::U32 };
        match op {
            UnaryOp::FloatNegate => self.apply(Vneg, result, &[source]),
            UnaryOp::FloatAbsolute => self.apply(Vabs, result, &[source]),
            UnaryOp::FloatSquareRoot => self.apply(Vsqrt, result, &[source]),
            UnaryOp::Reinterpret => self.apply(Vmov, result, &[source]),
            UnaryOp::FloatConvert => self.convert((to, result), (from, source)),
            UnaryOp::SignedToFloat | UnaryOp::UnsignedToFloat => {
                let moved = self.temporary(Type::F32);
                self.apply(Vmov, moved, &[source]);
                self.convert((to, result), (integer, moved));
            }
            UnaryOp::FloatToSigned | UnaryOp::FloatToUnsigned => {
                let converted = self.temporary(Type::F32);
                self.convert((integer, converted), (from, source));
                self.apply(Vmov, result, &[converted]);
            }
            _ => self.refuse_unknown(value),
        }
    }

    fn convert(
        &mut self,
        (to, result): (DataType, VirtualRegister),
        (from, source): (DataType, VirtualRegister),
    ) {
        let operands =
            [(to, self.in_register(result, Role::Def)), (from, self.in_register(source, Role::Use))];
        self.op(Op::Convert(operands));
        self.finish();
    }
}
