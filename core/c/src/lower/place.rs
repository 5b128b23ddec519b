//! Places, and reading and writing them. Constant offsets stay out of the address until an access takes them.

use embcc_base::ByteOrder;
use embcc_ir as ir;
use embcc_ir::{Access, AccessKind, Align, BinaryOp, Extension, Inst, SymbolKind, Value};

use super::function::{Lowerer, no_value};
use super::layouts::{IN_MEMORY, extension, value_align};
use crate::tree::{ComplexPart, Expr, ExprId, ExprKind, LocalId};
use crate::types::{BitField, Class, Length, Qualifiers, Type, TypeKind};
use crate::unit::GlobalFlags;

/// An object at `address + offset`.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub address: Value,
    pub offset: i64,
    /// With the qualifiers that govern each access.
    pub ty: Type,
    /// What is known of the whole address.
    pub align: Align,
    pub bit_field: Option<BitField>,
    /// If it is a variable in a fixed register, and so has no address, that register.
    pub register: Option<u8>,
}

impl Place {
    #[inline]
    fn new(address: Value, ty: Type, align: u32) -> Self {
        Self { address, offset: 0, ty, align: Align::of(align.into()), bit_field: None, register: None }
    }

    /// It is atomic, so that every access takes the unusual path and none is left out.
    pub fn in_register(register: u8, ty: Type) -> Self {
        Self { register: Some(register), ..Self::new(no_value(), ty.with(Qualifiers::ATOMIC), 1) }
    }

    /// The object of type `ty` that starts `offset` bytes into this one.
    #[inline]
    pub fn part(self, offset: i64, ty: Type) -> Self {
        Self { offset: self.offset.wrapping_add(offset), ty, align: self.align.at_offset(offset), ..self }
    }

    #[inline]
    pub fn access(&self) -> Access {
        let kind = match (self.ty.is_in_flash(), self.ty.is_volatile()) {
            (false, false) => AccessKind::Plain,
            (false, true) => AccessKind::Volatile,
            (true, false) => AccessKind::Program,
            (true, true) => AccessKind::VolatileProgram,
        };
        Access { align: self.align, kind }
    }
}

impl Lowerer<'_, '_> {
    /// The place that an expression designates, or that holds its value if it is none.
    pub fn place(&mut self, id: ExprId) -> Place {
        let Expr { kind, ty, position } = self.body[id];
        match kind {
            ExprKind::Local(local) => {
                let place = self.local_place(local);
                Place { ty: ty.with(place.ty.qualifiers()), ..place }
            }
            ExprKind::Dereference(pointer) => self.dereference(pointer, ty),
            ExprKind::Member(record, member) => {
                let member = self.types.member(member);
                let (offset, bit_field) = self.types.unit_for_access(ty, member.offset, member.bit_field);
                Place { bit_field, ..self.place(record).part(offset as i64, ty) }
            }
            ExprKind::Global(global) if self.unit.globals[global].flags.contains(GlobalFlags::REGISTER) => {
                let name = self.unit.globals[global].attributes.asm_name;
                Place::in_register(self.fixed_register(name).map_or(0, |register| register.number), ty)
            }
            ExprKind::Global(global) => {
                let symbol = self.shared.symbols.global(global, self.unit, &self.context.names);
                let address = if self.shared.symbols.module.symbols[symbol].kind == SymbolKind::ThreadLocal {
                    self.at(position);
                    self.builder.push(Inst::ThreadLocalAddress(symbol), self.pointer())
                } else {
                    self.builder.symbol_address(symbol)
                };
                Place::new(
                    address,
                    ty,
                    self.unit.globals[global].attributes.align.unwrap_or(self.types.align_of(ty)),
                )
            }
            ExprKind::String(string) => {
                let symbol = self.shared.symbols.string(string, self.unit, &self.context.names);
                Place::new(
                    self.builder.symbol_address(symbol),
                    ty,
                    self.unit.strings[string].element_size.into(),
                )
            }
            ExprKind::Part(complex, part) => {
                let offset = if part == ComplexPart::Real { 0 } else { self.types.size_of(ty) };
                self.place(complex).part(offset as i64, ty)
            }
            ExprKind::Lane(vector, index) => {
                let vector = self.place(vector);
                self.indexed(Place { ty, ..vector }, index, self.types.size_of(ty) as i64)
            }
            ExprKind::CompoundLiteral(local, declaration) => {
                self.statement(declaration);
                self.local_place(local)
            }
            _ => {
                let value = self.value(id);
                self.in_memory(ty, value)
            }
        }
    }

    #[inline]
    pub fn local_place(&mut self, id: LocalId) -> Place {
        let local = &self.body[id];
        if local.asm_register.is_some()
            && let Some(place) = self.local_in_fixed_register(local)
        {
            return place;
        }
        Place::new(self.local_address(id), local.ty, local.align)
    }

    /// What `pointer` points to. An element of a packed array keeps the array's alignment.
    #[inline]
    pub fn dereference(&mut self, pointer: ExprId, ty: Type) -> Place {
        let (base, element) = match self.body[pointer].kind {
            ExprKind::PointerAdd { pointer, index, scale } => (pointer, Some((index, scale))),
            _ => (pointer, None),
        };
        let place = match self.body[base].kind {
            ExprKind::Address(object) => Place { ty, ..self.place(object) },
            ExprKind::Convert(_, pointer) if let Some(row) = self.decayed_row(pointer, ty) => {
                Place { ty, ..self.dereference(pointer, row) }
            }
            _ => {
                let address = self.value(base);
                self.place_of_pointer(ty, address)
            }
        };
        element.map_or(place, |(index, scale)| self.indexed(place, index, scale.into()))
    }

    /// What `pointer` points to, if that is an array of `element` and could lie in a packed record.
    fn decayed_row(&self, pointer: ExprId, element: Type) -> Option<Type> {
        let row = self.types.pointee(self.body[pointer].ty)?;
        let is_fixed = matches!(self.types.kind(row), TypeKind::Array(_, Length::Fixed(_)));
        (is_fixed && self.types.element(row) == element).then_some(row)
    }

    fn indexed(&mut self, first: Place, index: ExprId, scale: i64) -> Place {
        if let ExprKind::Integer(index) = self.body[index].kind {
            return first.part(index.wrapping_mul(scale), first.ty);
        }
        let index = self.value(index);
        Place {
            address: self.advance(first.address, index, scale),
            align: first.align.at_offset(scale),
            ..first
        }
    }

    pub fn temporary(&mut self, ty: Type) -> Place {
        let address = self.builder.new_slot(self.types.size_of(ty), value_align(self.types, ty), None);
        self.place_of_value(ty, address)
    }

    #[inline]
    pub fn place_of_pointer(&self, pointee: Type, address: Value) -> Place {
        Place::new(address, pointee, self.types.align_of(pointee))
    }

    /// The memory behind a value that is handled by address.
    pub fn place_of_value(&self, ty: Type, address: Value) -> Place {
        Place::new(address, self.types.plain(ty), value_align(self.types, ty).bytes())
    }

    #[inline]
    pub fn address_of(&mut self, place: &Place) -> Value {
        if place.offset == 0 {
            place.address
        } else {
            self.builder.binary_with(BinaryOp::Add, place.address, place.offset)
        }
    }

    #[inline(never)]
    pub fn address(&mut self, id: ExprId) -> Value {
        let place = self.place(id);
        self.at(self.body[id].position);
        self.address_of(&place)
    }

    #[inline(never)]
    pub fn read(&mut self, id: ExprId) -> Value {
        let place = self.place(id);
        self.at(self.body[id].position);
        self.load(&place)
    }

    #[inline]
    pub fn load(&mut self, place: &Place) -> Value {
        let scalar = self.scalar_type(place.ty);
        if scalar == ir::Type::Void
            || place.ty.qualifiers().intersects(Qualifiers::ATOMIC | Qualifiers::REVERSED)
            || place.bit_field.is_some()
            || self.types.is(place.ty, Class::BIT_PRECISE)
        {
            return self.load_unusual(place);
        }
        self.builder.load(scalar, place.address, place.offset, place.access())
    }

    #[inline(never)]
    fn load_unusual(&mut self, place: &Place) -> Value {
        if let Some(field) = place.bit_field {
            let unit = self.load_unit(place, field);
            self.extract(unit, field.shift, field.width, place.ty)
        } else if let Some(register) = place.register {
            self.read_register(register, place.ty)
        } else if place.ty.is_atomic() {
            let value = self.atomic_load(place);
            self.reduced(place.ty, value)
        } else if place.ty.is_reversed() {
            self.load_reversed(place)
        } else if !self.types.is(place.ty, IN_MEMORY | Class::BIT_PRECISE) {
            no_value()
        } else if !self.types.is(place.ty, IN_MEMORY) {
            let bits =
                self.builder.load(self.scalar_type(place.ty), place.address, place.offset, place.access());
            self.reduced(place.ty, bits)
        } else if place.ty.is_volatile()
            || place.ty.is_in_flash()
            || place.align < value_align(self.types, place.ty)
        {
            self.snapshot(place)
        } else {
            self.address_of(place)
        }
    }

    /// Reads a place that is not atomic, giving a value that later stores to it do not change.
    pub fn snapshot(&mut self, place: &Place) -> Value {
        if !self.types.is(place.ty, IN_MEMORY) || place.ty.is_reversed() || place.bit_field.is_some() {
            return self.load(place);
        }
        let (copy, source) = (self.temporary(place.ty), self.address_of(place));
        let access = Access { align: place.align.min(copy.align), ..place.access() };
        self.builder.copy_memory(copy.address, source, self.types.size_of(place.ty), access);
        copy.address
    }

    #[inline]
    pub fn store(&mut self, place: &Place, value: Value) {
        if place.ty.is_atomic() && place.register.is_none() {
            self.atomic_store(place, value)
        } else {
            self.initialize(place, value)
        }
    }

    /// Stores where no other thread can be looking.
    #[inline]
    pub fn initialize(&mut self, place: &Place, value: Value) {
        if let Some(field) = place.bit_field {
            self.store_bit_field(place, field, value);
        } else if let Some(register) = place.register {
            self.write_register(register, place.ty, value);
        } else if place.ty.is_reversed() {
            self.store_reversed(place, value);
        } else if self.types.is(place.ty, IN_MEMORY) {
            let access =
                Access { align: place.align.min(value_align(self.types, place.ty)), ..place.access() };
            let destination = self.address_of(place);
            self.builder.copy_memory(destination, value, self.types.size_of(place.ty), access);
        } else {
            self.builder.store(place.address, place.offset, value, place.access());
        }
    }

    /// What a place holds once `value` has been stored in it.
    pub fn as_stored(&mut self, place: &Place, value: Value) -> Value {
        place.bit_field.map_or(value, |field| {
            let bits = self.low_bits_of(place.ty, value);
            self.extract(bits, 0, field.width, place.ty)
        })
    }

    /// The `width` bits of `unit` above the lowest `shift`, as a value of type `ty`.
    fn extract(&mut self, unit: Value, shift: u8, width: u8, ty: Type) -> Value {
        let is_wide = self.types.is(ty, Class::WIDE);
        let result = if is_wide { ir::Type::I128 } else { self.scalar_type(ty) };
        let sign = extension(self.types, ty);
        let work = self.builder.function.ty(unit).max(result);
        let spare = i64::from(work.bits()) - i64::from(width);
        let bits = self.builder.resize(unit, work, Extension::Zero);
        let field = if sign == Extension::Sign {
            let raised = self.builder.binary_with(BinaryOp::ShiftLeft, bits, spare - i64::from(shift));
            self.builder.binary_with(BinaryOp::SignedShiftRight, raised, spare)
        } else {
            let lowered = self.builder.binary_with(BinaryOp::UnsignedShiftRight, bits, shift.into());
            let is_topmost = u32::from(shift) + u32::from(width) == self.builder.function.ty(unit).bits();
            if is_topmost { lowered } else { self.masked(lowered, low_bits(width)) }
        };
        let field = self.builder.resize(field, result, sign);
        if is_wide { self.widened(field, sign, ty) } else { field }
    }

    pub fn masked(&mut self, value: Value, mask: u128) -> Value {
        let mask = self.builder.function.constant(self.builder.function.ty(value), mask);
        self.builder.binary(BinaryOp::And, value, mask)
    }

    fn load_unit(&mut self, place: &Place, field: BitField) -> Value {
        let ty = unit_type(field);
        let mut unit = self.builder.integer(ty, 0);
        for (piece, offset, shift) in pieces(field, self.types.byte_order(place.ty)) {
            let part = place.part(offset, place.ty);
            let bits = self.builder.load(piece, part.address, part.offset, part.access());
            let bits = self.in_order_of(place, bits);
            let bits = self.builder.resize(bits, ty, Extension::Zero);
            let bits = self.builder.binary_with(BinaryOp::ShiftLeft, bits, shift);
            unit = self.builder.binary(BinaryOp::Or, bits, unit);
        }
        unit
    }

    #[inline(never)]
    fn store_bit_field(&mut self, place: &Place, field: BitField, value: Value) {
        let value = self.low_bits_of(place.ty, value);
        let mut unit = self.builder.resize(value, unit_type(field), Extension::Zero);
        if u32::from(field.width) < 8 * u32::from(field.unit_bytes) {
            let bits = self.masked(unit, low_bits(field.width));
            let bits = self.builder.binary_with(BinaryOp::ShiftLeft, bits, field.shift.into());
            let old = self.load_unit(place, field);
            let others = self.masked(old, !(low_bits(field.width) << field.shift));
            unit = self.builder.binary(BinaryOp::Or, others, bits);
        }
        for (piece, offset, shift) in pieces(field, self.types.byte_order(place.ty)) {
            let part = place.part(offset, place.ty);
            let bits = self.builder.binary_with(BinaryOp::UnsignedShiftRight, unit, shift);
            let bits = self.builder.resize(bits, piece, Extension::Zero);
            let bits = self.in_order_of(place, bits);
            self.builder.store(part.address, part.offset, bits, part.access());
        }
    }
}

pub(super) fn low_bits(width: u8) -> u128 {
    u128::MAX.unbounded_shr(128 - u32::from(width))
}

fn unit_type(field: BitField) -> ir::Type {
    ir::Type::integer(field.unit_bytes.next_power_of_two().into()).unwrap_or(ir::Type::I128)
}

/// The accesses that cover a bit-field's unit exactly: the type, offset and shift of each.
fn pieces(field: BitField, order: ByteOrder) -> impl Iterator<Item = (ir::Type, i64, i64)> {
    let size = u32::from(field.unit_bytes);
    let types = [ir::Type::I128, ir::Type::I64, ir::Type::I32, ir::Type::I16, ir::Type::I8];
    types.into_iter().filter(move |ty| size & ty.bytes() != 0).map(move |ty| {
        let (larger, smaller) = (size & !(2 * ty.bytes() - 1), size & (ty.bytes() - 1));
        let below = if order == ByteOrder::Little { larger } else { smaller };
        (ty, larger.into(), (8 * below).into())
    })
}
