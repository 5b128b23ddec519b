//! The types of the source program, as a debugger needs them. They never influence the code.

use alloc::vec::Vec;

use cranelift_entity::PrimaryMap;
use embcc_base::{Name, define_id};
use serde::{Deserialize, Serialize};

use crate::SymbolId;

define_id! {
    /// A type of the source program. Where one is optional, none is `void`.
    #[derive(Serialize, Deserialize)]
    pub struct SourceType, "type"
}

/// What a front end tells a debugger about a unit. Names are in the module's interner.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SourceUnit {
    /// Every type that anything below or any variable has.
    pub types: PrimaryMap<SourceType, SourceTypeData>,
    /// The functions and static objects that have names in the source.
    pub symbols: Vec<SourceSymbol>,
    /// If they were asked for, a line of `#define` for each macro that is defined at its end.
    pub macros: Vec<u8>,
}

/// A function or a static object.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SourceSymbol {
    /// Its symbol.
    pub symbol: SymbolId,
    /// Its name in the source.
    pub name: Name,
    /// Its type.
    pub ty: Option<SourceType>,
    /// The function in which it is declared.
    pub owner: Option<SymbolId>,
    /// Whether stores to it have been left out, so that its memory does not show its value.
    pub is_stale: bool,
}

/// What a [`SourceType`] is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SourceTypeData {
    /// A number, with its name and size.
    Base(Name, Encoding, u64),
    /// A pointer.
    Pointer(Option<SourceType>),
    /// A type with a qualifier.
    Qualified(Qualifier, Option<SourceType>),
    /// Another name for a type.
    Alias(Name, Option<SourceType>),
    /// An array, with its length if that is a constant.
    Array(Option<SourceType>, Option<u64>),
    /// A vector of so many elements.
    Vector(Option<SourceType>, u64),
    /// A structure or a union.
    Record {
        /// Its tag.
        name: Option<Name>,
        /// Whether it is a union.
        is_union: bool,
        /// None if it is incomplete.
        size: Option<u64>,
        /// In order.
        members: Vec<SourceMember>,
    },
    /// An enumeration.
    Enumeration {
        /// Its tag.
        name: Option<Name>,
        /// The integer type that holds it.
        underlying: Option<SourceType>,
        /// In bytes.
        size: u64,
        /// Its constants.
        values: Vec<(Name, i128)>,
    },
    /// A function.
    Function {
        /// What it returns.
        result: Option<SourceType>,
        /// What it takes, if it has a prototype.
        parameters: Option<Vec<Option<SourceType>>>,
        /// Whether it takes more.
        is_variadic: bool,
    },
}

/// How the bits of a number are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Encoding {
    Boolean,
    Signed,
    Unsigned,
    Float,
    Complex,
}

/// A qualifier of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the standard defines them")]
pub enum Qualifier {
    Const,
    Volatile,
    Restrict,
    Atomic,
}

/// A member of a structure or a union.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SourceMember {
    /// None for an anonymous structure or union.
    pub name: Option<Name>,
    /// Its type.
    pub ty: Option<SourceType>,
    /// From the start of the record, in the target's order of bits.
    pub bit_offset: u128,
    /// For a bit-field, its width.
    pub bit_width: Option<u8>,
}
