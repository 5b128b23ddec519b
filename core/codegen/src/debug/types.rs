//! An entry for each type of the source program.

use cranelift_entity::EntityRef;
use embcc_asm::{Draft, Entry};
use embcc_base::HashMap;
use embcc_ir::{Encoding, Qualifier, SourceMember, SourceType, SourceTypeData};
use gimli::constants::*;

use super::Described;
use super::entries::Writer;
use super::locations::push_number;

/// For each array of variable length whose size stays in memory, the expression that fetches that.
type Sizes = HashMap<SourceType, Draft>;

impl<'a> Writer<'a> {
    pub(super) fn add_types(&mut self, functions: &[Described]) {
        let (types, mut sizes) = (&self.module.source.types, Sizes::default());
        for function in functions {
            for (variable, data) in function.declared.variables.iter().filter(|(_, data)| !data.is_noted) {
                let (Some(array), Some((storage, _))) = (data.measures, function.declared.storage[variable])
                else {
                    continue;
                };
                let mut size = Draft::new(self.entries.stream);
                if self.push_address(&mut size, function, storage).is_some() {
                    size.bytes(&[DW_OP_deref_size.0, self.module.pointer.bytes() as u8]);
                    sizes.insert(array, size);
                }
            }
        }
        let first = self.entries.reserve(types.len());
        self.types = types.keys().map(|id| Entry::new(first.index() + id.index())).collect();
        for (id, data) in types {
            self.entries.begin(tag_of(data), Some(self.types[id]));
            if self.add_type(id, data, &sizes) {
                self.entries.end_children();
            }
        }
    }

    /// Completes the open entry, adds its children, and says whether it has any.
    fn add_type(&mut self, id: SourceType, data: &SourceTypeData, sizes: &Sizes) -> bool {
        let has_children = match *data {
            SourceTypeData::Base(name, encoding, size) => {
                self.set_name(Some(name));
                self.entries.unsigned(DW_AT_encoding, encoding_of(encoding, size).0.into());
                self.entries.unsigned(DW_AT_byte_size, size);
                false
            }
            SourceTypeData::Pointer(pointee) => {
                self.set_type(pointee);
                self.entries.unsigned(DW_AT_byte_size, self.module.pointer.bytes().into());
                false
            }
            SourceTypeData::Qualified(_, ty) | SourceTypeData::Alias(_, ty) => {
                self.set_name(if let SourceTypeData::Alias(name, _) = *data { Some(name) } else { None });
                self.set_type(ty);
                false
            }
            SourceTypeData::Array(element, _) | SourceTypeData::Vector(element, _) => {
                self.set_type(element);
                self.entries.flag(DW_AT_GNU_vector, matches!(data, SourceTypeData::Vector(..)));
                true
            }
            SourceTypeData::Record { name, size, ref members, .. } => {
                self.set_name(name);
                size.into_iter().for_each(|size| self.entries.unsigned(DW_AT_byte_size, size));
                self.entries.flag(DW_AT_declaration, size.is_none());
                !members.is_empty()
            }
            SourceTypeData::Enumeration { name, underlying, size, ref values } => {
                self.set_name(name);
                self.set_type(underlying);
                self.entries.unsigned(DW_AT_byte_size, size);
                !values.is_empty()
            }
            SourceTypeData::Function { result, ref parameters, is_variadic } => {
                self.set_type(result);
                self.entries.flag(DW_AT_prototyped, parameters.is_some());
                is_variadic || parameters.as_ref().is_some_and(|parameters| !parameters.is_empty())
            }
        };
        self.entries.end(has_children);
        self.add_children(id, data, sizes);
        has_children
    }

    fn add_children(&mut self, id: SourceType, data: &SourceTypeData, sizes: &Sizes) {
        match *data {
            SourceTypeData::Array(_, Some(count)) | SourceTypeData::Vector(_, count) => {
                self.add_leaf(DW_TAG_subrange_type, |writer| writer.entries.unsigned(DW_AT_count, count))
            }
            SourceTypeData::Array(element, None) => {
                let count = sizes.get(&id).cloned().and_then(|mut count| {
                    self.push_size(&mut count, element, sizes)?;
                    count.bytes(&[DW_OP_div.0]);
                    Some(count)
                });
                self.add_leaf(DW_TAG_subrange_type, |writer| {
                    count.iter().for_each(|count| writer.entries.expression(DW_AT_count, count))
                });
            }
            SourceTypeData::Record { ref members, .. } => members
                .iter()
                .for_each(|member| self.add_leaf(DW_TAG_member, |writer| writer.describe_member(member))),
            SourceTypeData::Enumeration { ref values, .. } => values.iter().for_each(|&(name, value)| {
                self.add_leaf(DW_TAG_enumerator, |writer| {
                    writer.set_name(Some(name));
                    match u64::try_from(value) {
                        Ok(value) => writer.entries.unsigned(DW_AT_const_value, value),
                        Err(_) => writer.entries.signed(DW_AT_const_value, value as i64),
                    }
                })
            }),
            SourceTypeData::Function { ref parameters, is_variadic, .. } => {
                let parameters = parameters.iter().flatten().map(|ty| (DW_TAG_formal_parameter, *ty));
                for (tag, ty) in
                    parameters.chain(is_variadic.then_some((DW_TAG_unspecified_parameters, None)))
                {
                    self.add_leaf(tag, |writer| writer.set_type(ty));
                }
            }
            _ => {}
        }
    }

    fn add_leaf(&mut self, tag: DwTag, describe: impl FnOnce(&mut Self)) {
        self.entries.begin(tag, None);
        describe(self);
        self.entries.end(false);
    }

    fn describe_member(&mut self, member: &SourceMember) {
        self.set_name(member.name);
        self.set_type(member.ty);
        match member.bit_width {
            Some(width) => {
                self.entries.unsigned(DW_AT_bit_size, width.into());
                self.entries.unsigned(DW_AT_data_bit_offset, member.bit_offset as u64);
            }
            None => self.entries.unsigned(DW_AT_data_member_location, (member.bit_offset / 8) as u64),
        }
    }

    pub(super) fn set_type(&mut self, ty: Option<SourceType>) {
        if let Some(entry) = ty.and_then(|ty| self.types.get(ty)) {
            self.entries.reference(DW_AT_type, *entry);
        }
    }

    /// A type, and those that it is derived from.
    fn derivation(
        &self,
        ty: Option<SourceType>,
    ) -> impl Iterator<Item = (SourceType, &'a SourceTypeData)> + use<'a> {
        use SourceTypeData::*;
        let types = &self.module.source.types;
        let inner = |ty: &SourceType| match types[*ty] {
            Pointer(inner) | Qualified(_, inner) | Alias(_, inner) | Array(inner, _) | Vector(inner, _) => {
                inner
            }
            _ => None,
        };
        core::iter::successors(ty, inner).map(|ty| (ty, &types[ty]))
    }

    /// A type without its names and qualifiers.
    pub(super) fn behind_names(&self, ty: Option<SourceType>) -> Option<&'a SourceTypeData> {
        let mut all = self.derivation(ty).map(|(_, data)| data);
        all.find(|data| !matches!(data, SourceTypeData::Alias(..) | SourceTypeData::Qualified(..)))
    }

    /// Adds the size of a type, unless that is 0 or unknown.
    fn push_size(&self, out: &mut Draft, ty: Option<SourceType>, sizes: &Sizes) -> Option<()> {
        let mut factor = 1_u64;
        let size = self.derivation(ty).find_map(|(id, data)| match *data {
            SourceTypeData::Array(_, Some(count)) | SourceTypeData::Vector(_, count) => {
                factor = factor.saturating_mul(count);
                None
            }
            SourceTypeData::Array(_, None) => Some(Err(sizes.get(&id))),
            SourceTypeData::Base(.., size) | SourceTypeData::Enumeration { size, .. } => Some(Ok(size)),
            SourceTypeData::Record { size, .. } => Some(Ok(size.unwrap_or(0))),
            SourceTypeData::Pointer(_) => Some(Ok(self.module.pointer.bytes().into())),
            _ => None,
        })?;
        match size {
            Ok(size) => push_number(out, Some(size as i64).filter(|size| *size > 0)?),
            Err(expression) => out.append(expression?),
        }
        push_number(out, Some(factor as i64).filter(|factor| *factor > 0)?);
        out.bytes(&[DW_OP_mul.0]);
        Some(())
    }

    /// False if a debugger would step through a variable of this type by the size of an array that it cannot know.
    pub(super) fn can_index(&self, function: &Described, ty: Option<SourceType>) -> bool {
        let declared = &function.declared;
        let mut unsized_arrays =
            self.derivation(ty).skip(1).filter(|(_, data)| matches!(data, SourceTypeData::Array(_, None)));
        unsized_arrays.all(|(array, _)| {
            let mut sizes =
                declared.variables.iter().filter(|(_, data)| data.measures == Some(array)).peekable();
            sizes.peek().is_none()
                || sizes.any(|(size, data)| !data.is_noted && declared.storage[size].is_some())
        })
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
        SourceTypeData::Array(..) | SourceTypeData::Vector(..) => DW_TAG_array_type,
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
