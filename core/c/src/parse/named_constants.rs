//! `constexpr` objects.
//!
//! Each has its contents in a static object, from which an automatic one is copied. Reading one, or a member of
//! one, gives a literal at once, so it serves wherever a constant does and costs no load.

use embcc_base::{HashMap, HashSet};

use super::{Parsed, Parser};
use crate::constant::{Real, Value};
use crate::tree::{Expr, ExprId, ExprKind, Initializer, Local, LocalId};
use crate::types::{Class, Qualifiers, Type, low_bits_extended};
use crate::unit::{GlobalId, Linkage};

#[derive(Default)]
pub(super) struct NamedConstants {
    /// The static objects that hold constants.
    pub globals: HashSet<GlobalId>,
    /// Which of them each automatic constant of this function is a copy of.
    pub locals: HashMap<LocalId, GlobalId>,
}

impl Parser<'_> {
    /// Whether a `constexpr` object may have a type, given what it is made of.
    pub(super) fn suits_constant(&self, ty: Type) -> bool {
        let types = self.types();
        let (mut unvisited, mut seen) = (alloc::vec![ty], HashSet::default());
        while let Some(ty) = unvisited.pop() {
            if !(ty.qualifiers() - Qualifiers::CONST - Qualifiers::REVERSED - Qualifiers::FLASH).is_empty()
                || types.is(ty, Class::VARIABLY_MODIFIED)
            {
                return false;
            }
            match types.as_record(ty) {
                Some(id) if seen.insert(id) => {
                    unvisited.extend(types.members(id).iter().map(|member| member.ty))
                }
                _ => unvisited.extend(types.is(ty, Class::ARRAY).then(|| types.element(ty))),
            }
        }
        true
    }

    /// Reads the initializer of an automatic constant.
    #[inline(never)]
    pub(super) fn constant_initializer(
        &mut self,
        local: LocalId,
        already_read: Option<ExprId>,
    ) -> Parsed<Initializer> {
        let Local { ty, position, .. } = self.body[local];
        let global = self.add_global(None, ty, Linkage::None, position);
        self.constants.globals.insert(global);
        let statics = self.body.statics.len();
        self.static_initializer(global, already_read)?;
        self.constants.locals.insert(local, global);
        let ty = self.unit.globals[global].ty;
        self.body.locals[local].ty = ty;
        let place = self.global_place(global, ty, position);
        let load = self.node(ExprKind::Load(place), ty.unqualified(), position);
        let Some(literal) = self.literal_of(load) else { return Ok(Initializer::Value(load)) };
        self.body.statics.truncate(statics);
        Ok(Initializer::Value(literal))
    }

    /// The place in static storage that holds what `place` does, if that is a constant or a member of one.
    pub(super) fn constant_place(&mut self, place: ExprId) -> Option<ExprId> {
        let Expr { kind, ty, position } = self.body[place];
        let kind = match kind {
            ExprKind::Global(global) => return self.constants.globals.contains(&global).then_some(place),
            ExprKind::Local(local) | ExprKind::CompoundLiteral(local, _) => {
                ExprKind::Global(*self.constants.locals.get(&local)?)
            }
            ExprKind::Member(base, member) => ExprKind::Member(self.constant_place(base)?, member),
            _ => return None,
        };
        Some(self.node(kind, ty, position))
    }

    /// The value of a place that is no array, if it is a constant or a member of one.
    #[inline(never)]
    pub(super) fn constant_value(&mut self, place: ExprId) -> Option<ExprId> {
        let Expr { ty, position, .. } = self.body[place];
        let source = self.constant_place(place)?;
        let load = self.node(ExprKind::Load(source), ty.unqualified(), position);
        let Some(literal) = self.literal_of(load) else { return Some(load) };
        if !self.types().is(ty, Class::INTEGER) {
            return Some(literal);
        }
        // Its name was counted when it was read.
        self.forms.variable_operands = self.forms.variable_operands.wrapping_sub(1);
        let is_bit_field = self.bit_field_width(place).is_some();
        Some(if is_bit_field { self.convert(literal, self.promoted_type(place)) } else { literal })
    }

    fn literal_of(&mut self, load: ExprId) -> Option<ExprId> {
        let literal = self.fold(self.body[load]);
        self.is_literal(literal).then_some(literal)
    }

    /// Checks that `source` is constant, and that `stored` in so many bits has exactly its value.
    #[inline(never)]
    pub(super) fn check_constant_part(&mut self, source: ExprId, stored: ExprId, width: Option<u8>) {
        let (from, to) = (self.ty(source), self.ty(stored));
        let (source_class, class) = (self.class_of(source), self.class_of(stored));
        if from.is_error() || to.is_error() {
            return;
        }
        let is_constant = match self.body[source].kind {
            ExprKind::Load(place) if !class.intersects(Class::SCALAR) => self.constant_place(place).is_some(),
            _ => self.is_literal(source),
        };
        let problem = if class.contains(Class::POINTER) {
            (!self.is_zero(stored)).then_some("a 'constexpr' pointer must be null")
        } else if !is_constant {
            Some("the initializer of a 'constexpr' object must be a constant expression")
        } else if class.contains(Class::INTEGER) && !source_class.contains(Class::INTEGER)
            || class.contains(Class::FLOAT) && source_class.contains(Class::COMPLEX)
        {
            Some("a 'constexpr' object of type '{}' cannot be initialized from '{}'")
        } else {
            (class.intersects(Class::ARITHMETIC) && !self.keeps_value(source, stored, width)).then_some(
                match width {
                    Some(_) => {
                        "this bit-field of type '{}' cannot hold exactly this value, as 'constexpr' demands"
                    }
                    None => "'{}' cannot hold exactly this value of type '{}', as 'constexpr' demands",
                },
            )
        };
        if let Some(problem) = problem {
            self.error(self.position(source), problem, &[&to, &from]);
        }
    }

    fn keeps_value(&mut self, source: ExprId, stored: ExprId, width: Option<u8>) -> bool {
        let (from, to) = (self.ty(source), self.ty(stored));
        let back = self.convert(stored, from);
        let (evaluator, types) = (self.evaluator(), self.types());
        if width.is_none() && [from, to].iter().any(|ty| types.is(*ty, Class::WIDE)) {
            return evaluator.are_same_number(source, stored);
        }
        match (evaluator.value(source), evaluator.value(stored)) {
            (Some(Value::Real(Real::Integer(old))), Some(Value::Real(Real::Integer(new)))) => {
                let kept = low_bits_extended(new, width.unwrap_or(128).into(), types.is_signed(to));
                old == kept && (old >= 0 || types.is_signed(from) == types.is_signed(to))
            }
            // Converting back saturates, so the greatest integer would seem to have survived rounding up.
            (
                Some(Value::Real(Real::Integer(old))),
                Some(Value::Real(Real::Float(new)) | Value::Complex(Real::Float(new), _)),
            ) => new.to_integer(128, types.is_signed(from)) == Ok(old as u128),
            (old, _) => old == evaluator.value(back),
        }
    }

    /// Checks that the characters of a string keep their values in a `constexpr` array of `element`.
    pub(super) fn check_constant_string(&mut self, string: ExprId, element: Type) {
        let Expr { kind: ExprKind::String(id), ty, position } = self.body[string] else { return };
        let types = self.types();
        if types.is_signed(element) != types.is_signed(types.element(ty))
            && !self.names().bytes(self.unit.strings[id].bytes).is_ascii()
        {
            let template = "'{}' cannot hold exactly every character of this string, as 'constexpr' demands";
            self.error(position, template, &[&element.unqualified()]);
        }
    }
}
