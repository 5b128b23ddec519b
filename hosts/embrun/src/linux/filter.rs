//! Keeps the guest's system calls from Linux.
//!
//! A seccomp filter lets a call through only if it is a 64-bit one made by our own code. Any other raises
//! `SIGSYS`: `int 0x80`, which Linux would look up in its 32-bit table, and the guest's `syscall`, which faults
//! on EmbLinkOS. A filter cannot be removed, which is why a guest's child is a fork, with our code in the same
//! place, and not a new program.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::io;
use std::mem::offset_of;
use std::ops::Range;

use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JGT, BPF_JMP, BPF_LD, BPF_RET, BPF_W, seccomp_data, sock_filter};

const AUDIT_ARCH_X86_64: u32 = 0xc000_003e;

/// The executable segments of this program and its libraries.
pub(super) fn own_code() -> Vec<Range<u64>> {
    unsafe extern "C" fn visit(object: *mut libc::dl_phdr_info, _: usize, ranges: *mut c_void) -> c_int {
        // SAFETY: the C library passes a valid description, and the vector given below.
        let (object, ranges) = unsafe { (&*object, &mut *ranges.cast::<Vec<Range<u64>>>()) };
        // SAFETY: as above.
        for segment in unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) } {
            if segment.p_type == libc::PT_LOAD && segment.p_flags & libc::PF_X != 0 {
                let start = object.dlpi_addr.wrapping_add(segment.p_vaddr);
                ranges.push(start..start + segment.p_memsz);
            }
        }
        0
    }
    let mut ranges = Vec::new();
    // SAFETY: `visit` expects this vector.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut ranges).cast()) };
    ranges
}

pub(super) fn install(own_code: &[Range<u64>]) -> io::Result<()> {
    let step = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    let load = |offset: usize| step(BPF_LD | BPF_W | BPF_ABS, offset as u32, 0, 0);
    let skip = |comparison, value, if_true, if_false| step(BPF_JMP | comparison, value, if_true, if_false);
    let (allow, trap) =
        (step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0), step(BPF_RET, libc::SECCOMP_RET_TRAP, 0, 0));

    let mut program =
        vec![load(offset_of!(seccomp_data, arch)), skip(BPF_JEQ, AUDIT_ARCH_X86_64, 1, 0), trap];
    let address = offset_of!(seccomp_data, instruction_pointer);
    for code in own_code {
        // The filter's words have 32 bits, so a range is tested one upper half at a time.
        for upper in code.start >> 32..=code.end >> 32 {
            let (first, last) = (code.start.max(upper << 32), code.end.min(upper << 32 | 0xffff_ffff));
            program.extend([
                load(address + 4),
                skip(BPF_JEQ, upper as u32, 0, 4),
                load(address),
                skip(BPF_JGE, first as u32, 0, 2),
                skip(BPF_JGT, last as u32, 1, 0),
                allow,
            ]);
        }
    }
    program.push(trap);

    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr() };
    // Without the flag, some kernels slow a filtered process down to guard against speculation.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: both calls only read their arguments.
    let is_installed = unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_u64, 0_u64, 0_u64, 0_u64) == 0
            && libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program) == 0
    };
    if is_installed { Ok(()) } else { Err(io::Error::last_os_error()) }
}
