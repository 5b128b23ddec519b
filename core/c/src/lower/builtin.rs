//! The built-in operations, as one instruction where the IR has one and as plain operations where not.

use embcc_base::ByteOrder;
use embcc_ir as ir;
use embcc_ir::{Access, Align, BinaryOp, Condition, Extension, FrameArea, Inst, UnaryOp, Value};

use super::function::{Lowerer, no_value};
use crate::builtin::Builtin;
use crate::tree::{Expr, ExprId};
use crate::types::Type;

/// No built-in operation has more.
const MAX_ARGUMENTS: usize = 4;
pub(super) type Arguments = [Value; MAX_ARGUMENTS];

impl Lowerer<'_, '_> {
    #[inline(never)]
    pub fn builtin(&mut self, id: ExprId, builtin: Builtin, arguments: &[ExprId]) -> Value {
        let mut values = [no_value(); MAX_ARGUMENTS];
        if builtin == Builtin::IsConstant && !self.shared.optimizing {
            return self.builder.integer(self.scalar_type(self.body[id].ty), 0);
        }
        for (value, argument) in values.iter_mut().zip(arguments) {
            *value = self.value(*argument);
        }
        self.apply_builtin(id, builtin, arguments, values)
    }

    #[inline(never)]
    fn apply_builtin(
        &mut self,
        id: ExprId,
        builtin: Builtin,
        arguments: &[ExprId],
        values: Arguments,
    ) -> Value {
        let (body, types) = (self.body, self.types);
        let Expr { ty, position, .. } = body[id];
        self.at(position);
        let (result, [first, second, third, _]) = (self.scalar_type(ty), values);
        let constant = |index: usize| body.integer(types, arguments[index]).unwrap_or(0);
        let argument_type = |index: usize| body[arguments[index]].ty;
        let pointee = |index: usize| types.pointee(argument_type(index)).unwrap_or(Type::VOID);
        match builtin {
            Builtin::Expect => return first,
            Builtin::IsConstant => {
                let is_constant = self.builder.unary(UnaryOp::IsConstant, ir::Type::I32, first);
                return self.builder.resize(is_constant, result, Extension::Zero);
            }
            Builtin::Unreachable => self.builder.terminate(Inst::Unreachable),
            Builtin::Trap | Builtin::LongJump => {
                let inst = if builtin == Builtin::Trap { Inst::Trap } else { Inst::ResumeContext(first) };
                self.builder.push(inst, ir::Type::Void);
                self.builder.terminate(Inst::Unreachable);
            }
            Builtin::SetJump => {
                let outcome = self.builder.push(Inst::SaveContext(first), ir::Type::I32);
                return self.builder.resize(outcome, result, Extension::Zero);
            }
            Builtin::Alloca => {
                return self.builder.push(Inst::StackAllocate(Align::of(constant(1) as u64), first), result);
            }
            Builtin::StackSave => return self.builder.push(Inst::StackSave, result),
            Builtin::StackRestore => {
                // An overrun may have reached the saved stack pointer.
                self.check_canary();
                self.builder.push(Inst::StackRestore(first), ir::Type::Void);
            }
            Builtin::FrameAddress => {
                return self
                    .builder
                    .push(Inst::FrameAddress(FrameArea::FramePointer(constant(0) as u32)), result);
            }
            Builtin::ReturnAddress => {
                return self.builder.push(Inst::ReturnAddress(constant(0) as u32), result);
            }
            Builtin::CopyMemory | Builtin::FillMemory => {
                let access = Access::plain(Align::BYTE);
                let inst = if builtin == Builtin::CopyMemory {
                    Inst::MemoryCopy(access, [first, second, third])
                } else {
                    Inst::MemoryFill(
                        access,
                        [first, self.builder.resize(second, ir::Type::I8, Extension::Zero), third],
                    )
                };
                self.builder.push(inst, ir::Type::Void);
                return first;
            }
            Builtin::VaStart => self.shared.layouts.abi.build_va_start(&mut self.builder, first),
            Builtin::VaArg => {
                let abi_type = self.shared.layouts.abi_type(types, ty);
                let address = self.shared.layouts.abi.build_va_arg(&mut self.builder, first, &abi_type);
                return self.load(&self.place_of_value(ty, address));
            }
            Builtin::VaCopy => {
                let source = self.load(&self.place_of_value(pointee(0), second));
                self.store(&self.place_of_value(pointee(0), first), source);
            }
            Builtin::CountLeadingZeros => {
                return self.count(UnaryOp::CountLeadingZeros, argument_type(0), first);
            }
            Builtin::CountTrailingZeros => {
                return self.count(UnaryOp::CountTrailingZeros, argument_type(0), first);
            }
            Builtin::CountOnes => return self.count(UnaryOp::CountOnes, argument_type(0), first),
            Builtin::SwapBytes => return self.builder.unary(UnaryOp::SwapBytes, result, first),
            Builtin::AbsoluteValue if result.is_integer() => return self.masked(first, 0x7fff),
            Builtin::AbsoluteValue => return self.builder.unary(UnaryOp::FloatAbsolute, result, first),
            Builtin::CopySign => return self.copy_sign(ty, first, second),
            Builtin::SignBit => {
                let sign = self.sign_bit(argument_type(0), first);
                return self.builder.resize(sign, result, Extension::Zero);
            }
            Builtin::QuietBit => {
                let bit = types.float_format(argument_type(0)).map_or(0, |format| format.precision() - 2);
                let is_set = self.bit_of_float(argument_type(0), first, bit);
                return self.builder.resize(is_set, result, Extension::Zero);
            }
            Builtin::SpeculationBarrier => self.barrier(ir::AsmStep::SpeculationBarrier),
            Builtin::ClearCache if self.shared.layouts.abi.clears_cache_by_range() => {
                let range = [first, second].map(|address| (Type::VOID_POINTER, address));
                self.call_runtime("__clear_cache", Type::VOID, &range);
            }
            Builtin::ClearCache => self.barrier(ir::AsmStep::SynchronizeInstructions),
            Builtin::ClearPadding => self.clear_padding(pointee(0), first, second),
            Builtin::Overflow(operator) => {
                let operands = [(argument_type(0), first), (argument_type(1), second)];
                let (wrapped, overflows) = self.checked_arithmetic(operator, operands, pointee(2));
                self.store(&self.place_of_pointer(pointee(2), third), wrapped);
                return self.builder.resize(overflows, result, Extension::Zero);
            }
            Builtin::AtomicLoad
            | Builtin::AtomicStore
            | Builtin::AtomicCompareExchange
            | Builtin::AtomicUpdate(_)
            | Builtin::ThreadFence
            | Builtin::SignalFence => {
                return self.atomic_builtin(
                    builtin,
                    result,
                    types.pointee(argument_type(0)),
                    values,
                    constant(arguments.len() - 1),
                );
            }
        }
        no_value()
    }

    fn count(&mut self, op: UnaryOp, operand: Type, value: Value) -> Value {
        if self.types.size_of(operand) > 8 {
            return self.wide_count(op, operand, value);
        }
        let (ty, result) = (self.scalar_type(operand).max(ir::Type::I32), self.scalar_type(Type::INT));
        let value = self.builder.resize(value, ty, Extension::Zero);
        let count = self.builder.unary(op, ty, value);
        let added_zeros =
            if op == UnaryOp::CountLeadingZeros { ty.bits() - self.types.bits_of(operand) } else { 0 };
        let count = self.builder.binary_with(BinaryOp::Subtract, count, added_zeros.into());
        self.builder.resize(count, result, Extension::Zero)
    }

    /// Whether a signed integer is below zero, as an `int`.
    pub fn is_negative(&mut self, value: Value) -> Value {
        self.compare_with_zero(Condition::SignedLess, self.scalar_type(Type::INT), value)
    }

    /// The integer type that a float can be reinterpreted as.
    fn bits_type(&self, ty: Type) -> Option<ir::Type> {
        ir::Type::integer(self.scalar_type(ty).bytes().into()).filter(|bits| *bits != ir::Type::I128)
    }

    fn sign_bit(&mut self, ty: Type, value: Value) -> Value {
        self.bit_of_float(ty, value, self.scalar_type(ty).bits() - 1)
    }

    /// One bit of a float's encoding, as an `int`.
    fn bit_of_float(&mut self, ty: Type, value: Value, bit: u32) -> Value {
        let (bits, above) = if let Some(bits) = self.bits_type(ty) {
            (self.builder.reinterpret(value, bits), bits.bits() - 1 - bit)
        } else {
            let is_little = self.types.model.byte_order == ByteOrder::Little;
            let offset = if is_little { bit / 8 } else { self.scalar_type(ty).bytes() - 1 - bit / 8 };
            let byte = self.in_memory(ty, value).part(offset.into(), Type::SIGNED_CHAR);
            (self.load(&byte), 7 - bit % 8)
        };
        let top = self.builder.binary_with(BinaryOp::ShiftLeft, bits, above.into());
        self.is_negative(top)
    }

    fn copy_sign(&mut self, ty: Type, magnitude: Value, sign: Value) -> Value {
        let float = self.scalar_type(ty);
        let Some(integer) = self.bits_type(ty) else {
            let positive = self.builder.unary(UnaryOp::FloatAbsolute, float, magnitude);
            let negative = self.builder.unary(UnaryOp::FloatNegate, float, positive);
            let is_negative = self.sign_bit(ty, sign);
            return self.builder.select(is_negative, negative, positive);
        };
        let top = 1 << (integer.bits() - 1);
        let [magnitude, sign] = [(magnitude, !top), (sign, top)].map(|(value, mask)| {
            let bits = self.builder.reinterpret(value, integer);
            self.masked(bits, mask)
        });
        let bits = self.builder.binary(BinaryOp::Or, magnitude, sign);
        self.builder.reinterpret(bits, float)
    }
}
