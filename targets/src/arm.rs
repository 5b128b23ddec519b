//! Arm's M-profile processors, with the ABI of `arm-none-eabi-gcc`.

bitflags::bitflags! {
    /// What a processor has beyond ARMv6-M, and how its code passes floating-point values.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u64 {
        /// What ARMv7-M and ARMv8-M Baseline share: `movw`, `movt`, `cbz`, `b.w`, division and exclusives.
        const BASELINE = 1;
        /// All of Thumb-2: ARMv7-M and ARMv8-M Mainline.
        const THUMB2 = 1 << 1;
        /// Saturating, packed and halfword arithmetic.
        const DSP = 1 << 2;
        /// ARMv8-M: acquire and release, stack limits and TrustZone's instructions.
        const V8 = 1 << 3;
        /// Single-precision floating point. Never set under `-mfloat-abi=soft`.
        const SINGLE = 1 << 4;
        /// Double-precision arithmetic.
        const DOUBLE = 1 << 5;
        /// `vsel`, `vrint`, `vmaxnm` and conversions with a stated rounding.
        const FPV5 = 1 << 6;
        /// Floating-point arguments and results go in floating-point registers.
        const HARD_FLOAT = 1 << 7;
        /// Words and halfwords may be loaded and stored at any address.
        const UNALIGNED = 1 << 8;
    }
}
