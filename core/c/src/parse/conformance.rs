//! How the program departs from the chosen standard.
//!
//! An extension or a newer feature is accepted, and mentioned only under `-pedantic`. A violation of a
//! constraint that old code relies on is a warning. `-pedantic-errors` makes errors of both.
//!
//! Folding hides how a constant was written, so the operands that an integer constant expression may not have
//! are counted as they are read. An expression has the standard's form if the count is the same after it.

use alloc::vec::Vec;

use embcc_base::{Diagnostic, HashSet, Name, Position, Span, Warning};
use embcc_pp::Standard;

use super::keywords::Keyword;
use super::report::Shown;
use super::{Parsed, Parser};
use crate::constant::{Real, Value};
use crate::tree::{BinaryOperator, Conversion, Expr, ExprId, ExprKind, UnaryOperator};
use crate::types::{Class, RecordId, Type};
use crate::unit::{GlobalFlags, GlobalId, Linkage};

/// What is remembered only to be reported.
#[derive(Default)]
pub(super) struct Conformance {
    /// How many operands have been read that no integer constant expression may have.
    pub variable_operands: u32,
    /// How many operators such as `sizeof` the present point is inside.
    unevaluated_depth: u32,
    /// Under `-pedantic`, the literals of this definition that are the result of an overflow.
    pub overflowed: HashSet<ExprId>,
    /// The static functions that were used before any definition.
    pub used_early: HashSet<GlobalId>,
    /// The functions that have been reported as undeclared.
    pub called_undeclared: HashSet<Name>,
    /// The records that have a flexible array member.
    pub flexible_records: HashSet<RecordId>,
    /// What inline functions do that an inline definition may not: the function, the static, and where.
    statics_in_inline: Vec<(GlobalId, GlobalId, Position)>,
}

impl Parser<'_> {
    /// Whether the standard is `first` or a later one.
    #[inline]
    pub(super) fn is_at_least(&self, first: Standard) -> bool {
        self.preprocessor.options().standard >= first
    }

    /// Whether checks that serve only `-pedantic` are worth making.
    #[inline]
    pub(super) fn is_pedantic(&self) -> bool {
        self.preprocessor.options().pedantic
    }

    /// Notes the use of `what`, which no standard has.
    #[inline]
    pub(super) fn extension(&mut self, span: impl Into<Span>, what: &str) {
        self.preprocessor.extension(span, what);
    }

    /// Notes the use of `what`, which `first` was the first standard to have.
    #[inline]
    pub(super) fn since(&mut self, first: Standard, span: impl Into<Span>, what: &str) {
        self.preprocessor.since(first, span, what);
    }

    /// Reports the warning that `-W` and `option` control, about something that ISO C does not allow.
    #[cold]
    #[inline(never)]
    pub(super) fn violation(
        &mut self,
        option: Warning,
        span: impl Into<Span>,
        template: &str,
        subjects: &[&dyn Shown],
    ) {
        let span = span.into();
        self.report(template, subjects, &|message| Diagnostic::violation(option, span, message));
    }

    /// Warns of something that ISO C does not allow, and that has no warning of its own.
    #[cold]
    pub(super) fn forbidden(&mut self, span: impl Into<Span>, template: &str, subjects: &[&dyn Shown]) {
        self.violation(Warning::ConstraintViolation, span, template, subjects);
    }

    /// Reads something that may follow `__extension__`, which hides it from `-pedantic`.
    #[inline(always)]
    pub(super) fn maybe_extension<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let was_pedantic = self.is_pedantic();
        while self.eat_keyword(Keyword::Extension) {
            self.preprocessor.set_pedantic(false);
        }
        let outcome = rule(self);
        self.preprocessor.set_pedantic(was_pedantic);
        outcome
    }

    /// Notes that the present token, if it is a keyword, may be younger than the standard.
    #[inline(never)]
    pub(super) fn note_keyword(&mut self) {
        let (first, what) = match self.token.spelling(self.names()) {
            b"_Bool" => (Standard::C99, "'_Bool'"),
            b"_Complex" => (Standard::C99, "'_Complex'"),
            b"__func__" => (Standard::C99, "'__func__'"),
            b"_Alignas" => (Standard::C11, "'_Alignas'"),
            b"_Alignof" => (Standard::C11, "'_Alignof'"),
            b"_Atomic" => (Standard::C11, "'_Atomic'"),
            b"_Generic" => (Standard::C11, "'_Generic'"),
            b"_Noreturn" => (Standard::C11, "'_Noreturn'"),
            b"_Static_assert" => (Standard::C11, "'_Static_assert'"),
            b"_Thread_local" => (Standard::C11, "'_Thread_local'"),
            b"_BitInt" => (Standard::C23, "'_BitInt'"),
            b"__int128" => return self.extension(self.token, "'__int128'"),
            b"__label__" => return self.extension(self.token, "'__label__'"),
            b"__FUNCTION__" | b"__PRETTY_FUNCTION__" => {
                return self.extension(self.token, "other names for '__func__'");
            }
            _ => return,
        };
        self.since(first, self.token, what);
    }

    /// Reads an operand of which only the type matters.
    #[inline(always)]
    pub(super) fn unevaluated<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let operands = self.conformance.variable_operands;
        self.conformance.unevaluated_depth += 1;
        self.facts.unevaluated += 1;
        let outcome = rule(self);
        self.facts.unevaluated -= 1;
        self.conformance.unevaluated_depth -= 1;
        self.conformance.variable_operands = operands;
        outcome
    }

    #[inline]
    pub(super) fn count_variable_operand(&mut self) {
        self.conformance.variable_operands = self.conformance.variable_operands.wrapping_add(1);
    }

    /// Whether such an operand has been read since the count was `operands`.
    pub(super) fn has_variable_operands(&self, operands: u32) -> bool {
        self.conformance.variable_operands.wrapping_sub(operands) as i32 > 0
    }

    /// Checks the form of a constant, which was read since the count was `operands`.
    pub(super) fn check_constant_form(&mut self, value: ExprId, operands: u32) {
        if self.has_variable_operands(operands) {
            self.extension(self.position(value), "this in place of an integer constant expression");
        } else {
            self.check_no_overflow(value);
        }
    }

    #[inline]
    pub(super) fn check_no_overflow(&mut self, value: ExprId) {
        if self.is_pedantic() && self.conformance.overflowed.contains(&value) {
            self.extension(self.position(value), "overflow in a constant expression");
        }
    }

    /// Remembers whether `result`, to which `expr` was folded, is not the mathematical value.
    #[inline(never)]
    pub(super) fn note_overflow(&mut self, expr: &Expr, operands: &[ExprId], result: ExprId) {
        let types = self.types();
        let integer = |expr| self.body.integer(types, expr);
        let differs = |exact: Option<i128>| types.is_signed(expr.ty) && exact != integer(result);
        let overflows = match (expr.kind, operands.first().and_then(|&first| integer(first))) {
            (ExprKind::Binary(operator, left, _), Some(right)) => {
                let left = integer(left).unwrap_or(0);
                match operator {
                    BinaryOperator::Add => differs(left.checked_add(right)),
                    BinaryOperator::Subtract => differs(left.checked_sub(right)),
                    BinaryOperator::Multiply => differs(left.checked_mul(right)),
                    BinaryOperator::Divide => differs(left.checked_div(right)),
                    BinaryOperator::ShiftLeft if left < 0 && self.is_at_least(Standard::C99) => {
                        types.is_signed(expr.ty)
                    }
                    BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight => {
                        right >= types.bits_of(expr.ty).into()
                    }
                    _ => false,
                }
            }
            (ExprKind::Unary(UnaryOperator::Negate, _), Some(operand)) => differs(operand.checked_neg()),
            (ExprKind::Convert(Conversion::FloatToInteger, operand), _) => {
                matches!(self.evaluator().value(operand), Some(Value::Real(Real::Float(value)))
                    if !crate::wide_constant::holds_float(types, expr.ty, value))
            }
            _ => false,
        };
        let overflowed = &mut self.conformance.overflowed;
        if overflows || operands.iter().any(|operand| overflowed.contains(operand)) {
            overflowed.insert(result);
        }
    }

    /// Notes that an expression names, or an inline function defines, something static.
    #[inline(never)]
    pub(super) fn note_static(&mut self, id: GlobalId, position: Position) {
        let globals = &self.unit.globals;
        if !globals[id].flags.contains(GlobalFlags::DEFINED) && self.conformance.unevaluated_depth == 0 {
            self.conformance.used_early.insert(id);
        }
        if let Some(function) = self.function
            && globals[function.global].is_inline_definition()
        {
            self.conformance.statics_in_inline.push((function.global, id, position));
        }
    }

    /// Reports the statics of the functions whose definitions are still only inline when the unit ends.
    pub(super) fn check_inline_definitions(&mut self) {
        for (function, id, position) in core::mem::take(&mut self.conformance.statics_in_inline) {
            let (function, object) = (&self.unit.globals[function], &self.unit.globals[id]);
            if function.is_inline_definition() && !function.flags.contains(GlobalFlags::GNU_INLINE) {
                let template = match object.linkage {
                    Linkage::None => "the static '{}' can be modified, but '{}' is inline and not static",
                    _ => "'{}' is static, but is used in '{}', which is inline and not static",
                };
                let (object, function) = (object.name, function.name);
                self.violation(Warning::StaticInInline, position, template, &[&object, &function]);
            }
        }
    }

    /// Notes a conversion or comparison between a pointer to a function and a pointer to an object.
    #[inline(never)]
    pub(super) fn check_pointer_kinds(&mut self, value: ExprId, other: Type) {
        let types = self.types();
        let (Some(from), Some(to)) = (types.pointee(self.ty(value)), types.pointee(other)) else { return };
        if types.is(from, Class::FUNCTION) != types.is(to, Class::FUNCTION)
            && !self.is_null_pointer_constant(value)
        {
            self.extension(self.position(value), "mixing pointers to functions and to objects");
        }
    }
}
