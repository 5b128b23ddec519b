//! What the optimizer may ask of a machine. The answers decide only what pays: any IR is valid on any machine.

use crate::Type;

/// What a machine does cheaply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MachineTraits {
    /// How many integer registers can hold a program's values.
    pub registers: u32,
    /// How many bits a positive offset of a load or a store may have, if it is of a word.
    pub offset_bits: u32,
    /// If an access can add a second register to its base, how far it can shift that to the left.
    pub largest_index_shift: Option<u32>,
    /// Whether such an access can have an offset too.
    pub adds_offset_to_index: bool,
    /// How far an access of a word or less can move its base register, in either direction. If it can at all, an
    /// access of a float can by its own size: upwards afterwards, or downwards first.
    pub largest_address_step: u32,
    /// Whether an access of any type can do so by any such step.
    pub steps_with_any_type: bool,
    /// How many selections, and instructions that run in vain, cost less than a branch.
    pub selections_per_branch: u32,
    /// Whether an instruction gives the upper half of a product of words.
    pub has_multiply_high: bool,
    /// Whether an instruction reverses the bytes of a word.
    pub has_byte_swap: bool,
    /// Whether an integer may be loaded from any address.
    pub has_unaligned_access: bool,
}

impl MachineTraits {
    /// A machine whose accesses take only a base and an offset, and that has no special instructions.
    pub const fn plain(registers: u32, offset_bits: u32) -> Self {
        Self {
            registers,
            offset_bits,
            largest_index_shift: None,
            adds_offset_to_index: false,
            largest_address_step: 0,
            steps_with_any_type: false,
            selections_per_branch: 1,
            has_multiply_high: false,
            has_byte_swap: false,
            has_unaligned_access: false,
        }
    }

    /// Whether an access of `ty` at `offset` from its base can also add `step` to that base.
    pub fn can_step(&self, ty: Type, offset: i64, step: i64) -> bool {
        let is_near = step.unsigned_abs() <= self.largest_address_step.into();
        let fits_float = step.unsigned_abs() == ty.bytes().into() && offset == step.min(0);
        let is_free = self.steps_with_any_type || ty <= Type::I32;
        is_near && if is_free { offset == 0 || offset == step } else { ty.is_float() && fits_float }
    }
}
