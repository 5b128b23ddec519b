//! One instruction, apart from how it is spelled and from whether it is compressed.

use embcc_asm::Value;

use super::Mnemonic;

/// The rounding mode that is read from `frm`.
pub(crate) const DYNAMIC_ROUNDING: u8 = 7;

/// An instruction. The fields that its mnemonic lacks are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// What it does.
    pub mnemonic: Mnemonic,
    /// `rd`, `rs1`, `rs2` and `rs3`, each from 0 to 31 in the file that the mnemonic implies.
    pub registers: [u8; 4],
    /// A rounding mode, or the `aq` and `rl` bits of an atomic instruction.
    pub mode: u8,
    /// A constant, an offset, a CSR's number or the sets of a fence. That of `lui` and `auipc` is signed and not
    /// yet shifted. A number that stands for a target is a distance.
    pub immediate: Value,
}

impl Instruction {
    /// An instruction on `rd`, `rs1` and `rs2`. Floating-point registers may be numbered from 32.
    #[inline]
    pub fn new(mnemonic: Mnemonic, destination: u8, first: u8, second: u8) -> Self {
        let registers = [destination & 31, first & 31, second & 31, 0];
        Self { mnemonic, registers, mode: mnemonic.rows()[0].form.usual_mode, immediate: Value::default() }
    }

    /// The same with a constant.
    #[inline]
    #[must_use]
    pub fn with(self, number: i64) -> Self {
        self.with_value(Value::number(number))
    }

    /// The same with an immediate that may have a symbol.
    #[inline]
    #[must_use]
    pub fn with_value(self, immediate: Value) -> Self {
        Self { immediate, ..self }
    }
}
