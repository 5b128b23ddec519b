//! Whether a constant was written as ISO C demands, which folding hides.
//!
//! The operands that an integer constant expression may not have are counted as they are read, and an expression
//! has the standard's form if the count is the same after it. Where the question comes up only later, as for a
//! null pointer constant, the few literals that were folded from other forms are remembered.

use embcc_base::{HashSet, Position};
use embcc_pp::Standard;

use super::{Parsed, Parser};
use crate::constant::{Real, Value};
use crate::tree::{BinaryOperator, Conversion, Expr, ExprId, ExprKind, UnaryOperator};
use crate::types::Class;

#[derive(Default)]
pub(super) struct ConstantForms {
    /// How many operands have been read that no integer constant expression may have.
    pub variable_operands: u32,
    /// The latest assignment, increment, call or comma, which no constant expression may evaluate.
    pub effect: Position,
    /// The literals of this definition that come from something other than an integer constant expression.
    irregular: HashSet<ExprId>,
    /// Under `-pedantic`, those that are the result of an overflow.
    overflowed: HashSet<ExprId>,
}

impl ConstantForms {
    pub fn start_definition(&mut self) {
        self.irregular.clear();
        self.overflowed.clear();
    }
}

impl Parser<'_> {
    /// Reads an operand of which only the type matters.
    #[inline(always)]
    pub(super) fn unevaluated<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.unevaluated_unless(|_, _| false, rule)
    }

    /// Like [`Self::unevaluated`], for an operand that may turn out to be evaluated for the lengths in its type.
    #[inline(always)]
    pub(super) fn unevaluated_unless<T>(
        &mut self,
        is_evaluated: impl FnOnce(&Self, &T) -> bool,
        rule: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let (operands, effect) = (self.forms.variable_operands, self.forms.effect);
        let uses = self.conformance.used_early.len();
        self.facts.unevaluated += 1;
        let outcome = rule(self);
        self.facts.unevaluated -= 1;
        if !outcome.as_ref().is_ok_and(|operand| is_evaluated(self, operand)) {
            (self.forms.variable_operands, self.forms.effect) = (operands, effect);
            self.conformance.used_early.truncate(uses);
        }
        outcome
    }

    #[inline]
    pub(super) fn count_variable_operand(&mut self) {
        self.forms.variable_operands = self.forms.variable_operands.wrapping_add(1);
    }

    /// Whether such an operand has been read since the count was `operands`.
    pub(super) fn has_variable_operands(&self, operands: u32) -> bool {
        self.forms.variable_operands.wrapping_sub(operands) as i32 > 0
    }

    /// Checks the form of a constant, which was read since the count was `operands`.
    pub(super) fn check_constant_form(&mut self, value: ExprId, operands: u32) {
        if self.has_variable_operands(operands) {
            self.extension(self.position(value), "this in place of an integer constant expression");
        } else {
            self.check_no_overflow(value);
        }
    }

    /// Checks the value of an initializer that ISO C demands to be constant, and that is so to us.
    pub(super) fn check_constant_initializer(&mut self, value: ExprId) {
        match core::mem::replace(&mut self.forms.effect, Position::NONE) {
            Position::NONE => self.check_no_overflow(value),
            effect => self.extension(effect, "an assignment, a call or a comma in a constant expression"),
        }
    }

    #[inline]
    fn check_no_overflow(&mut self, value: ExprId) {
        if self.is_pedantic() && self.forms.overflowed.contains(&value) {
            // An operand such as `DBL_MAX` is not to blame, so this is where the user wrote it.
            let span = self.preprocessor.context.sources.resolve(self.position(value).into());
            self.extension(span, "overflow in a constant expression");
        }
    }

    /// Whether a literal was written as an integer constant expression, or as one cast to a pointer.
    #[inline]
    pub(super) fn has_constant_form(&self, literal: ExprId) -> bool {
        !self.forms.irregular.contains(&literal) && !self.forms.overflowed.contains(&literal)
    }

    pub(super) fn note_irregular(&mut self, literal: ExprId) {
        self.forms.irregular.insert(literal);
    }

    /// Notes that an operator has been folded to `literal`. The operands are as they were written.
    #[inline(never)]
    pub(super) fn note_folding(&mut self, literal: ExprId, operands: &[ExprId]) {
        let is_integer = self.class_of(literal).contains(Class::INTEGER);
        let mut is_regular = |&operand: &ExprId| {
            self.class_of(operand).contains(Class::INTEGER)
                && !self.forms.irregular.contains(&operand)
                && (self.is_literal(operand) || self.constant_place(operand).is_some())
        };
        if !(is_integer && operands.iter().all(&mut is_regular))
            && self.class_of(literal).intersects(Class::INTEGER | Class::POINTER)
        {
            self.note_irregular(literal);
        }
    }

    /// Remembers whether `result`, to which `expr` was folded, is not the mathematical value.
    #[inline(never)]
    pub(super) fn note_overflow(&mut self, expr: &Expr, operands: &[ExprId], result: ExprId) {
        let types = self.types();
        let integer = |expr| self.body.integer(types, expr);
        let differs = |exact: Option<i128>| types.is_signed(expr.ty) && exact != integer(result);
        let overflows = match (expr.kind, operands.first().and_then(|&first| integer(first))) {
            (ExprKind::Convert(Conversion::FloatToInteger, operand), _) => {
                matches!(self.evaluator().value(operand), Some(Value::Real(Real::Float(value)))
                    if !crate::wide_constant::holds_float(types, expr.ty, value))
            }
            _ if self.preprocessor.context.sources.is_written_in_system(expr.position) => false,
            (ExprKind::Binary(operator, left, _), Some(right)) => {
                let left = integer(left).unwrap_or(0);
                match operator {
                    BinaryOperator::Add => differs(left.checked_add(right)),
                    BinaryOperator::Subtract => differs(left.checked_sub(right)),
                    BinaryOperator::Multiply => differs(left.checked_mul(right)),
                    BinaryOperator::Divide => differs(left.checked_div(right)),
                    BinaryOperator::Remainder => {
                        right == -1
                            && types.is_signed(expr.ty)
                            && left != 0
                            && types.wrap(expr.ty, left.wrapping_neg()) == left
                    }
                    BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight
                        if !(0..types.bits_of(expr.ty).into()).contains(&right) =>
                    {
                        true
                    }
                    BinaryOperator::ShiftLeft if self.is_at_least(Standard::C99) => {
                        let scale = 2_i128.checked_pow(right as u32).filter(|_| left >= 0);
                        left != 0 && differs(scale.and_then(|scale| left.checked_mul(scale)))
                    }
                    _ => false,
                }
            }
            (ExprKind::Unary(UnaryOperator::Negate, _), Some(operand)) => differs(operand.checked_neg()),
            _ => false,
        };
        let overflowed = &mut self.forms.overflowed;
        if overflows || operands.iter().any(|operand| overflowed.contains(operand)) {
            overflowed.insert(result);
        }
    }
}
