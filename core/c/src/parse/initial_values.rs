//! From an initializer's list of values to an object's contents: bytes and relocations if its storage is
//! static, stores if it is automatic.

use embcc_base::{Name, Position};
use embcc_pp::TokenKind;

use super::check::Purpose;
use super::initializer::{Initialization, Slot, Values};
use super::{Parsed, Parser};
use crate::constant::{Real, Value};
use crate::tree::{Conversion, ExprId, ExprKind, Initializer, List, Local, LocalId, Store};
use crate::types::{Class, Length, Qualifiers, Type, TypeKind};
use crate::unit::{Global, GlobalId, Linkage, ObjectDefinition, Relocation, StaticData};
use crate::wide_constant::{encode, truncated};

/// How far into an object anything but zero may lie, since those bytes are held in memory.
pub(super) const LARGEST_DATA: u64 = embcc_base::work_limit(1 << 28);
/// A local with at least this many constant values is copied from a static object, which is less code.
const FEWEST_COPIED_VALUES: usize = 8;
/// And while that object takes not many more bytes for each than a store would.
const MOST_COPIED_BYTES_PER_VALUE: u64 = 24;

impl Parser<'_> {
    /// Reads the initializer of a static object, and defines it.
    #[inline(never)]
    pub(super) fn static_initializer(
        &mut self,
        global: GlobalId,
        already_read: Option<ExprId>,
    ) -> Parsed<()> {
        let is_constant = self.constants.globals.contains(&global);
        let was_static = core::mem::replace(&mut self.in_static_initializer, true);
        let initialization = self.initializer(self.unit.globals[global].ty, already_read, is_constant);
        let outcome =
            initialization.map(|initialization| self.define_initialized(global, initialization, was_static));
        self.in_static_initializer = was_static;
        outcome
    }

    /// An object that `is_operand` in another's initializer may never be evaluated, so in a function it need not be
    /// constant. It then stays undefined, and no constant can use it.
    #[inline(never)]
    pub(super) fn define_initialized(
        &mut self,
        global: GlobalId,
        initialization: Initialization,
        is_operand: bool,
    ) {
        let Global { name, position, ty, .. } = self.unit.globals[global];
        let ty = self.completed_type(ty, &initialization, true, name, position);
        self.unit.globals[global].ty = ty;
        if let Some(visible) = self.conformance.visible_types.get_mut(&(global, position)) {
            *visible = ty;
        }
        let size = self.types().size_of(ty).max(initialization.open_end);
        let is_excused = if initialization.is_constant {
            self.error_count() > 0
        } else {
            is_operand && self.function.is_some()
        };
        let values = self.final_values(initialization, position);
        match self.static_data(&values, size) {
            Ok(data) => {
                self.initialized_bytes += data.bytes.len() as u64;
                if self.initialized_bytes > 4 * LARGEST_DATA {
                    self.error(position, "the initializers of a unit can set at most 1 GiB in all", &[]);
                    self.give_up();
                }
                self.define_object(global, data);
            }
            Err(_) if is_excused => {}
            Err((culprit, problem)) => {
                self.error(self.position(culprit), problem, &[&self.ty(culprit)]);
                // Its users are not to blame.
                self.define_object(global, StaticData { size, ..StaticData::default() });
            }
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
        } else if initialization.fills_flexible_member {
            self.extension(position, "initializing a flexible array member");
        }
        let TypeKind::Array(_, Length::Unknown) = self.types().kind(ty) else {
            self.require_size(ty, name, position);
            return ty;
        };
        if self.types().is_variable_array(self.types().element(ty)) {
            self.error(position, "an array of variable-length arrays cannot have an initializer", &[]);
            return Type::ERROR;
        }
        self.unit.types.array_of(self.types().element(ty), Length::Fixed(initialization.open_length))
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
        let initialization = self.initializer(ty, already_read, false)?;
        self.run_pending(pending);
        Ok(self.local_initializer(local, initialization))
    }

    #[inline(never)]
    pub(super) fn local_initializer(
        &mut self,
        local: LocalId,
        initialization: Initialization,
    ) -> Initializer {
        let Local { name, position, ty, .. } = self.body[local];
        let ty = self.completed_type(ty, &initialization, false, name, position);
        self.body.locals[local].ty = ty;
        let (size, mut values) = (self.types().size_of(ty), self.final_values(initialization, position));
        if !self.types().is(ty, Class::ARRAY | Class::RECORD | Class::VECTOR) {
            return Initializer::Value(values.last().map(|&(_, value)| value).unwrap_or_else(|| {
                let zero = self.integer(0, Type::INT, position);
                self.convert(zero, ty.unqualified())
            }));
        }
        let template = self.use_template(&mut values, ty, position);
        if let Some(template) = template {
            if values.is_empty() {
                return Initializer::Value(template);
            }
            values.insert(0, (Slot { ty, offset: 0, bit_field: None }, template));
        }
        let next_offset = |next, (slot, _): &(Slot, _)| {
            (slot.offset == next && slot.bit_field.is_none()).then(|| next + self.types().size_of(slot.ty))
        };
        let is_covered = template.is_some() || values.iter().try_fold(0, next_offset) == Some(size);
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

    /// Moves the constant values to a static object that the local is first copied from, if they are many and
    /// not sparse.
    fn use_template(&mut self, values: &mut Values, ty: Type, position: Position) -> Option<ExprId> {
        let size = self.types().size_of(ty);
        if values.len() < FEWEST_COPIED_VALUES || self.function.is_none() {
            return None;
        }
        let mut computed_end = 0;
        let (constant, computed): (Values, Values) = values.iter().partition(|&&(slot, value)| {
            let (start, end) = self.extent(slot);
            // Other addresses stay in the code, where the optimizer can follow or drop them.
            let is_plain = match self.body[value].kind {
                ExprKind::Address(place) | ExprKind::Load(place) => {
                    matches!(self.body[place].kind, ExprKind::String(_))
                }
                _ => self.is_literal(value),
            };
            // A constant that overrides a part of something computed has to follow it.
            let is_constant = is_plain && start >= computed_end;
            computed_end = computed_end.max(if is_constant { 0 } else { end });
            is_constant
        });
        let count = constant.iter().filter(|&&(_, value)| !self.is_zero(value)).count();
        if count < FEWEST_COPIED_VALUES || size > count as u64 * MOST_COPIED_BYTES_PER_VALUE {
            return None;
        }
        let data = self.static_data(&constant, size).ok()?;
        *values = computed;
        let ty = ty.unqualified();
        let global = self.add_global(None, ty.with(Qualifiers::CONST), Linkage::None, position);
        self.unit.globals[global].attributes.align = Some(self.types().align_of(ty));
        self.body.statics.push(ObjectDefinition { global, data });
        let place = self.global_place(global, ty, position);
        Some(self.node(ExprKind::Load(place), ty, position))
    }
}
