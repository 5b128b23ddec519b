//! Addresses that are tested though they cannot be null, or that outlive what they point to.

use embcc_base::{Name, Warning};
use embcc_pp::{Token, TokenKind};

use super::{Analysis, Form};
use crate::tree::{ExprId, ExprKind};
use crate::types::Class;
use crate::unit::GlobalFlags;

impl Analysis<'_> {
    /// The variable or function whose address an expression is, if that is sure to exist.
    fn never_null(&self, expr: ExprId) -> Option<Name> {
        let place = match self.body[expr].kind {
            ExprKind::Address(place) => place,
            _ if self.is(expr, Class::ARRAY | Class::FUNCTION) => expr,
            _ => return None,
        };
        let may_be_absent = matches!(self.body[place].kind, ExprKind::Global(global)
            if self.unit.globals[global].flags.contains(GlobalFlags::WEAK) || self.unit.globals[global].attributes.alias.is_some());
        let is_deliberate = self.is_in_macro
            || self.body[place].position.is_expanded()
            || self.facts.forms[expr] == Form::Cast;
        self.name_of(place).filter(|_| !may_be_absent && !is_deliberate)
    }

    pub(super) fn check_tested_address(&mut self, value: ExprId) {
        if let Some(name) = self.never_null(value) {
            let name = self.text(name).into_owned();
            self.warn(
                Warning::Address,
                self.body[value].position,
                format_args!("the address of '{name}' is never null"),
            );
        }
    }

    pub(super) fn check_compared_addresses(&mut self, [left, right]: [ExprId; 2], operator: Token) {
        for (one, other) in [(left, right), (right, left)] {
            if self.constant(other) == Some(0) {
                if matches!(operator.kind, TokenKind::EqualEqual | TokenKind::BangEqual) {
                    self.check_tested_address(one);
                }
            } else if matches!(self.body[one].kind, ExprKind::String(_)) && !self.is_in_macro {
                return self.warn(
                    Warning::Address,
                    operator,
                    format_args!("this compares the address of a string literal, not its text; use 'strcmp'"),
                );
            }
        }
    }

    /// The value of a `return` statement.
    #[inline]
    pub fn returned(&mut self, value: ExprId) {
        if self.is(value, Class::POINTER)
            && let Some(place) = self.pointed_to(value)
            && let ExprKind::Local(local) = self.body[self.whole(place)].kind
            && let Some(name) = self.body[local].name
        {
            let (name, span) = self.named(name, self.body[self.whole(place)].position);
            self.warn(
                Warning::ReturnLocalAddr,
                span,
                format_args!("the address of '{name}' is returned, but '{name}' ends with the function"),
            );
        }
    }
}
