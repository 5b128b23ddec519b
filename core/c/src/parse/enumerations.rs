//! The constants of an enumeration, and its underlying type.
//!
//! A constant has a type of its own while the list is open. Unless the underlying type was written, the closing
//! brace chooses the narrowest one that holds every value, and the constants take their final types then.

use alloc::vec::Vec;

use embcc_base::Position;
use embcc_pp::{Standard, Token, TokenKind};

use super::attributes::{Attributes, Subject};
use super::scope::{Meaning, Namespace};
use super::{Parsed, Parser};
use crate::types::{Class, Type, TypeKind};

impl Parser<'_> {
    /// `enum-type-specifier`, if there is one. A colon before anything but a type starts a bit-field's width.
    #[inline(never)]
    pub(super) fn enum_type_specifier(&mut self) -> Parsed<Option<Type>> {
        let next = self.at(TokenKind::Colon).then(|| self.peek());
        if !next.is_some_and(|next| self.starts_type_name(next)) {
            return Ok(None);
        }
        let colon = self.advance();
        self.since(Standard::C23, colon, "an underlying type for an enumeration");
        let specifiers = self.specifier_qualifier_list("an underlying type")?;
        let ty = self.types().plain(specifiers.ty);
        if !self.at(TokenKind::LeftBrace) && !self.at(TokenKind::Semicolon) {
            return Err(self.expected("'{' or ';'"));
        }
        if specifiers.attributes.has_alignas() {
            self.error(specifiers.position, "'_Alignas' cannot apply to an underlying type", &[]);
        }
        if matches!(self.types().kind(ty), TypeKind::Integer | TypeKind::Bool) {
            return Ok(Some(ty));
        }
        self.error(specifiers.position, "'{}' cannot be the underlying type of an enumeration", &[&ty]);
        Ok(Some(Type::INT))
    }

    /// The underlying type of an enumeration, if it was written.
    pub(super) fn fixed_type(&self, ty: Type) -> Option<Type> {
        let TypeKind::Enumeration(id) = self.types().kind(ty) else { return None };
        let enumeration = self.types().enumeration(id);
        enumeration.underlying.filter(|_| enumeration.is_fixed)
    }

    /// `enumerator-list` and its closing brace. One that repeats a definition declares the same names again.
    #[inline(never)]
    pub(super) fn enumerator_list(
        &mut self,
        ty: Type,
        position: Position,
        is_repeated: bool,
        attributes: &mut Attributes,
    ) -> Parsed<()> {
        let mut own = Vec::new();
        let mut next = (0, Type::INT);
        loop {
            if !self.at_identifier() {
                return Err(self.expected_name("an identifier"));
            }
            let name = self.advance();
            let mut own_attributes = Attributes::default();
            self.attributes_of(Subject::ENUMERATOR, &mut own_attributes)?;
            self.attribute_specifiers(&mut own_attributes)?;
            self.place_attributes(Subject::ENUMERATOR, &own_attributes);
            self.advise_on_enumerator(name, &own_attributes);
            let is_written = self.eat(TokenKind::Equal);
            if is_written {
                let operands = self.forms.variable_operands;
                let value = self
                    .nested(Self::conditional_expression)
                    .inspect_err(|_| self.abandon(Some(name.name)))?;
                let value = self.value(value);
                if let Some(constant) = self.integer_constant(value, "an enumerator's value") {
                    self.check_constant_form(value, operands);
                    next = (constant, self.types().promoted(self.ty(value)));
                }
            }
            own.push(self.scopes.enumerators.len());
            next.1 = self.enumerator_type(ty, name, next);
            self.declare_enumerator(ty, name, next, is_repeated);
            next.0 = next.0.saturating_add(1);
            if !self.eat(TokenKind::Comma) {
                break;
            }
            if self.at(TokenKind::RightBrace) {
                self.since(Standard::C99, self.previous, "a comma after the last enumerator");
                break;
            }
        }
        self.expect(TokenKind::RightBrace)?;
        self.attribute_specifiers(attributes)?;
        self.place_attributes(Subject::ENUMERATION, attributes);
        self.complete_enumeration(ty, position, &own, attributes);
        Ok(())
    }

    fn holds(&self, ty: Type, value: i128) -> bool {
        let is_bool = self.types().underlying(ty) == Type::BOOL;
        if is_bool { matches!(value, 0 | 1) } else { self.types().wrap(ty, value) == value }
    }

    /// The narrowest integer type of at least `size` bytes that holds a range.
    fn type_holding(&self, low: i128, high: i128, size: u64) -> Option<Type> {
        let mut candidates = [1, 2, 4, 8]
            .into_iter()
            .filter_map(|bytes| self.types().integer_of_size(size.max(bytes), low < 0));
        candidates.find(|&ty| self.holds(ty, low) && self.holds(ty, high))
    }

    /// The type of a constant inside the list, given that of its expression or of the constant before it.
    #[inline(never)]
    fn enumerator_type(&mut self, enumeration: Type, name: Token, (value, ty): (i128, Type)) -> Type {
        if let Some(fixed) = self.fixed_type(enumeration) {
            if !self.holds(fixed, value) {
                self.error(name, "'{}' has the value {}, which '{}' cannot hold", &[&name, &value, &fixed]);
            }
            return enumeration;
        }
        if self.holds(Type::INT, value) {
            return Type::INT;
        }
        self.since(Standard::C23, name, "an enumerator outside the range of 'int'");
        if self.holds(ty, value) {
            return ty;
        }
        let low = if self.types().is_signed(ty) { -1 } else { 0 };
        self.type_holding(low, value, 1).unwrap_or_else(|| {
            self.error(name, "the value of '{}' overflows '{}'", &[&name, &ty]);
            Type::ERROR
        })
    }

    #[inline(never)]
    fn declare_enumerator(
        &mut self,
        enumeration: Type,
        name: Token,
        (value, ty): (i128, Type),
        is_repeated: bool,
    ) {
        let meaning = Meaning::Enumerator(self.scopes.enumerators.len() as u32);
        if is_repeated && matches!(self.scopes.meaning(name.name), Meaning::Enumerator(_)) {
            self.scopes.bind(Namespace::Ordinary, name.name, meaning, name.position);
        } else {
            self.declare(name.name, name.span(), meaning);
        }
        let value = if ty.is_error() { 0 } else { value };
        self.scopes.enumerators.push((value, ty));
        self.unit.types.add_enumerator(enumeration, name.name, value);
    }

    #[inline(never)]
    fn complete_enumeration(&mut self, ty: Type, position: Position, own: &[usize], attributes: &Attributes) {
        if let Some(fixed) = self.fixed_type(ty) {
            return self.unit.types.complete_enumeration(ty, fixed, position);
        }
        let values = own.iter().map(|&index| self.scopes.enumerators[index].0);
        let (low, high) = values.fold((0, 0), |(low, high), value| (value.min(low), value.max(high)));
        let mode = attributes.get().and_then(|set| set.mode).map(|mode| self.with_mode(Type::INT, mode));
        let is_short = attributes.is_packed() || self.types().model.short_enums;
        let least = mode.unwrap_or(if is_short { Type::CHAR } else { Type::INT });
        let underlying = self.type_holding(low, high, self.types().size_of(least)).unwrap_or_else(|| {
            self.error(position, "no integer type holds every value of '{}'", &[&ty]);
            Type::LONG_LONG
        });
        self.unit.types.complete_enumeration(ty, underlying, position);
        // Before C23, GCC and Clang leave as `int` the constants that fit it.
        let all_change =
            self.is_at_least(Standard::C23) && !(self.holds(Type::INT, low) && self.holds(Type::INT, high));
        for &index in own {
            let (_, constant_type) = &mut self.scopes.enumerators[index];
            if (all_change || *constant_type != Type::INT)
                && self.unit.types.is(*constant_type, Class::INTEGER)
            {
                *constant_type = ty;
            }
        }
    }
}
