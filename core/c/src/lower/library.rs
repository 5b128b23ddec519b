//! Calls of standard functions that optimized code does better without.
//!
//! A function counts as the standard one if another unit defines it and the call has the standard types.

use embcc_ir::{Condition, Inst, Likelihood, UnaryOp, Value};

use super::function::Lowerer;
use crate::tree::{Conversion, ExprId, ExprKind};
use crate::types::{Class, Type};
use crate::unit::{GlobalFlags, Linkage};

impl Lowerer<'_, '_> {
    /// Does the work of a call whose one argument is the scratch one at `first`, if the function is known.
    #[inline(never)]
    pub fn library_call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        address: Value,
        argument: ExprId,
        first: usize,
    ) -> Option<Value> {
        let global = self.direct_callee(callee)?;
        let is_foreign = global.linkage == Linkage::External && !global.flags.contains(GlobalFlags::DEFINED);
        let name = self.context.names.bytes(global.symbol().filter(|_| is_foreign)?);
        let [result, parameter] = [id, argument].map(|id| self.types.plain(self.body[id].ty));
        match (name, result, parameter) {
            _ if !self.shared.dialect.knows_builtin(name) => None,
            (b"strlen", ..) if result == self.types.size_type => {
                let length = self.literal_bytes(argument)?.iter().position(|byte| *byte == 0)?;
                Some(self.builder.integer(self.scalar_type(result), length as i64))
            }
            (b"sqrt", Type::DOUBLE, Type::DOUBLE) | (b"sqrtf", Type::FLOAT, Type::FLOAT) => {
                Some(self.square_root(first, |this| this.plain_call(callee, address, &[argument], first)))
            }
            _ => None,
        }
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
