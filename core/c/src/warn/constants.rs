//! Arithmetic on signed constants whose exact result does not fit.

use embcc_base::Warning;
use embcc_pp::{Token, TokenKind};

use super::Analysis;
use super::width::Width;
use crate::tree::ExprId;
use crate::types::Class;

impl Analysis<'_> {
    /// A binary operator that has been folded.
    pub fn folded(&mut self, operator: Token, left: ExprId, right: ExprId, result: ExprId) {
        let [Some(first), Some(second), Some(wrapped)] =
            [left, right, result].map(|expr| self.constant(expr))
        else {
            return;
        };
        if !self.is(result, Class::SIGNED) || !self.is(left, Class::INTEGER) {
            return;
        }
        let (ty, bits) = (self.ty(result), self.types().bits_of(self.ty(result)));
        let exact = match operator.kind {
            TokenKind::Plus => first.checked_add(second),
            TokenKind::Minus => first.checked_sub(second),
            TokenKind::Star => first.checked_mul(second),
            TokenKind::LessLess if first < 0 => {
                return self.warn(
                    Warning::ShiftNegativeValue,
                    operator,
                    format_args!("the negative value {first} is shifted left"),
                );
            }
            TokenKind::LessLess if (0..bits.into()).contains(&second) => {
                // Shifting into the sign bit is how masks are written.
                let needed = Width::of_value(first).bits + second as u32;
                if needed > bits {
                    let ty = self.shown(ty);
                    self.warn(
                        Warning::ShiftOverflow,
                        operator,
                        format_args!("the result needs {needed} bits, but '{ty}' has {bits}"),
                    );
                }
                return;
            }
            _ => return,
        };
        if exact != Some(wrapped) {
            let ty = self.shown(ty);
            self.warn(
                Warning::Overflow,
                operator,
                format_args!("the result does not fit '{ty}', and wraps to {wrapped}"),
            );
        }
    }
}
