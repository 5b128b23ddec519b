//! Implicit conversions between arithmetic types that may change a value.

use embcc_base::{FloatFormat, TargetFloat, Warning};
use embcc_pp::TokenKind;

use super::Analysis;
use super::width::Width;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Class, Type};

impl Analysis<'_> {
    /// A value that is converted as if by assignment.
    #[inline]
    pub fn assigned(&mut self, value: ExprId, to: Type) {
        let is_small = matches!(self.body[value].kind, ExprKind::Integer(0..128));
        let is_worth_a_look = self.context.diagnostics.policy.is_thorough()
            || matches!(self.body[value].kind, ExprKind::Integer(_));
        if is_worth_a_look && !is_small && self.is(value, Class::REAL) && self.types().is(to, Class::REAL) {
            self.check_assigned(value, to);
        }
    }

    fn check_assigned(&mut self, value: ExprId, to: Type) {
        let (types, from) = (self.types(), self.ty(value));
        let warning = match (types.float_format(from), types.float_format(to)) {
            _ if types.plain(to) == Type::BOOL => None,
            (None, None) if let Some(constant) = self.constant(value) => {
                return self.check_constant(value, constant, to);
            }
            (None, None) => match (self.enumeration_of(from), self.enumeration_of(to)) {
                (Some(source), Some(target)) if source != target => Some(Warning::EnumConversion),
                (None, None) => self.integer_loss(value, to),
                _ => None,
            },
            (None, Some(format)) => self.is_rounded(value, format).then_some(Warning::Conversion),
            (Some(_), _) if !self.wants(Warning::FloatConversion) => None,
            (Some(format), _) => self.is_float_changed(value, format, to).then_some(Warning::FloatConversion),
        };
        warning.into_iter().for_each(|warning| self.report_conversion(warning, value, to));
    }

    fn check_constant(&mut self, value: ExprId, constant: i128, to: Type) {
        let (types, from) = (self.types(), self.ty(value));
        let changed = types.wrap(to, constant);
        if changed == constant {
            return;
        }
        // `~0u` is meant as all ones at any width.
        let spare = 128u32.saturating_sub(types.bits_of(from));
        let loses_bits = Width::of_value(constant << spare >> spare).all_bits() > types.bits_of(to);
        let warning = if loses_bits { Warning::Overflow } else { Warning::SignConversion };
        if self.wants(warning) {
            let (to, span) = (self.shown(to), self.context.sources.resolve(self.body[value].position.into()));
            let position = if loses_bits { span.start } else { self.body[value].position };
            self.warn(
                warning,
                position,
                format_args!("converting {constant} to '{to}' changes it to {changed}"),
            );
        }
    }

    fn integer_loss(&self, value: ExprId, to: Type) -> Option<Warning> {
        if !self.wants(Warning::Conversion) && !self.wants(Warning::SignConversion) {
            return None;
        }
        let (width, room) = (self.width(value), self.width_of_type(to));
        let is_narrower = self.types().bits_of(to) < self.types().bits_of(self.ty(value));
        match width.all_bits() > room.all_bits() {
            true if is_narrower => Some(Warning::Conversion),
            _ if width.fits(room) || self.is(value, Class::SIGNED) == room.may_be_negative => None,
            _ => Some(Warning::SignConversion),
        }
    }

    /// Whether an integer may have more digits than a floating format.
    fn is_rounded(&self, value: ExprId, format: FloatFormat) -> bool {
        let survives =
            |bits: u128| TargetFloat::from_integer(format, bits, false).to_integer(128, false) == Ok(bits);
        self.wants(Warning::Conversion)
            && !survives(self.constant(value).map_or_else(
                || u128::MAX.unbounded_shr(128u32.saturating_sub(self.width(value).bits)),
                i128::unsigned_abs,
            ))
    }

    fn is_float_changed(&self, value: ExprId, format: FloatFormat, to: Type) -> bool {
        let target = self.types().float_format(to);
        let ExprKind::Bits(bits) = self.body[value].kind else {
            return target
                .is_none_or(|target| target.bits() < format.bits() && !self.is_widened_float(value, to));
        };
        let constant = TargetFloat { format, bits: self.body[bits] };
        let is_signed = self.types().is_signed(to);
        let returned = match target {
            Some(target) => Some(constant.convert(target).convert(format)),
            None => constant
                .to_integer(128, is_signed)
                .ok()
                .map(|whole| TargetFloat::from_integer(format, whole, is_signed)),
        };
        !constant.is_nan()
            && returned.is_none_or(|returned| returned.compare(constant).is_some_and(|order| order.is_ne()))
    }

    /// Whether a value is one that `to` could hold, or arithmetic on two such.
    fn is_widened_float(&self, value: ExprId, to: Type) -> bool {
        let is_narrow = |operand: ExprId| match self.body[operand].kind {
            ExprKind::Convert(_, inner) => self.types().size_of(self.ty(inner)) <= self.types().size_of(to),
            ExprKind::Bits(_) => self
                .types()
                .float_format(self.ty(operand))
                .is_some_and(|format| !self.is_float_changed(operand, format, to)),
            _ => false,
        };
        match self.body[value].kind {
            ExprKind::Binary(_, left, right) | ExprKind::Conditional(_, left, right) => {
                is_narrow(left) && is_narrow(right)
            }
            _ => is_narrow(value),
        }
    }

    fn report_conversion(&mut self, warning: Warning, value: ExprId, to: Type) {
        if self.wants(warning) {
            let (from, to) = (self.shown(self.ty(value)), self.shown(to));
            let harm = match warning {
                Warning::SignConversion => "may change its sign",
                Warning::EnumConversion => "mixes two enumerations",
                Warning::DoublePromotion => "makes the arithmetic wider, and perhaps slower",
                _ => "may change its value",
            };
            self.warn(
                warning,
                self.body[value].position,
                format_args!("converting '{from}' to '{to}' {harm}"),
            );
        }
    }

    /// Operands that the usual arithmetic conversions bring to `common`.
    pub(super) fn check_balanced(&mut self, operands: [ExprId; 2], common: Type) {
        let is_unsigned = self.types().class(common) & (Class::INTEGER | Class::SIGNED) == Class::INTEGER;
        for operand in operands {
            if common == Type::DOUBLE {
                self.check_promoted(operand);
            } else if is_unsigned && self.is(operand, Class::SIGNED) && self.wants(Warning::SignConversion) {
                self.check_assigned(operand, common);
            }
        }
    }

    /// A value that becomes a `double` if it is a `float`.
    pub(super) fn check_promoted(&mut self, value: ExprId) {
        if self.types().plain(self.ty(value)) == Type::FLOAT {
            self.report_conversion(Warning::DoublePromotion, value, Type::DOUBLE);
        }
    }

    /// A compound assignment, before it is built.
    pub fn updating(&mut self, operator: TokenKind, place: ExprId, operand: ExprId) {
        self.facts.operand = Some(operand).filter(|&operand| self.is(operand, Class::INTEGER));
        let types = self.types();
        let is_shift = matches!(operator, TokenKind::LessLessEqual | TokenKind::GreaterGreaterEqual);
        if !is_shift && self.is(place, Class::REAL) && self.is(operand, Class::REAL) {
            let [left, right] = [place, operand].map(|side| types.promoted(self.ty(side).unqualified()));
            self.check_balanced([place, operand], types.common_real(left, right));
        }
    }
}
