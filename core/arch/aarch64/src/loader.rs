//! Dynamic linking on AArch64: the loader's relocations, and the stubs of the procedure linkage table.

use alloc::vec::Vec;

use embcc_link::{Demand, Loader, LoaderRelocations};
use embcc_obj::constants::*;

use crate::isa::field::NO_OPERATION;
use crate::relocate::{Relocator, demand};

/// `stp x16, x30, [sp, #-16]!`.
const SAVE_SLOT_AND_RETURN: u32 = 0xa9bf_7bf0;

/// Adds `adrp x16, slot; ldr x17, [x16, :lo12:slot]; add x16, x16, :lo12:slot; br x17`. `code` starts at `address`.
fn add_jump_through(code: &mut Vec<u8>, address: u64, slot: u64) {
    let (pages, low) =
        ((slot >> 12).wrapping_sub((address + code.len() as u64) >> 12) as u32, slot as u32 & 0xfff);
    let page = 0x9000_0010 | (pages & 3) << 29 | (pages >> 2 & 0x7_ffff) << 5;
    let words = [page, 0xf940_0211 | (low / 8) << 10, 0x9100_0210 | low << 10, 0xd61f_0220];
    code.extend(words.into_iter().flat_map(u32::to_le_bytes));
}

impl Loader for Relocator {
    fn relocations(&self) -> &'static LoaderRelocations {
        &LoaderRelocations {
            relative: R_AARCH64_RELATIVE,
            word: R_AARCH64_ABS64,
            table_entry: R_AARCH64_GLOB_DAT,
            stub_slot: R_AARCH64_JUMP_SLOT,
            copy: R_AARCH64_COPY,
            indirect: R_AARCH64_IRELATIVE,
            module: R_AARCH64_TLS_DTPMOD,
            block_offset: R_AARCH64_TLS_DTPREL,
            thread_offset: R_AARCH64_TLS_TPREL,
            descriptor: R_AARCH64_TLSDESC,
        }
    }

    fn demand(&self, kind: u32) -> Demand {
        demand(kind)
    }

    fn stub_sizes(&self) -> (usize, usize) {
        (32, 16)
    }

    fn write_shared_stub(&self, code: &mut Vec<u8>, address: u64, slots: u64) {
        code.extend(SAVE_SLOT_AND_RETURN.to_le_bytes());
        add_jump_through(code, address, slots + 16);
        code.extend([NO_OPERATION; 3].as_flattened());
    }

    /// The loader tells the stubs apart by the slot's address, in `x16`.
    fn write_stub(&self, code: &mut Vec<u8>, address: u64, _number: u32, slot: u64) -> u64 {
        add_jump_through(code, address, slot);
        address
    }
}
