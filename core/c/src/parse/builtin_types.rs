//! The types that no header declares: `__int128_t`, and the `__builtin_va_list` that the data model describes.

use alloc::vec::Vec;

use embcc_base::Position;
use embcc_targets::{VaList, VaListMember};

use super::Parser;
use super::scope::{Meaning, Namespace};
use crate::types::{Class, Length, MemberDeclaration, RecordRules, Type};

impl Parser<'_> {
    pub(super) fn declare_builtin_types(&mut self) {
        if self.types().model.int128.is_some() {
            for (name, ty) in [("__int128_t", Type::INT128), ("__uint128_t", Type::UNSIGNED_INT128)] {
                let name = self.intern(name.as_bytes());
                self.scopes.bind_outermost(Namespace::Ordinary, name, Meaning::Type(ty));
            }
        }
    }

    /// `__builtin_va_list`.
    pub(super) fn va_list_type(&mut self) -> Type {
        let VaList::Record { tag, members, is_array } = self.types().model.va_list else {
            return Type::VOID_POINTER;
        };
        if let Some(ty) = self.va_list {
            return ty;
        }
        let member = |&(name, kind): &(&str, _)| MemberDeclaration {
            name: Some(self.intern(name.as_bytes())),
            position: Position::NONE,
            ty: match kind {
                VaListMember::Signed => Type::INT,
                VaListMember::Unsigned => Type::UNSIGNED,
                VaListMember::Pointer => Type::VOID_POINTER,
            },
            spelling: None.into(),
            width: None,
            align: None,
            is_packed: false,
        };
        let members: Vec<_> = members.iter().map(member).collect();
        let tag = self.intern(tag.as_bytes());
        let types = &mut self.unit.types;
        let record = types.declare_record(Some(tag), Position::NONE, false);
        types.complete_record(record, Position::NONE, &members, RecordRules::default());
        *self.va_list.insert(if is_array { types.array_of(record, Length::Fixed(1)) } else { record })
    }

    /// What a `va_list` is when passed to a function.
    pub(super) fn va_list_parameter_type(&mut self) -> Type {
        let ty = self.va_list_type();
        if self.types().is(ty, Class::ARRAY) {
            self.unit.types.pointer_to(self.types().element(ty))
        } else {
            ty
        }
    }
}
