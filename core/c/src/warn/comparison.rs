//! Comparisons whose result is not what it seems, or is known beforehand.

use embcc_base::Warning;
use embcc_pp::{Token, TokenKind};

use super::width::Width;
use super::{Analysis, Form};
use crate::tree::{BinaryOperator, Comparison, ExprId, ExprKind};
use crate::types::{Class, Type};

fn is_equality(comparison: Comparison) -> bool {
    matches!(comparison, Comparison::Equal | Comparison::NotEqual)
}

/// A comparison of a variable value with a constant.
#[derive(Clone, Copy)]
struct WithConstant {
    comparison: Comparison,
    variable: ExprId,
    constant: i128,
    is_constant_first: bool,
}

impl WithConstant {
    /// The result, if every value of this width gives the same.
    fn result_for(self, width: Width) -> Option<bool> {
        let high = 1i128.checked_shl(width.bits)?.checked_sub(1)?;
        let low = if width.may_be_negative { !high } else { 0 };
        let [first, second, third] =
            [low, self.constant.clamp(low, high), high].map(|value| match self.is_constant_first {
                true => self.comparison.holds(self.constant.partial_cmp(&value)),
                false => self.comparison.holds(value.partial_cmp(&self.constant)),
            });
        (first == second && second == third).then_some(first)
    }
}

impl Analysis<'_> {
    /// `common` is the type in which the operands are compared.
    pub(super) fn check_comparison(
        &mut self,
        comparison: Comparison,
        operands: [ExprId; 2],
        common: Type,
        operator: Token,
    ) {
        if self.types().is(common, Class::FLOAT) {
            self.check_balanced(operands, common);
            if is_equality(comparison) && self.wants(Warning::FloatEqual) {
                self.warn(
                    Warning::FloatEqual,
                    operator,
                    format_args!("floating values are compared exactly"),
                );
            }
        }
        if !operands.iter().all(|&operand| self.is(operand, Class::INTEGER)) {
            return;
        }
        let [left, right] = operands;
        match operands.map(|operand| self.enumeration_of(self.ty(operand))) {
            [None, None] if !self.types().is_signed(common) => {
                self.check_signs(comparison, operands, operator)
            }
            [None, None] => {}
            [Some(first), Some(second)] if first != second => {
                let [left, right] = operands.map(|operand| self.shown(self.ty(operand)));
                return self.warn(
                    Warning::EnumCompare,
                    operator,
                    format_args!("'{left}' is compared with '{right}'"),
                );
            }
            _ => return,
        }
        // A macro is written for many types and values, and may well be pointless for some.
        if self.is_in_macro || operator.position.is_expanded() {
            return;
        }
        let (variable, constant, is_constant_first) = match (self.constant(left), self.constant(right)) {
            (None, Some(constant)) => (left, constant, false),
            (Some(constant), None) => (right, constant, true),
            _ => return self.check_self_comparison(comparison, operands, operator),
        };
        let constant = self.types().wrap(common, constant);
        let with_constant = WithConstant { comparison, variable, constant, is_constant_first };
        self.check_limits(with_constant, common, operator);
        if !operands.iter().any(|&operand| self.body[operand].position.is_expanded()) {
            self.check_masked(with_constant, operator);
        }
    }

    fn check_signs(&mut self, comparison: Comparison, operands: [ExprId; 2], operator: Token) {
        let [left, right] = operands;
        let (signed, unsigned) = if self.is(left, Class::SIGNED) { (left, right) } else { (right, left) };
        if !self.wants(Warning::SignCompare)
            || !self.is(signed, Class::SIGNED)
            || !self.width(signed).may_be_negative
        {
            return;
        }
        // A negative value becomes a huge one, which a small one cannot equal.
        if !is_equality(comparison) || self.width(unsigned).bits >= self.types().bits_of(self.ty(unsigned)) {
            let [left, right] = operands.map(|operand| self.shown(self.ty(operand)));
            self.warn(
                Warning::SignCompare,
                operator,
                format_args!(
                    "'{left}' is compared with '{right}', so a negative value counts as a large one"
                ),
            );
        }
    }

    fn check_limits(&mut self, with_constant: WithConstant, common: Type, operator: Token) {
        let WithConstant { variable, constant, .. } = with_constant;
        if self.is_truth_value(variable) {
            if let Some(result) = with_constant.result_for(Width::of_value(1)) {
                self.warn(
                    Warning::BoolCompare,
                    operator,
                    format_args!("comparing a truth value with {constant} is always {result}"),
                );
            }
            return;
        }
        let (ty, whole) = (self.ty(variable), self.width_of_type(common));
        let width = self.width_of_type(ty);
        let is_limited = width.all_bits() < whole.all_bits() || constant == 0;
        if self.wants(Warning::TypeLimits)
            && is_limited
            && width.fits(whole)
            && let Some(result) = with_constant.result_for(width)
        {
            let ty = self.shown(ty);
            self.warn(
                Warning::TypeLimits,
                operator,
                format_args!("comparing '{ty}' with {constant} is always {result}"),
            );
        }
    }

    /// `(x & 4) == 3` and `(x | 4) == 3`.
    fn check_masked(&mut self, with_constant: WithConstant, operator: Token) {
        let WithConstant { comparison, variable, constant, .. } = with_constant;
        let ExprKind::Binary(masking, _, mask) = self.body[variable].kind else { return };
        let Some(bits) = self.constant(mask).filter(|bits| (bits | constant) >= 0) else { return };
        let is_impossible = match masking {
            BinaryOperator::And => constant & bits != constant,
            BinaryOperator::Or => constant | bits != constant,
            _ => false,
        };
        let is_written =
            matches!(self.facts.forms[variable], Form::Operator(TokenKind::Ampersand | TokenKind::Pipe, _));
        if is_impossible && is_written && is_equality(comparison) && !self.body[mask].position.is_expanded() {
            let result = comparison == Comparison::NotEqual;
            self.warn(
                Warning::TautologicalCompare,
                operator,
                format_args!("with the mask {bits:#x}, comparing with {constant:#x} is always {result}"),
            );
        }
    }

    fn check_self_comparison(&mut self, comparison: Comparison, [left, right]: [ExprId; 2], operator: Token) {
        if self.body[left].kind == self.body[right].kind
            && !self.ty(left).is_volatile()
            && ![left, right].iter().any(|&operand| self.body[operand].position.is_expanded())
            && let Some(name) = self.name_of(left)
        {
            let (name, result) =
                (self.text(name).into_owned(), comparison.holds(Some(core::cmp::Ordering::Equal)));
            self.warn(
                Warning::TautologicalCompare,
                operator,
                format_args!("comparing '{name}' with itself is always {result}"),
            );
        }
    }

    pub(super) fn check_complement(&mut self, operand: ExprId, operator: Token) {
        if self.is_truth_value(operand) && self.constant(operand).is_none() {
            self.warn(
                Warning::BoolOperation,
                operator,
                format_args!("'~' of a truth value is never 0; did you mean '!'?"),
            );
        }
    }
}
