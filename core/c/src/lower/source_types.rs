//! Describes C's types and names for a debugger.
//!
//! A type gets its id when it is first asked for, and its description at the end of the unit. By then every
//! record is as complete as it will be, and a queue takes the place of recursion.

use alloc::vec::Vec;

use cranelift_entity::EntityRef;
use embcc_base::{ByteOrder, HashMap, Interner, Name};
use embcc_ir::{
    Encoding, Module, Qualifier, SourceMember, SourceSymbol, SourceType, SourceTypeData, SymbolId,
};

use crate::types::{Class, Length, Member, Qualifiers, Type, TypeKind, Types};
use crate::unit::{Global, Unit};

const QUALIFIERS: [(Qualifiers, Qualifier); 4] = [
    (Qualifiers::CONST, Qualifier::Const),
    (Qualifiers::VOLATILE, Qualifier::Volatile),
    (Qualifiers::RESTRICT, Qualifier::Restrict),
    (Qualifiers::ATOMIC, Qualifier::Atomic),
];

#[derive(Default)]
pub(super) struct SourceTypes {
    ids: HashMap<Type, SourceType>,
    /// In the order of their ids.
    asked: Vec<Type>,
    /// The function in which each static local is declared.
    pub owners: HashMap<SymbolId, SymbolId>,
}

/// Carries names from the unit's interner into the module's.
struct Names<'a> {
    from: &'a Interner,
    to: &'a mut Interner,
}

impl Names<'_> {
    fn carry(&mut self, name: Name) -> Name {
        self.to.intern(self.from.bytes(name))
    }
}

impl SourceTypes {
    pub fn id(&mut self, types: &Types, ty: Type) -> Option<SourceType> {
        let ty = types.plain(ty).with(ty.qualifiers() - Qualifiers::REVERSED);
        (ty != Type::VOID).then(|| {
            *self.ids.entry(ty).or_insert_with(|| {
                self.asked.push(ty);
                SourceType::new(self.asked.len() - 1)
            })
        })
    }

    /// Describes the defined `globals`, every type asked for, and the `typedef` names of those types.
    pub fn finish<'unit>(
        mut self,
        globals: impl Iterator<Item = (SymbolId, &'unit Global)>,
        unit: &Unit,
        names: &Interner,
        module: &mut Module,
    ) {
        let (types, source) = (&unit.types, &mut module.source);
        let mut names = Names { from: names, to: &mut module.names };
        for (symbol, global) in globals {
            let Some(name) = global.name.map(|name| names.carry(name)) else { continue };
            let (ty, owner) = (self.id(types, global.ty), self.owners.get(&symbol).copied());
            source.symbols.push(SourceSymbol { symbol, name, ty, owner });
        }
        while let Some(&ty) = self.asked.get(source.types.len()) {
            source.types.push(self.describe(types, ty, &mut names));
        }
        for &(name, ty) in &unit.typedefs {
            if let Some(id) = self.ids.get(&ty) {
                source.types.push(SourceTypeData::Alias(names.carry(name), Some(*id)));
            }
        }
    }

    fn describe(&mut self, types: &Types, ty: Type, names: &mut Names<'_>) -> SourceTypeData {
        if let Some((flag, qualifier)) =
            QUALIFIERS.into_iter().find(|(flag, _)| ty.qualifiers().contains(*flag))
        {
            return SourceTypeData::Qualified(
                qualifier,
                self.id(types, ty.unqualified().with(ty.qualifiers() - flag)),
            );
        }
        let size = types.is_complete(ty).then(|| types.size_of(ty));
        let encoding = match types.kind(ty) {
            TypeKind::Pointer(pointee) => return SourceTypeData::Pointer(self.id(types, pointee)),
            TypeKind::Vector(element, count) => {
                return SourceTypeData::Array(self.id(types, element), Some(count.into()));
            }
            TypeKind::Array(element, length) => {
                let length = if let Length::Fixed(length) = length { Some(length) } else { None };
                return SourceTypeData::Array(self.id(types, element), length);
            }
            TypeKind::Function(signature) => {
                let signature = &types[signature];
                let parameters =
                    signature.parameters.iter().map(|parameter| self.id(types, *parameter)).collect();
                let (parameters, is_variadic) =
                    (signature.has_prototype.then_some(parameters), signature.is_variadic);
                return SourceTypeData::Function {
                    result: self.id(types, signature.result),
                    parameters,
                    is_variadic,
                };
            }
            TypeKind::Record(id) => {
                let named = types
                    .members(id)
                    .iter()
                    .filter(|member| member.name.is_some() || member.bit_field.is_none());
                let members = named.map(|member| self.member(types, member, names)).collect();
                let (name, is_union) =
                    (types.record(id).tag.map(|tag| names.carry(tag)), types.record(id).is_union);
                return SourceTypeData::Record { name, is_union, size, members };
            }
            TypeKind::Enumeration(id) => {
                let enumeration = types.enumeration(id);
                return SourceTypeData::Enumeration {
                    name: enumeration.tag.map(|tag| names.carry(tag)),
                    underlying: enumeration.underlying.and_then(|underlying| self.id(types, underlying)),
                    size: size.unwrap_or(0),
                    values: enumeration
                        .values
                        .iter()
                        .map(|&(name, value)| (names.carry(name), value))
                        .collect(),
                };
            }
            TypeKind::Bool => Encoding::Boolean,
            TypeKind::Float(_) => Encoding::Float,
            TypeKind::Complex(_) => Encoding::Complex,
            _ if types.is(ty, Class::SIGNED) => Encoding::Signed,
            _ => Encoding::Unsigned,
        };
        SourceTypeData::Base(
            names.to.intern(types.display(ty, names.from).as_bytes()),
            encoding,
            size.unwrap_or(0),
        )
    }

    fn member(&mut self, types: &Types, member: &Member, names: &mut Names<'_>) -> SourceMember {
        let within_unit = member.bit_field.map_or(0, |field| match types.model.byte_order {
            ByteOrder::Little => u32::from(field.shift),
            ByteOrder::Big => {
                8 * u32::from(field.unit_bytes) - u32::from(field.shift) - u32::from(field.width)
            }
        });
        SourceMember {
            name: member.name.map(|name| names.carry(name)),
            ty: self.id(types, member.ty),
            bit_offset: 8 * u128::from(member.offset) + u128::from(within_unit),
            bit_width: member.bit_field.map(|field| field.width),
        }
    }
}
