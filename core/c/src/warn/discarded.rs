//! Values that are computed and thrown away.
//!
//! Whether the last statement of a block is one is known only later, since a statement expression takes it as its
//! value. So they are listed, and looked at when the function ends.

use embcc_base::Warning;
use embcc_pp::TokenKind;

use super::{Analysis, Facts, Form};
use crate::tree::{ExprId, ExprKind};
use crate::types::Class;

impl Facts {
    /// Takes back a discarded value that turns out to be a statement expression's.
    pub fn keep(&mut self, value: ExprId) {
        self.discarded.pop_if(|last| *last == value);
    }
}

impl Analysis<'_> {
    /// An expression statement, or the left side of a comma.
    #[inline]
    pub fn discarded(&mut self, expr: ExprId) {
        if (self.facts.has_needed_results || self.context.diagnostics.policy.is_thorough())
            && self.facts.unevaluated == 0
        {
            self.facts.discarded.push(expr);
        }
    }

    /// The comma operator.
    pub fn comma(&mut self, left: ExprId, result: ExprId) {
        self.discarded(left);
        self.facts.forms[result] = Form::Operator(TokenKind::Comma, self.parentheses);
    }

    /// What a discarded expression works out last.
    pub(super) fn last_operand(&self, mut expr: ExprId) -> ExprId {
        while let (ExprKind::Comma(_, right), Form::Operator(..)) =
            (self.body[expr].kind, self.facts.forms[expr])
        {
            expr = right;
        }
        expr
    }

    pub(super) fn check_discarded(&mut self) {
        for index in 0..self.facts.discarded.len() {
            let expr = self.last_operand(self.facts.discarded[index]);
            let position = self.body[expr].position;
            if let ExprKind::Call(callee, _) = self.body[expr].kind
                && let ExprKind::Address(function) | ExprKind::Load(function) = self.body[callee].kind
                && self.advice_on(function).is_result_needed
                && !self.ty(expr).is_void()
            {
                let name = self
                    .name_of(function)
                    .map_or("the function".into(), |name| alloc::format!("'{}'", self.text(name)));
                self.warn(
                    Warning::UnusedResult,
                    position,
                    format_args!("the result of {name} should be used"),
                );
            } else if !position.is_expanded() && self.is_pointless(expr) {
                let advice = if matches!(self.facts.forms[expr], Form::Operator(TokenKind::EqualEqual, _)) {
                    "; did you mean '='?"
                } else {
                    ""
                };
                self.warn(
                    Warning::UnusedValue,
                    position,
                    format_args!("the value is computed but not used{advice}"),
                );
            }
        }
    }

    /// Whether the last step of an expression has no effect. A builtin's tree may look so, but has no form.
    fn is_pointless(&self, expr: ExprId) -> bool {
        use TokenKind::{AmpersandAmpersand, Comma, Equal, PipePipe};
        let place = match (self.facts.forms[expr], self.body[expr].kind) {
            (Form::Operator(kind, _), _) => {
                return !matches!(kind, AmpersandAmpersand | PipePipe | Equal | Comma);
            }
            (Form::Cast, _) => return false,
            (_, ExprKind::Address(place)) => return self.is(place, Class::FUNCTION),
            (_, ExprKind::Load(place)) => place,
            _ => expr,
        };
        let is_object = matches!(self.body[place].kind, ExprKind::Dereference(_) | ExprKind::Member(..))
            || self.name_of(place).is_some();
        is_object
            && !self.ty(place).is_volatile()
            && !self.ty(place).is_atomic()
            && self.is(place, Class::SCALAR)
    }
}
