//! How many bits an integer expression needs.
//!
//! The estimate errs on the small side, as programmers expect: the sum of two bytes counts as a byte. So it may
//! excuse an expression, and must never condemn one.

use super::{Analysis, DEEPEST_LOOK};
use crate::builtin::Builtin;
use crate::tree::{BinaryOperator, Conversion, ExprId, ExprKind, Initializer, LocalId};
use crate::types::{Class, Type};
use crate::unit::GlobalFlags;

#[derive(Clone, Copy)]
pub(super) struct Width {
    /// Without the sign.
    pub bits: u32,
    pub may_be_negative: bool,
}

impl Width {
    const fn unsigned(bits: u32) -> Self {
        Self { bits, may_be_negative: false }
    }

    pub fn of_value(value: i128) -> Self {
        Self {
            bits: 128 - (if value < 0 { !value } else { value }).leading_zeros(),
            may_be_negative: value < 0,
        }
    }

    /// With the sign.
    pub fn all_bits(self) -> u32 {
        self.bits + u32::from(self.may_be_negative)
    }

    pub fn fits(self, other: Self) -> bool {
        self.bits <= other.bits && (other.may_be_negative || !self.may_be_negative)
    }

    fn join(self, other: Self) -> Self {
        Self {
            bits: self.bits.max(other.bits),
            may_be_negative: self.may_be_negative || other.may_be_negative,
        }
    }

    fn narrowed(self, bits: u32) -> Self {
        Self { bits: self.bits.saturating_sub(bits), ..self }
    }
}

impl Analysis<'_> {
    pub(super) fn width_of_type(&self, ty: Type) -> Width {
        let (types, may_be_negative) = (self.types(), self.types().is_signed(ty));
        let bits = if types.plain(ty) == Type::BOOL { 1 } else { types.bits_of(ty) };
        Width { bits: bits - u32::from(may_be_negative), may_be_negative }
    }

    /// The width of an integer place or value.
    pub(super) fn width(&self, expr: ExprId) -> Width {
        self.width_within(expr, DEEPEST_LOOK)
    }

    fn width_within(&self, expr: ExprId, depth: u32) -> Width {
        let Some(depth) = depth.checked_sub(1) else { return Width::unsigned(0) };
        let (inner, whole) = (|inner| self.width_within(inner, depth), self.width_of_type(self.ty(expr)));
        let width = match self.body[expr].kind {
            _ if let Some(value) = self.constant(expr) => Width::of_value(value),
            ExprKind::Convert(Conversion::Integer, operand) if self.is(operand, Class::INTEGER) => {
                inner(operand)
            }
            ExprKind::Load(operand)
            | ExprKind::Comma(_, operand)
            | ExprKind::Unary(_, operand)
            | ExprKind::Statements(_, Some(operand)) => inner(operand),
            ExprKind::Operand => self.facts.operand.map_or(whole, inner),
            ExprKind::Conditional(_, then, otherwise) => inner(then).join(inner(otherwise)),
            ExprKind::Compare(..) | ExprKind::Not(_) | ExprKind::And(..) | ExprKind::Or(..) => {
                Width::unsigned(1)
            }
            ExprKind::Builtin(
                Builtin::CountLeadingZeros | Builtin::CountTrailingZeros | Builtin::CountOnes,
                _,
            ) => Width::unsigned(7),
            ExprKind::Binary(operator, left, right) => {
                combine(operator, inner(left), inner(right), self.constant(right))
            }
            ExprKind::Member(_, member) if let Some(field) = self.types().member(member).bit_field => {
                Width { bits: u32::from(field.width).saturating_sub(whole.may_be_negative.into()), ..whole }
            }
            // Other compilers know the length of a literal, which is less than its size.
            ExprKind::Call(callee, arguments)
                if let (ExprKind::Address(function), &[text]) =
                    (self.body[callee].kind, &self.body[arguments])
                    && self
                        .name_of(function)
                        .is_some_and(|name| self.text(name).trim_start_matches("__builtin_") == "strlen")
                    && let Some(string) = self.body.string_at(self.types(), text) =>
            {
                Width::of_value(self.context.names.bytes(self.unit.strings[string].bytes).len() as i128)
            }
            // The parser's own temporaries could hold anything, or very little.
            ExprKind::Local(local) if self.body[local].name.is_none() => Width::unsigned(0),
            ExprKind::Local(local) => self.facts.constants[local].map_or(whole, inner),
            ExprKind::Global(_) if self.is_constant_global(expr) => Width::unsigned(0),
            _ if let Some(id) = self.enumeration_of(self.ty(expr)) => {
                let values = self.types().enumeration(id).values.last();
                values.map_or(whole, |&(_, last)| Width::of_value(last))
            }
            _ => whole,
        };
        if width.fits(whole) { width } else { whole }
    }

    /// Whether a place is a static constant, whose value other compilers would put in its stead.
    pub(super) fn is_constant_global(&self, place: ExprId) -> bool {
        let ExprKind::Global(global) = self.body[place].kind else { return false };
        self.ty(place).is_const() && self.unit.globals[global].flags.contains(GlobalFlags::DEFINED)
    }

    /// A local that has been given its initializer.
    pub fn initialized(&mut self, local: LocalId, initializer: Initializer) {
        if let Initializer::Value(value) = initializer
            && self.body[local].ty.is_const()
        {
            self.facts.constants[local] = Some(value);
        }
    }
}

fn combine(operator: BinaryOperator, left: Width, right: Width, right_constant: Option<i128>) -> Width {
    use BinaryOperator::*;
    match (operator, right_constant) {
        (And, _) => {
            let masks = [left, right].into_iter().filter(|width| !width.may_be_negative);
            masks.min_by_key(|width| width.bits).unwrap_or(left.join(right))
        }
        (Remainder, Some(divisor @ 1..)) => {
            Width { bits: left.bits.min(Width::of_value(divisor - 1).bits), ..left }
        }
        (Remainder, _) => Width { bits: left.bits.min(right.bits), ..left },
        (ShiftRight, Some(count @ 0..128)) => left.narrowed(count as u32),
        (Divide, Some(divisor @ 1..)) => left.narrowed(divisor.ilog2()),
        (ShiftLeft | ShiftRight | Divide, _) => left,
        _ => left.join(right),
    }
}
