//! Conversions: of places to values, the promotions, those of assignment, and casts.
//!
//! `convert` builds a conversion that is known to be allowed; the rest decide whether one is.

use embcc_base::{Name, Position, Warning};
use embcc_pp::Standard;

use crate::parse::Parser;
use crate::tree::{Conversion, Expr, ExprId, ExprKind};
use crate::types::{Class, Member, Qualifiers, Type, TypeKind};

/// Why a value is converted as if by assignment, for messages.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Assignment,
    Initialization,
    Return,
    /// An argument, counted from 1, and the function if it has a name.
    Argument(u32, Option<Name>),
}

impl Parser<'_> {
    /// Reads a place, or lets an array or function decay. A value stays as it is.
    #[inline]
    pub(crate) fn value(&mut self, expr: ExprId) -> ExprId {
        if self.body[expr].kind.is_place() { self.value_of_place(expr) } else { expr }
    }

    #[inline(never)]
    fn value_of_place(&mut self, place: ExprId) -> ExprId {
        let Expr { kind, ty, position } = self.body[place];
        let class = self.types().class(ty);
        if class & (Class::COMPLETE | Class::ARRAY) == Class::COMPLETE {
            if ty.is_const()
                && !self.constants.globals.is_empty()
                && let Some(constant) = self.constant_value(place)
            {
                return constant;
            }
            return self.node(ExprKind::Load(place), ty.unqualified(), position);
        }
        if class.intersects(Class::ARRAY | Class::FUNCTION) {
            if self.is_pedantic() {
                self.note_decay(place);
            }
            let pointer = self.unit.types.pointer_to(self.types().element(ty));
            return self.address(place, pointer, position);
        }
        match kind {
            ExprKind::Dereference(pointer) if ty.is_void() => self.convert(pointer, Type::VOID),
            _ => self.invalid(position, "E0005 a value of the incomplete type '{}' cannot be used", &[&ty]),
        }
    }

    /// The width of the bit-field that an expression designates or has the value of.
    #[inline]
    pub(crate) fn bit_field_width(&self, mut expr: ExprId) -> Option<u32> {
        loop {
            expr = match self.body[expr].kind {
                ExprKind::Member(_, member) => {
                    return self.types().member(member).bit_field.map(|field| field.width.into());
                }
                ExprKind::Load(inner)
                | ExprKind::Assign(inner, _)
                | ExprKind::Update { place: inner, .. }
                | ExprKind::Comma(_, inner)
                | ExprKind::Statements(_, Some(inner)) => inner,
                _ => return None,
            };
        }
    }

    /// The same value, which the promotions no longer take for that of a bit-field.
    pub(crate) fn without_width(&mut self, value: ExprId) -> ExprId {
        if self.bit_field_width(value).is_some() { self.change_type(value, self.ty(value)) } else { value }
    }

    /// The same value, promoted now if it is a bit-field's, since what it goes through would lose the width.
    pub(crate) fn promote_bit_field(&mut self, expr: ExprId) -> ExprId {
        if self.bit_field_width(expr).is_some() { self.promote(expr) } else { expr }
    }

    /// The type that the integer promotions give an expression.
    #[inline]
    pub(crate) fn promoted_type(&self, expr: ExprId) -> Type {
        let (types, ty) = (self.types(), self.ty(expr));
        if ty == Type::INT {
            return ty;
        }
        match self.bit_field_width(expr).map(|width| width.cmp(&types.bits_of(Type::INT))) {
            Some(_) if types.is(ty, Class::BIT_PRECISE) => types.plain(ty),
            Some(core::cmp::Ordering::Equal) if !types.is_signed(ty) => Type::UNSIGNED,
            Some(core::cmp::Ordering::Less | core::cmp::Ordering::Equal) => Type::INT,
            _ => types.promoted(ty),
        }
    }

    #[inline]
    pub(crate) fn promote(&mut self, expr: ExprId) -> ExprId {
        let value = self.value(expr);
        if self.class_of(value).intersects(Class::INTEGER | Class::HALF) {
            self.convert(value, self.promoted_type(value))
        } else {
            value
        }
    }

    /// The type that the usual arithmetic conversions give two arithmetic values.
    #[inline]
    pub(crate) fn common_type(&mut self, left: ExprId, right: ExprId) -> Type {
        let (left, right) = (self.promoted_type(left), self.promoted_type(right));
        if left == right {
            return left;
        }
        let types = &mut self.unit.types;
        if !(types.class(left) | types.class(right)).contains(Class::COMPLEX) {
            return types.common_real(left, right);
        }
        let part =
            types.common_real(types.promoted(types.element(left)), types.promoted(types.element(right)));
        types.complex_of(part)
    }

    /// Converts a value to an unqualified scalar type that it may be cast to, or to `void`.
    #[inline]
    pub(crate) fn convert(&mut self, value: ExprId, to: Type) -> ExprId {
        if self.ty(value) == to { value } else { self.change_type(value, to) }
    }

    #[inline(never)]
    fn change_type(&mut self, value: ExprId, to: Type) -> ExprId {
        let Expr { kind, ty: from, position } = self.body[value];
        let types = self.types();
        let (source, target) = (types.class(from), types.class(to));
        let conversion = if source.intersects(Class::REAL | Class::POINTER)
            && target.intersects(Class::REAL | Class::POINTER)
        {
            let conversion = Conversion::between_reals(types, from, to);
            if let (Conversion::Integer, ExprKind::Integer(literal @ 0..)) = (conversion, kind)
                && !self.is_pedantic()
            {
                return self.integer(literal.into(), to, position);
            }
            conversion
        } else if from.is_error() || to.is_error() {
            return self.erroneous(position);
        } else if to.is_void() {
            Conversion::ToVoid
        } else if source.contains(Class::COMPLEX) && target.contains(Class::COMPLEX) {
            Conversion::Elementwise
        } else if source.contains(Class::COMPLEX) && types.underlying(to) == Type::BOOL {
            Conversion::ToBool
        } else if source.contains(Class::COMPLEX) {
            let real = self.converted(Conversion::ComplexToReal, value, types.element(from));
            return self.convert(real, to);
        } else if target.contains(Class::COMPLEX) {
            let real = self.convert(value, types.element(to));
            return self.converted(Conversion::RealToComplex, real, to);
        } else if (source | target).contains(Class::VECTOR) {
            Conversion::Reinterpret
        } else {
            // Records that differ only in alignment.
            return value;
        };
        self.converted(conversion, value, to)
    }

    pub(crate) fn converted(&mut self, conversion: Conversion, value: ExprId, to: Type) -> ExprId {
        self.folded(ExprKind::Convert(conversion, value), [value], to, self.position(value))
    }

    /// A scalar as something that can be tested against zero.
    #[inline]
    pub(crate) fn condition(&mut self, expr: ExprId) -> ExprId {
        let value = self.value(expr);
        let class = self.class_of(value);
        if class.intersects(Class::INTEGER | Class::POINTER) && !class.contains(Class::WIDE) {
            value
        } else {
            self.unusual_condition(value)
        }
    }

    #[inline(never)]
    fn unusual_condition(&mut self, value: ExprId) -> ExprId {
        if self.class_of(value).intersects(Class::SCALAR) {
            return self.convert(value, Type::BOOL);
        }
        self.invalid(self.position(value), "a condition must be a scalar, not '{}'", &[&self.ty(value)])
    }

    pub(crate) fn is_null_pointer_constant(&self, value: ExprId) -> bool {
        let Expr { kind, ty, .. } = self.body[value];
        kind == ExprKind::Integer(0)
            && (ty == Type::VOID_POINTER || self.types().is(ty, Class::INTEGER))
            && self.has_constant_form(value)
            || self.is_null_pointer_type(ty)
    }

    /// Whether a type is `nullptr_t`.
    #[inline]
    pub(crate) fn is_null_pointer_type(&self, ty: Type) -> bool {
        self.types().plain(ty) == self.types().null_pointer_type
    }

    /// Whether two vectors mix without a cast: lanes of one size and class, whatever their sign.
    pub(crate) fn vectors_mix(&self, left: Type, right: Type) -> bool {
        let types = self.types();
        let shape = |ty| match types.kind(ty) {
            TypeKind::Vector(element, count) => {
                Some((count, types.size_of(element), types.is(element, Class::FLOAT)))
            }
            _ => None,
        };
        shape(left).is_some() && shape(left) == shape(right)
    }

    /// Converts to an unqualified type by the rules of assignment.
    #[inline]
    pub(crate) fn convert_as_if_assigned(&mut self, expr: ExprId, to: Type, purpose: Purpose) -> ExprId {
        let value = self.value(expr);
        if self.ty(value) == to { value } else { self.convert_differing(value, to, purpose) }
    }

    #[inline(never)]
    fn convert_differing(&mut self, value: ExprId, to: Type, purpose: Purpose) -> ExprId {
        self.analysis().assigned(value, to);
        let (types, from) = (self.types(), self.ty(value));
        let (source, target) = (types.class(from), types.class(to));
        let warning = match (types.pointee(from), types.pointee(to)) {
            _ if source.intersects(Class::ARITHMETIC) && target.intersects(Class::ARITHMETIC) => None,
            _ if target.contains(Class::POINTER) && self.is_null_pointer_constant(value) => None,
            (Some(source), Some(target)) => {
                let mismatch = self.pointee_mismatch(source, target);
                if self.is_pedantic() && mismatch.is_none() {
                    self.check_pointer_kinds(value, to);
                    self.note_array_qualifiers(source, target, self.position(value));
                }
                mismatch
            }
            _ if source.contains(Class::POINTER) && types.underlying(to) == Type::BOOL => None,
            (Some(_), None) if target.contains(Class::INTEGER) => {
                Some((Warning::IntConversion, "makes an integer from a pointer"))
            }
            (None, Some(_)) if source.contains(Class::INTEGER) => {
                Some((Warning::IntConversion, "makes a pointer from an integer"))
            }
            _ if types.plain(from) == types.plain(to) || self.vectors_mix(from, to) => None,
            _ => return self.convert_to_transparent_union(value, to, purpose),
        };
        if let Some((option, problem)) = warning {
            let purpose = self.describe(purpose);
            self.violation(
                option,
                self.position(value),
                "{} {}: '{}' from '{}'",
                &[&purpose, &problem, &to, &from],
            );
        }
        self.convert(value, to)
    }

    /// Before C23, the qualifiers of its elements made an array another type.
    pub(crate) fn note_array_qualifiers(&mut self, left: Type, right: Type, position: Position) {
        let types = self.types();
        if types.is(left, Class::ARRAY)
            && types.is(right, Class::ARRAY)
            && left.qualifiers() != right.qualifiers()
        {
            self.since(Standard::C23, position, "mixing pointers to arrays with different qualifiers");
        }
    }

    /// The warning, if any, for a pointer to `from` becoming a pointer to `to`.
    pub(crate) fn pointee_mismatch(&self, from: Type, to: Type) -> Option<(Warning, &'static str)> {
        let types = self.types();
        let (source, target) = (from.keeping_atomic(), to.keeping_atomic());
        if source != Type::VOID && target != Type::VOID && !types.compatible(source, target) {
            let differ_in_sign =
                types.is(from, Class::INTEGER) && types.is(to, Class::INTEGER) && types.same_rank(from, to);
            return Some(match differ_in_sign {
                true => (Warning::PointerSign, "changes the sign of what is pointed to"),
                false => (Warning::IncompatiblePointerTypes, "has an incompatible pointer type"),
            });
        }
        if from.is_in_flash() != to.is_in_flash() {
            return Some((Warning::IncompatiblePointerTypes, "mixes pointers to flash and to RAM"));
        }
        if from.is_reversed() != to.is_reversed() && !from.is_void() && !to.is_void() {
            return Some((Warning::IncompatiblePointerTypes, "changes the byte order of what is pointed to"));
        }
        let lost = from.qualifiers() - to.qualifiers() - Qualifiers::ATOMIC - Qualifiers::REVERSED;
        (!lost.is_empty() && !types.is(from, Class::FUNCTION))
            .then_some((Warning::DiscardedQualifiers, "discards qualifiers"))
    }

    #[cold]
    fn describe(&self, purpose: Purpose) -> alloc::string::String {
        match purpose {
            Purpose::Assignment => "the assignment".into(),
            Purpose::Initialization => "the initialization".into(),
            Purpose::Return => "the returned value".into(),
            Purpose::Argument(number, None) => alloc::format!("argument {number}"),
            Purpose::Argument(number, Some(name)) => {
                alloc::format!("argument {number} of '{}'", self.names().text(name))
            }
        }
    }

    /// The last way in which an assignment can be valid.
    #[cold]
    fn convert_to_transparent_union(&mut self, value: ExprId, to: Type, purpose: Purpose) -> ExprId {
        let (types, from) = (self.types(), self.ty(value));
        let accepts = |member: &&Member| match (types.pointee(from), types.pointee(member.ty)) {
            (_, Some(_)) if self.is_null_pointer_constant(value) => true,
            (Some(from), Some(to)) => self.pointee_mismatch(from.unqualified(), to).is_none(),
            _ => types.compatible(from, member.ty.unqualified()),
        };
        let union = types
            .as_record(to)
            .filter(|&id| types.record(id).is_transparent && matches!(purpose, Purpose::Argument(..)));
        match union.and_then(|id| types.members(id).iter().find(accepts)) {
            Some(&member) => self.union_value(to, member, value),
            None => {
                let purpose = self.describe(purpose);
                self.invalid(
                    self.position(value),
                    "E0003 {} needs '{}', but has type '{}'",
                    &[&purpose, &to, &from],
                )
            }
        }
    }

    /// An explicit conversion.
    #[inline(never)]
    pub(crate) fn cast(&mut self, operand: ExprId, to: Type, position: Position) -> ExprId {
        let value = self.value(operand);
        let (types, from, to) = (self.types(), self.ty(value), to.unqualified());
        let (source, target) = (types.class(from), types.class(to));
        let both = |class| source.intersects(class) && target.intersects(class);
        if both(Class::INTEGER) && self.bit_field_width(value).is_some() {
            // Even a cast that changes nothing hides the width from the promotions.
            return self.change_type(value, to);
        }
        let is_reinterpretation =
            both(Class::VECTOR | Class::INTEGER) && types.size_of(from) == types.size_of(to);
        let is_same_record = both(Class::RECORD) && types.plain(from) == types.plain(to);
        let suits_null_pointer = match self.is_null_pointer_type(to) {
            true => self.is_null_pointer_constant(value),
            false => {
                !self.is_null_pointer_type(from)
                    || target.contains(Class::POINTER)
                    || types.underlying(to) == Type::BOOL
            }
        };
        if both(Class::ARITHMETIC)
            || both(Class::INTEGER | Class::POINTER) && suits_null_pointer
            || to.is_void()
            || is_reinterpretation
            || is_same_record
        {
            if is_same_record {
                self.extension(position, "a cast to a structure or union");
            } else if self.is_pedantic() {
                self.check_pointer_kinds(value, to);
            }
            return self.convert(value, to);
        }
        let members = types
            .as_record(to)
            .filter(|&id| types.record(id).is_union)
            .map_or(&[][..], |id| types.members(id));
        match members
            .iter()
            .find(|member| member.bit_field.is_none() && types.compatible(member.ty.unqualified(), from))
        {
            Some(&member) if !from.is_error() => {
                self.extension(position, "a cast to a structure or union");
                self.union_value(to, member, value)
            }
            _ => self.invalid(position, "E0003 cannot cast '{}' to '{}'", &[&from, &to]),
        }
    }
}
