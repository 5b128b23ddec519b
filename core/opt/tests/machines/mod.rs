//! The kinds of machine that tests optimize for.

use embcc_ir::MachineTraits;

/// Its accesses take a base and a tiny offset, and it has no special instructions.
pub const PLAIN: MachineTraits = MachineTraits::plain(26, 2);

/// What the other two have in common.
const RICH: MachineTraits = MachineTraits {
    largest_index_shift: Some(3),
    has_multiply_high: true,
    has_byte_swap: true,
    has_unaligned_access: true,
    ..MachineTraits::plain(14, 12)
};

/// Its accesses compute `base + index * scale + offset`.
pub const INDEXING: MachineTraits =
    MachineTraits { offset_bits: 31, adds_offset_to_index: true, selections_per_branch: 4, ..RICH };

/// Its accesses can step their base.
pub const STEPPING: MachineTraits =
    MachineTraits { largest_address_step: 255, selections_per_branch: 2, ..RICH };
