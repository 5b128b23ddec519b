//! Casts that lose a part of an address, or a qualifier.

use embcc_base::{Position, Warning};

use super::{Analysis, Form};
use crate::tree::ExprId;
use crate::types::{Class, Qualifiers, Type};

impl Analysis<'_> {
    /// A cast of `operand`, as it was written.
    #[inline]
    pub fn cast(&mut self, operand: ExprId, result: ExprId, position: Position) {
        if self.context.diagnostics.policy.is_thorough() {
            self.facts.forms[result] = Form::Cast;
            self.check_cast_qualifiers(self.ty(operand), self.ty(result), position);
        }
        if self.is(operand, Class::POINTER) != self.is(result, Class::POINTER)
            && self.constant(operand).is_none()
        {
            self.check_cast_size(self.ty(operand), self.ty(result), position);
        }
    }

    fn check_cast_size(&mut self, from: Type, to: Type, position: Position) {
        let types = self.types();
        let (warning, integer) = match types.is(from, Class::POINTER) {
            true => (Warning::PointerToIntCast, to),
            false => (Warning::IntToPointerCast, from),
        };
        if types.is(integer, Class::INTEGER)
            && types.size_of(integer) < types.size_of(Type::VOID_POINTER)
            && types.plain(integer) != Type::BOOL
            && self.enumeration_of(integer).is_none()
        {
            let (from, to) = (self.shown(from), self.shown(to));
            self.warn(warning, position, format_args!("'{from}' is cast to '{to}', which has another size"));
        }
    }

    fn check_cast_qualifiers(&mut self, from: Type, to: Type, position: Position) {
        let types = self.types();
        let source =
            if types.is(from, Class::ARRAY) { Some(types.element(from)) } else { types.pointee(from) };
        if self.wants(Warning::CastQual)
            && let (Some(source), Some(target)) = (source, types.pointee(to))
            && !types.is(source, Class::FUNCTION)
            && !types.is(target, Class::FUNCTION)
        {
            let lost = source.qualifiers() - target.qualifiers();
            let words = [(Qualifiers::CONST, "const"), (Qualifiers::VOLATILE, "volatile")];
            if let Some((_, word)) = words.into_iter().find(|&(qualifier, _)| lost.contains(qualifier)) {
                let to = self.shown(to);
                self.warn(Warning::CastQual, position, format_args!("the cast to '{to}' discards '{word}'"));
            }
        }
    }
}
