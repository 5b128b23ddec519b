//! What the generator must know of a machine. It needs no calling convention: the reference compiler has that.

use crate::platform::Platform;

/// A machine's data model.
#[derive(Clone, Copy)]
pub struct Target {
    pub int_bits: u32,
    pub long_bits: u32,
    pub pointer_bits: u32,
    pub has_int128: bool,
    /// On AArch64, GCC 12's `va_arg` does not find a packed `__int128` bit-field where its own calls put it.
    pub packs_int128_fields: bool,
    pub double_precision: u32,
    pub long_double_precision: u32,
    /// Of all classes together; the longest signatures have more parameters than this.
    pub argument_registers: usize,
}

impl Target {
    const AVR: Self = Self {
        int_bits: 16,
        long_bits: 32,
        pointer_bits: 16,
        has_int128: false,
        packs_int128_fields: false,
        double_precision: 24,
        long_double_precision: 24,
        argument_registers: 9,
    };

    /// Without a platform, x86-64.
    pub fn of(platform: Option<&Platform>) -> Self {
        if platform.is_some_and(Platform::is_avr) {
            return Self::AVR;
        }
        let word_bits = if platform.is_none_or(Platform::is_64_bit) { 64 } else { 32 };
        let (long_double_precision, argument_registers) = match platform {
            None => (64, 14),
            Some(platform) if platform.is_arm() => (53, 20),
            Some(_) => (113, 16),
        };
        Self {
            int_bits: 32,
            long_bits: word_bits,
            pointer_bits: word_bits,
            has_int128: word_bits == 64,
            double_precision: 53,
            packs_int128_fields: !platform.is_some_and(Platform::is_aarch64),
            long_double_precision,
            argument_registers,
        }
    }
}
