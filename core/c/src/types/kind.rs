//! What types are made of, and the standard's categories of them.

use embcc_base::{FloatFormat, define_id};
use smallvec::SmallVec;

use super::{EnumerationId, RecordId, Type};
use crate::tree::LocalId;

define_id! {
    /// A [`Signature`].
    pub struct SignatureId, "signature"
}

/// What a type is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// Stands for a mistake that has been reported. No definition that is handed on holds it.
    Error,
    /// `void`.
    Void,
    /// `_Bool`.
    Bool,
    /// A standard or extended integer type.
    Integer,
    /// `_BitInt` of this width.
    BitInt(u32),
    /// An enumerated type, which has the size and sign of its underlying type.
    Enumeration(EnumerationId),
    /// A real floating type.
    Float(FloatFormat),
    /// A real and then an imaginary part of this integer or floating type.
    Complex(Type),
    /// A GNU vector: its element type and a count that is a power of two.
    Vector(Type, u32),
    /// A pointer to this type.
    Pointer(Type),
    /// `nullptr_t`, which is held as a pointer and points to nothing.
    NullPointer,
    /// An array. The element is unqualified here; [`Types::element`](super::Types::element) gives it the array's qualifiers.
    Array(Type, Length),
    /// A function.
    Function(SignatureId),
    /// A structure or union.
    Record(RecordId),
}

/// How long an array is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    /// `[]`.
    Unknown,
    /// So many elements.
    Fixed(u64),
    /// Known at run time: this local holds the whole array's size in bytes.
    Variable(LocalId),
    /// `[*]`.
    Unspecified,
}

/// What a function takes and gives.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// Unqualified.
    pub result: Type,
    /// Adjusted and unqualified; empty without a prototype.
    pub parameters: SmallVec<[Type; 6]>,
    /// Whether the parameters end in `...`.
    pub is_variadic: bool,
    /// False for `f()` and for old-style definitions.
    pub has_prototype: bool,
    /// What `pcs` and `cmse_nonsecure_call` ask for.
    pub convention: embcc_ir::Convention,
}

bitflags::bitflags! {
    /// The standard's categories of types, as a set so that one test covers several.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Class: u32 {
        /// An integer type, `_Bool` and complete enumerations included.
        const INTEGER = 1;
        /// A real floating type.
        const FLOAT = 1 << 1;
        /// A complex type.
        const COMPLEX = 1 << 2;
        /// A pointer.
        const POINTER = 1 << 3;
        /// A GNU vector.
        const VECTOR = 1 << 4;
        /// An array.
        const ARRAY = 1 << 5;
        /// A function.
        const FUNCTION = 1 << 6;
        /// A structure or union.
        const RECORD = 1 << 7;
        /// A signed integer type.
        const SIGNED = 1 << 8;
        /// An object type whose size is known, if only at run time.
        const COMPLETE = 1 << 9;
        /// A variably modified type.
        const VARIABLY_MODIFIED = 1 << 10;
        /// A floating type of 16 bits, which is computed with as `float`.
        const HALF = 1 << 11;
        /// A `_BitInt`.
        const BIT_PRECISE = 1 << 12;
        /// A `_BitInt` that is wider than `long long`.
        const WIDE = 1 << 13;
        /// An array whose own length is known, though ISO C takes it to be variable.
        const FOLDED_LENGTH = 1 << 14;
        /// Such an array, or a type derived from one.
        const HAS_FOLDED_LENGTH = 1 << 15;

        /// An integer or real floating type.
        const REAL = Self::INTEGER.bits() | Self::FLOAT.bits();
        /// A real or complex type.
        const ARITHMETIC = Self::REAL.bits() | Self::COMPLEX.bits();
        /// An arithmetic or pointer type.
        const SCALAR = Self::ARITHMETIC.bits() | Self::POINTER.bits();
    }
}
