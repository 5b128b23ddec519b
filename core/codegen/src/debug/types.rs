//! An entry for each type of the source program.

use embcc_ir::{Encoding, Qualifier, SourceMember, SourceType, SourceTypeData};
use gimli::constants::*;
use gimli::write::{AttributeValue, UnitEntryId};

use super::entries::Entries;

impl Entries<'_> {
    /// Types refer to each other in any order, so all get their entries before any is filled in.
    pub(super) fn add_types(&mut self) {
        let types = &self.module.source.types;
        for data in types.values() {
            let entry = self.unit.add(self.unit.root(), tag_of(data));
            self.types.push(entry);
        }
        types.iter().for_each(|(id, data)| self.fill_type(self.types[id], data));
    }

    fn fill_type(&mut self, entry: UnitEntryId, data: &SourceTypeData) {
        match *data {
            SourceTypeData::Base(name, encoding, size) => {
                self.set_name(entry, Some(name));
                self.set(entry, DW_AT_encoding, AttributeValue::Encoding(encoding_of(encoding, size)));
                self.set_number(entry, DW_AT_byte_size, size);
            }
            SourceTypeData::Pointer(pointee) => {
                self.set_type(entry, pointee);
                self.set_number(entry, DW_AT_byte_size, self.module.pointer.bytes().into());
            }
            SourceTypeData::Qualified(_, ty) => self.set_type(entry, ty),
            SourceTypeData::Alias(name, ty) => {
                self.set_name(entry, Some(name));
                self.set_type(entry, ty);
            }
            SourceTypeData::Array(element, length) => {
                self.set_type(entry, element);
                let range = self.unit.add(entry, DW_TAG_subrange_type);
                length.into_iter().for_each(|length| self.set_number(range, DW_AT_count, length));
            }
            SourceTypeData::Record { name, size, ref members, .. } => {
                self.set_name(entry, name);
                match size {
                    Some(size) => self.set_number(entry, DW_AT_byte_size, size),
                    None => self.set_flag(entry, DW_AT_declaration, true),
                }
                members.iter().for_each(|member| self.add_member(entry, member));
            }
            SourceTypeData::Enumeration { name, underlying, size, ref values } => {
                self.set_name(entry, name);
                self.set_type(entry, underlying);
                self.set_number(entry, DW_AT_byte_size, size);
                for &(name, value) in values {
                    let constant = self.unit.add(entry, DW_TAG_enumerator);
                    self.set_name(constant, Some(name));
                    let value = u64::try_from(value)
                        .map_or(AttributeValue::Sdata(value as i64), AttributeValue::Udata);
                    self.set(constant, DW_AT_const_value, value);
                }
            }
            SourceTypeData::Function { result, ref parameters, is_variadic } => {
                self.set_type(entry, result);
                self.set_flag(entry, DW_AT_prototyped, parameters.is_some());
                for ty in parameters.iter().flatten() {
                    let parameter = self.unit.add(entry, DW_TAG_formal_parameter);
                    self.set_type(parameter, *ty);
                }
                if is_variadic {
                    self.unit.add(entry, DW_TAG_unspecified_parameters);
                }
            }
        }
    }

    fn add_member(&mut self, record: UnitEntryId, member: &SourceMember) {
        let entry = self.unit.add(record, DW_TAG_member);
        self.set_name(entry, member.name);
        self.set_type(entry, member.ty);
        match member.bit_width {
            Some(width) => {
                self.set_number(entry, DW_AT_bit_size, width.into());
                self.set_number(entry, DW_AT_data_bit_offset, member.bit_offset as u64);
            }
            None => self.set_number(entry, DW_AT_data_member_location, (member.bit_offset / 8) as u64),
        }
    }

    pub(super) fn set_type(&mut self, entry: UnitEntryId, ty: Option<SourceType>) {
        ty.into_iter().for_each(|ty| self.set(entry, DW_AT_type, AttributeValue::UnitRef(self.types[ty])));
    }
}

fn tag_of(data: &SourceTypeData) -> DwTag {
    match data {
        SourceTypeData::Base(..) => DW_TAG_base_type,
        SourceTypeData::Pointer(_) => DW_TAG_pointer_type,
        SourceTypeData::Qualified(Qualifier::Const, _) => DW_TAG_const_type,
        SourceTypeData::Qualified(Qualifier::Volatile, _) => DW_TAG_volatile_type,
        SourceTypeData::Qualified(Qualifier::Restrict, _) => DW_TAG_restrict_type,
        SourceTypeData::Qualified(Qualifier::Atomic, _) => DW_TAG_atomic_type,
        SourceTypeData::Alias(..) => DW_TAG_typedef,
        SourceTypeData::Array(..) => DW_TAG_array_type,
        SourceTypeData::Record { is_union: true, .. } => DW_TAG_union_type,
        SourceTypeData::Record { .. } => DW_TAG_structure_type,
        SourceTypeData::Enumeration { .. } => DW_TAG_enumeration_type,
        SourceTypeData::Function { .. } => DW_TAG_subroutine_type,
    }
}

fn encoding_of(encoding: Encoding, size: u64) -> DwAte {
    match (encoding, size) {
        (Encoding::Boolean, _) => DW_ATE_boolean,
        (Encoding::Signed, 1) => DW_ATE_signed_char,
        (Encoding::Signed, _) => DW_ATE_signed,
        (Encoding::Unsigned, 1) => DW_ATE_unsigned_char,
        (Encoding::Unsigned, _) => DW_ATE_unsigned,
        (Encoding::Float, _) => DW_ATE_float,
        (Encoding::Complex, _) => DW_ATE_complex_float,
    }
}
