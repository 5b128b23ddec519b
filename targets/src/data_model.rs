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

/// A real floating type, in order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatRank {
    /// `__fp16`, which only stores.
    Fp16,
    /// `__bf16`.
    BFloat16,
    /// `_Float16`.
    Float16,
    /// `float`.
    Float,
    /// `_Float32`.
    Float32,
    /// `_Float32x`.
    Float32x,
    /// `double`.
    Double,
    /// `_Float64`.
    Float64,
    /// `_Float64x`.
    Float64x,
    /// `long double`.
    LongDouble,
    /// `_Float128`.
    Float128,
}

impl FloatRank {
    /// Every one, in order.
    pub const ALL: [Self; 11] = {
        use FloatRank::*;
        [Fp16, BFloat16, Float16, Float, Float32, Float32x, Double, Float64, Float64x, LongDouble, Float128]
    };
}

/// The type of a member of [`VaList::Record`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VaListMember {
    /// `int`.
    Signed,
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
    /// The type of a floating constant without a suffix.
    pub unsuffixed_float: FloatRank,
    /// The rank of `size_t`, `ptrdiff_t` and `intptr_t`.
    pub size_rank: IntegerRank,
    /// The rank of `int32_t`.
    pub int32_rank: IntegerRank,
    /// The rank of `int64_t`.
    pub int64_rank: IntegerRank,
    /// The ranks of `int_fast8_t`, `int_fast16_t` and `int_fast32_t`.
    pub fast_ranks: [IntegerRank; 3],
    /// The rank of `wchar_t`.
    pub wchar_rank: IntegerRank,
    /// Whether `wchar_t` is signed.
    pub wchar_is_signed: bool,
    /// Whether a `_BitInt` that no standard type holds is laid out as an array of `__int128`, not of `long long`.
    pub bit_ints_use_int128: bool,
    /// Whether an enumeration takes the smallest type that holds it.
    pub short_enums: bool,
    /// Whether a bit-field without a name still aligns the structure that holds it.
    pub unnamed_bit_fields_align: bool,
    /// What `__attribute__((aligned))` gives.
    pub biggest_alignment: u8,
    /// A vector is aligned to its size, up to this.
    pub largest_vector_alignment: u16,
    /// The least alignment of an array variable at least that large.
    pub large_array_alignment: u8,
    /// The widest atomic access that needs no lock, in bytes.
    pub widest_atomic: u8,
    /// `__builtin_va_list`.
    pub va_list: VaList,
    /// Whether code has an address space of its own, where `__flash` and `progmem` put constants.
    pub has_program_space: bool,
    /// Whether objects can be thread-local.
    pub has_thread_storage: bool,
}

impl DataModel {
    /// The greatest width of a `_BitInt`.
    pub const WIDEST_BIT_INT: u32 = 65_535;

    /// The plainest model for 32 bits, which the machines' own are described against.
    pub(crate) const ILP32: Self = Self {
        byte_order: ByteOrder::Little,
        char_is_signed: false,
        short: ScalarLayout::natural(2),
        int: ScalarLayout::natural(4),
        long: ScalarLayout::natural(4),
        long_long: ScalarLayout::natural(8),
        int128: None,
        pointer: ScalarLayout::natural(4),
        float: (ScalarLayout::natural(4), FloatFormat::Binary32),
        double: (ScalarLayout::natural(8), FloatFormat::Binary64),
        long_double: (ScalarLayout::natural(16), FloatFormat::Binary128),
        unsuffixed_float: FloatRank::Double,
        size_rank: IntegerRank::Int,
        int32_rank: IntegerRank::Long,
        int64_rank: IntegerRank::LongLong,
        fast_ranks: [IntegerRank::Int; 3],
        wchar_rank: IntegerRank::Int,
        wchar_is_signed: true,
        bit_ints_use_int128: false,
        short_enums: false,
        unnamed_bit_fields_align: false,
        biggest_alignment: 16,
        largest_vector_alignment: 8192,
        large_array_alignment: 1,
        widest_atomic: 4,
        has_program_space: false,
        has_thread_storage: true,
        va_list: VaList::Pointer,
    };

    /// The same for 64 bits.
    pub(crate) const LP64: Self = Self {
        long: ScalarLayout::natural(8),
        int128: Some(ScalarLayout::natural(16)),
        pointer: ScalarLayout::natural(8),
        size_rank: IntegerRank::Long,
        int32_rank: IntegerRank::Int,
        int64_rank: IntegerRank::Long,
        widest_atomic: 8,
        ..Self::ILP32
    };

    /// The layout and format of a floating type. Those beyond binary64 exist where `long double` is beyond it.
    pub fn floating(&self, rank: FloatRank) -> Option<(ScalarLayout, FloatFormat)> {
        use FloatRank::*;
        let sized = |format: FloatFormat| {
            let size = (format.bits() / 8) as u8;
            (ScalarLayout { size, align: size.min(self.biggest_alignment) }, format)
        };
        Some(match rank {
            Float64x | Float128 if self.long_double.1.bits() <= 64 => return None,
            Fp16 | Float16 => sized(FloatFormat::Binary16),
            BFloat16 => sized(FloatFormat::BFloat16),
            Float => self.float,
            Float32 => sized(FloatFormat::Binary32),
            Double => self.double,
            Float32x | Float64 => sized(FloatFormat::Binary64),
            Float64x | LongDouble => self.long_double,
            Float128 => sized(FloatFormat::Binary128),
        })
    }

    /// The rank of `intmax_t`.
    pub fn widest_rank(&self) -> IntegerRank {
        if self.long.size == self.long_long.size { IntegerRank::Long } else { IntegerRank::LongLong }
    }

    /// The rank of `int16_t`.
    pub fn int16_rank(&self) -> IntegerRank {
        if self.int.size == 2 { IntegerRank::Int } else { IntegerRank::Short }
    }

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
