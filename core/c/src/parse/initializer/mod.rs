//! Reading initializers: braces and their elision.
//!
//! The result is a flat list of values at offsets, which [`super::initial_values`] turns into bytes or
//! stores. Only written braces recurse; the sub-objects that elision and designators enter are a path.

mod designators;
mod embedded;
mod overriding;

use alloc::vec::Vec;

use embcc_base::{Position, Warning};
use embcc_pp::{Standard, TokenKind};
use smallvec::SmallVec;

pub(super) use self::overriding::Values;
use super::check::Purpose;
use super::{Parsed, Parser};
use crate::tree::{ExprId, ExprKind};
use crate::types::{BitField, Class, Length, Type, TypeKind};

/// A sub-object.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub ty: Type,
    pub offset: u64,
    pub bit_field: Option<BitField>,
}

/// What an initializer says of one sub-object.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub slot: Slot,
    pub effect: Effect,
}

#[derive(Clone, Copy)]
pub(super) enum Effect {
    /// Gives it a value, which has its type.
    Store(ExprId),
    /// Undoes what earlier entries put there.
    Cancel,
    /// Enters the member of a union that has this index. If that is another than before, it cancels too.
    Choose(u32),
}

impl Entry {
    pub fn value(self) -> Option<ExprId> {
        if let Effect::Store(value) = self.effect { Some(value) } else { None }
    }
}

/// A whole initializer.
pub(super) struct Initialization {
    ty: Type,
    pub entries: Vec<Entry>,
    /// Whether entries may overlap or be out of order.
    pub has_designators: bool,
    /// How many elements the array of unknown length, be it the object or its last member, was given.
    pub open_length: u64,
    /// Where that array's last element ends, in bytes from the start of the object.
    pub open_end: u64,
    /// Whether such an array is a member.
    pub fills_flexible_member: bool,
    /// Whether the object is `constexpr`.
    pub is_constant: bool,
    /// Where the last run of `#embed` ends, in bytes from the start of the object.
    embedded_end: u64,
}

impl Initialization {
    /// That of an object of type `ty`, with entries that are in order.
    pub fn of(ty: Type, entries: Vec<Entry>) -> Self {
        Self {
            ty,
            entries,
            has_designators: false,
            open_length: 0,
            open_end: 0,
            fills_flexible_member: false,
            is_constant: false,
            embedded_end: 0,
        }
    }
}

/// An aggregate, and which of its elements or members comes next.
#[derive(Clone, Copy)]
struct Cursor {
    ty: Type,
    offset: u64,
    index: u64,
}

type Path = SmallVec<[Cursor; 3]>;

impl Parser<'_> {
    /// `initializer`, unless `already_read` is it.
    #[inline(never)]
    pub(super) fn initializer(
        &mut self,
        ty: Type,
        already_read: Option<ExprId>,
        is_constant: bool,
    ) -> Parsed<Initialization> {
        let mut initialization = Initialization { is_constant, ..Initialization::of(ty, Vec::new()) };
        let slot = Slot { ty, offset: 0, bit_field: None };
        self.forms.effect = Position::NONE;
        if already_read.is_none() && self.at(TokenKind::LeftBrace) {
            self.braced_initializer(slot, &mut initialization)?;
        } else {
            let expr = already_read.map_or_else(|| self.nested(Self::assignment_expression), Ok)?;
            self.initialize_whole(slot, expr, &mut initialization);
        }
        Ok(initialization)
    }

    fn is_aggregate(&self, ty: Type) -> bool {
        self.types().is(ty, Class::ARRAY | Class::RECORD | Class::VECTOR)
    }

    fn braced_initializer(&mut self, slot: Slot, initialization: &mut Initialization) -> Parsed<()> {
        self.open_braces(slot, initialization);
        self.nested(|parser| parser.initializer_list(slot, initialization))?;
        self.expect(TokenKind::RightBrace)
    }

    /// Passes a `{`, which cancels whatever earlier entries put in the slot.
    #[inline(never)]
    fn open_braces(&mut self, slot: Slot, initialization: &mut Initialization) {
        let (brace, is_empty) = (self.advance(), self.at(TokenKind::RightBrace));
        if is_empty && matches!(self.types().kind(slot.ty), TypeKind::Array(_, Length::Unknown)) {
            self.extension(brace, "an empty initializer for an array of unknown length");
        } else if is_empty {
            self.since(Standard::C23, brace, "an empty initializer");
        }
        if !self.types().is(slot.ty, Class::SCALAR) {
            initialization
                .entries
                .extend(initialization.has_designators.then_some(Entry { slot, effect: Effect::Cancel }));
        } else if is_empty {
            let zero = self.integer(0, Type::INT, brace.position);
            let effect = Effect::Store(self.convert(zero, slot.ty.unqualified()));
            initialization.entries.push(Entry { slot, effect });
        } else if self.at(TokenKind::LeftBrace) && !self.is_aggregate(slot.ty) {
            self.forbidden(self.token, "the scalar '{}' has more than one pair of braces", &[&slot.ty]);
        }
    }

    /// `initializer-list`. A scalar is taken as an array of one.
    fn initializer_list(&mut self, whole: Slot, initialization: &mut Initialization) -> Parsed<()> {
        let mut path = Path::new();
        path.push(Cursor { ty: whole.ty, offset: whole.offset, index: 0 });
        let mut has_warned = false;
        while !self.at(TokenKind::RightBrace) {
            let position = self.token.position;
            let ranges = self.designation(&mut path, initialization)?;
            let first_entry = initialization.entries.len();
            let is_stored = if self.at(TokenKind::LeftBrace) {
                let slot = self.next_slot(&mut path, whole, initialization);
                self.braced_initializer(slot.unwrap_or(Slot { ty: Type::ERROR, ..whole }), initialization)?;
                slot.is_some()
            } else {
                let expr = self.assignment_expression()?;
                self.initialize_next(&mut path, whole, expr, initialization)
            };
            if !is_stored {
                initialization.entries.truncate(first_entry);
                if !core::mem::replace(&mut has_warned, true) {
                    self.violation(
                        Warning::ExcessInitializers,
                        position,
                        "there are too many initializers for '{}'",
                        &[&whole.ty],
                    );
                }
            }
            if !ranges.is_empty() {
                self.repeat_over(&ranges, &mut path, position, initialization);
            }
            self.finish_element(&mut path, initialization);
            if self.preprocessor.is_embedding() && self.at(TokenKind::Comma) {
                self.fill_from_embedded(&mut path, initialization);
            }
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        if let ([Cursor { index, .. }], false) = (&path[..], initialization.has_designators) {
            let (last, end) = (initialization.entries.last(), self.token.position);
            self.analyse(|analysis| {
                analysis.list_ended(whole.ty, *index, last.and_then(|entry| entry.value()), end)
            });
        }
        Ok(())
    }

    /// How many elements a type that is no record has room for.
    fn element_count(&self, ty: Type) -> u64 {
        let types = self.types();
        match types.kind(ty) {
            TypeKind::Array(_, Length::Fixed(count)) => count,
            TypeKind::Array(element, _) => types.largest_object() / types.size_of(element).max(1) / 2,
            TypeKind::Vector(_, count) => count.into(),
            _ => 1,
        }
    }

    /// The sub-object at a cursor, after any padding bit-fields; `None` past the end.
    #[inline]
    fn slot_at(&self, cursor: &mut Cursor, initialization: &mut Initialization) -> Option<Slot> {
        let types = self.types();
        let Some(record) = types.as_record(cursor.ty) else {
            let ty = if self.is_aggregate(cursor.ty) { types.element(cursor.ty) } else { cursor.ty };
            let offset = || cursor.offset.saturating_add(cursor.index * types.size_of(ty));
            return (cursor.index < self.element_count(cursor.ty)).then(|| Slot {
                ty,
                offset: offset(),
                bit_field: None,
            });
        };
        let member = loop {
            let member = types.members(record).get(usize::try_from(cursor.index).ok()?)?;
            if member.name.is_some() || member.bit_field.is_none() {
                break member;
            }
            cursor.index += 1;
        };
        if types.record(record).is_union {
            let slot = Slot { ty: cursor.ty, offset: cursor.offset, bit_field: None };
            initialization.entries.push(Entry { slot, effect: Effect::Choose(cursor.index as u32) });
        }
        Some(Slot {
            ty: member.ty,
            offset: cursor.offset.saturating_add(member.offset),
            bit_field: member.bit_field,
        })
    }

    /// Enters the sub-object at the end of the path.
    fn descend(&mut self, path: &mut Path, initialization: &mut Initialization) {
        let slot = path.last_mut().and_then(|cursor| self.slot_at(cursor, initialization));
        path.extend(slot.map(|slot| Cursor { ty: slot.ty, offset: slot.offset, index: 0 }));
    }

    /// The next sub-object, leaving those aggregates without braces that are full.
    #[inline(never)]
    fn next_slot(
        &mut self,
        path: &mut Path,
        whole: Slot,
        initialization: &mut Initialization,
    ) -> Option<Slot> {
        loop {
            let slot = self.slot_at(path.last_mut()?, initialization);
            if slot.is_some() || path.len() == 1 {
                return if self.is_aggregate(whole.ty) { slot } else { slot.and(Some(whole)) };
            }
            path.pop();
            self.step_past(path.last_mut()?);
        }
    }

    fn step_past(&self, cursor: &mut Cursor) {
        let is_union =
            self.types().as_record(cursor.ty).is_some_and(|record| self.types().record(record).is_union);
        cursor.index = if is_union { u64::MAX } else { cursor.index.saturating_add(1) };
    }

    /// Gives an expression to the next sub-object that can take it. False if none is left.
    #[inline(never)]
    fn initialize_next(
        &mut self,
        path: &mut Path,
        whole: Slot,
        expr: ExprId,
        initialization: &mut Initialization,
    ) -> bool {
        if path.len() == 1 && path[0].index == 0 && self.is_string_for(whole.ty, expr) {
            self.initialize_whole(whole, expr, initialization);
            path[0] = Cursor { ty: Type::VOID, offset: 0, index: 1 };
            return true;
        }
        let mut next = self.next_slot(path, whole, initialization);
        while let Some(slot) = next {
            let (types, from) = (self.types(), self.ty(expr));
            let takes_it_whole = !self.is_aggregate(slot.ty)
                || from.is_error()
                || self.is_string_for(slot.ty, expr)
                || self.vectors_mix(from, slot.ty)
                || (types.is(from, Class::RECORD) && types.plain(from) == types.plain(slot.ty));
            if takes_it_whole {
                self.initialize_whole(slot, expr, initialization);
                return true;
            }
            self.analyse(|analysis| analysis.unbraced(expr, slot.ty, whole.ty));
            let mut inner = Cursor { ty: slot.ty, offset: slot.offset, index: 0 };
            next = self.slot_at(&mut inner, initialization);
            path.extend(next.and(Some(inner)));
        }
        false
    }

    /// Whether an expression is a string literal and a type is an array that it can initialize.
    fn is_string_for(&self, ty: Type, expr: ExprId) -> bool {
        let types = self.types();
        if !matches!(self.body[expr].kind, ExprKind::String(_)) || !types.is(ty, Class::ARRAY) {
            return false;
        }
        let [element, unit] = [ty, self.ty(expr)].map(|array| types.element(array).unqualified());
        if unit == Type::CHAR || unit == Type::UNSIGNED_CHAR {
            (Type::CHAR..=Type::UNSIGNED_CHAR).contains(&types.plain(element))
        } else {
            types.compatible(element, unit)
        }
    }

    /// Whether an expression is a static compound literal that GNU C lets initialize an array.
    fn is_array_literal_for(&self, ty: Type, expr: ExprId) -> bool {
        matches!(self.body[expr].kind, ExprKind::Global(global) if self.unit.globals[global].name.is_none())
            && self.types().compatible(ty.unqualified(), self.ty(expr).unqualified())
    }

    #[inline(never)]
    fn initialize_whole(&mut self, mut slot: Slot, expr: ExprId, initialization: &mut Initialization) {
        let position = self.position(expr);
        let value = if !self.types().is(slot.ty, Class::ARRAY) {
            let source = self.value(expr);
            let value = self.convert_as_if_assigned(source, slot.ty.unqualified(), Purpose::Initialization);
            if initialization.is_constant {
                self.check_constant_part(source, value, slot.bit_field.map(|field| field.width));
            }
            if self.is_pedantic() && !self.ty(value).is_error() {
                self.note_initializer_extensions(expr, value, slot.ty != initialization.ty);
            }
            value
        } else if self.is_string_for(slot.ty, expr) || self.is_array_literal_for(slot.ty, expr) {
            let (length, room) = (self.element_count(self.ty(expr)), self.element_count(slot.ty));
            if length > room + 1 {
                self.violation(
                    Warning::ExcessInitializers,
                    position,
                    "the string is too long for '{}'",
                    &[&slot.ty],
                );
            }
            if !self.is_string_for(slot.ty, expr) {
                self.extension(position, "initializing an array from a compound literal");
            } else if slot.ty.is_atomic() {
                self.forbidden(position, "a string cannot initialize '{}'", &[&slot.ty]);
            } else if self.previous.kind != TokenKind::String {
                self.extension(position, "initializing an array from a string that is not a bare literal");
            } else if initialization.is_constant {
                self.check_constant_string(expr, self.types().element(slot.ty));
            }
            self.note_length(slot.ty, slot.offset, length, initialization);
            if initialization.has_designators {
                initialization.entries.push(Entry { slot, effect: Effect::Cancel });
            }
            slot.ty =
                self.unit.types.array_of(self.types().element(slot.ty), Length::Fixed(length.min(room)));
            self.node(ExprKind::Load(expr), slot.ty.unqualified(), position)
        } else if let ExprKind::String(_) = self.body[expr].kind {
            self.invalid(
                position,
                "a string of type '{}' cannot initialize '{}'",
                &[&self.ty(expr), &slot.ty],
            )
        } else {
            self.invalid(position, "'{}' needs an initializer in braces", &[&slot.ty, &self.ty(expr)])
        };
        initialization.entries.push(Entry { slot, effect: Effect::Store(value) });
    }

    /// `expr` has become `value`, which sets an object or, if `is_part`, a part of one.
    fn note_initializer_extensions(&mut self, expr: ExprId, value: ExprId, is_part: bool) {
        let position = self.position(expr);
        if !self.in_static_initializer {
            if is_part && self.evaluator().value(value).is_none() {
                self.since(
                    Standard::C99,
                    position,
                    "a value that is not constant in the braces of an aggregate",
                );
            } else if is_part && !self.is_at_least(Standard::C99) {
                self.check_constant_initializer(value);
            }
        } else if matches!(self.body[expr].kind, ExprKind::Global(id) if self.unit.globals[id].name.is_none())
            && !self.class_of(expr).contains(Class::ARRAY)
            && self.constant_place(expr).is_none()
        {
            self.extension(position, "the value of a compound literal in a static initializer");
        } else if self.evaluator().value(value).is_some() {
            self.check_constant_initializer(value);
        }
    }

    /// Notes that an array has at least `length` elements, in case its type does not say.
    #[inline]
    fn note_length(&self, ty: Type, offset: u64, length: u64, initialization: &mut Initialization) {
        if let TypeKind::Array(element, Length::Unknown) = self.types().kind(ty) {
            initialization.fills_flexible_member |= ty != initialization.ty;
            initialization.open_length = initialization.open_length.max(length);
            let end = offset.saturating_add(length.saturating_mul(self.types().size_of(element)));
            initialization.open_end = initialization.open_end.max(end);
        }
    }

    /// Moves past the element that has been given its value.
    #[inline(never)]
    fn finish_element(&mut self, path: &mut Path, initialization: &mut Initialization) {
        for cursor in path.iter() {
            self.note_length(cursor.ty, cursor.offset, cursor.index.saturating_add(1), initialization);
        }
        if let Some(cursor) = path.last_mut() {
            self.step_past(cursor);
        }
    }
}
