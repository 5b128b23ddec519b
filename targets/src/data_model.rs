//! How a target lays out C's types.

use embcc_base::{ByteOrder, FloatFormat};

/// A size and an alignment, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScalarLayout {
    /// What `sizeof` gives.
    pub size: u8,
    /// What `_Alignof` gives.
    pub align: u8,
}

impl ScalarLayout {
    pub(crate) const fn natural(size: u8) -> Self {
        Self { size, align: size }
    }
}

/// A standard integer type, apart from its sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum IntegerRank {
    /// `char`.
    Char,
    /// `short`.
    Short,
    /// `int`.
    Int,
    /// `long`.
    Long,
    /// `long long`.
    LongLong,
}

/// The type of a member of [`VaList::Record`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VaListMember {
    /// `unsigned int`.
    Unsigned,
    /// `void *`.
    Pointer,
}

/// What `__builtin_va_list` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VaList {
    /// `void *`.
    Pointer,
    /// A structure.
    Record {
        /// Its tag.
        tag: &'static str,
        /// Its members, by name.
        members: &'static [(&'static str, VaListMember)],
        /// Whether the type is an array of one such structure, and so is passed by address.
        is_array: bool,
    },
}

/// The sizes, alignments and signs that C leaves to the implementation.
#[derive(Clone, Debug)]
pub struct DataModel {
    /// The order of bytes in a scalar.
    pub byte_order: ByteOrder,
    /// Whether plain `char` is signed.
    pub char_is_signed: bool,
    /// `short`.
    pub short: ScalarLayout,
    /// `int`.
    pub int: ScalarLayout,
    /// `long`.
    pub long: ScalarLayout,
    /// `long long`.
    pub long_long: ScalarLayout,
    /// `__int128`, where it exists.
    pub int128: Option<ScalarLayout>,
    /// Every pointer.
    pub pointer: ScalarLayout,
    /// `float`.
    pub float: (ScalarLayout, FloatFormat),
    /// `double`.
    pub double: (ScalarLayout, FloatFormat),
    /// `long double`.
    pub long_double: (ScalarLayout, FloatFormat),
    /// The rank of `size_t`, `ptrdiff_t` and `intptr_t`.
    pub size_rank: IntegerRank,
    /// The rank of `int32_t`.
    pub int32_rank: IntegerRank,
    /// The rank of `int64_t` and `intmax_t`.
    pub int64_rank: IntegerRank,
    /// The ranks of `int_fast8_t`, `int_fast16_t` and `int_fast32_t`.
    pub fast_ranks: [IntegerRank; 3],
    /// The rank of `wchar_t`.
    pub wchar_rank: IntegerRank,
    /// Whether `wchar_t` is signed.
    pub wchar_is_signed: bool,
    /// Whether an enumeration takes the smallest type that holds it.
    pub short_enums: bool,
    /// Whether a bit-field without a name still aligns the structure that holds it.
    pub unnamed_bit_fields_align: bool,
    /// What `__attribute__((aligned))` gives.
    pub biggest_alignment: u8,
    /// The least alignment of an array variable at least that large.
    pub large_array_alignment: u8,
    /// The widest atomic access that needs no lock, in bytes.
    pub widest_atomic: u8,
    /// `__builtin_va_list`.
    pub va_list: VaList,
}

impl DataModel {
    /// The layout of a standard integer type.
    pub fn integer(&self, rank: IntegerRank) -> ScalarLayout {
        match rank {
            IntegerRank::Char => ScalarLayout::natural(1),
            IntegerRank::Short => self.short,
            IntegerRank::Int => self.int,
            IntegerRank::Long => self.long,
            IntegerRank::LongLong => self.long_long,
        }
    }
}
