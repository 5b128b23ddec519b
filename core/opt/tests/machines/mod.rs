//! The kinds of machine that tests optimize for.

use embcc_ir::MachineTraits;

/// Its accesses compute `base + index * scale + offset`.
pub const INDEXING: MachineTraits = MachineTraits {
    registers: 14,
    offset_bits: 31,
    largest_index_shift: Some(3),
    adds_offset_to_index: true,
    largest_address_step: 0,
    steps_with_any_type: false,
    selections_per_branch: 4,
    has_multiply_high: true,
    has_byte_swap: true,
    has_unaligned_access: true,
};

/// Its accesses can step their base.
pub const STEPPING: MachineTraits = MachineTraits {
    offset_bits: 12,
    adds_offset_to_index: false,
    largest_address_step: 255,
    steps_with_any_type: false,
    selections_per_branch: 2,
    ..INDEXING
};

/// Its accesses take a base and a tiny offset, and it has no special instructions.
pub const PLAIN: MachineTraits = MachineTraits {
    registers: 26,
    offset_bits: 2,
    largest_index_shift: None,
    adds_offset_to_index: false,
    largest_address_step: 0,
    steps_with_any_type: false,
    selections_per_branch: 1,
    has_multiply_high: false,
    has_byte_swap: false,
    has_unaligned_access: false,
};
