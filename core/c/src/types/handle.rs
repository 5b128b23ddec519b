//! A type as one word: an index into [`Types`](super::Types) and six qualifier bits.
//!
//! The basic types have fixed indices, so they are constants, and their ranks compare as their words do.

use embcc_targets::{FloatRank, IntegerRank};

bitflags::bitflags! {
    /// Type qualifiers. Those of an array are those of its elements.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Qualifiers: u8 {
        /// `const`.
        const CONST = 1;
        /// `volatile`.
        const VOLATILE = 2;
        /// `restrict`.
        const RESTRICT = 4;
        /// `_Atomic`.
        const ATOMIC = 8;
        /// Stored in the byte order that is not the target's, as `scalar_storage_order` has members stored.
        const REVERSED = 16;
        /// `__flash`: in the address space of code.
        const FLASH = 32;
    }
}

const QUALIFIER_BITS: u32 = 6;

/// A type with its qualifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(u32);

macro_rules! basic_types {
    ($($index:literal $name:ident $spelling:literal,)*) => {
        impl Type {
            $(#[doc = concat!("`", $spelling, "`.")] pub const $name: Self = Self::at($index);)*
        }
        pub(super) const BASIC_SPELLINGS: &[&str] = &[$($spelling),*];
    };
}

// Integers and then floats are in order of rank, and each unsigned type follows its signed one.
basic_types! {
    0 ERROR "<error>",
    1 VOID "void",
    2 BOOL "_Bool",
    3 CHAR "char",
    4 SIGNED_CHAR "signed char",
    5 UNSIGNED_CHAR "unsigned char",
    6 SHORT "short",
    7 UNSIGNED_SHORT "unsigned short",
    8 INT "int",
    9 UNSIGNED "unsigned int",
    10 LONG "long",
    11 UNSIGNED_LONG "unsigned long",
    12 LONG_LONG "long long",
    13 UNSIGNED_LONG_LONG "unsigned long long",
    14 INT128 "__int128",
    15 UNSIGNED_INT128 "unsigned __int128",
    16 FP16 "__fp16",
    17 BFLOAT16 "__bf16",
    18 FLOAT16 "_Float16",
    19 FLOAT "float",
    20 FLOAT32 "_Float32",
    21 FLOAT32X "_Float32x",
    22 DOUBLE "double",
    23 FLOAT64 "_Float64",
    24 FLOAT64X "_Float64x",
    25 LONG_DOUBLE "long double",
    26 FLOAT128 "_Float128",
    27 VOID_POINTER "void *",
}

impl Type {
    pub(super) const fn at(index: u32) -> Self {
        Self(index << QUALIFIER_BITS)
    }

    /// A standard integer type.
    pub const fn integer(rank: IntegerRank, signed: bool) -> Self {
        Self::at(Self::SIGNED_CHAR.index() as u32 + 2 * rank as u32 + !signed as u32)
    }

    /// A real floating type.
    pub const fn floating(rank: FloatRank) -> Self {
        Self::at(Self::FP16.index() as u32 + rank as u32)
    }

    /// The unsigned type of the same rank as a basic or bit-precise integer type.
    pub fn unsigned_version(self) -> Self {
        Self::at(self.index() as u32 | 1).max(Self::UNSIGNED_CHAR)
    }

    /// A dense number that ignores qualifiers, for tables beside [`super::Types`].
    #[inline]
    pub const fn index(self) -> usize {
        (self.0 >> QUALIFIER_BITS) as usize
    }

    /// Its qualifiers.
    #[inline]
    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers::from_bits_truncate(self.0 as u8)
    }

    /// The type with more qualifiers.
    #[inline]
    pub fn with(self, qualifiers: Qualifiers) -> Self {
        Self(self.0 | u32::from(qualifiers.bits()))
    }

    /// The type with no qualifiers.
    #[inline]
    pub fn unqualified(self) -> Self {
        Self::at(self.0 >> QUALIFIER_BITS)
    }

    /// Whether it is `const`.
    #[inline]
    pub fn is_const(self) -> bool {
        self.qualifiers().contains(Qualifiers::CONST)
    }

    /// Whether it is `volatile`.
    #[inline]
    pub fn is_volatile(self) -> bool {
        self.qualifiers().contains(Qualifiers::VOLATILE)
    }

    /// Whether it is `_Atomic`.
    #[inline]
    pub fn is_atomic(self) -> bool {
        self.qualifiers().contains(Qualifiers::ATOMIC)
    }

    /// Whether its bytes are stored in the order that is not the target's.
    #[inline]
    pub fn is_reversed(self) -> bool {
        self.qualifiers().contains(Qualifiers::REVERSED)
    }

    /// Whether it is `__flash`.
    #[inline]
    pub fn is_in_flash(self) -> bool {
        self.qualifiers().contains(Qualifiers::FLASH)
    }

    /// The type without some qualifiers.
    #[inline]
    pub fn without(self, qualifiers: Qualifiers) -> Self {
        Self(self.0 & !u32::from(qualifiers.bits()))
    }

    /// Whether it is the type of something already reported as wrong.
    #[inline]
    pub fn is_error(self) -> bool {
        self.unqualified() == Self::ERROR
    }

    /// Whether it is `void`, however qualified.
    #[inline]
    pub fn is_void(self) -> bool {
        self.unqualified() == Self::VOID
    }
}
