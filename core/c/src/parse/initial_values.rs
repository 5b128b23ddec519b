//! From an initializer's list of values to an object's contents: bytes and relocations if its storage is
//! static, stores if it is automatic.
//!
//! Without designators the list is already in order and disjoint, and one pass does. With them, a sorted map
//! first drops whatever is overridden.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use embcc_base::{ByteOrder, Name, Position};
use embcc_pp::TokenKind;

use super::check::Purpose;
use super::initializer::{Entry, Initialization, Slot};
use super::{Parsed, Parser};
use crate::constant::{Real, Value};
use crate::tree::{Conversion, ExprId, ExprKind, Initializer, List, Local, LocalId, Stmt, StmtKind, Store};
use crate::types::{Class, Length, Member, Qualifiers, Type, TypeKind};
use crate::unit::{Global, GlobalId, Linkage, ObjectDefinition, Relocation, StaticData};
use crate::wide_constant::{encode, truncated};

/// How far into an object anything but zero may lie, since those bytes are held in memory.
const LARGEST_DATA: u64 = 1 << 28;
/// A local with at least this many constant values is copied from a static object, which is less code.
const FEWEST_COPIED_VALUES: usize = 8;

/// Values that are in ascending order, and overlap only where one lies inside the one before.
type Values = Vec<(Slot, ExprId)>;

impl Parser<'_> {
    /// Reads the initializer of a static object, and defines it.
    #[inline(never)]
    pub(super) fn static_initializer(
        &mut self,
        global: GlobalId,
        already_read: Option<ExprId>,
    ) -> Parsed<()> {
        let was_static = core::mem::replace(&mut self.in_static_initializer, true);
        let initialization = self.initializer(self.unit.globals[global].ty, already_read);
        let outcome = initialization.map(|initialization| self.define_initialized(global, initialization));
        self.in_static_initializer = was_static;
        outcome
    }

    #[inline(never)]
    fn define_initialized(&mut self, global: GlobalId, initialization: Initialization) {
        let Global { name, position, ty, .. } = self.unit.globals[global];
        let ty = self.completed_type(ty, &initialization, true, name, position);
        self.unit.globals[global].ty = ty;
        let size = self.types().size_of(ty).max(initialization.open_end);
        match self.static_data(&self.final_values(initialization), size) {
            Ok(data) => self.define_object(global, data),
            Err((culprit, problem)) => _ = self.error(self.position(culprit), problem, &[&self.ty(culprit)]),
        }
    }

    /// The type of an object once its initializer has given the length of an array.
    fn completed_type(
        &mut self,
        ty: Type,
        initialization: &Initialization,
        is_static: bool,
        name: Option<Name>,
        position: Position,
    ) -> Type {
        let is_array = self.types().is(ty, Class::ARRAY);
        if initialization.fills_flexible_member && (is_array || !is_static) {
            self.error(
                position,
                "only a static structure can have its flexible array member initialized",
                &[],
            );
        }
        let TypeKind::Array(_, Length::Unknown) = self.types().kind(ty) else {
            self.require_size(ty, name, position);
            return ty;
        };
        self.unit.types.array_of(self.types().element(ty), Length::Fixed(initialization.open_length))
    }

    /// The bits of a slot, counted in memory order.
    fn extent(&self, slot: Slot) -> (u128, u128) {
        let start = u128::from(slot.offset) * 8;
        let Some(field) = slot.bit_field else {
            return (start, start + u128::from(self.types().size_of(slot.ty)) * 8);
        };
        let before = match self.types().byte_order(slot.ty) {
            ByteOrder::Little => u128::from(field.shift),
            ByteOrder::Big => {
                u128::from(field.unit_bytes) * 8 - u128::from(field.shift) - u128::from(field.width)
            }
        };
        (start + before, start + before + u128::from(field.width))
    }

    fn final_values(&self, initialization: Initialization) -> Values {
        let entries = initialization.entries.into_iter();
        if !initialization.has_designators {
            return entries.filter_map(|Entry { slot, value }| Some((slot, value?))).collect();
        }
        let mut live = BTreeMap::new();
        for (order, Entry { slot, value }) in entries.enumerate() {
            let (start, end) = self.extent(slot);
            let before = live.range(..(start, Reverse(end), 0)).next_back().map(|(&key, _)| key);
            // A value inside an earlier one changes only that part of it, but a list in braces replaces it.
            if let Some(key @ (_, Reverse(earlier_end), _)) = before
                && value.is_none()
                && earlier_end > start
            {
                live.remove(&key);
            }
            while start < end
                && let Some((&key, _)) =
                    live.range((start, Reverse(end), 0)..(end, Reverse(u128::MAX), 0)).next()
            {
                live.remove(&key);
            }
            live.extend(value.map(|value| ((start, Reverse(end), order), (slot, value))));
        }
        live.into_values().collect()
    }

    /// The contents of an object; or else a value that cannot be in them, and why.
    fn static_data(&self, values: &Values, size: u64) -> Result<StaticData, (ExprId, &'static str)> {
        let mut data = StaticData { size, ..StaticData::default() };
        for &(slot, value) in values {
            let length =
                slot.bit_field.map_or(self.types().size_of(slot.ty), |field| field.unit_bytes.into());
            let end = slot.offset.saturating_add(length);
            if data.relocations.last().is_some_and(|last| last.end() > slot.offset) {
                data.relocations
                    .retain(|relocation| relocation.end() <= slot.offset || relocation.offset >= end);
            }
            if self.is_zero(value) && slot.offset >= data.bytes.len() as u64 {
                continue;
            }
            if end > LARGEST_DATA {
                return Err((value, "an initializer can set only the first 256 MiB of an object"));
            }
            data.bytes.resize(data.bytes.len().max(end as usize), 0);
            self.write_constant(&mut data, slot, value)
                .ok_or((value, "the initializer of a static object must be constant"))?;
        }
        data.relocations.sort_by_key(|relocation| relocation.offset);
        let used = data.bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        data.bytes.truncate(used.max(data.relocations.last().map_or(0, |last| last.end() as usize)));
        Ok(data)
    }

    fn write_constant(&self, data: &mut StaticData, slot: Slot, value: ExprId) -> Option<()> {
        let (types, offset) = (self.types(), slot.offset);
        let (order, size) = (types.byte_order(slot.ty), types.size_of(slot.ty) as usize);
        let bytes = &mut data.bytes[offset as usize..];
        if !types.is(slot.ty, Class::SCALAR) {
            let mut source = value;
            while let ExprKind::Convert(Conversion::Reinterpret, inner) = self.body[source].kind {
                source = inner;
            }
            let ExprKind::Load(place) = self.body[source].kind else { return None };
            let contents = self.evaluator().contents(place, size as u64)?;
            bytes[..size].fill(0);
            bytes[..contents.bytes.len()].copy_from_slice(&contents.bytes);
            if slot.ty.is_reversed() {
                let unit = types.size_of(types.element(slot.ty)) as usize;
                bytes[..size].chunks_mut(unit).for_each(<[u8]>::reverse);
            }
            data.relocations.extend(
                contents
                    .relocations
                    .iter()
                    .map(|&inner| Relocation { offset: offset + inner.offset, ..inner }),
            );
            return Some(());
        }
        let length = types.value_bytes(types.element(slot.ty));
        let value = match (types.is(slot.ty, Class::WIDE), slot.bit_field) {
            (false, _) => self.evaluator().value(value)?,
            (true, Some(_)) => Value::Real(Real::Integer(truncated(&self.evaluator().exact(value)?) as i128)),
            (true, None) => {
                bytes[..size].copy_from_slice(&encode(types, slot.ty, &self.evaluator().exact(value)?));
                return Some(());
            }
        };
        match (value, slot.bit_field) {
            (Value::Real(real), None) => order.write(&mut bytes[..length], real.encoding()),
            (Value::Real(real), Some(field)) => {
                let unit = &mut bytes[..field.unit_bytes.into()];
                let mask = u128::MAX >> (128 - field.width) << field.shift;
                order.write(unit, order.read(unit) & !mask | real.encoding() << field.shift & mask);
            }
            (Value::Complex(real, imaginary), _) => {
                order.write(&mut bytes[..length], real.encoding());
                order.write(&mut bytes[size / 2..][..length], imaginary.encoding());
            }
            (Value::Address(target, addend), None) if size <= 8 => {
                bytes[..size].fill(0);
                data.relocations.push(Relocation { offset, size: size as u8, target, addend });
            }
            (Value::Address(..), _) => return None,
        }
        Some(())
    }

    /// Reads the initializer of a local. What it needs worked out first is pushed as statements.
    #[inline(never)]
    pub(super) fn automatic_initializer(
        &mut self,
        local: LocalId,
        already_read: Option<ExprId>,
    ) -> Parsed<Initializer> {
        let (ty, pending) = (self.body[local].ty, self.pending.len());
        if already_read.is_none() && !self.at(TokenKind::LeftBrace) && !self.types().is(ty, Class::ARRAY) {
            let value = self.nested(Self::assignment_expression)?;
            return Ok(Initializer::Value(self.convert_as_if_assigned(
                value,
                ty.unqualified(),
                Purpose::Initialization,
            )));
        }
        let initialization = self.initializer(ty, already_read)?;
        self.run_pending(pending);
        Ok(self.local_initializer(local, initialization))
    }

    #[inline(never)]
    fn local_initializer(&mut self, local: LocalId, initialization: Initialization) -> Initializer {
        let Local { name, position, ty, .. } = self.body[local];
        let ty = self.completed_type(ty, &initialization, false, name, position);
        self.body.locals[local].ty = ty;
        let (size, mut values) = (self.types().size_of(ty), self.final_values(initialization));
        if !self.types().is(ty, Class::ARRAY | Class::RECORD | Class::VECTOR) {
            return Initializer::Value(values.last().map(|&(_, value)| value).unwrap_or_else(|| {
                let zero = self.integer(0, Type::INT, position);
                self.convert(zero, ty.unqualified())
            }));
        }
        if let Some(template) = self.template(&values, ty, position) {
            return Initializer::Value(template);
        }
        let next_offset = |next, (slot, _): &(Slot, _)| {
            (slot.offset == next && slot.bit_field.is_none()).then(|| next + self.types().size_of(slot.ty))
        };
        let is_covered = values.iter().try_fold(0, next_offset) == Some(size);
        if !is_covered && values.iter().all(|(slot, _)| self.types().is(slot.ty, Class::SCALAR)) {
            values.retain(|&(_, value)| !self.is_zero(value));
        }
        let stores = values.iter().map(|&(Slot { offset, bit_field, ty }, value)| Store {
            offset,
            bit_field,
            is_reversed: ty.is_reversed(),
            value,
        });
        let stores = List::append(&mut self.body.stores, stores);
        if is_covered { Initializer::Stores(stores) } else { Initializer::ZeroThenStores(stores) }
    }

    /// The value of a static object to copy a local from, if the values are many, constant and not sparse.
    fn template(&mut self, values: &Values, ty: Type, position: Position) -> Option<ExprId> {
        let size = self.types().size_of(ty);
        let set = values.iter().map(|&(_, value)| value).filter(|&value| !self.is_zero(value));
        // Other addresses stay in the code, where the optimizer can follow or drop them.
        let is_plain = |value| {
            self.is_literal(value)
                || matches!(self.body[value].kind, ExprKind::Address(place) if matches!(self.body[place].kind, ExprKind::String(_)))
        };
        let count = set.clone().count();
        if count < FEWEST_COPIED_VALUES
            || size > count as u64 * 32
            || self.function.is_none()
            || !set.clone().all(is_plain)
        {
            return None;
        }
        let data = self.static_data(values, size).ok()?;
        let ty = ty.unqualified();
        let global = self.add_global(None, ty.with(Qualifiers::CONST), Linkage::None, position);
        self.body.statics.push(ObjectDefinition { global, data });
        let place = self.global_place(global, ty, position);
        Some(self.node(ExprKind::Load(place), ty, position))
    }

    /// The braces of a compound literal, whose type left things pending since there were `pending`.
    #[inline(never)]
    pub(super) fn compound_literal(
        &mut self,
        mut ty: Type,
        pending: usize,
        position: Position,
    ) -> Parsed<ExprId> {
        if self.types().is_variable_array(ty) || !self.types().is(ty, Class::COMPLETE | Class::ARRAY) {
            self.error(position, "a compound literal cannot have the type '{}'", &[&ty]);
            ty = Type::ERROR;
        }
        if self.scopes.depth() == 0 || self.in_static_initializer {
            let global = self.add_global(None, ty, Linkage::None, position);
            self.static_initializer(global, None)?;
            return Ok(self.global_place(global, self.unit.globals[global].ty, position));
        }
        let initialization = self.initializer(ty, None)?;
        Ok(self.automatic_literal(ty, initialization, pending, position))
    }

    #[inline(never)]
    fn automatic_literal(
        &mut self,
        ty: Type,
        initialization: Initialization,
        pending: usize,
        position: Position,
    ) -> ExprId {
        let local = self.add_local(None, ty, position);
        let initializer = self.local_initializer(local, initialization);
        let declaration =
            self.body.stmts.push(Stmt { kind: StmtKind::Declare(local, initializer), position });
        let place = self.node(ExprKind::CompoundLiteral(local, declaration), self.body[local].ty, position);
        if self.pending.len() <= pending {
            return place;
        }
        let address = self.address_of(place, position);
        let address = self.after_pending(pending, address);
        self.dereference(address, position)
    }

    /// The value of an unnamed object whose parts are at these slots.
    pub(super) fn aggregate_value(
        &mut self,
        ty: Type,
        parts: impl IntoIterator<Item = (Slot, ExprId)>,
        position: Position,
    ) -> ExprId {
        let entries = parts.into_iter().map(|(slot, value)| Entry { slot, value: Some(value) }).collect();
        let initialization = Initialization::of(ty, entries);
        let place = if self.in_static_initializer {
            let global = self.add_global(None, ty, Linkage::None, position);
            self.define_initialized(global, initialization);
            self.global_place(global, ty, position)
        } else {
            self.automatic_literal(ty, initialization, self.pending.len(), position)
        };
        self.value(place)
    }

    /// A union with one member set.
    pub(super) fn union_value(&mut self, ty: Type, member: Member, value: ExprId) -> ExprId {
        let value = self.convert(value, member.ty.unqualified());
        self.aggregate_value(
            ty,
            [(Slot { ty: member.ty, offset: member.offset, bit_field: member.bit_field }, value)],
            self.position(value),
        )
    }
}
