//! The typing rules: functions that build checked nodes from operands, and read no tokens.
//!
//! They take places or values, insert the loads and conversions, and fold what has only literal operands.
//! This file has the plain constructors, and the temporaries in which other constructs are spelt.

mod conversion;
mod operators;
mod places;

use embcc_base::Position;

pub(super) use self::conversion::Purpose;
use super::Parser;
use crate::builtin::Builtin;
use crate::constant::{Real, Value};
use crate::tree::{Expr, ExprId, ExprKind, List, LocalId, StmtKind};
use crate::types::{Class, Length, Qualifiers, Type, TypeKind};

impl Parser<'_> {
    #[inline]
    pub(crate) fn node(&mut self, kind: ExprKind, ty: Type, position: Position) -> ExprId {
        self.body.exprs.push(Expr { kind, ty, position })
    }

    #[inline]
    pub(crate) fn ty(&self, expr: ExprId) -> Type {
        self.body[expr].ty
    }

    #[inline]
    pub(crate) fn position(&self, expr: ExprId) -> Position {
        self.body[expr].position
    }

    #[inline]
    pub(crate) fn class_of(&self, expr: ExprId) -> Class {
        self.types().class(self.ty(expr))
    }

    /// An integer or pointer literal. The value is reduced to the type's range.
    #[inline]
    pub(crate) fn integer(&mut self, value: i128, ty: Type, position: Position) -> ExprId {
        let value = self.types().wrap(ty, value);
        let fits = i128::from(value as i64) == value || self.types().size_of(ty) <= 8;
        let kind = if fits {
            ExprKind::Integer(value as i64)
        } else {
            ExprKind::Bits(self.body.bits.push(value as u128))
        };
        self.node(kind, ty, position)
    }

    pub(crate) fn real(&mut self, value: Real, ty: Type, position: Position) -> ExprId {
        match value {
            Real::Integer(value) => self.integer(value, ty, position),
            Real::Float(value) => {
                let bits = self.body.bits.push(value.bits);
                self.node(ExprKind::Bits(bits), ty, position)
            }
        }
    }

    /// The zero of a real or pointer type.
    pub(crate) fn zero(&mut self, ty: Type, position: Position) -> ExprId {
        let is_float = self.types().is(ty, Class::FLOAT);
        let kind = if is_float { ExprKind::Bits(self.body.bits.push(0)) } else { ExprKind::Integer(0) };
        self.node(kind, ty, position)
    }

    /// A complex value from two reals of one type.
    pub(crate) fn complex(&mut self, real: ExprId, imaginary: ExprId, position: Position) -> ExprId {
        let ty = self.unit.types.complex_of(self.types().plain(self.ty(real)));
        self.node(ExprKind::Complex(real, imaginary), ty, position)
    }

    #[inline]
    pub(crate) fn is_literal(&self, expr: ExprId) -> bool {
        let is_real = |expr: ExprId| matches!(self.body[expr].kind, ExprKind::Integer(_) | ExprKind::Bits(_));
        match self.body[expr].kind {
            ExprKind::Complex(real, imaginary) => is_real(real) && is_real(imaginary),
            ExprKind::Wide(_) => true,
            _ => is_real(expr),
        }
    }

    /// Whether a literal has only zero bits.
    pub(crate) fn is_zero(&self, expr: ExprId) -> bool {
        match self.body[expr].kind {
            ExprKind::Integer(value) => value == 0,
            ExprKind::Bits(bits) => self.body[bits] == 0,
            _ => false,
        }
    }

    /// A node over `operands`, or its value if they are all literals.
    #[inline]
    fn folded<const N: usize>(
        &mut self,
        kind: ExprKind,
        operands: [ExprId; N],
        ty: Type,
        position: Position,
    ) -> ExprId {
        if operands.into_iter().all(|operand| self.is_literal(operand)) {
            let expr = Expr { kind, ty, position };
            let result = self.fold(expr);
            if self.is_pedantic() {
                self.note_overflow(&expr, &operands, result);
            }
            result
        } else {
            self.node(kind, ty, position)
        }
    }

    #[inline(never)]
    pub(crate) fn fold(&mut self, expr: Expr) -> ExprId {
        let Expr { ty, position, .. } = expr;
        match self.evaluator().node(&expr) {
            Some(Value::Real(real)) => self.real(real, ty, position),
            Some(Value::Complex(real, imaginary)) => {
                let [real, imaginary] =
                    [real, imaginary].map(|part| self.real(part, self.types().element(ty), position));
                self.node(ExprKind::Complex(real, imaginary), ty, position)
            }
            None if self.types().is(ty, Class::WIDE)
                && let Some(value) = self.evaluator().exact_node(&expr) =>
            {
                self.exact_integer(&value, ty, position)
            }
            _ => self.body.exprs.push(expr),
        }
    }

    /// A built-in operation on values that already have the types it asks for.
    pub(crate) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[ExprId],
        ty: Type,
        position: Position,
    ) -> ExprId {
        let kind =
            ExprKind::Builtin(builtin, List::append(&mut self.body.expr_lists, arguments.iter().copied()));
        let is_constant = arguments.iter().all(|&argument| self.is_literal(argument));
        if is_constant { self.fold(Expr { kind, ty, position }) } else { self.node(kind, ty, position) }
    }

    /// The value of `what`, which must be an integer constant expression.
    #[inline(never)]
    pub(crate) fn integer_constant(&mut self, expr: ExprId, what: &str) -> Option<i128> {
        let value = self.value(expr);
        let constant = if self.class_of(value).contains(Class::INTEGER) {
            self.evaluator().required().reading_locals().integer(value)
        } else {
            None
        };
        if constant.is_none() {
            self.error(self.position(value), "{} must be an integer constant", &[&what, &self.ty(value)]);
        }
        constant
    }

    /// The size in bytes of a complete type.
    pub(crate) fn size_expression(&mut self, ty: Type, position: Position) -> ExprId {
        let size_type = self.types().size_type;
        match self.types().kind(ty) {
            TypeKind::Array(_, Length::Variable(size)) if self.body.locals.is_valid(size) => {
                self.local_value(size, position)
            }
            // Nothing in a prototype is evaluated.
            TypeKind::Array(_, Length::Unspecified) if self.open_prototype.is_some() => {
                let unknown = self.add_local(None, size_type, position);
                self.local_value(unknown, position)
            }
            _ if self.types().is_variable_array(ty) => {
                self.invalid(position, "the size of '{}' is not known here", &[&ty])
            }
            _ => self.integer(self.types().size_of(ty).into(), size_type, position),
        }
    }

    /// The type of the operand of `sizeof` or its kin, which is left pending if that is variably modified. One
    /// whose lengths are known is evaluated only if it `has_effects`, so that its size stays a constant.
    #[inline(never)]
    pub(crate) fn type_of_operand(&mut self, operand: ExprId, has_effects: bool, operator: &str) -> Type {
        let Expr { kind, ty, position } = self.body[operand];
        if kind.is_place() && self.bit_field_width(operand).is_some() {
            self.error(position, "'{}' cannot apply to a bit-field", &[&operator]);
        }
        let folded = if has_effects { Class::HAS_FOLDED_LENGTH } else { Class::empty() };
        if self.types().is(ty, Class::VARIABLY_MODIFIED | folded) && kind != ExprKind::Error {
            let value = self.value(operand);
            self.pending.push(value);
        }
        ty.without(Qualifiers::REVERSED)
    }

    #[inline]
    pub(crate) fn local_place(&mut self, local: LocalId, position: Position) -> ExprId {
        self.node(ExprKind::Local(local), self.body[local].ty, position)
    }

    pub(crate) fn local_value(&mut self, local: LocalId, position: Position) -> ExprId {
        let place = self.local_place(local, position);
        self.value(place)
    }

    /// Leaves pending the assignment of a value to a new local.
    pub(crate) fn assign_temporary(&mut self, value: ExprId) -> LocalId {
        let Expr { ty, position, .. } = self.body[value];
        let local = self.add_local(None, ty, position);
        let place = self.local_place(local, position);
        let assignment = self.node(ExprKind::Assign(place, value), ty, position);
        self.pending.push(assignment);
        local
    }

    /// A value of the same type that can be used many times, once what is pending has run.
    #[inline(never)]
    pub(crate) fn stable(&mut self, expr: ExprId) -> ExprId {
        let value = self.value(expr);
        if self.is_literal(value)
            || self.ty(value).is_void()
            || (self.in_static_initializer && self.evaluator().value(value).is_some())
        {
            return value;
        }
        let local = self.assign_temporary(value);
        self.local_value(local, self.position(value))
    }

    /// Runs what has become pending since there were `start` things, and then gives a value.
    #[inline]
    pub(crate) fn after_pending(&mut self, start: usize, value: ExprId) -> ExprId {
        if self.pending.len() <= start {
            return value;
        }
        self.pending.push(value);
        let mut sequence = self.pending[start];
        for index in start + 1..self.pending.len() {
            sequence = self.comma(sequence, self.pending[index], self.position(value));
        }
        self.pending.truncate(start);
        sequence
    }

    /// Makes statements of what has become pending since there were `start` things.
    #[inline]
    pub(crate) fn run_pending(&mut self, start: usize) {
        for index in start..self.pending.len() {
            let expr = self.pending[index];
            self.push_statement(StmtKind::Expression(expr), self.position(expr));
        }
        self.pending.truncate(start);
    }
}
