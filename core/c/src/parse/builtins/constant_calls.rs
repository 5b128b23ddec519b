//! Calls of library functions whose arguments are constants.
//!
//! Only functions with one right answer are worked out, so the result is what the library would give.

use core::ffi::CStr;

use embcc_base::exact_math;

use crate::constant::{Real, Value};
use crate::parse::Parser;
use crate::tree::{ExprId, ExprKind};
use crate::types::Class;
use crate::unit::AddressTarget;

/// Whether calls of the library's function of this name can be worked out.
pub(super) fn is_known(name: &[u8]) -> bool {
    matches!(name, b"strlen" | b"strcmp" | b"strncmp") || exact_math::is_known(name)
}

impl Parser<'_> {
    /// The value of a `call` of the library's function `name` if that is a constant, and else the call.
    #[inline(never)]
    pub(super) fn constant_call(&mut self, name: &[u8], call: ExprId) -> ExprId {
        let (ty, position) = (self.ty(call), self.body[call].position);
        self.value_of_call(name, call).map_or(call, |value| self.real(value, ty, position))
    }

    fn value_of_call(&self, name: &[u8], call: ExprId) -> Option<Real> {
        let ExprKind::Call(_, arguments) = self.body[call].kind else { return None };
        let text = |argument| self.constant_text(argument);
        let integer = match (name, &self.body[arguments]) {
            (b"strlen", &[string]) => text(string)?.len() as i128,
            (b"strcmp", &[left, right]) => text(left)?.cmp(text(right)?) as i128,
            (b"strncmp", &[left, right, count]) => {
                let count = usize::try_from(self.evaluator().integer(count)?).unwrap_or(usize::MAX);
                text(left)?.iter().take(count).cmp(text(right)?.iter().take(count)) as i128
            }
            (_, &[argument]) => {
                let Value::Real(Real::Float(value)) = self.evaluator().value(argument)? else { return None };
                let keeps_format = self.types().float_format(self.ty(call)) == Some(value.format);
                return exact_math::apply(name, value).filter(|_| keeps_format).map(Real::Float);
            }
            _ => return None,
        };
        self.types().is(self.ty(call), Class::INTEGER).then_some(Real::Integer(integer))
    }

    /// What a constant pointer into a string literal points to.
    fn constant_text(&self, pointer: ExprId) -> Option<&[u8]> {
        let Value::Address(AddressTarget::String(string), offset) = self.evaluator().value(pointer)? else {
            return None;
        };
        let bytes =
            self.names().bytes(self.unit.strings[string].bytes).get(usize::try_from(offset).ok()?..)?;
        Some(CStr::from_bytes_until_nul(bytes).ok()?.to_bytes())
    }
}
