//! `.debug_frame`: how to find each function's caller. Registers have their DWARF numbers.

use embcc_asm::{CallFrame, Stream, Unwind};
use embcc_ir::Module;
use gimli::SectionId;
use gimli::constants::*;

use super::Trace;
use super::sections::{enter, with_length};

pub(crate) fn write_frames(module: &Module, traces: &[Trace], frame: Option<CallFrame>, stream: &mut Stream) {
    const COMMON_ENTRY: u64 = 0xffff_ffff;
    const VERSION: u8 = 1;
    let Some(frame) = frame else { return };
    let address_size = module.pointer.bytes() as u8;
    let common = enter(stream, SectionId::DebugFrame);
    with_length(stream, |stream| {
        stream.integer(COMMON_ENTRY, 4);
        // No augmentation; code counts in bytes, and data in bytes downwards.
        stream.bytes(&[VERSION, 0, 1]);
        stream.leb128(-1, true);
        stream.bytes(&[frame.return_address]);
        frame.at_entry.iter().for_each(|rule| write_rule(stream, *rule));
        stream.align(address_size.into());
    });
    for trace in traces {
        with_length(stream, |stream| {
            let (mut at, end) = trace.extent();
            let size = stream.difference(end, at);
            stream.value(common.into(), 4);
            stream.value(at.into(), address_size);
            stream.value(size, address_size);
            for &(label, rule) in &trace.unwinding {
                if label != at {
                    let distance = stream.difference(label, core::mem::replace(&mut at, label));
                    stream.bytes(&[DW_CFA_advance_loc4.0]);
                    stream.value(distance, 4);
                }
                write_rule(stream, rule);
            }
            stream.align(address_size.into());
        });
    }
}

fn write_rule(stream: &mut Stream, rule: Unwind) {
    let (opcode, operands) = match rule {
        Unwind::FrameAddress(register, offset) => (DW_CFA_def_cfa, Some((register, offset))),
        Unwind::Saved(register, offset) => (DW_CFA_offset_extended, Some((register, offset))),
        Unwind::Remember => (DW_CFA_remember_state, None),
        Unwind::Restore => (DW_CFA_restore_state, None),
    };
    stream.bytes(&[opcode.0]);
    if let Some((register, offset)) = operands {
        stream.leb128(register.into(), false);
        stream.leb128(offset.into(), false);
    }
}
