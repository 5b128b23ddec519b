//! Enumerated types. Each is a type of its own, which takes the size and class of its underlying one.

use alloc::vec::Vec;

use embcc_base::{Name, Position, define_id};

use super::{Class, Entry, Type, TypeKind, Types};

define_id! {
    /// An [`Enumeration`].
    pub struct EnumerationId, "enumeration"
}

/// An enumerated type.
#[derive(Clone, Debug)]
pub struct Enumeration {
    /// Its tag.
    pub tag: Option<Name>,
    /// Where it was defined, or else first named.
    pub position: Position,
    /// The integer type that it is compatible with; `None` while incomplete.
    pub underlying: Option<Type>,
    /// Whether the underlying type was written, which completes the type before its constants are known.
    pub is_fixed: bool,
    /// Its constants, in order.
    pub values: Vec<(Name, i128)>,
}

impl Types {
    /// A new, incomplete enumerated type.
    pub fn declare_enumeration(&mut self, tag: Option<Name>, position: Position) -> Type {
        let id = self.enumerations.push(Enumeration {
            tag,
            position,
            underlying: None,
            is_fixed: false,
            values: Vec::new(),
        });
        self.add(TypeKind::Enumeration(id), 0, 1, Class::empty(), 0)
    }

    /// Adds a constant to an enumerated type.
    pub fn add_enumerator(&mut self, ty: Type, name: Name, value: i128) {
        if let TypeKind::Enumeration(id) = self.kind(ty) {
            self.enumerations[id].values.push((name, value));
        }
    }

    /// Gives an enumerated type the underlying type that is written for it.
    pub fn fix_enumeration(&mut self, ty: Type, underlying: Type, position: Position) {
        if let TypeKind::Enumeration(id) = self.kind(ty) {
            self.enumerations[id].is_fixed = true;
            self.complete_enumeration(ty, underlying, position);
        }
    }

    /// Gives an enumerated type its underlying type.
    pub fn complete_enumeration(&mut self, ty: Type, underlying: Type, position: Position) {
        if let TypeKind::Enumeration(id) = self.kind(ty) {
            self.enumerations[id].underlying = Some(underlying);
            self.enumerations[id].position = position;
            let Entry { size, align, class, .. } = *self.entry(underlying);
            self.complete(ty, size, align, class);
        }
    }

    /// An enumerated type's details.
    pub fn enumeration(&self, id: EnumerationId) -> &Enumeration {
        &self.enumerations[id]
    }
}
