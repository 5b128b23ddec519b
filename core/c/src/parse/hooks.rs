//! Tells the library's hooks from a program's unrelated uses of their names.
//!
//! On bare metal the library calls a program's `write`, but ISO C leaves that name to the program. A definition
//! whose type cannot be the hook's therefore comes with a symbol that makes the library pass it by.

use alloc::format;

use embcc_base::Position;

use super::Parser;
use crate::types::{Class, Type};
use crate::unit::{Definition, GlobalFlags, GlobalId, Linkage};

/// The parameters that a hook may have: `i` is any integer, and `p` any pointer. Each gives one or the other.
const HOOKS: [(&str, &[&str]); 8] = [
    ("write", &["ipi"]),
    ("read", &["ipi"]),
    ("open", &["pi", "pii"]),
    ("close", &["i"]),
    ("lseek", &["iii"]),
    ("isatty", &["i"]),
    ("unlink", &["p"]),
    ("sbrk", &["i"]),
];

impl Parser<'_> {
    pub(super) fn mark_unrelated_names(&mut self) {
        for (hook, forms) in HOOKS {
            let Some(id) = self.names().find(hook.as_bytes()).and_then(|name| self.scopes.linked(name))
            else {
                continue;
            };
            let global = &self.unit.globals[id];
            let is_exported = global.linkage == Linkage::External
                && global.flags.intersects(GlobalFlags::DEFINED | GlobalFlags::TENTATIVE)
                && global.symbol() == global.name
                && !global.is_inline_definition();
            if is_exported && !forms.iter().any(|form| self.has_form(id, form)) {
                let text = format!(".weak __embcc_unrelated_{hook}\n.set __embcc_unrelated_{hook}, 1\n");
                self.ready.push_back(Definition::Asm(text.into_bytes(), Position::NONE));
            }
        }
    }

    fn has_form(&self, id: GlobalId, form: &str) -> bool {
        let types = self.types();
        let ty = self.unit.globals[id].ty;
        let Some(signature) = types.signature(ty).filter(|_| types.is(ty, Class::FUNCTION)) else {
            return false;
        };
        let parameters =
            self.old_style_definitions.get(&id).map_or(&signature.parameters[..], |passed| &passed[..]);
        let fits = |(&ty, letter): (&Type, u8)| {
            types.is(ty, if letter == b'p' { Class::POINTER } else { Class::INTEGER })
        };
        types.is(signature.result, Class::INTEGER | Class::POINTER)
            && parameters.len() == form.len()
            && parameters.iter().zip(form.bytes()).all(fits)
    }
}
