//! The types of values, and alignments.

use embcc_base::FloatFormat;
use serde::{Deserialize, Serialize};

/// The type of a value. Integers have no sign: operations do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names are the widths")]
pub enum Type {
    /// The type of an instruction that gives no value.
    Void,
    I8,
    I16,
    I32,
    I64,
    I128,
    F32,
    F64,
    F80,
    /// Also carries a 16-byte vector that the ABI passes in one register.
    F128,
}

impl Type {
    /// The integer type of `bytes` bytes.
    pub const fn integer(bytes: u64) -> Option<Self> {
        match bytes {
            1 => Some(Self::I8),
            2 => Some(Self::I16),
            4 => Some(Self::I32),
            8 => Some(Self::I64),
            16 => Some(Self::I128),
            _ => None,
        }
    }

    /// The type of a floating-point format. No instruction computes in 16 bits, so those are only bits.
    pub const fn float(format: FloatFormat) -> Self {
        match format {
            FloatFormat::Binary16 | FloatFormat::BFloat16 => Self::I16,
            FloatFormat::Binary32 => Self::F32,
            FloatFormat::Binary64 => Self::F64,
            FloatFormat::Extended80 => Self::F80,
            FloatFormat::Binary128 => Self::F128,
        }
    }

    /// The integer type of the same width, or else itself.
    pub fn as_integer(self) -> Self {
        Self::integer(self.bytes().into()).unwrap_or(self)
    }

    /// The format of a floating-point type.
    pub const fn format(self) -> Option<FloatFormat> {
        match self {
            Self::F32 => Some(FloatFormat::Binary32),
            Self::F64 => Some(FloatFormat::Binary64),
            Self::F80 => Some(FloatFormat::Extended80),
            Self::F128 => Some(FloatFormat::Binary128),
            _ => None,
        }
    }

    /// How many bytes a load or a store touches.
    #[inline]
    pub const fn bytes(self) -> u32 {
        [0, 1, 2, 4, 8, 16, 4, 8, 10, 16][self as usize]
    }

    /// How many bits a value has.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.bytes() * 8
    }

    /// Whether it is one of `I8` to `I128`.
    #[inline]
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64 | Self::I128)
    }

    /// Whether it is one of `F32` to `F128`.
    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64 | Self::F80 | Self::F128)
    }

    /// The low [`bits`](Self::bits) of `value`.
    #[inline]
    pub const fn zero_extend(self, value: u128) -> u128 {
        value & u128::MAX.unbounded_shr(128 - self.bits())
    }

    /// The low [`bits`](Self::bits) of `value`, read as a signed number.
    #[inline]
    pub const fn sign_extend(self, value: u128) -> i128 {
        let unused = 128 - self.bits();
        (value.unbounded_shl(unused) as i128).unbounded_shr(unused)
    }

    /// The alignment of its size, rounded up to a power of two.
    #[inline]
    pub const fn natural_align(self) -> Align {
        Align::of(self.bytes().next_power_of_two() as u64)
    }
}

/// A power of two, in one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Align(u8);

impl Align {
    /// No alignment at all.
    pub const BYTE: Self = Self(0);

    /// The largest power of two that divides `bytes`, up to 2³¹.
    #[inline]
    pub const fn of(bytes: u64) -> Self {
        Self((bytes | 1 << 31).trailing_zeros() as u8)
    }

    /// The alignment in bytes.
    #[inline]
    pub const fn bytes(self) -> u32 {
        1 << self.0
    }

    /// What is known of an address `offset` bytes from one with this alignment.
    #[inline]
    #[must_use]
    pub fn at_offset(self, offset: i64) -> Self {
        self.min(Self::of(offset as u64))
    }
}
