//! ELF's relocations in the terms of Mach-O.

use embcc_asm::{Addend, Translation};
use embcc_obj::Relocation;
use embcc_obj::constants::*;

/// Mach-O's types.
const BRANCH: u8 = 2;
const PAGE: u8 = 3;
const PAGE_OFFSET: u8 = 4;
const SLOT_PAGE: u8 = 5;
const SLOT_OFFSET: u8 = 6;
const DESCRIPTOR_PAGE: u8 = 8;
const DESCRIPTOR_OFFSET: u8 = 9;
const ADDEND: u8 = 10;

/// An addend has 24 bits.
const FARTHEST: i64 = 1 << 23;

pub(super) fn relocation(&Relocation { kind, addend, .. }: &Relocation) -> Option<Translation> {
    let (kind, is_relative) = match kind {
        R_AARCH64_ABS64 => return Some(Translation::Address(8)),
        R_AARCH64_PREL64 => return Some(Translation::Distance(8)),
        R_AARCH64_PREL32 => return Some(Translation::Distance(4)),
        R_AARCH64_CALL26 | R_AARCH64_JUMP26 => (BRANCH, true),
        R_AARCH64_ADR_PREL_PG_HI21 => (PAGE, true),
        R_AARCH64_ADD_ABS_LO12_NC
        | R_AARCH64_LDST8_ABS_LO12_NC
        | R_AARCH64_LDST16_ABS_LO12_NC
        | R_AARCH64_LDST32_ABS_LO12_NC
        | R_AARCH64_LDST64_ABS_LO12_NC
        | R_AARCH64_LDST128_ABS_LO12_NC => (PAGE_OFFSET, false),
        _ if addend != 0 => return None,
        R_AARCH64_ADR_GOT_PAGE => (SLOT_PAGE, true),
        R_AARCH64_LD64_GOT_LO12_NC => (SLOT_OFFSET, false),
        R_AARCH64_TLSDESC_ADR_PAGE21 => (DESCRIPTOR_PAGE, true),
        R_AARCH64_TLSDESC_LD64_LO12 => (DESCRIPTOR_OFFSET, false),
        _ => return None,
    };
    let translation =
        Translation::Instruction { kind, is_relative, addend: Addend::Before(ADDEND, addend as i32) };
    (-FARTHEST..FARTHEST).contains(&addend).then_some(translation)
}
