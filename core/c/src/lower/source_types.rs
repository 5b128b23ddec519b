//! Describes C's types and names for a debugger.
//!
//! A type gets its id when it is first asked for, and its description at the end of the unit. By then every
//! record is as complete as it will be, and a queue takes the place of recursion.

use alloc::vec::Vec;

use cranelift_entity::EntityRef;
use embcc_base::{HashMap, Interner, Name};
use embcc_ir::{
    Encoding, Module, Qualifier, SourceMember, SourceSymbol, SourceType, SourceTypeData, SourceUnit, SymbolId,
};

use crate::tree::LocalId;
use crate::types::{Class, Length, Member, Qualifiers, Type, TypeKind, Types};
use crate::unit::{Global, Spelling, Typedef, TypedefId, Unit};

const QUALIFIERS: [(Qualifiers, Qualifier); 4] = [
    (Qualifiers::CONST, Qualifier::Const),
    (Qualifiers::VOLATILE, Qualifier::Volatile),
    (Qualifiers::RESTRICT, Qualifier::Restrict),
    (Qualifiers::ATOMIC, Qualifier::Atomic),
];

/// What tells apart the descriptions of one type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variant {
    Plain,
    /// It is this name's type, or is derived from that.
    Typedef(TypedefId),
    /// It has lengths that this function works out.
    Within(SymbolId),
}

#[derive(Default)]
pub(super) struct SourceTypes {
    ids: HashMap<(Type, Variant), SourceType>,
    /// In the order of their ids.
    asked: Vec<(Type, Variant)>,
    /// The function in which each static local is declared.
    pub owners: HashMap<SymbolId, SymbolId>,
    /// The arrays of variable length in the function being lowered, each with the local that holds its size.
    pub variable_arrays: Vec<(SourceType, LocalId)>,
}

/// A type, and then those that a declarator derives it from.
fn derivation(types: &Types, ty: Type) -> impl Iterator<Item = Type> {
    core::iter::successors(Some(ty), |ty| match types.kind(*ty) {
        TypeKind::Pointer(inner) | TypeKind::Array(inner, _) => Some(inner),
        TypeKind::Function(signature) => Some(types[signature].result),
        _ => None,
    })
}

/// Whether `ty` is what a name stands for, but for further qualifiers.
fn is_named_by(types: &Types, ty: Type, typedef: Typedef) -> bool {
    types.plain(ty) == types.plain(typedef.ty) && ty.qualifiers().contains(typedef.ty.qualifiers())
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
    fn id(&mut self, unit: &Unit, ty: Type, variant: Variant) -> Option<SourceType> {
        let types = &unit.types;
        let ty = types.plain(ty).with(ty.qualifiers() - Qualifiers::REVERSED - Qualifiers::FLASH);
        let applies = match variant {
            Variant::Typedef(typedef) => {
                derivation(types, ty).any(|inner| is_named_by(types, inner, unit.typedefs[typedef]))
            }
            _ => types.is(ty, Class::VARIABLY_MODIFIED),
        };
        let key = (ty, if applies { variant } else { Variant::Plain });
        (key != (Type::VOID, Variant::Plain)).then(|| {
            *self.ids.entry(key).or_insert_with(|| {
                self.asked.push(key);
                SourceType::new(self.asked.len() - 1)
            })
        })
    }

    /// A type as it is spelt in a declaration.
    fn of_declared(&mut self, unit: &Unit, ty: Type, spelling: Spelling) -> Option<SourceType> {
        self.id(unit, ty, spelling.expand().map_or(Variant::Plain, Variant::Typedef))
    }

    /// The same for a local of `function`.
    pub fn of_local(
        &mut self,
        unit: &Unit,
        ty: Type,
        spelling: Spelling,
        function: SymbolId,
    ) -> Option<SourceType> {
        let (types, variant) = (&unit.types, Variant::Within(function));
        if !types.is(ty, Class::VARIABLY_MODIFIED) {
            return self.of_declared(unit, ty, spelling);
        }
        for inner in derivation(types, ty) {
            if let TypeKind::Array(_, Length::Variable(size)) = types.kind(inner) {
                let array = self.id(unit, inner.unqualified(), variant);
                self.variable_arrays.extend(array.map(|array| (array, size)));
            }
        }
        self.id(unit, ty, variant)
    }

    /// Describes the defined `globals`, every type asked for, and the `typedef` names of those types.
    pub fn finish<'unit>(
        mut self,
        globals: impl Iterator<Item = (SymbolId, &'unit Global)>,
        unit: &Unit,
        names: &Interner,
        module: &mut Module,
    ) {
        let source = &mut module.source;
        let mut names = Names { from: names, to: &mut module.names };
        for (symbol, global) in globals {
            let Some(name) = global.name.map(|name| names.carry(name)) else { continue };
            let (ty, owner) =
                (self.of_declared(unit, global.ty, global.spelling), self.owners.get(&symbol).copied());
            source.symbols.push(SourceSymbol { symbol, name, ty, owner, is_stale: false });
        }
        self.describe_asked(unit, &mut names, source);
        for (id, typedef) in &unit.typedefs {
            if typedef.is_global && self.ids.contains_key(&(typedef.ty, Variant::Plain)) {
                self.id(unit, typedef.ty, Variant::Typedef(id));
            }
        }
        self.describe_asked(unit, &mut names, source);
    }

    fn describe_asked(&mut self, unit: &Unit, names: &mut Names<'_>, source: &mut SourceUnit) {
        while let Some(&(ty, variant)) = self.asked.get(source.types.len()) {
            source.types.push(self.describe(unit, ty, variant, names));
        }
    }

    fn describe(&mut self, unit: &Unit, ty: Type, variant: Variant, names: &mut Names<'_>) -> SourceTypeData {
        let types = &unit.types;
        let typedef = match variant {
            Variant::Typedef(id) => {
                Some(unit.typedefs[id]).filter(|typedef| is_named_by(types, ty, *typedef))
            }
            _ => None,
        };
        let own = ty.qualifiers() - typedef.map_or(Qualifiers::empty(), |typedef| typedef.ty.qualifiers());
        if let Some((flag, qualifier)) = QUALIFIERS.into_iter().find(|(flag, _)| own.contains(*flag)) {
            let rest = ty.unqualified().with(ty.qualifiers() - flag);
            return SourceTypeData::Qualified(qualifier, self.id(unit, rest, variant));
        } else if let Some(Typedef { name, spelling, .. }) = typedef {
            return SourceTypeData::Alias(names.carry(name), self.of_declared(unit, ty, spelling));
        }
        let size = types.is_complete(ty).then(|| types.size_of(ty));
        let encoding = match types.kind(ty) {
            TypeKind::Pointer(pointee) => return SourceTypeData::Pointer(self.id(unit, pointee, variant)),
            TypeKind::Vector(element, count) => {
                return SourceTypeData::Vector(self.id(unit, element, Variant::Plain), count.into());
            }
            TypeKind::Array(element, length) => {
                let length = if let Length::Fixed(length) = length { Some(length) } else { None };
                return SourceTypeData::Array(self.id(unit, element, variant), length);
            }
            TypeKind::Function(signature) => {
                let signature = &types[signature];
                let parameters = signature
                    .parameters
                    .iter()
                    .map(|parameter| self.id(unit, *parameter, Variant::Plain))
                    .collect();
                let (parameters, is_variadic) =
                    (signature.has_prototype.then_some(parameters), signature.is_variadic);
                return SourceTypeData::Function {
                    result: self.id(unit, signature.result, variant),
                    parameters,
                    is_variadic,
                };
            }
            TypeKind::Record(id) => {
                let named = types
                    .members(id)
                    .iter()
                    .filter(|member| member.name.is_some() || member.bit_field.is_none());
                let members = named.map(|member| self.member(unit, member, names)).collect();
                let (name, is_union) =
                    (types.record(id).tag.map(|tag| names.carry(tag)), types.record(id).is_union);
                return SourceTypeData::Record { name, is_union, size, members };
            }
            TypeKind::Enumeration(id) => {
                let enumeration = types.enumeration(id);
                return SourceTypeData::Enumeration {
                    name: enumeration.tag.map(|tag| names.carry(tag)),
                    underlying: enumeration
                        .underlying
                        .and_then(|underlying| self.id(unit, underlying, Variant::Plain)),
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

    fn member(&mut self, unit: &Unit, member: &Member, names: &mut Names<'_>) -> SourceMember {
        let within_unit = member.bit_field.map_or(0, |field| field.start(unit.types.model.byte_order));
        SourceMember {
            name: member.name.map(|name| names.carry(name)),
            ty: self.of_declared(unit, member.ty, member.spelling),
            bit_offset: 8 * u128::from(member.offset) + u128::from(within_unit),
            bit_width: member.bit_field.map(|field| field.width),
        }
    }
}
