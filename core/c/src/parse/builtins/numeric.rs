//! The builtins that compute with numbers and vectors.
//!
//! Each is spelt with operators and the few [`Builtin`] operations, so it folds wherever they do.

use alloc::vec::Vec;

use embcc_base::{Position, TargetFloat};

use super::Call;
use super::form::{Category, Form};
use crate::builtin::Builtin;
use crate::constant::{Real, Value};
use crate::parse::Parser;
use crate::parse::initializer::Slot;
use crate::tree::{BinaryOperator, Comparison, ExprId, ExprKind, UnaryOperator};
use crate::types::{Class, Type, TypeKind};
use crate::unit::AddressTarget;

impl Parser<'_> {
    /// `None` if the form is not numeric or the arguments do not suit it.
    pub(super) fn expand_numeric(&mut self, call: Call, arguments: &[ExprId]) -> Option<ExprId> {
        let (position, family) = (call.position, call.row.family);
        Some(match (call.row.form, arguments) {
            (Form::Abs, &[value]) => {
                let value = self.stable(value);
                let zero = self.zero(Type::INT, position);
                let is_negative = self.compare(Comparison::Less, value, zero, position);
                let negated = self.unary(Some(UnaryOperator::Negate), value, position);
                self.conditional(is_negative, negated, value, position)
            }
            (Form::Overflow(operator), _) => self.overflow(operator, arguments.try_into().ok()?, position)?,
            (Form::WouldOverflow(operator), _) => {
                self.would_overflow(operator, arguments.try_into().ok()?, position)?
            }
            (Form::WithCarry(operator), _) => {
                self.with_carry(operator, arguments.try_into().ok()?, position)?
            }
            (Form::IntegerPower, _) => {
                let name = ["__powi", self.types().float_format(family)?.mode_letter(), "f2"].concat();
                self.call_routine(name.as_bytes(), call.row, arguments, position)
            }
            (Form::Infinity, _) => self.real(
                Real::Float(TargetFloat::infinity(self.types().float_format(family)?)),
                family,
                position,
            ),
            (Form::Nan | Form::SignalingNan, &[payload]) if let Some(nan) = self.nan(call, payload) => nan,
            (Form::Nan, _) => {
                let function = self.library_place(call);
                self.arguments.push(arguments[0]);
                self.call(function, self.arguments.len() - 1, position)
            }
            (Form::SignBit, &[value]) => {
                let value = self.float_argument(value)?;
                self.builtin(Builtin::SignBit, &[value], Type::INT, position)
            }
            (Form::Quiet(comparison), &[left, right]) => self.compare(comparison, left, right, position),
            (Form::LessOrGreater | Form::Unordered, &[left, right]) => {
                let (left, right) = (self.stable(left), self.stable(right));
                let tests = match call.row.form {
                    Form::Unordered => {
                        [(Comparison::NotEqual, left, left), (Comparison::NotEqual, right, right)]
                    }
                    _ => [(Comparison::Less, left, right), (Comparison::Greater, left, right)],
                };
                let [first, second] =
                    tests.map(|(comparison, left, right)| self.compare(comparison, left, right, position));
                self.logical(ExprKind::Or, first, second, position)
            }
            (Form::Classify(category), &[ref answers @ .., value]) => {
                self.classify(category, answers, value, position)?
            }
            (Form::MakeComplex, &[real, imaginary]) => {
                let (real, imaginary) = (self.float_argument(real)?, self.float_argument(imaginary)?);
                let imaginary = self.convert(imaginary, self.ty(real));
                self.complex(real, imaginary, position)
            }
            (Form::Part(part), &[value]) => {
                let part = self.part(value, part, position);
                self.value(part)
            }
            (Form::Conjugate, &[value]) => self.unary(Some(UnaryOperator::Complement), value, position),
            (Form::Shuffle, &[ref sources @ .., mask]) if sources.len() <= 2 => {
                self.shuffle(sources, mask, position)?
            }
            (Form::ShuffleVector, &[first, second, ref indices @ ..]) => {
                self.shuffle_by_constants([first, second], indices, position)?
            }
            _ => return None,
        })
    }

    pub(super) fn with_constant(&mut self, operator: BinaryOperator, left: ExprId, right: u32) -> ExprId {
        let position = self.position(left);
        let right = self.integer(right.into(), Type::INT, position);
        self.binary(operator, left, right, position)
    }

    fn float_argument(&mut self, argument: ExprId) -> Option<ExprId> {
        self.class_of(argument).contains(Class::FLOAT).then(|| self.value(argument))
    }

    /// A NaN whose payload is written in a string literal.
    fn nan(&mut self, call: Call, payload: ExprId) -> Option<ExprId> {
        let Some(Value::Address(AddressTarget::String(string), 0)) = self.evaluator().value(payload) else {
            return None;
        };
        let text = self.names().text(self.unit.strings[string].bytes);
        let text = text.trim_end_matches('\0');
        let (digits, radix) = text
            .strip_prefix("0x")
            .map_or((text, if text.starts_with('0') { 8 } else { 10 }), |digits| (digits, 16));
        let payload = if text.is_empty() { 0 } else { u128::from_str_radix(digits, radix).ok()? };
        let make =
            if call.row.form == Form::Nan { TargetFloat::quiet_nan } else { TargetFloat::signaling_nan };
        let nan = make(self.types().float_format(call.row.family)?, payload);
        Some(self.real(Real::Float(nan), call.row.family, call.position))
    }

    fn classify(
        &mut self,
        category: Category,
        answers: &[ExprId],
        value: ExprId,
        position: Position,
    ) -> Option<ExprId> {
        use Comparison::*;
        let value = self.float_argument(value)?;
        let (value, ty) = (self.stable(value), self.ty(value));
        let format = self.types().float_format(ty)?;
        let magnitude = self.builtin(Builtin::AbsoluteValue, &[value], ty, position);
        let mut test = |comparison, bound| {
            let bound = self.real(Real::Float(bound), ty, position);
            self.compare(comparison, magnitude, bound, position)
        };
        let infinity = TargetFloat::infinity(format);
        let (is_infinite, is_finite) = (test(Equal, infinity), test(Less, infinity));
        let (is_large, is_not_zero) = (
            test(GreaterOrEqual, TargetFloat::least_normal(format)),
            test(NotEqual, TargetFloat { format, bits: 0 }),
        );
        let is_nan = self.compare(NotEqual, value, value, position);
        Some(match category {
            Category::Nan => is_nan,
            Category::Signaling => {
                let is_quiet = self.builtin(Builtin::QuietBit, &[value], Type::INT, position);
                self.compare(Greater, is_nan, is_quiet, position)
            }
            Category::Infinite => is_infinite,
            Category::Finite => is_finite,
            Category::Normal => self.logical(ExprKind::And, is_large, is_finite, position),
            Category::InfiniteSign => {
                let is_negative = self.builtin(Builtin::SignBit, &[value], Type::INT, position);
                let [minus, zero, plus] = [-1, 0, 1].map(|value| self.integer(value, Type::INT, position));
                let sign = self.conditional(is_negative, minus, plus, position);
                self.conditional(is_infinite, sign, zero, position)
            }
            Category::Which => {
                let (&zero, answers) = answers.split_last()?;
                let cases = [is_nan, is_infinite, is_large, is_not_zero].into_iter().zip(answers);
                cases.rfold(zero, |otherwise, (test, &answer)| {
                    self.conditional(test, answer, otherwise, position)
                })
            }
        })
    }

    /// A stable vector value, with its lane type and count.
    fn vector_argument(&mut self, argument: ExprId) -> Option<(ExprId, Type, u32)> {
        let TypeKind::Vector(lane, count) = self.types().kind(self.ty(argument)) else { return None };
        let value = self.value(argument);
        let local = self.assign_temporary(value);
        Some((self.local_place(local, self.position(value)), lane, count))
    }

    fn vector_of_lanes(&mut self, lane: Type, lanes: Vec<ExprId>, position: Position) -> ExprId {
        let (ty, size) = (self.unit.types.vector_of(lane, lanes.len() as u32), self.types().size_of(lane));
        let parts = (0..)
            .zip(lanes)
            .map(|(index, value)| (Slot { ty: lane, offset: index * size, bit_field: None }, value));
        let place = self.aggregate_place(ty, parts, position);
        self.value(place)
    }

    fn lane_value(&mut self, vector: ExprId, index: ExprId, position: Position) -> ExprId {
        let lane = self.subscript(vector, index, position);
        self.value(lane)
    }

    fn shuffle(&mut self, sources: &[ExprId], mask: ExprId, position: Position) -> Option<ExprId> {
        let (first, lane, count) = self.vector_argument(sources[0])?;
        let second = match sources.get(1) {
            Some(&second) => Some(
                self.vector_argument(second)
                    .filter(|&(_, other, length)| (other, length) == (lane, count))?
                    .0,
            ),
            None => None,
        };
        let (mask, ..) = self
            .vector_argument(mask)
            .filter(|&(_, index, length)| length == count && self.types().is(index, Class::INTEGER))?;
        let pick = |number: u32| {
            let number = self.integer(number.into(), Type::INT, position);
            let selector = self.lane_value(mask, number, position);
            let index = self.with_constant(BinaryOperator::And, selector, count - 1);
            let from_first = self.lane_value(first, index, position);
            let Some(second) = second else { return from_first };
            let (is_second, from_second) = (
                self.with_constant(BinaryOperator::And, selector, count),
                self.lane_value(second, index, position),
            );
            let chosen = self.conditional(is_second, from_second, from_first, position);
            self.convert(chosen, lane)
        };
        let lanes = (0..count).map(pick).collect();
        Some(self.vector_of_lanes(lane, lanes, position))
    }

    fn shuffle_by_constants(
        &mut self,
        sources: [ExprId; 2],
        indices: &[ExprId],
        position: Position,
    ) -> Option<ExprId> {
        let (first, lane, count) =
            self.vector_argument(sources[0]).filter(|_| indices.len().is_power_of_two())?;
        let (second, _, second_count) =
            self.vector_argument(sources[1]).filter(|&(_, other, _)| other == lane)?;
        let pick = |&index: &ExprId| {
            let index = self
                .body
                .integer(self.types(), index)
                .filter(|index| (-1..(count + second_count).into()).contains(index))?
                .max(0);
            let (source, index) =
                if index < count.into() { (first, index) } else { (second, index - i128::from(count)) };
            let index = self.integer(index, Type::INT, position);
            Some(self.lane_value(source, index, position))
        };
        let lanes = indices.iter().map(pick).collect::<Option<_>>()?;
        Some(self.vector_of_lanes(lane, lanes, position))
    }
}
