//! Floating point: SSE for `float` and `double`, and the x87 for `long double`.

use embcc_codegen::{Constraint, Role, VirtualRegister};
use embcc_ir::{BinaryOp, Type, UnaryOp, Value};

use super::Selection;
use crate::codegen::op::{Address, Argument, size_of, transfer};
use crate::isa::Mnemonic::{self, *};
use crate::isa::{Register, Size};

/// The bits of the x87 control word that make it round towards zero.
const TRUNCATE: i64 = 0xc00;

impl Selection<'_, '_> {
    pub(super) fn push_x87(&mut self, value: Value) {
        let value = self.read_or_load(value, Size::Tbyte);
        self.unary(Fld, Size::Tbyte, value);
    }

    pub(super) fn pop_x87(&mut self, value: Value) {
        let result = self.output(value);
        self.pop_x87_into(result);
    }

    pub(super) fn pop_x87_into(&mut self, result: VirtualRegister) {
        let result = self.operand(result, Role::Def, Constraint::Anywhere);
        self.unary(Fstp, Size::Tbyte, Argument::Operand(result, Size::Tbyte));
    }

    pub(super) fn discard_x87(&mut self) {
        self.unary(Fstp, Size::None, Argument::Register(Register::x87(0)));
    }

    pub(super) fn float_binary(&mut self, value: Value, op: BinaryOp, [left, right]: [Value; 2]) {
        let [single, double, extended] = match op {
            BinaryOp::FloatAdd => [Addss, Addsd, Faddp],
            BinaryOp::FloatSubtract => [Subss, Subsd, Fsubp],
            BinaryOp::FloatMultiply => [Mulss, Mulsd, Fmulp],
            _ => [Divss, Divsd, Fdivp],
        };
        let (ty, size) = (self.ty(value), size_of(self.ty(value)));
        let mnemonic = if ty == Type::F32 { single } else { double };
        if ty == Type::F80 {
            self.push_x87(left);
            self.push_x87(right);
            self.binary(
                extended,
                Size::None,
                Argument::Register(Register::x87(1)),
                Argument::Register(Register::x87(0)),
            );
            self.pop_x87(value);
        } else if op.is_commutative() {
            self.commutative(value, mnemonic, size, [left, right]);
        } else {
            let (result, right) = (self.overwrite(value, left, size), self.read_or_load(right, size));
            self.binary(mnemonic, size, result, right);
        }
    }

    pub(super) fn float_unary(&mut self, value: Value, op: UnaryOp, operand: Value) {
        let (from, to) = (self.ty(operand), self.ty(value));
        if from == Type::F80 || to == Type::F80 {
            return self.x87_unary(value, op, operand);
        }
        let by_format =
            |ty: Type, single: Mnemonic, double: Mnemonic| if ty == Type::F32 { single } else { double };
        let (sign, [from_size, to_size]) = (1 << (from.bits().min(64) - 1), [from, to].map(size_of));
        let (mnemonic, size) = match op {
            UnaryOp::FloatNegate | UnaryOp::FloatAbsolute => {
                let (mnemonic, mask) =
                    if op == UnaryOp::FloatNegate { (Xorps, sign) } else { (Andps, sign - 1) };
                let result = self.overwrite(value, operand, to_size);
                return self.binary(mnemonic, Size::None, result, Argument::Literal(16, mask));
            }
            UnaryOp::Reinterpret => {
                let (result, operand) = (self.output(value), self.input(operand));
                return self.reinterpret(result, operand, to_size);
            }
            UnaryOp::FloatSquareRoot => (by_format(from, Sqrtss, Sqrtsd), Size::None),
            UnaryOp::FloatConvert => (by_format(from, Cvtss2sd, Cvtsd2ss), Size::None),
            UnaryOp::SignedToFloat => (by_format(to, Cvtsi2ss, Cvtsi2sd), from_size),
            _ => (by_format(from, Cvttss2si, Cvttsd2si), to_size),
        };
        // These keep the upper part of their result's register, and so would wait for whatever wrote it last.
        let result = if from.is_float() && to.is_float() {
            self.overwrite(value, operand, to_size)
        } else {
            self.write(value, to_size)
        };
        if from.is_integer() && !self.options.for_size() {
            self.binary(Xorps, Size::None, result, result);
        }
        let source =
            if from.is_float() && to.is_float() { result } else { self.read_or_load(operand, from_size) };
        self.binary(mnemonic, size, result, source);
    }

    /// Moves bits between a general and an SSE register.
    pub(super) fn reinterpret(&mut self, result: VirtualRegister, operand: VirtualRegister, size: Size) {
        let result = Argument::Operand(self.in_register(result, Role::Def), size);
        let operand = Argument::Operand(self.in_register(operand, Role::Use), size);
        self.binary(if size == Size::Qword { Movq } else { Movd }, Size::None, result, operand);
    }

    /// The x87 reaches other registers only through memory.
    fn x87_unary(&mut self, value: Value, op: UnaryOp, operand: Value) {
        let (from, to) = (self.ty(operand), self.ty(value));
        if from == to {
            self.push_x87(operand);
            let mnemonic = match op {
                UnaryOp::FloatNegate => Fchs,
                UnaryOp::FloatAbsolute => Fabs,
                _ => Fsqrt,
            };
            self.unary(mnemonic, Size::None, Argument::None);
            return self.pop_x87(value);
        }
        let scratch = self.scratch_memory();
        let at = |offset: i32| Argument::Memory(Address::at(scratch, offset));
        if to == Type::F80 {
            self.store_to(Address::at(scratch, 0), operand);
            self.unary(if from.is_integer() { Fild } else { Fld }, size_of(from), at(0));
            return self.pop_x87(value);
        }
        self.push_x87(operand);
        let (mnemonic, size) = transfer(to, true);
        let result = self.write(value, size);
        match result {
            Argument::Operand(index, _) if to.is_integer() => {
                let control = Argument::Operand(index, Size::Dword);
                self.unary(Fnstcw, Size::None, at(8));
                self.binary(Movzx16, Size::Dword, control, at(8));
                self.binary(Or, Size::Dword, control, Argument::Number(TRUNCATE));
                self.binary(Mov, Size::Dword, at(12), control);
                self.unary(Fldcw, Size::None, at(12));
                self.unary(Fistp, size, at(0));
                self.unary(Fldcw, Size::None, at(8));
            }
            _ => self.unary(Fstp, size_of(to), at(0)),
        }
        self.binary(mnemonic, size, result, at(0));
    }
}
