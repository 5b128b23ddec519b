//! Calls of library functions whose arguments are constants.
//!
//! Only functions with one right answer are worked out, so the result is what the library would give.

use core::ffi::CStr;

use embcc_base::{exact_math, exact_text};

use crate::constant::{Real, Value};
use crate::parse::Parser;
use crate::tree::{ExprId, ExprKind};
use crate::types::Class;
use crate::unit::AddressTarget;

/// Whether calls of the library's function of this name can be worked out.
pub(super) fn is_known(name: &[u8]) -> bool {
    exact_text::is_known(name) || exact_math::is_known(name)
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
        let arguments = &self.body[arguments];
        if let (&[argument], true) = (arguments, exact_math::is_known(name)) {
            let Value::Real(Real::Float(value)) = self.evaluator().value(argument)? else { return None };
            let keeps_format = self.types().float_format(self.ty(call)) == Some(value.format);
            return exact_math::apply(name, value).filter(|_| keeps_format).map(Real::Float);
        }
        let count = |argument| Some(self.evaluator().integer(argument)? as u128);
        let integer = exact_text::apply(name, arguments, |argument| self.constant_text(argument), count)?;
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
