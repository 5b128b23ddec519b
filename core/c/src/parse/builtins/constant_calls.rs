//! Calls of library functions whose arguments are constants.
//!
//! Only functions with one right answer are worked out, so the result is what the library would give.

use core::ffi::CStr;

use embcc_base::TargetFloat;

use crate::constant::{Real, Value};
use crate::parse::Parser;
use crate::tree::{ExprId, ExprKind};
use crate::types::Class;
use crate::unit::AddressTarget;

type Mathematical = fn(TargetFloat) -> Option<TargetFloat>;

const MATHEMATICAL: [(&str, Mathematical); 5] = [
    ("sqrt", square_root),
    ("trunc", |value| whole(value, |_| false)),
    ("floor", |value| whole(value, |fraction| value.is_negative() && !fraction.is_zero())),
    ("ceil", |value| whole(value, |fraction| !value.is_negative() && !fraction.is_zero())),
    ("round", |value| whole(value, |fraction| !fraction.is_zero() && fraction.exponent() == -1)),
];

fn mathematical(name: &[u8]) -> Option<Mathematical> {
    let is_named = |stem: &str| matches!(name.strip_prefix(stem.as_bytes()), Some(b"" | b"f" | b"l"));
    MATHEMATICAL.iter().find(|(stem, _)| is_named(stem)).map(|(_, function)| *function)
}

/// Whether calls of the library's function of this name can be worked out.
pub(super) fn is_known(name: &[u8]) -> bool {
    matches!(name, b"strlen" | b"strcmp" | b"strncmp") || mathematical(name).is_some()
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
                let function = mathematical(name)?;
                let Value::Real(Real::Float(value)) = self.evaluator().value(argument)? else { return None };
                let is_finite = !value.is_nan() && !value.is_infinite();
                let keeps_format = self.types().float_format(self.ty(call)) == Some(value.format);
                return (is_finite && keeps_format).then(|| function(value))?.map(Real::Float);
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

/// Drops the fraction, and moves away from zero if `goes_up` says so of its magnitude.
fn whole(value: TargetFloat, goes_up: impl Fn(TargetFloat) -> bool) -> Option<TargetFloat> {
    let Ok(integer) = value.abs().to_integer(value.format.precision(), false) else { return Some(value) };
    let float = |integer| TargetFloat::from_integer(value.format, integer, false);
    let magnitude = float(integer + u128::from(goes_up(value.abs() - float(integer))));
    Some(if value.is_negative() { -magnitude } else { magnitude })
}

/// Finds the root bit by bit, with enough bits to round it once.
fn square_root(value: TargetFloat) -> Option<TargetFloat> {
    if value.is_zero() || value.is_negative() {
        return value.is_zero().then_some(value);
    }
    let precision = value.format.precision() as i32;
    let scale = (value.exponent() - precision + 1) & !1;
    let significand = value.scaled(-scale).to_integer(u128::BITS, false).ok()?;
    let (mut root, mut remainder, extra_bits) = (0u128, 0u128, precision / 2 + 3);
    for place in (-extra_bits..=precision / 2).rev() {
        remainder = remainder << 2 | if place < 0 { 0 } else { significand >> (2 * place) & 3 };
        let trial = root << 2 | 1;
        root <<= 1;
        if remainder >= trial {
            (root, remainder) = (root | 1, remainder - trial);
        }
    }
    let rounded = TargetFloat::from_integer(value.format, root | u128::from(remainder != 0), false);
    Some(rounded.scaled(scale / 2 - extra_bits))
}
