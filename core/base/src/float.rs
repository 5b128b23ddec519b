//! The target's floating point, computed in software so that every host folds to the same bits.

use core::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

/// A binary floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatFormat {
    /// IEEE 754 binary16.
    Binary16,
    /// The upper half of binary32.
    BFloat16,
    /// IEEE 754 binary32.
    Binary32,
    /// IEEE 754 binary64.
    Binary64,
    /// The 80-bit format with an explicit integer bit.
    Extended80,
    /// IEEE 754 binary128.
    Binary128,
}

impl FloatFormat {
    /// How many bits a value has.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Binary16 | Self::BFloat16 => 16,
            Self::Binary32 => 32,
            Self::Binary64 => 64,
            Self::Extended80 => 80,
            Self::Binary128 => 128,
        }
    }

    /// GCC's letter for it, in the names of the runtime's routines.
    pub const fn mode_letter(self) -> &'static str {
        ["h", "b", "s", "d", "x", "t"][self as usize]
    }

    /// How many bits the exponent has.
    pub const fn exponent_bits(self) -> u32 {
        match self {
            Self::Binary16 => 5,
            Self::BFloat16 | Self::Binary32 => 8,
            Self::Binary64 => 11,
            Self::Extended80 | Self::Binary128 => 15,
        }
    }

    /// How many bits of precision a normal number has.
    pub const fn precision(self) -> u32 {
        self.bits() - self.exponent_bits() - matches!(self, Self::Extended80) as u32
    }
}

/// Evaluates `$body` with `$float` naming the software type of `$format`.
macro_rules! with_format {
    ($format:expr, $float:ident => $body:expr) => {
        with_format!(
            $format, $float => $body;
            Binary16 Half, BFloat16 BFloat, Binary32 Single, Binary64 Double, Extended80 X87DoubleExtended, Binary128 Quad
        )
    };
    ($format:expr, $float:ident => $body:expr; $($variant:ident $software:ty),*) => {
        match $format {
            $(FloatFormat::$variant => {
                type $float = $software;
                $body
            })*
        }
    };
}

/// A floating-point value of the target. Arithmetic rounds to nearest; `==` compares bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetFloat {
    /// How to read `bits`.
    pub format: FloatFormat,
    /// The encoding.
    pub bits: u128,
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident),*) => {$(
        impl core::ops::$trait for TargetFloat {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.with_bits(with_format!(self.format, F => {
                    F::from_bits(self.bits).$method(F::from_bits(other.bits)).value.to_bits()
                }))
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl core::ops::Neg for TargetFloat {
    type Output = Self;

    fn neg(self) -> Self {
        self.with_bits(self.bits ^ self.sign_bit())
    }
}

impl TargetFloat {
    /// Reads a decimal or hexadecimal literal without its suffix.
    pub fn parse(format: FloatFormat, text: &str) -> Option<Self> {
        let bits =
            with_format!(format, F => F::from_str_r(text, Round::NearestTiesToEven).ok()?.value.to_bits());
        Some(Self { format, bits })
    }

    /// Positive infinity.
    pub fn infinity(format: FloatFormat) -> Self {
        Self { format, bits: with_format!(format, F => F::INFINITY.to_bits()) }
    }

    /// A quiet NaN.
    pub fn quiet_nan(format: FloatFormat, payload: u128) -> Self {
        Self { format, bits: with_format!(format, F => F::qnan(Some(payload)).to_bits()) }
    }

    /// A signaling NaN.
    pub fn signaling_nan(format: FloatFormat, payload: u128) -> Self {
        Self { format, bits: with_format!(format, F => F::snan(Some(payload)).to_bits()) }
    }

    /// The least positive normal number.
    pub fn least_normal(format: FloatFormat) -> Self {
        Self { format, bits: with_format!(format, F => F::smallest_normalized().to_bits()) }
    }

    /// The value nearest to this one times two to the power `exponent`.
    #[must_use]
    pub fn scaled(self, exponent: i32) -> Self {
        self.with_bits(with_format!(self.format, F => F::from_bits(self.bits).scalbn(exponent).to_bits()))
    }

    /// The floor of the binary logarithm of a finite magnitude that is not zero.
    pub fn exponent(self) -> i32 {
        with_format!(self.format, F => F::from_bits(self.bits).ilogb())
    }

    /// The value nearest to an integer, which is in two's complement if `signed`.
    pub fn from_integer(format: FloatFormat, value: u128, signed: bool) -> Self {
        let bits = with_format!(format, F => {
            if signed { F::from_i128(value as i128) } else { F::from_u128(value) }.value.to_bits()
        });
        Self { format, bits }
    }

    /// Truncates to an integer of `width` bits. Out of range, the error holds the saturated value.
    pub fn to_integer(self, width: u32, signed: bool) -> Result<u128, u128> {
        let result = with_format!(self.format, F => {
            let (value, width) = (F::from_bits(self.bits), width as usize);
            if signed { value.to_i128(width).map(|integer| integer as u128) } else { value.to_u128(width) }
        });
        if result.status.contains(Status::INVALID_OP) { Err(result.value) } else { Ok(result.value) }
    }

    /// The nearest value in another format.
    #[must_use]
    pub fn convert(self, format: FloatFormat) -> Self {
        // Binary128 holds every other format exactly, so the detour rounds once.
        let exact: Quad = with_format!(self.format, F => F::from_bits(self.bits).convert(&mut false).value);
        let bits = with_format!(format, F => FloatConvert::<F>::convert(exact, &mut false).value.to_bits());
        Self { format, bits }
    }

    /// The numeric order; `None` if either is a NaN.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        with_format!(self.format, F => F::from_bits(self.bits).partial_cmp(&F::from_bits(other.bits)))
    }

    /// The magnitude.
    #[must_use]
    pub fn abs(self) -> Self {
        self.with_bits(self.bits & !self.sign_bit())
    }

    /// Whether the sign bit is set.
    pub fn is_negative(self) -> bool {
        self.bits & self.sign_bit() != 0
    }

    /// Whether it is zero of either sign.
    pub fn is_zero(self) -> bool {
        self.abs().bits == 0
    }

    /// Whether it is a NaN.
    pub fn is_nan(self) -> bool {
        self.compare(self).is_none()
    }

    /// Whether it is an infinity of either sign.
    pub fn is_infinite(self) -> bool {
        self.abs() == Self::infinity(self.format)
    }

    fn sign_bit(self) -> u128 {
        1 << (self.format.bits() - 1)
    }

    fn with_bits(self, bits: u128) -> Self {
        Self { bits, ..self }
    }
}
