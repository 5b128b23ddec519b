//! Types as C spells them, for messages.
//!
//! The declarator grows outwards from the absent name while the derivations are peeled off.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use embcc_base::{Interner, Name};

use super::handle::BASIC_SPELLINGS;
use super::{Class, Length, Qualifiers, Signature, Type, TypeKind, Types};

/// Parameter lists nested deeper than this are left out, since their text can grow exponentially.
const DEEPEST_PARAMETER_LIST: u32 = 3;

impl Types {
    /// A type as it would be written in a cast.
    pub fn display(&self, ty: Type, names: &Interner) -> String {
        self.display_nested(ty, names, 0)
    }

    fn display_nested(&self, mut ty: Type, names: &Interner, depth: u32) -> String {
        let mut declarator = String::new();
        let tagged = |keyword: &str, tag: Option<Name>| {
            format!("{keyword} {}", tag.map_or("<anonymous>".into(), |tag| names.text(tag)))
        };
        let base = loop {
            match self.kind(ty) {
                TypeKind::Pointer(pointee) => {
                    declarator = format!("*{}{declarator}", spell(ty.qualifiers())).trim_end().to_string();
                    if self.is(pointee, Class::ARRAY | Class::FUNCTION) {
                        declarator = format!("({declarator})");
                    }
                    ty = pointee;
                }
                TypeKind::Array(_, length) => {
                    declarator += &match length {
                        Length::Unknown => "[]".to_string(),
                        Length::Fixed(count) => format!("[{count}]"),
                        Length::Variable(_) | Length::Unspecified => "[*]".to_string(),
                    };
                    ty = self.element(ty);
                }
                TypeKind::Function(id) => {
                    declarator +=
                        &format!("({})", self.display_parameters(&self.signatures[id], names, depth));
                    ty = self.signatures[id].result;
                }
                TypeKind::Record(id) => {
                    let record = self.record(id);
                    break tagged(if record.is_union { "union" } else { "struct" }, record.tag);
                }
                TypeKind::NullPointer => break "nullptr_t".to_string(),
                TypeKind::Enumeration(id) => break tagged("enum", self.enumeration(id).tag),
                TypeKind::BitInt(width) if self.is_signed(ty) => break format!("_BitInt({width})"),
                TypeKind::BitInt(width) => break format!("unsigned _BitInt({width})"),
                TypeKind::Complex(part) => break format!("_Complex {}", self.display(part, names)),
                TypeKind::Vector(element, count) => {
                    break format!("__vector({count}) {}", self.display(element, names));
                }
                _ => break BASIC_SPELLINGS[self.plain(ty).index()].to_string(),
            }
        };
        let gap = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
        format!("{}{base}{gap}{declarator}", spell(ty.qualifiers()))
    }

    fn display_parameters(&self, signature: &Signature, names: &Interner, depth: u32) -> String {
        if depth == DEEPEST_PARAMETER_LIST {
            return "...".to_string();
        }
        let mut parts: Vec<_> =
            signature.parameters.iter().map(|&ty| self.display_nested(ty, names, depth + 1)).collect();
        if signature.is_variadic {
            parts.push("...".to_string());
        } else if parts.is_empty() && signature.has_prototype {
            parts.push("void".to_string());
        }
        parts.join(", ")
    }
}

/// The keywords of some qualifiers, each followed by a space.
fn spell(qualifiers: Qualifiers) -> String {
    let keywords = Qualifiers::all().iter().zip([
        "const ",
        "volatile ",
        "restrict ",
        "_Atomic ",
        "<reversed> ",
        "__flash ",
    ]);
    keywords.filter(|&(qualifier, _)| qualifiers.contains(qualifier)).map(|(_, keyword)| keyword).collect()
}
