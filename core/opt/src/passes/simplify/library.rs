//! Calls of standard functions whose arguments have turned out to be constants, as after inlining.

use embcc_base::{FloatFormat, TargetFloat, exact_math, exact_text};
use embcc_ir::{Inst, SymbolFlags, SymbolId, Type, Value};

use super::Simplifier;
use crate::analysis::Inspect;

impl Simplifier<'_> {
    /// The result of a call such as `floor(2.5)` or `strcmp("a", "b")`.
    pub(super) fn library_call(&mut self, call: Value, callee: SymbolId) -> Option<Value> {
        let module = self.unit.module;
        if !self.unit.is_complete || !module.symbols[callee].flags.contains(SymbolFlags::STANDARD) {
            return None;
        }
        let (name, ty) = (module.symbol_name(callee), self.function.ty(call));
        let arguments = &self.function.operands(call)[1..];
        let bits = match *arguments {
            [argument] if exact_math::is_known(name) => {
                exact_math::apply(name, self.number(argument, ty)?)?.bits
            }
            _ if ty.is_integer() => {
                exact_text::apply(name, arguments, |it| self.text(it), |it| self.function.as_bits(it))?
                    as u128
            }
            _ => return None,
        };
        Some(self.function.constant(ty, bits))
    }

    /// A constant of type `ty`. Without floating-point registers, it passes as an integer.
    fn number(&self, argument: Value, ty: Type) -> Option<TargetFloat> {
        let format = match ty {
            _ if ty != self.function.ty(argument) => return None,
            Type::I32 | Type::F32 => FloatFormat::Binary32,
            Type::F64 => FloatFormat::Binary64,
            _ => return None,
        };
        Some(TargetFloat { format, bits: self.function.as_bits(argument)? })
    }

    /// The string at a constant address, if it ends within its object and never changes.
    fn text(&self, address: Value) -> Option<&[u8]> {
        let (base, offset) = self.function.base_and_offset(address);
        let Inst::SymbolAddress(symbol) = self.inst(base) else { return None };
        let data = self.unit.constant_data(symbol).filter(|data| data.references.is_empty())?;
        let stored = data.bytes.get(usize::try_from(offset).ok()?..).unwrap_or_default();
        let text = stored.split(|byte| *byte == 0).next()?;
        let is_ordinary = !self.unit.module.symbols[symbol].flags.contains(SymbolFlags::PROGRAM);
        (is_ordinary && offset as u64 + (text.len() as u64) < data.size).then_some(text)
    }
}
