//! The fields of instructions that may wait for a symbol. The assembler and the linker both fill them.

use core::ops::RangeInclusive;

pub const NO_OPERATION: [u8; 4] = 0xd503_201f_u32.to_le_bytes();

embcc_asm::fixup_kinds! {
    pub enum Field {
        /// Of `b`.
        Jump,
        /// Of `bl`.
        Call,
        /// Of a conditional branch, `cbz` and `cbnz`.
        Branch,
        /// Of `tbz` and `tbnz`.
        Test,
        /// Of a load from a label.
        Literal,
        /// Of `adr`.
        Near,
        /// Of `adrp`.
        Page,
        /// Of `add`.
        Addend,
        /// Of `movz`, `movn` and `movk`.
        Halfword,
        /// The offset of an access of one byte.
        Offset1,
        Offset2,
        Offset4,
        Offset8,
        Offset16,
    }
}

impl Field {
    /// The offset of an access whose size has this logarithm.
    #[inline]
    pub fn offset(scale: u32) -> Self {
        Self::ALL[Self::Offset1 as usize + scale as usize]
    }

    /// Whether it holds a distance from the instruction itself.
    #[inline]
    pub fn is_relative(self) -> bool {
        self as u8 <= Self::Near as u8
    }

    /// Its lowest bit, its width, and the logarithm of the unit that it counts in.
    #[inline]
    fn shape(self) -> (u32, u32, u32) {
        match self {
            Self::Jump | Self::Call => (0, 26, 2),
            Self::Branch | Self::Literal => (5, 19, 2),
            Self::Test => (5, 14, 2),
            Self::Near => (3, 21, 0),
            Self::Page => (3, 21, 12),
            Self::Addend => (10, 12, 0),
            Self::Halfword => (5, 16, 0),
            offset => (10, 12, offset as u32 - Self::Offset1 as u32),
        }
    }

    #[inline]
    pub fn range(self) -> RangeInclusive<i64> {
        let (_, width, scale) = self.shape();
        let least = if self as u8 <= Self::Page as u8 { -1 << (width - 1) } else { 0 };
        least << scale..=(least + (1 << width) - 1) << scale
    }

    /// The bits for `value`, if it is in range and a whole number of units.
    #[inline]
    pub fn encode(self, value: i64) -> Option<u32> {
        let fits = self.range().contains(&value) && value.trailing_zeros() >= self.shape().2;
        fits.then(|| self.spread(value))
    }

    #[inline]
    fn spread(self, value: i64) -> u32 {
        let (low, width, scale) = self.shape();
        let units = (value >> scale) as u32 & ((1 << width) - 1);
        match self {
            Self::Near | Self::Page => (units & 3) << 29 | (units & !3) << low,
            _ => units << low,
        }
    }

    /// What a field with a sign holds in an instruction.
    pub fn distance(self, bits: u32) -> i64 {
        let (low, width, scale) = self.shape();
        let units = match self {
            Self::Near | Self::Page => bits >> 29 & 3 | bits >> low & !3,
            _ => bits >> low,
        };
        i64::from(units) << (64 - width) >> (64 - width - scale)
    }

    /// Puts `value` in an instruction; false if it does not fit.
    pub fn store(self, value: i64, instruction: &mut [u8; 4]) -> bool {
        let kept = u32::from_le_bytes(*instruction) & !self.spread(-1);
        self.encode(value).map(|bits| *instruction = (kept | bits).to_le_bytes()).is_some()
    }
}
