//! Calls of standard functions that the optimizer can do more with as operations.
//!
//! A function counts as the standard one if another unit defines it and the call has the standard types.

use embcc_ir as ir;
use embcc_ir::{Access, Align, Condition, Extension, Inst, Likelihood, UnaryOp, Value};
use smallvec::SmallVec;

use super::function::Lowerer;
use crate::tree::{Conversion, ExprId, ExprKind};
use crate::types::{Class, Type};
use crate::unit::{GlobalFlags, Linkage};

impl Lowerer<'_, '_> {
    /// Does the work of a call whose arguments are the scratch ones from `first` on, if it is known.
    #[inline]
    pub fn library_call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        address: Value,
        arguments: &[ExprId],
        first: usize,
    ) -> Option<Value> {
        if !self.shared.optimizing {
            return None;
        }
        let global = self.direct_callee(callee)?;
        let is_foreign = global.linkage == Linkage::External && !global.flags.contains(GlobalFlags::DEFINED);
        let name = global.name.filter(|_| is_foreign && global.attributes.asm_name.is_none())?;
        let operation = Operation::named(self.context.names.bytes(name))?;
        if !self.shared.dialect.knows_builtin(self.context.names.bytes(name)) {
            return None;
        }
        match operation {
            Operation::SquareRoot(ty) if self.has_types(id, arguments, ty, &[ty]) => {
                Some(self.square_root(first, |this| this.plain_call(callee, address, arguments, first)))
            }
            _ => self.library_operation(operation, id, arguments, first),
        }
    }

    /// Whether a call has these types, where any pointer matches `void *`.
    fn has_types(&self, call: ExprId, arguments: &[ExprId], result: Type, parameters: &[Type]) -> bool {
        let ty = |id: &ExprId| match self.body[*id].ty {
            ty if self.types.is(ty, Class::POINTER) => Type::VOID_POINTER,
            ty => self.types.plain(ty),
        };
        ty(&call) == result && arguments.iter().map(ty).eq(parameters.iter().copied())
    }

    #[inline(never)]
    fn library_operation(
        &mut self,
        operation: Operation,
        id: ExprId,
        arguments: &[ExprId],
        first: usize,
    ) -> Option<Value> {
        const POINTER: Type = Type::VOID_POINTER;
        let values = SmallVec::<[Value; 3]>::from_slice(&self.shared.scratch.arguments[first..]);
        let (size, access) = (self.types.size_type, Access::plain(Align::BYTE));
        let is = |result, parameters: &[Type]| self.has_types(id, arguments, result, parameters);
        Some(match (operation, &values[..]) {
            (Operation::Copy, &[destination, source, length]) if is(POINTER, &[POINTER, POINTER, size]) => {
                self.builder.push(Inst::MemoryCopy(access, [destination, source, length]), ir::Type::Void);
                destination
            }
            (Operation::Fill, &[destination, byte, length]) if is(POINTER, &[POINTER, Type::INT, size]) => {
                let byte = self.builder.resize(byte, ir::Type::I8, Extension::Zero);
                self.builder.push(Inst::MemoryFill(access, [destination, byte, length]), ir::Type::Void);
                destination
            }
            (Operation::Length, _) if is(size, &[POINTER]) => {
                let length = self.literal_bytes(arguments[0])?.iter().position(|byte| *byte == 0)?;
                self.builder.integer(self.scalar_type(size), length as i64)
            }
            (Operation::Magnitude(ty), &[value]) if is(ty, &[ty]) => {
                let scalar = self.scalar_type(ty);
                if scalar.is_float() {
                    return Some(self.builder.unary(UnaryOp::FloatAbsolute, scalar, value));
                }
                let is_negative = self.is_negative(value);
                let negated = self.builder.unary(UnaryOp::Negate, scalar, value);
                self.builder.select(is_negative, negated, value)
            }
            (Operation::CopySign(ty), &[magnitude, sign]) if is(ty, &[ty, ty]) => {
                self.copy_sign(ty, magnitude, sign)
            }
            _ => return None,
        })
    }

    /// The bytes of the string literal that a pointer is the address of.
    fn literal_bytes(&self, mut pointer: ExprId) -> Option<&[u8]> {
        while let ExprKind::Convert(Conversion::Integer, operand) = self.body[pointer].kind
            && self.types.is(self.body[operand].ty, Class::POINTER)
        {
            pointer = operand;
        }
        let ExprKind::Address(place) = self.body[pointer].kind else { return None };
        let ExprKind::String(string) = self.body[place].kind else { return None };
        Some(self.context.names.bytes(self.unit.strings[string].bytes))
    }

    /// Only a negative operand goes to the library, which sets `errno`.
    #[inline(never)]
    fn square_root(&mut self, argument: usize, call: impl FnOnce(&mut Self) -> Value) -> Value {
        let operand = self.shared.scratch.arguments[argument];
        let ty = self.builder.function.ty(operand);
        let root = self.builder.unary(UnaryOp::FloatSquareRoot, ty, operand);
        let is_negative = self.compare_with_zero(Condition::FloatLess, self.scalar_type(Type::INT), operand);
        let (before, [slow, end]) =
            (self.builder.current_block(), [(); 2].map(|()| self.builder.new_block()));
        self.builder.terminate(Inst::Branch {
            condition: is_negative,
            targets: [slow, end],
            likelihood: Likelihood::Unlikely,
        });
        self.builder.start_block(slow);
        let failed = call(self);
        let after = self.builder.current_block();
        self.builder.start_block(end);
        self.builder.phi(ty, &[(before, root), (after, failed)])
    }
}

#[derive(Clone, Copy)]
enum Operation {
    Copy,
    Fill,
    Length,
    Magnitude(Type),
    CopySign(Type),
    SquareRoot(Type),
}

impl Operation {
    fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"memcpy" => Self::Copy,
            b"memset" => Self::Fill,
            b"strlen" => Self::Length,
            b"abs" => Self::Magnitude(Type::INT),
            b"labs" => Self::Magnitude(Type::LONG),
            b"llabs" => Self::Magnitude(Type::LONG_LONG),
            b"fabsf" => Self::Magnitude(Type::FLOAT),
            b"fabs" => Self::Magnitude(Type::DOUBLE),
            b"fabsl" => Self::Magnitude(Type::LONG_DOUBLE),
            b"copysignf" => Self::CopySign(Type::FLOAT),
            b"copysign" => Self::CopySign(Type::DOUBLE),
            b"sqrtf" => Self::SquareRoot(Type::FLOAT),
            b"sqrt" => Self::SquareRoot(Type::DOUBLE),
            _ => return None,
        })
    }
}
