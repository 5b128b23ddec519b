//! Integer arithmetic and extensions.

use embcc_codegen::{Constraint, RegisterSet, Role};
use embcc_ir::{BinaryOp, Inst, Type, UnaryOp, Value};

use super::Selection;
use crate::codegen::op::{Address, Anchor, Argument, Op, size_of, working_size};
use crate::isa::{Mnemonic, Register, Size};
use crate::registers::{RAX, RCX, RDX};

impl Selection<'_, '_> {
    #[inline]
    pub(super) fn integer_binary(
        &mut self,
        value: Value,
        op: BinaryOp,
        operands @ [left, right]: [Value; 2],
    ) {
        let (ty, size) = (self.ty(value), working_size(self.ty(value)));
        match (op, self.function.as_integer(right)) {
            (BinaryOp::Add, _) => self.add(value, size, operands),
            (BinaryOp::Subtract, _) => {
                let result = self.overwrite(value, left, size);
                let right = self.immediate(right).unwrap_or_else(|| {
                    match self.is_loaded_for_arithmetic(right, size) {
                        true => self.read_or_load(right, size),
                        false => {
                            Argument::Operand(self.read_as(right, Role::Use, Constraint::Anywhere), size)
                        }
                    }
                });
                self.binary(Mnemonic::Sub, size, result, right);
            }
            (BinaryOp::And, Some(0xff)) => {
                self.extend(value, left, Mnemonic::Movzx8, Size::Dword, Size::Byte)
            }
            (BinaryOp::And, Some(0xffff)) => {
                self.extend(value, left, Mnemonic::Movzx16, Size::Dword, Size::Word)
            }
            (BinaryOp::And, Some(0xffff_ffff)) => {
                self.extend(value, left, Mnemonic::Mov, Size::Dword, Size::Dword)
            }
            (BinaryOp::And, Some(0..=0x7fff_ffff)) => {
                self.commutative(value, Mnemonic::And, Size::Dword, operands)
            }
            (BinaryOp::And, _) => self.commutative(value, Mnemonic::And, size, operands),
            (BinaryOp::Or, _) => self.commutative(value, Mnemonic::Or, size, operands),
            (BinaryOp::Xor, _) => self.commutative(value, Mnemonic::Xor, size, operands),
            (BinaryOp::Multiply, Some(factor @ -0x8000_0000..=0x7fff_ffff)) => {
                self.multiply_by(value, left, factor as i32)
            }
            (BinaryOp::Multiply, _) => self.commutative(value, Mnemonic::Imul, size, operands),
            (BinaryOp::ShiftLeft, Some(1)) => self.commutative(value, Mnemonic::Add, size, [left, left]),
            (BinaryOp::ShiftLeft, _) => self.shift(value, Mnemonic::Shl, size, operands),
            (BinaryOp::SignedShiftRight, _) => self.shift(value, Mnemonic::Sar, size_of(ty), operands),
            (BinaryOp::UnsignedShiftRight, _) => self.shift(value, Mnemonic::Shr, size_of(ty), operands),
            (BinaryOp::RotateLeft, _) => self.shift(value, Mnemonic::Rol, size_of(ty), operands),
            _ => self.double_width(value, op, size, operands),
        }
    }

    #[inline]
    fn add(&mut self, value: Value, size: Size, operands: [Value; 2]) {
        let is_compound =
            |operand: Value| !matches!(self.function.inst(operand), Inst::Load { .. } | Inst::Integer(_));
        let terms = operands.into_iter().any(is_compound).then(|| self.sum(operands)).flatten();
        // A `lea` pays when it does more than one addition would.
        let is_operand = |term: Value| operands.contains(&term);
        let saves_work = terms.filter(|terms| {
            terms.anchor != Anchor::None
                || !terms.base.is_none_or(is_operand)
                || !terms.index.is_none_or(|(index, scale)| scale == 1 && is_operand(index))
        });
        match saves_work {
            Some(terms) => {
                let (result, address) = (self.write(value, size), self.registers_of(terms));
                self.binary(Mnemonic::Lea, size, result, Argument::Memory(address));
            }
            None => self.commutative(value, Mnemonic::Add, size, operands),
        }
    }

    fn multiply_by(&mut self, value: Value, operand: Value, factor: i32) {
        let size = working_size(self.ty(value));
        if factor > 1 && factor.count_ones() == 1 {
            let result = self.overwrite(value, operand, size);
            return self.binary(Mnemonic::Shl, size, result, Argument::Number(factor.ilog2().into()));
        }
        let result = self.write(value, size);
        if matches!(factor, 3 | 5 | 9) {
            let operand = self.read(operand);
            let product =
                Address { index: Some(operand), scale: factor as u8 - 1, ..Address::based(operand, 0) };
            return self.binary(Mnemonic::Lea, size, result, Argument::Memory(product));
        }
        let operand = self.read_or_load(operand, size);
        self.op(Op::MultiplyBy(size, operand, factor));
    }

    fn shift(&mut self, value: Value, mnemonic: Mnemonic, size: Size, [operand, mut count]: [Value; 2]) {
        let (result, mask) =
            (self.overwrite(value, operand, size), if size == Size::Qword { 63 } else { 31 });
        if let Some(count) = self.function.as_integer(count) {
            return self.binary(mnemonic, size, result, Argument::Number(count & mask));
        }
        // The processor masks the count itself, and reads only its low byte.
        while let Some(inst) = self.foldable(count) {
            count = match inst {
                Inst::Unary(UnaryOp::ZeroExtend | UnaryOp::SignExtend | UnaryOp::Truncate, inner) => inner,
                Inst::Binary(BinaryOp::And, [inner, bits])
                    if self.function.as_integer(bits).is_some_and(|bits| bits & mask == mask) =>
                {
                    inner
                }
                _ => break,
            };
        }
        self.read_fixed(count, RCX);
        self.binary(mnemonic, size, result, Argument::Register(Register::CL));
    }

    /// Division and the upper half of a product, which work on `rdx:rax`.
    fn double_width(&mut self, value: Value, op: BinaryOp, size: Size, [left, right]: [Value; 2]) {
        let is_quotient = matches!(op, BinaryOp::SignedDivide | BinaryOp::UnsignedDivide);
        self.write_fixed(value, if is_quotient { RAX } else { RDX });
        self.read_fixed(left, RAX);
        let (right, upper) =
            (self.read_or_load(right, size), Argument::Register(Register::general(RDX, Size::Dword)));
        let mnemonic = match op {
            BinaryOp::SignedMultiplyHigh => Mnemonic::Imul,
            BinaryOp::UnsignedMultiplyHigh => Mnemonic::Mul,
            BinaryOp::SignedDivide | BinaryOp::SignedRemainder => {
                self.unary(
                    if size == Size::Qword { Mnemonic::Cqo } else { Mnemonic::Cdq },
                    Size::None,
                    Argument::None,
                );
                Mnemonic::Idiv
            }
            _ => {
                self.binary(Mnemonic::Xor, Size::Dword, upper, upper);
                Mnemonic::Div
            }
        };
        self.unary(mnemonic, size, right);
        self.clobber(RegisterSet(u64::from(op.is_division()) << RDX), RegisterSet::of(&[RAX, RDX]));
    }

    #[inline]
    pub(super) fn integer_unary(&mut self, value: Value, op: UnaryOp, operand: Value) {
        let (from, size) = (self.ty(operand), working_size(self.ty(value)));
        let own = size_of(from);
        match (op, from) {
            (UnaryOp::SignExtend, Type::I8) => self.extend(value, operand, Mnemonic::Movsx8, size, own),
            (UnaryOp::SignExtend, Type::I16) => self.extend(value, operand, Mnemonic::Movsx16, size, own),
            (UnaryOp::SignExtend, _) => self.extend(value, operand, Mnemonic::Movsx32, size, own),
            (UnaryOp::ZeroExtend, Type::I8) => {
                self.extend(value, operand, Mnemonic::Movzx8, Size::Dword, own)
            }
            (UnaryOp::ZeroExtend, Type::I16) => {
                self.extend(value, operand, Mnemonic::Movzx16, Size::Dword, own)
            }
            (UnaryOp::ZeroExtend, _) => self.extend(value, operand, Mnemonic::Mov, Size::Dword, own),
            (UnaryOp::CountTrailingZeros, _) => self.extend(value, operand, Mnemonic::Tzcnt, own, own),
            (UnaryOp::CountLeadingZeros, _) => {
                self.extend(value, operand, Mnemonic::Bsr, own, own);
                self.binary(
                    Mnemonic::Xor,
                    Size::Dword,
                    Argument::Operand(0, Size::Dword),
                    Argument::Number((from.bits() - 1).into()),
                );
            }
            (UnaryOp::SwapBytes, Type::I16) => {
                let result = self.overwrite(value, operand, own);
                self.binary(Mnemonic::Rol, own, result, Argument::Number(8));
            }
            _ => {
                let mnemonic = match op {
                    UnaryOp::Negate => Mnemonic::Neg,
                    UnaryOp::Not => Mnemonic::Not,
                    _ => Mnemonic::Bswap,
                };
                let result = self.overwrite(value, operand, size);
                self.unary(mnemonic, size, result);
            }
        }
    }

    /// An instruction that reads its operand at one size and writes its result at another.
    #[inline]
    fn extend(&mut self, value: Value, operand: Value, mnemonic: Mnemonic, to: Size, from: Size) {
        let (result, operand) = (self.write(value, to), self.read_or_load(operand, from));
        self.binary(mnemonic, to, result, operand);
    }
}
