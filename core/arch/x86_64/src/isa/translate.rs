//! ELF's relocations in the terms of Mach-O and COFF.

use embcc_asm::{Addend, ObjectFormat, SectionFlags, Translation};
use embcc_obj::Relocation;
use embcc_obj::constants::*;

/// Mach-O's types.
const SIGNED: u8 = 1;
const BRANCH: u8 = 2;
const GOT_LOAD: u8 = 3;
const GOT: u8 = 4;
const SIGNED_1: u8 = 6;
const SIGNED_2: u8 = 7;
const SIGNED_4: u8 = 8;
const THREAD_LOCAL: u8 = 9;

const MOV: u8 = 0x8b;

pub(super) fn relocation(
    container: ObjectFormat,
    (bytes, flags): (&[u8], SectionFlags),
    &Relocation { offset, kind, addend, .. }: &Relocation,
) -> Option<Translation> {
    // Mach-O counts from the end of the field.
    let addend = addend.saturating_add(4);
    let kind = match (kind, container) {
        (R_X86_64_64, _) => return Some(Translation::Address(8)),
        (R_X86_64_32 | R_X86_64_32S, ObjectFormat::Coff) => return Some(Translation::Address(4)),
        (R_X86_64_PC32 | R_X86_64_PLT32, ObjectFormat::Coff) => return Some(Translation::Distance(4)),
        (_, ObjectFormat::Coff) => return None,
        (R_X86_64_PC64, _) => return Some(Translation::Distance(8)),
        (R_X86_64_PC32, _) if !flags.contains(SectionFlags::EXECUTE) => {
            return Some(Translation::Distance(4));
        }
        // An immediate behind the field must not make the address seem to lie before the symbol.
        (R_X86_64_PC32, _) => match addend {
            -1 => SIGNED_1,
            -2 => SIGNED_2,
            -4 => SIGNED_4,
            _ => SIGNED,
        },
        (R_X86_64_PLT32, _) => BRANCH,
        (R_X86_64_REX_GOTPCRELX, _) if bytes[offset as usize - 2] == MOV => GOT_LOAD,
        (R_X86_64_GOTPCREL | R_X86_64_GOTPCRELX | R_X86_64_REX_GOTPCRELX, _) => GOT,
        (R_X86_64_GOTPC32_TLSDESC, _) => THREAD_LOCAL,
        _ => return None,
    };
    Some(Translation::Instruction {
        kind,
        is_relative: true,
        addend: Addend::InField(addend.try_into().ok()?),
    })
}
