//! Dynamic linking on x86-64: what each relocation needs of a loader, and the stubs of the procedure linkage table.

use alloc::vec::Vec;

use embcc_link::{Demand, GotEntryKind, Loader, LoaderRelocations};
use embcc_obj::constants::*;

use crate::relocate::Relocator;

const STUB_SIZE: usize = 16;
const JUMP_THROUGH: &[u8] = &[0xff, 0x25];

/// Adds an instruction that ends in its distance from `target`. `code` starts at `address`.
fn add_relative(code: &mut Vec<u8>, address: u64, opcode: &[u8], target: u64) {
    code.extend(opcode);
    let end = address + code.len() as u64 + 4;
    code.extend((target.wrapping_sub(end) as u32).to_le_bytes());
}

impl Loader for Relocator {
    fn relocations(&self) -> &'static LoaderRelocations {
        &LoaderRelocations {
            relative: R_X86_64_RELATIVE,
            word: R_X86_64_64,
            table_entry: R_X86_64_GLOB_DAT,
            stub_slot: R_X86_64_JUMP_SLOT,
            copy: R_X86_64_COPY,
            indirect: R_X86_64_IRELATIVE,
            module: R_X86_64_DTPMOD64,
            block_offset: R_X86_64_DTPOFF64,
            thread_offset: R_X86_64_TPOFF64,
            descriptor: R_X86_64_TLSDESC,
        }
    }

    fn demand(&self, kind: u32) -> Demand {
        match kind {
            R_X86_64_PLT32 | R_X86_64_PLTOFF64 => Demand::Call,
            R_X86_64_64 => Demand::Word,
            R_X86_64_32 | R_X86_64_32S | R_X86_64_16 | R_X86_64_8 => Demand::Address,
            R_X86_64_PC64 | R_X86_64_PC32 | R_X86_64_PC16 | R_X86_64_PC8 | R_X86_64_GOTOFF64 => {
                Demand::Distance
            }
            R_X86_64_GOTPCREL
            | R_X86_64_GOTPCRELX
            | R_X86_64_REX_GOTPCRELX
            | R_X86_64_GOTPCREL64
            | R_X86_64_GOT32
            | R_X86_64_GOT64
            | R_X86_64_GOTPLT64 => Demand::Table(GotEntryKind::Address),
            R_X86_64_GOTTPOFF => Demand::Table(GotEntryKind::ThreadPointerOffset),
            R_X86_64_TLSGD => Demand::Table(GotEntryKind::Module),
            R_X86_64_TLSLD => Demand::Table(GotEntryKind::OwnModule),
            R_X86_64_GOTPC32_TLSDESC | R_X86_64_TLSDESC_CALL => Demand::Table(GotEntryKind::Descriptor),
            R_X86_64_TPOFF32 | R_X86_64_TPOFF64 => Demand::ThreadOffset,
            _ => Demand::Nothing,
        }
    }

    fn stub_sizes(&self) -> (usize, usize) {
        (STUB_SIZE, STUB_SIZE)
    }

    /// `push slots+8(%rip); jmp *slots+16(%rip); nopl 0(%rax)`.
    fn write_shared_stub(&self, code: &mut Vec<u8>, address: u64, slots: u64) {
        add_relative(code, address, &[0xff, 0x35], slots + 8);
        add_relative(code, address, JUMP_THROUGH, slots + 16);
        code.extend([0x0f, 0x1f, 0x40, 0]);
    }

    /// `jmp *slot(%rip); push $number; jmp shared`.
    fn write_stub(&self, code: &mut Vec<u8>, address: u64, number: u32, slot: u64) -> u64 {
        add_relative(code, address, JUMP_THROUGH, slot);
        let unbound = address + code.len() as u64;
        code.push(0x68);
        code.extend(number.to_le_bytes());
        add_relative(code, address, &[0xe9], address);
        unbound
    }
}
