//! `-Wparentheses`: operators that do not group as a reader may think.
//!
//! An operand has no parentheses of its own if as many were open at its operator as are open now.

use embcc_base::{Span, Warning};
use embcc_pp::{Token, TokenKind};

use super::{Analysis, Form};
use crate::tree::{ExprId, ExprKind};

fn is_relational(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Less | TokenKind::LessEqual | TokenKind::Greater | TokenKind::GreaterEqual)
}

fn is_comparison(kind: TokenKind) -> bool {
    is_relational(kind) || matches!(kind, TokenKind::EqualEqual | TokenKind::BangEqual)
}

/// Whether `inner` binding tighter than `outer` is apt to be a surprise.
fn is_surprising(outer: TokenKind, inner: TokenKind) -> bool {
    use TokenKind::*;
    match (outer, inner) {
        (LessLess | GreaterGreater | Pipe | Caret | Ampersand, Plus | Minus) => true,
        (PipePipe, AmpersandAmpersand) | (Pipe, Ampersand | Caret) | (Caret, Ampersand) => true,
        (Pipe | Caret | Ampersand | EqualEqual | BangEqual, _) => is_comparison(inner),
        _ => is_relational(outer) && is_relational(inner),
    }
}

impl Analysis<'_> {
    /// The outermost operator of an operand that has no parentheses.
    fn bare_operator(&self, operand: ExprId) -> Option<TokenKind> {
        match self.facts.forms[operand] {
            Form::Operator(kind, parentheses) if parentheses == self.parentheses => Some(kind),
            _ => None,
        }
    }

    pub(super) fn check_precedence(&mut self, operator: Token, left: ExprId, right: ExprId) {
        let outer = operator.kind.spelling();
        let mut inner =
            [left, right].into_iter().filter_map(|operand| Some((operand, self.bare_operator(operand)?)));
        if let Some((operand, inner)) = inner.find(|&(_, inner)| is_surprising(operator.kind, inner)) {
            let advice = match is_comparison(inner) && is_comparison(operator.kind) {
                true => "gives 0 or 1, which is then compared by",
                false => "binds tighter than",
            };
            self.warn(
                Warning::Parentheses,
                Span { start: self.body[operand].position, length: inner.spelling().len() as u32 },
                format_args!("'{}' {advice} '{outer}'; add parentheses", inner.spelling()),
            );
        }
        if let ExprKind::Not(negated) = self.body[left].kind
            && self.bare_operator(left) == Some(TokenKind::Bang)
            && !self.is_truth_value(negated)
            && !self.is_truth_value(right)
            && !matches!(self.constant(right), Some(0 | 1))
        {
            let warning = match operator.kind {
                TokenKind::Ampersand => Warning::Parentheses,
                kind if is_comparison(kind) => Warning::LogicalNotParentheses,
                _ => return,
            };
            self.warn(warning, operator, format_args!("'!' applies only to the left side of '{outer}'"));
        }
    }

    pub(super) fn check_assignment_as_condition(&mut self, value: ExprId) {
        if self.bare_operator(value) == Some(TokenKind::Equal) {
            let span = Span { start: self.body[value].position, length: 1 };
            self.warn(
                Warning::Parentheses,
                span,
                format_args!("the condition is an assignment; write '==' to compare, or add parentheses"),
            );
        }
    }
}
