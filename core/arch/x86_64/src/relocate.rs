//! The relocations of x86-64, and how code for the worst case is made direct.
//!
//! Compilers write code for the worst case, where a symbol may live in another module. Where it does
//! not, a load from the global offset table becomes the address itself where the
//! relocation allows it, and every model of thread-local access becomes a constant offset from `%fs`.

use embcc_link::{
    Applied, Demand, GotEntryKind, Loader, Machine, Plan, RelocationError, ThreadOffsets, Values,
};
use embcc_obj::Relocation;
use embcc_obj::constants::*;

/// The linker's view of x86-64.
#[derive(Clone, Copy, Debug)]
pub struct Relocator;

/// `mov %fs:0, %rax`.
const LOAD_THREAD_POINTER: [u8; 9] = [0x64, 0x48, 0x8b, 0x04, 0x25, 0, 0, 0, 0];
const OPERAND_SIZE_PREFIX: u8 = 0x66;
const NO_OPERATION: u8 = 0x90;

/// How a field's value is bounded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    Distance,
    Signed,
    Unsigned,
    Either,
}

impl Machine for Relocator {
    fn relocation_name(&self, kind: u32) -> Option<&'static str> {
        embcc_link::relocation_names!(kind,
            R_X86_64_NONE R_X86_64_64 R_X86_64_PC32 R_X86_64_GOT32 R_X86_64_PLT32 R_X86_64_COPY
            R_X86_64_GLOB_DAT R_X86_64_JUMP_SLOT R_X86_64_RELATIVE R_X86_64_GOTPCREL R_X86_64_32 R_X86_64_32S
            R_X86_64_16 R_X86_64_PC16 R_X86_64_8 R_X86_64_PC8 R_X86_64_DTPMOD64 R_X86_64_DTPOFF64
            R_X86_64_TPOFF64 R_X86_64_TLSGD R_X86_64_TLSLD R_X86_64_DTPOFF32 R_X86_64_GOTTPOFF
            R_X86_64_TPOFF32 R_X86_64_PC64 R_X86_64_GOTOFF64 R_X86_64_GOTPC32 R_X86_64_GOT64
            R_X86_64_GOTPCREL64 R_X86_64_GOTPC64 R_X86_64_GOTPLT64 R_X86_64_PLTOFF64 R_X86_64_SIZE32
            R_X86_64_SIZE64 R_X86_64_GOTPC32_TLSDESC R_X86_64_TLSDESC_CALL R_X86_64_TLSDESC
            R_X86_64_IRELATIVE R_X86_64_RELATIVE64 R_X86_64_GOTPCRELX R_X86_64_REX_GOTPCRELX)
    }

    fn plan(&self, code: &[u8], relocation: &Relocation, is_in_image: bool) -> Plan {
        let at = relocation.offset as usize;
        match relocation.kind {
            R_X86_64_GOTPCRELX | R_X86_64_REX_GOTPCRELX
                if is_in_image && relocation.addend == -4 && direct_form(code, at).is_some() =>
            {
                Plan::Direct
            }
            kind if matches!(self.demand(kind), Demand::Table(GotEntryKind::Address)) => {
                Plan::Indirect(GotEntryKind::Address)
            }
            R_X86_64_GOTTPOFF if immediate_form(code, at).is_none() => {
                Plan::Indirect(GotEntryKind::ThreadPointerOffset)
            }
            // Both end with a call to `__tls_get_addr`, whose relocation is the next.
            R_X86_64_TLSGD => Plan::RewritesUpTo(relocation.offset + 12),
            R_X86_64_TLSLD => Plan::RewritesUpTo(relocation.offset + 9),
            _ => Plan::Direct,
        }
    }

    fn apply(&self, code: &mut [u8], relocation: &Relocation, values: &Values) -> Applied {
        let (at, addend) = (relocation.offset as usize, relocation.addend);
        let target = values.got_entry.unwrap_or(values.symbol).wrapping_add_signed(addend);
        let distance = target.wrapping_sub(values.place);
        let got_distance = values.got.wrapping_add_signed(addend).wrapping_sub(values.place);
        let (size, bound, value) = match relocation.kind {
            R_X86_64_NONE => return Ok(()),
            R_X86_64_TPOFF32
            | R_X86_64_TPOFF64
            | R_X86_64_DTPOFF32
            | R_X86_64_DTPOFF64
            | R_X86_64_GOTTPOFF
            | R_X86_64_TLSGD
            | R_X86_64_TLSLD
            | R_X86_64_GOTPC32_TLSDESC
            | R_X86_64_TLSDESC_CALL => {
                return apply_thread_local(code, relocation, values, values.thread_offsets()?);
            }
            R_X86_64_SIZE32 => (4, Bound::Unsigned, values.symbol_size.wrapping_add_signed(addend)),
            R_X86_64_SIZE64 => (8, Bound::Either, values.symbol_size.wrapping_add_signed(addend)),
            _ if values.thread_local.is_some() && values.is_loaded => {
                return Err(RelocationError::ThreadLocalMismatch);
            }
            R_X86_64_64 => (8, Bound::Either, target),
            R_X86_64_32 => (4, Bound::Unsigned, target),
            R_X86_64_32S => (4, Bound::Signed, target),
            R_X86_64_16 => (2, Bound::Either, target),
            R_X86_64_8 => (1, Bound::Either, target),
            // A call to a missing weak function is never made, so it need not reach.
            R_X86_64_PLT32 if values.is_missing => (4, Bound::Unsigned, distance & u64::from(u32::MAX)),
            R_X86_64_GOTPCRELX | R_X86_64_REX_GOTPCRELX if values.got_entry.is_none() => {
                let opcode = direct_form(code, at).ok_or(RelocationError::UnexpectedCode)?;
                code[at - 2..at].copy_from_slice(&opcode);
                (4, Bound::Distance, distance)
            }
            R_X86_64_PC32
            | R_X86_64_PLT32
            | R_X86_64_GOTPCREL
            | R_X86_64_GOTPCRELX
            | R_X86_64_REX_GOTPCRELX => (4, Bound::Distance, distance),
            R_X86_64_PC64 | R_X86_64_GOTPCREL64 => (8, Bound::Distance, distance),
            R_X86_64_PC16 => (2, Bound::Distance, distance),
            R_X86_64_PC8 => (1, Bound::Distance, distance),
            R_X86_64_GOT32 => (4, Bound::Signed, target.wrapping_sub(values.got)),
            R_X86_64_GOT64 | R_X86_64_GOTPLT64 | R_X86_64_GOTOFF64 | R_X86_64_PLTOFF64 => {
                (8, Bound::Either, target.wrapping_sub(values.got))
            }
            R_X86_64_GOTPC32 => (4, Bound::Distance, got_distance),
            R_X86_64_GOTPC64 => (8, Bound::Distance, got_distance),
            _ => return Err(RelocationError::Unsupported),
        };
        store(code, at, size, bound, value)
    }

    /// The block ends at the thread pointer.
    fn thread_block_offset(&self, size: u64, align: u64) -> i64 {
        (size.wrapping_neg() & align.wrapping_neg()) as i64
    }

    fn loader(&self) -> Option<&dyn embcc_link::Loader> {
        Some(self)
    }

    fn is_call(&self, kind: u32) -> bool {
        kind == R_X86_64_PLT32
    }

    fn code_padding(&self) -> &'static [u8] {
        &[NO_OPERATION]
    }
}

#[inline]
fn store(code: &mut [u8], at: usize, size: usize, bound: Bound, value: u64) -> Applied {
    let field = code.get_mut(at..at + size).ok_or(RelocationError::OutsideSection)?;
    if size < 8 {
        let half = 1_i64 << (8 * size - 1);
        let minimum = if bound == Bound::Unsigned { 0 } else { -half };
        let maximum = if matches!(bound, Bound::Unsigned | Bound::Either) { 2 * half - 1 } else { half - 1 };
        RelocationError::check(value as i64, minimum..=maximum, bound == Bound::Distance)?;
    }
    field.copy_from_slice(&value.to_le_bytes()[..size]);
    Ok(())
}

/// The two bytes before `at` that make a `mov`, `call` or `jmp` through the table use the address itself.
fn direct_form(code: &[u8], at: usize) -> Option<[u8; 2]> {
    match *code.get(..at)?.last_chunk()? {
        [0x8b, operands] if is_rip_relative(operands) => Some([0x8d, operands]),
        // An address-size prefix and a `nop` keep the length.
        [0xff, 0x15] => Some([0x67, 0xe8]),
        [0xff, 0x25] => Some([NO_OPERATION, 0xe9]),
        _ => None,
    }
}

/// The three bytes before `at` that make a `mov`, `lea` or `add` from memory take a constant instead.
fn immediate_form(code: &[u8], at: usize) -> Option<[u8; 3]> {
    let [prefix @ (0x48 | 0x4c), opcode, operands] = *code.get(..at)?.last_chunk()? else { return None };
    let opcode = match opcode {
        0x8b | 0x8d => 0xc7,
        0x03 => 0x81,
        _ => return None,
    };
    // The register moves from ModRM's `reg` field to its `rm` field, and REX.R to REX.B with it.
    is_rip_relative(operands).then_some([0x48 | (prefix >> 2 & 1), opcode, 0xc0 | (operands >> 3 & 7)])
}

fn is_rip_relative(operands: u8) -> bool {
    operands & 0xc7 == 0x05
}

fn apply_thread_local(
    code: &mut [u8],
    relocation: &Relocation,
    values: &Values,
    offsets: ThreadOffsets,
) -> Applied {
    let (at, addend) = (relocation.offset as usize, relocation.addend);
    let offset = offsets.from_thread_pointer.wrapping_add_signed(addend);
    // These addends make up for the four bytes of a field that is no longer relative to `%rip`.
    let constant = offset.wrapping_add(4);
    // Code that asked for its block's address now gets the thread pointer; a debugger still has the block.
    let block_offset = if values.is_loaded { offset } else { offsets.in_block.wrapping_add_signed(addend) };
    match relocation.kind {
        R_X86_64_TPOFF32 => store(code, at, 4, Bound::Signed, offset),
        R_X86_64_TPOFF64 => store(code, at, 8, Bound::Either, offset),
        R_X86_64_DTPOFF32 => store(code, at, 4, Bound::Signed, block_offset),
        R_X86_64_DTPOFF64 => store(code, at, 8, Bound::Either, block_offset),
        R_X86_64_TLSDESC_CALL if values.got_entry.is_some() => Ok(()),
        _ if let Some(entry) = values.got_entry => {
            store(code, at, 4, Bound::Distance, entry.wrapping_add_signed(addend).wrapping_sub(values.place))
        }
        R_X86_64_GOTTPOFF | R_X86_64_GOTPC32_TLSDESC => {
            let opcode = immediate_form(code, at).ok_or(RelocationError::UnexpectedCode)?;
            code[at - 3..at].copy_from_slice(&opcode);
            store(code, at, 4, Bound::Signed, constant)
        }
        R_X86_64_TLSDESC_CALL => match code.get_mut(at..at + 2) {
            Some(call @ [0xff, 0x10]) => {
                call.copy_from_slice(&[OPERAND_SIZE_PREFIX, NO_OPERATION]);
                Ok(())
            }
            _ => Err(RelocationError::UnexpectedCode),
        },
        R_X86_64_TLSGD => {
            relax_general_dynamic(code, at).and_then(|()| store(code, at + 8, 4, Bound::Signed, constant))
        }
        _ => relax_local_dynamic(code, at),
    }
}

/// `lea x@tlsgd(%rip), %rdi; call __tls_get_addr` becomes `mov %fs:0, %rax; lea x@tpoff(%rax), %rax`.
fn relax_general_dynamic(code: &mut [u8], at: usize) -> Applied {
    match at.checked_sub(4).and_then(|start| code.get_mut(start..start + 12)) {
        Some(
            sequence @ ([0x66, 0x48, 0x8d, 0x3d, _, _, _, _, 0x66, 0x66, 0x48, 0xe8]
            | [0x66, 0x48, 0x8d, 0x3d, _, _, _, _, 0x66, 0x48, 0xff, 0x15]),
        ) => {
            sequence[..9].copy_from_slice(&LOAD_THREAD_POINTER);
            sequence[9..].copy_from_slice(&[0x48, 0x8d, 0x80]);
            Ok(())
        }
        _ => Err(RelocationError::UnexpectedCode),
    }
}

/// `lea x@tlsld(%rip), %rdi; call __tls_get_addr` becomes `mov %fs:0, %rax`, padded with prefixes.
fn relax_local_dynamic(code: &mut [u8], at: usize) -> Applied {
    let sequence = at.checked_sub(3).and_then(|start| code.get_mut(start..)).unwrap_or_default();
    let padding = match sequence {
        [0x48, 0x8d, 0x3d, _, _, _, _, 0xe8, _, _, _, _, ..] => 3,
        [0x48, 0x8d, 0x3d, _, _, _, _, 0xff, 0x15, _, _, _, _, ..] => 4,
        _ => return Err(RelocationError::UnexpectedCode),
    };
    sequence[..padding].fill(OPERAND_SIZE_PREFIX);
    sequence[padding..][..LOAD_THREAD_POINTER.len()].copy_from_slice(&LOAD_THREAD_POINTER);
    Ok(())
}
