//! Calls of standard functions that optimized code does better without.
//!
//! A function counts as the standard one if another unit defines it and the call has the standard types.

use core::ffi::CStr;

use embcc_base::{exact_math, exact_text};
use embcc_ir::{Condition, Inst, Likelihood, SymbolFlags, UnaryOp, Value};

use super::function::Lowerer;
use crate::tree::ExprId;
use crate::types::Type;

impl Lowerer<'_, '_> {
    /// Does the work of a call whose arguments are the scratch ones from `first` on, if the function is known.
    #[inline(never)]
    pub fn library_call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        address: Value,
        arguments: &[ExprId],
        first: usize,
    ) -> Option<Value> {
        let (&argument, others) = arguments.split_first()?;
        let global = self.direct_callee(callee)?;
        let name = self.context.names.bytes(global.symbol().filter(|_| global.is_foreign())?);
        let [result, parameter] = [id, argument].map(|id| self.types.plain(self.body[id].ty));
        if !self.shared.dialect.knows_builtin(name) {
            return None;
        }
        let own_type = if name.ends_with(b"f") { Type::FLOAT } else { Type::DOUBLE };
        if (exact_text::is_known(name) || [result, parameter] == [own_type; 2] && exact_math::is_known(name))
            && let Inst::SymbolAddress(symbol) = *self.builder.function.inst(address)
        {
            self.shared.symbols.module.symbols[symbol].flags |= SymbolFlags::STANDARD;
        }
        match (name, result, parameter) {
            _ if !others.is_empty() => None,
            (b"strlen", ..) if result == self.types.size_type => {
                let length = self.literal_text(argument)?.len();
                Some(self.builder.integer(self.scalar_type(result), length as i64))
            }
            (b"sqrt", Type::DOUBLE, Type::DOUBLE) | (b"sqrtf", Type::FLOAT, Type::FLOAT) => {
                Some(self.square_root(first, |this| this.plain_call(callee, address, &[argument], first)))
            }
            (_, Type::DOUBLE, Type::DOUBLE) => {
                let mut roundings = ["ceilf", "floorf", "roundf", "truncf"].into_iter();
                self.narrow_rounding(
                    roundings.find(|narrow| narrow.as_bytes().strip_suffix(b"f") == Some(name))?,
                    first,
                )
            }
            _ => None,
        }
    }

    /// Whether the function being lowered has one of these names.
    pub fn is_defining(&self, names: &[&str]) -> bool {
        let own = self.shared.symbols.module.symbol_name(self.builder.function.symbol);
        names.iter().any(|name| name.as_bytes() == own)
    }

    /// Rounds a `float` that was only widened for the call as a `float`, which gives the same number.
    fn narrow_rounding(&mut self, name: &str, argument: usize) -> Option<Value> {
        let wide = self.shared.scratch.arguments[argument];
        let Inst::Unary(UnaryOp::FloatConvert, narrow) = *self.builder.function.inst(wide) else {
            return None;
        };
        (self.builder.function.ty(narrow) == self.scalar_type(Type::FLOAT) && !self.is_defining(&[name]))
            .then(|| {
                let rounded = self.call_runtime(name, Type::FLOAT, &[(Type::FLOAT, narrow)]);
                self.builder.unary(UnaryOp::FloatConvert, self.scalar_type(Type::DOUBLE), rounded)
            })
    }

    /// The string literal that a pointer is the address of, up to its first zero byte.
    pub fn literal_text(&self, pointer: ExprId) -> Option<&[u8]> {
        let string = self.body.string_at(self.types, pointer)?;
        Some(
            CStr::from_bytes_until_nul(self.context.names.bytes(self.unit.strings[string].bytes))
                .ok()?
                .to_bytes(),
        )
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
