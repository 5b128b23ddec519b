//! Where the members of structures and unions lie.
//!
//! Members are placed in order at a running bit position, by the System V rules as GCC applies them with
//! `packed`, `aligned` and `#pragma pack`. A second pass picks the bytes that each bit-field is accessed by.

mod microsoft;

use alloc::vec::Vec;

use cranelift_entity::EntityRef;
use embcc_base::{ByteOrder, Name, Position, define_id};

use super::{Class, Qualifiers, Type, TypeKind, Types};
use crate::unit::Spelling;

define_id! {
    /// A [`Record`].
    pub struct RecordId, "record"
}

define_id! {
    /// A [`Member`]. Those of one record are consecutive.
    pub struct MemberId, "member"
}

/// A structure or union.
#[derive(Clone, Debug)]
pub struct Record {
    /// Its tag.
    pub tag: Option<Name>,
    /// Where it was defined, or else first named.
    pub position: Position,
    /// Whether it is a union.
    pub is_union: bool,
    /// Whether a parameter of this union takes any member's type.
    pub is_transparent: bool,
    /// Whether a member at any depth is `const`, so that the whole cannot be assigned.
    pub has_const_member: bool,
    /// The strictest alignment among its members. A bit-field counts with its declared type, even where it is packed
    /// or has no width.
    pub member_align: u32,
    members: core::ops::Range<usize>,
}

/// A member of a structure or union. Bit-fields of no width leave none.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// `None` for an anonymous record and for a bit-field that only pads.
    pub name: Option<Name>,
    /// Where it was declared.
    pub position: Position,
    /// As declared.
    pub ty: Type,
    /// How that was written.
    pub spelling: Spelling,
    /// What `_Alignof` gives for the member, which packing may have lowered.
    pub align: u32,
    /// In bytes from the start of the record: of the member, or of a bit-field's unit.
    pub offset: u64,
    /// Where in its unit a bit-field lies.
    pub bit_field: Option<BitField>,
}

/// The bits of a bit-field, within a unit that is read as one integer in the target's byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitField {
    /// The unit's size, from 1 to 16. It is no power of two where that would touch another object.
    pub unit_bytes: u8,
    /// How many less significant bits of the unit are not the field's.
    pub shift: u8,
    /// How many bits the field has.
    pub width: u8,
    /// Whether an aligned unit of the declared type holds the field and touches no other object.
    fits_declared_type: bool,
}

impl BitField {
    /// How many bits of the unit come before the field in memory.
    pub fn start(self, order: ByteOrder) -> u32 {
        match order {
            ByteOrder::Little => self.shift.into(),
            ByteOrder::Big => 8 * u32::from(self.unit_bytes) - u32::from(self.shift) - u32::from(self.width),
        }
    }
}

/// A member as written.
#[derive(Clone, Copy, Debug)]
pub struct MemberDeclaration {
    /// Its name.
    pub name: Option<Name>,
    /// Where it is.
    pub position: Position,
    /// Its type.
    pub ty: Type,
    /// How that was written.
    pub spelling: Spelling,
    /// Its width, if it is a bit-field.
    pub width: Option<u8>,
    /// What `aligned` or `_Alignas` asks for.
    pub align: Option<u32>,
    /// Whether it has the `packed` attribute.
    pub is_packed: bool,
}

/// What governs the layout of a whole record.
#[derive(Clone, Copy, Debug, Default)]
pub struct RecordRules {
    /// Whether it has the `packed` attribute.
    pub is_packed: bool,
    /// What its `aligned` attribute asks for.
    pub align: Option<u32>,
    /// The limit that `#pragma pack` puts on its members' alignment.
    pub pack: Option<u32>,
    /// The order of bytes that `scalar_storage_order` gives its scalars.
    pub byte_order: Option<ByteOrder>,
    /// Whether its bit-fields follow Microsoft's rules.
    pub is_microsoft: bool,
}

/// The bits that a member takes, counted in memory order from the start of its record.
#[derive(Clone, Copy)]
struct Placement {
    start: u128,
    end: u128,
    align: u32,
}

fn round_up_to_bytes(bits: u128, align: u32) -> u128 {
    let mask = u128::from(align) * 8 - 1;
    (bits + mask) & !mask
}

impl Types {
    /// A new, incomplete structure or union.
    pub fn declare_record(&mut self, tag: Option<Name>, position: Position, is_union: bool) -> Type {
        let record = Record {
            tag,
            position,
            is_union,
            is_transparent: false,
            has_const_member: false,
            member_align: 1,
            members: 0..0,
        };
        let kind = TypeKind::Record(self.records.push(record));
        self.add(kind, 0, 1, Class::RECORD, 0)
    }

    /// Every structure, union and enumeration, in the order in which they were first named.
    pub fn tagged(&self) -> impl Iterator<Item = Type> {
        let all = (0..self.entries.len() as u32).map(Type::at).filter(|ty| self.plain(*ty) == *ty);
        all.filter(|ty| matches!(self.kind(*ty), TypeKind::Record(_) | TypeKind::Enumeration(_)))
    }

    /// The record that a type is.
    #[inline]
    pub fn as_record(&self, ty: Type) -> Option<RecordId> {
        if let TypeKind::Record(id) = self.kind(ty) { Some(id) } else { None }
    }

    /// A record's details.
    #[inline]
    pub fn record(&self, id: RecordId) -> &Record {
        &self.records[id]
    }

    /// Applies the `transparent_union` attribute.
    pub fn make_transparent(&mut self, id: RecordId) {
        self.records[id].is_transparent = true;
    }

    /// A member's details.
    #[inline]
    pub fn member(&self, id: MemberId) -> &Member {
        &self.members[id]
    }

    /// A record's members, in order.
    pub fn members(&self, id: RecordId) -> &[Member] {
        &self.members.as_values_slice()[self.records[id].members.clone()]
    }

    /// Which of its record's [`Self::members`] a member is.
    pub fn member_index(&self, record: RecordId, member: MemberId) -> usize {
        member.index() - self.records[record].members.start
    }

    /// Whether nothing follows a member in its record, so that an array there may stand for a longer one.
    pub fn is_at_end(&self, record: RecordId, member: MemberId) -> bool {
        self.records[record].is_union || member.index() + 1 == self.records[record].members.end
    }

    /// The member of that name, or else the anonymous member that holds it.
    #[inline]
    pub fn find_member(&self, record: RecordId, name: Name) -> Option<MemberId> {
        self.members_by_name.get(&(record, name)).copied()
    }

    /// Lays out a record. Gives each member whose name was already taken, with the one that took it.
    pub fn complete_record(
        &mut self,
        ty: Type,
        position: Position,
        declarations: &[MemberDeclaration],
        rules: RecordRules,
    ) -> Vec<(Member, Member)> {
        let mut duplicates = Vec::new();
        let Some(id) = self.as_record(ty) else { return duplicates };
        let is_union = self.records[id].is_union;
        let (mut end, mut align, mut depth) = (0, rules.align.unwrap_or(1), 0);
        let mut placements = Vec::with_capacity(declarations.len());
        let mut open_unit = None;
        for declaration in declarations {
            let next = if is_union { 0 } else { end };
            let placement = match rules.is_microsoft {
                true => self.place_as_microsoft(declaration, next, rules, &mut open_unit),
                false => self.place(declaration, next, rules),
            };
            open_unit = open_unit.filter(|_| !is_union);
            end = open_unit.map_or(end, |unit| unit.end);
            if declaration.name.is_some()
                || rules.is_microsoft
                || declaration.width.is_none()
                || self.model.unnamed_bit_fields_align
            {
                align = align.max(placement.align);
            }
            end = placement.end.max(end);
            if !self.is(declaration.ty, Class::POINTER) {
                depth = depth.max(self.depth(declaration.ty));
            }
            placements.push(placement);
        }
        let size = u64::try_from(round_up_to_bytes(end, align) / 8).unwrap_or(u64::MAX);

        let first = self.members.len();
        let mut run = 0..0;
        for (index, (declaration, &placement)) in declarations.iter().zip(&placements).enumerate() {
            let &MemberDeclaration { name, position, ty, spelling, width, .. } = declaration;
            let is_reversed = rules.byte_order.is_some_and(|order| order != self.model.byte_order)
                && (width.is_some() || self.has_byte_order(ty));
            let ty = if is_reversed { ty.with(Qualifiers::REVERSED) } else { ty };
            let (offset, bit_field) = match width {
                None => ((placement.start / 8) as u64, None),
                Some(0) => continue,
                Some(_) if is_union => self.choose_unit(ty, placement, 0..size),
                Some(_) => {
                    let is_bit_field =
                        |member: &&MemberDeclaration| member.width.is_some_and(|width| width > 0);
                    if !run.contains(&index) {
                        run = index..index + declarations[index..].iter().take_while(is_bit_field).count();
                    }
                    let limit = placements.get(run.end).map_or(size, |next| (next.start / 8) as u64);
                    self.choose_unit(ty, placement, (placements[run.start].start / 8) as u64..limit)
                }
            };
            let member = self.members.push(Member {
                name,
                position,
                ty,
                spelling,
                align: placement.align,
                offset,
                bit_field,
            });
            self.index_names(id, member, &mut duplicates);
        }
        let has_const_member = declarations.iter().any(|member| self.holds_const(member.ty));
        let aligns = declarations.iter().zip(&placements).map(|(member, placement)| match member.width {
            Some(_) => placement.align.max(self.align_of(member.ty)),
            None => placement.align,
        });
        let member_align = aligns.max().unwrap_or(1);
        let record = &mut self.records[id];
        (record.members, record.position) = (first..self.members.len(), position);
        (record.has_const_member, record.member_align) = (has_const_member, member_align);
        self.entries[ty.index()].depth = depth.saturating_add(1);
        self.complete(ty, size, align, Class::RECORD | Class::COMPLETE);
        duplicates
    }

    /// Whether `scalar_storage_order` reaches a member: a number of several bytes, or an array of those.
    fn has_byte_order(&self, ty: Type) -> bool {
        let ty = self.innermost_element(ty);
        let ty = if self.is(ty, Class::COMPLEX) { self.element(ty) } else { ty };
        self.is(ty, Class::REAL) && self.size_of(ty) > 1
    }

    /// Whether any part of an object of this type is `const`.
    #[inline]
    pub fn holds_const(&self, ty: Type) -> bool {
        let ty = self.innermost_element(ty);
        ty.is_const() || self.as_record(ty).is_some_and(|id| self.records[id].has_const_member)
    }

    /// Places a member at or after the bit `next`.
    fn place(&self, member: &MemberDeclaration, next: u128, rules: RecordRules) -> Placement {
        // Where nothing needs alignment, bit-fields have no units to stay within.
        let has_units = self.model.biggest_alignment > 1;
        let type_bits = u128::from(self.size_of(member.ty)) * 8;
        let type_align = if has_units || member.width.is_none() { self.align_of(member.ty) } else { 1 };
        let as_integer = self.alignment_as_integer(member, next, rules);
        let limited = |align: u32| align.min(rules.pack.unwrap_or(align));
        let is_packed = member.is_packed || rules.is_packed;
        let natural =
            if is_packed && (member.width.is_none() || rules.pack.is_none()) { 1 } else { type_align };
        let align = limited(natural.max(member.align.max(as_integer).unwrap_or(1)));
        match member.width.map(u128::from) {
            None => {
                let start = round_up_to_bytes(next, align);
                Placement { start, end: start + type_bits, align }
            }
            // No kind of packing reaches a bit-field of no width.
            Some(0) => {
                let align = type_align.max(member.align.unwrap_or(1));
                let start = round_up_to_bytes(next, align);
                Placement { start, end: start, align }
            }
            Some(width) => {
                let mut start = member.align.map_or(next, |asked| round_up_to_bytes(next, limited(asked)));
                let unit = u128::from(type_align) * 8;
                let straddles = (start % unit + width).div_ceil(unit) > type_bits / unit;
                if straddles && has_units && as_integer.is_none() && !is_packed && rules.pack.is_none() {
                    start = round_up_to_bytes(start, type_align);
                }
                Placement { start, end: start + width, align }
            }
        }
    }

    /// GCC lays out a bit-field as the integer of its width, if the bit `next` is aligned for that. This shows only
    /// where `aligned` has changed the declared type.
    fn alignment_as_integer(
        &self,
        member: &MemberDeclaration,
        next: u128,
        rules: RecordRules,
    ) -> Option<u32> {
        let width = member.width.filter(|_| {
            !member.is_packed && !rules.is_packed && self.plain(member.ty) != member.ty.unqualified()
        })?;
        let integer = self.integer_of_size((width / 8).into(), false)?;
        let align = self.align_of(integer);
        (self.bits_of(integer) == width.into() && next == round_up_to_bytes(next, align)).then_some(align)
    }

    /// Picks the unit of a bit-field from the bytes of its run, which no other object shares.
    fn choose_unit(&self, ty: Type, field: Placement, run: core::ops::Range<u64>) -> (u64, Option<BitField>) {
        let (first, end) = ((field.start / 8) as u64, field.end.div_ceil(8) as u64);
        let aligned = |size: u64| {
            let start = first / size * size;
            (start >= run.start && (end..=run.end).contains(&start.saturating_add(size)))
                .then_some((start, size))
        };
        let fits_declared_type = !self.is(ty, Class::WIDE) && aligned(self.size_of(ty).max(1)).is_some();
        let unit = [1, 2, 4, 8, 16].into_iter().find_map(aligned);
        let (offset, size) = unit.unwrap_or((first, end.wrapping_sub(first)));
        let (before, width) =
            ((field.start as u64).wrapping_sub(offset.wrapping_mul(8)), (field.end - field.start) as u64);
        let shift = match self.byte_order(ty) {
            ByteOrder::Little => before,
            ByteOrder::Big => size * 8 - before - width,
        };
        let (unit_bytes, shift, width) = (size as u8, shift as u8, width as u8);
        let field = Some(BitField { unit_bytes, shift, width, fits_declared_type });
        self.unit_for_access(ty, offset, field)
    }

    /// The offset and the unit by which a member is accessed as `ty`. Device registers care about the width
    /// of an access, so a bit-field keeps its declared one if it or its record is `volatile`.
    #[inline]
    pub fn unit_for_access(&self, ty: Type, offset: u64, field: Option<BitField>) -> (u64, Option<BitField>) {
        let Some(narrow) = field.filter(|field| field.fits_declared_type && ty.is_volatile()) else {
            return (offset, field);
        };
        let size = self.size_of(ty).max(1);
        let below = match self.byte_order(ty) {
            ByteOrder::Little => offset % size,
            ByteOrder::Big => size - offset % size - u64::from(narrow.unit_bytes),
        };
        let shift = narrow.shift + 8 * below as u8;
        (offset - offset % size, Some(BitField { unit_bytes: size as u8, shift, ..narrow }))
    }

    /// Makes a member, or everything inside an anonymous one, findable by name.
    fn index_names(&mut self, record: RecordId, outer: MemberId, duplicates: &mut Vec<(Member, Member)>) {
        let mut pending = smallvec::SmallVec::<[MemberId; 4]>::from_slice(&[outer]);
        while let Some(id) = pending.pop() {
            let member = self.members[id];
            if let Some(name) = member.name {
                let earlier = *self.members_by_name.entry((record, name)).or_insert(outer);
                if earlier != outer {
                    duplicates.push((member, self.members[earlier]));
                }
            } else if let Some(inner) = self.as_record(member.ty) {
                pending.extend(self.records[inner].members.clone().rev().map(MemberId::new));
            }
        }
    }
}
