//! The value of an expression, or only its effects.
//!
//! A chain such as `a + b - c ...` nests without limit on its left, so it is walked with a stack.

use embcc_ir::{BinaryOp, Condition, Value};

use super::function::{Lowerer, no_value};
use super::layouts::{IN_MEMORY, extension};
use super::place::Place;
use crate::tree::{Conversion, Expr, ExprId, ExprKind};
use crate::types::{Class, Type};

/// The first operand of an operator that needs nothing from it but its value.
#[inline]
fn first_operand(kind: ExprKind) -> Option<ExprId> {
    match kind {
        ExprKind::And(..)
        | ExprKind::Or(..)
        | ExprKind::Comma(..)
        | ExprKind::Convert(Conversion::ToVoid, _) => None,
        _ => kind.chained_operand(),
    }
}

impl Lowerer<'_, '_> {
    pub fn value(&mut self, id: ExprId) -> Value {
        let Expr { kind, ty, position } = self.body[id];
        match kind {
            ExprKind::Integer(_) | ExprKind::Bits(_) if self.types.is(ty, Class::WIDE) => {
                self.wide_number(ty, self.body.integer(self.types, id).unwrap_or(0))
            }
            ExprKind::Wide(bytes) => self.wide_constant(ty, self.context.names.bytes(bytes).into()),
            ExprKind::Integer(value) => self.builder.integer(self.scalar_type(ty), value),
            ExprKind::Bits(bits) => self.builder.function.constant(self.scalar_type(ty), self.body[bits]),
            ExprKind::Load(place) => self.read(place),
            ExprKind::Address(place) => self.address(place),
            ExprKind::Convert(Conversion::ToVoid, operand) => {
                self.discard(operand);
                no_value()
            }
            ExprKind::Convert(..)
            | ExprKind::Binary(..)
            | ExprKind::Compare(..)
            | ExprKind::PointerAdd { .. } => self.chain(id),
            ExprKind::And(..) | ExprKind::Or(..) => self.logical_value(id),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.conditional(condition, [then, otherwise], ty, true)
            }
            ExprKind::Comma(first, second) => {
                self.discard(first);
                self.value(second)
            }
            ExprKind::Assign(place, value) => self.assign(id, place, value, true),
            ExprKind::Update { .. } => self.update(id, true),
            ExprKind::OldValue => self.update_inputs[0],
            ExprKind::Operand => self.update_inputs[1],
            ExprKind::Call(callee, arguments) => self.call(id, callee, &self.body[arguments]),
            ExprKind::Builtin(builtin, arguments) => self.builtin(id, builtin, &self.body[arguments]),
            ExprKind::Statements(block, value) => self.statement_expression(block, value, true),
            ExprKind::Unary(operator, operand) => {
                let operand = self.value(operand);
                self.at(position);
                self.unary(operator, ty, operand)
            }
            ExprKind::Not(operand) => {
                let operand = self.value(operand);
                self.at(position);
                self.compare_with_zero(Condition::Equal, self.scalar_type(ty), operand)
            }
            ExprKind::Complex(real, imaginary) => {
                let parts = [self.value(real), self.value(imaginary)];
                self.complex(ty, parts)
            }
            ExprKind::LabelAddress(label) => {
                let symbol = self.shared.symbols.label(label);
                self.builder.symbol_address(symbol)
            }
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::String(_)
            | ExprKind::Dereference(_)
            | ExprKind::Member(..)
            | ExprKind::Part(..)
            | ExprKind::Lane(..)
            | ExprKind::CompoundLiteral(..) => self.read(id),
            ExprKind::Error => self.builder.undefined(self.pointer()),
        }
    }

    /// Evaluates an expression for its effects.
    pub fn discard(&mut self, mut id: ExprId) {
        let waiting = self.shared.scratch.operators.len();
        loop {
            id = match self.body[id].kind {
                ExprKind::Convert(Conversion::ToVoid, operand) => operand,
                ExprKind::Comma(first, second) => {
                    self.shared.scratch.operators.push(second);
                    first
                }
                _ => break,
            };
        }
        let Expr { kind, ty, .. } = self.body[id];
        match kind {
            ExprKind::Integer(_) => {}
            ExprKind::Assign(place, value) => _ = self.assign(id, place, value, false),
            ExprKind::Update { .. } => _ = self.update(id, false),
            ExprKind::Statements(block, value) => _ = self.statement_expression(block, value, false),
            ExprKind::Conditional(condition, then, otherwise) => {
                _ = self.conditional(condition, [then, otherwise], ty, false)
            }
            ExprKind::Load(place)
                if !self.body[place].ty.is_volatile() && !self.body[place].ty.is_atomic() =>
            {
                // A naked function has no place for the parameter in `(void)parameter`.
                if !matches!(self.body[place].kind, ExprKind::Local(_)) {
                    self.place(place);
                }
            }
            ExprKind::Call(callee, arguments)
                if self.shared.optimizing
                    && self.simple_print(id, callee, &self.body[arguments]).is_some() => {}
            _ => _ = self.value(id),
        }
        while let Some(next) = self.next_waiting(waiting) {
            self.discard(next);
        }
    }

    #[inline]
    fn next_waiting(&mut self, floor: usize) -> Option<ExprId> {
        let operators = &mut self.shared.scratch.operators;
        if operators.len() > floor { operators.pop() } else { None }
    }

    #[inline(never)]
    fn chain(&mut self, mut id: ExprId) -> Value {
        let body = self.body;
        let waiting = self.shared.scratch.operators.len();
        while let Some(first) = first_operand(body[id].kind) {
            self.shared.scratch.operators.push(id);
            id = first;
        }
        let mut value = self.value(id);
        while let Some(operator) = self.next_waiting(waiting) {
            let Expr { kind, ty, position } = body[operator];
            let second = match kind {
                ExprKind::Binary(_, _, second)
                | ExprKind::Compare(_, _, second)
                | ExprKind::PointerAdd { index: second, .. } => self.value(second),
                _ => no_value(),
            };
            self.at(position);
            value = match kind {
                ExprKind::Convert(conversion, operand) => {
                    self.convert(conversion, body[operand].ty, ty, value)
                }
                ExprKind::Binary(operator, left, right)
                    if self.types.is(ty, Class::COMPLEX | Class::VECTOR) =>
                {
                    self.compound_binary(operator, ty, (body[left].ty, value), (body[right].ty, second))
                }
                ExprKind::Binary(operator, ..) => self.binary(operator, ty, value, second),
                ExprKind::Compare(comparison, left, _) => {
                    self.compare(comparison, body[left].ty, ty, value, second)
                }
                ExprKind::PointerAdd { scale, .. } => self.advance(value, second, scale.into()),
                _ => value,
            };
        }
        value
    }

    /// `pointer + index * scale`.
    pub fn advance(&mut self, pointer: Value, index: Value, scale: i64) -> Value {
        let index =
            self.builder.resize(index, self.pointer(), extension(self.types, self.types.difference_type));
        if let Some(index) = self.builder.function.as_integer(index) {
            return self.builder.binary_with(BinaryOp::Add, pointer, index.wrapping_mul(scale));
        }
        let distance = match scale.unsigned_abs() {
            1 => index,
            size if size.is_power_of_two() => {
                self.builder.binary_with(BinaryOp::ShiftLeft, index, size.ilog2().into())
            }
            size => self.builder.binary_with(BinaryOp::Multiply, index, size as i64),
        };
        self.builder.binary(if scale < 0 { BinaryOp::Subtract } else { BinaryOp::Add }, pointer, distance)
    }

    #[inline(never)]
    fn assign(&mut self, id: ExprId, place: ExprId, value: ExprId, is_wanted: bool) -> Value {
        // With the value first, no address has to survive the calls in it.
        let mut value = self.value(value);
        // A call elsewhere in the expression may change either object before the value is used.
        if is_wanted && self.types.is(self.body[id].ty, IN_MEMORY) {
            value = self.snapshot(&self.place_of_value(self.body[id].ty, value));
        }
        let place = self.place(place);
        self.at(self.body[id].position);
        self.store(&place, value);
        if is_wanted { self.as_stored(&place, value) } else { no_value() }
    }

    #[inline(never)]
    fn update(&mut self, id: ExprId, is_wanted: bool) -> Value {
        let Expr { kind: ExprKind::Update { place, operand, result, gives_old }, position, .. } =
            self.body[id]
        else {
            return no_value();
        };
        let operand = self.value(operand);
        let place = self.place(place);
        self.at(position);
        let [old, new] = if place.ty.is_atomic() && place.register.is_none() {
            self.atomic_update(&place, operand, result)
        } else {
            let old = if gives_old && is_wanted { self.snapshot(&place) } else { self.load(&place) };
            let new = self.updated(result, old, operand);
            self.store(&place, new);
            [old, new]
        };
        if gives_old || !is_wanted { old } else { self.as_stored(&place, new) }
    }

    /// Evaluates the `result` of an `Update`.
    pub fn updated(&mut self, result: ExprId, old: Value, operand: Value) -> Value {
        self.update_inputs = [old, operand];
        self.value(result)
    }

    /// Evaluates an expression as the first content of `place`.
    pub fn evaluate_into(&mut self, place: &Place, id: ExprId) {
        let value = self.value(id);
        self.initialize(place, value);
    }

    /// A place that holds a value of type `ty`.
    pub fn in_memory(&mut self, ty: Type, value: Value) -> Place {
        if self.types.is(ty, IN_MEMORY) {
            return self.place_of_value(ty, value);
        }
        let place = self.temporary(ty);
        self.store(&place, value);
        place
    }
}
