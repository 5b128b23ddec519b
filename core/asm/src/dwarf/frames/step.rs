//! One change to the rules of a frame, as a directive and as bytes.
//!
//! Code counts in bytes and data in bytes downwards, so that no offset has to be a multiple of anything.

use alloc::vec::Vec;
use core::fmt;

use gimli::constants::*;

use super::Unwind;
use crate::section::leb128;

/// One `.cfi_*` directive within a procedure.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Address(u16, i64),
    AddressOffset(i64),
    AddressRegister(u16),
    Offset(u16, i64),
    ValueOffset(u16, i64),
    Register(u16, u16),
    Restore(u16),
    Undefined(u16),
    SameValue(u16),
    RememberState,
    RestoreState,
    Escape(u8),
    ReturnColumn(u16),
    SignalFrame,
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Address(register, offset) => write!(out, "def_cfa {register}, {offset}"),
            Self::AddressOffset(offset) => write!(out, "def_cfa_offset {offset}"),
            Self::AddressRegister(register) => write!(out, "def_cfa_register {register}"),
            Self::Offset(register, offset) => write!(out, "offset {register}, {offset}"),
            Self::ValueOffset(register, offset) => write!(out, "val_offset {register}, {offset}"),
            Self::Register(register, holder) => write!(out, "register {register}, {holder}"),
            Self::Restore(register) => write!(out, "restore {register}"),
            Self::Undefined(register) => write!(out, "undefined {register}"),
            Self::SameValue(register) => write!(out, "same_value {register}"),
            Self::RememberState => write!(out, "remember_state"),
            Self::RestoreState => write!(out, "restore_state"),
            Self::Escape(byte) => write!(out, "escape {byte}"),
            Self::ReturnColumn(register) => write!(out, "return_column {register}"),
            Self::SignalFrame => write!(out, "signal_frame"),
        }
    }
}

impl Step {
    /// The shortest way to say `rule`, where the frame's address was `address`.
    pub(super) fn of(rule: Unwind, address: (u16, i64)) -> Self {
        match rule {
            Unwind::FrameAddress(register, offset) if register == address.0 => {
                Self::AddressOffset(offset.into())
            }
            Unwind::FrameAddress(register, offset) => Self::Address(register, offset.into()),
            Unwind::Saved(register, depth) => Self::Offset(register, -i64::from(depth)),
            Unwind::Restored(register) => Self::Restore(register),
            Unwind::Remember => Self::RememberState,
            Unwind::Restore => Self::RestoreState,
            Unwind::Interrupted(register) => Self::ReturnColumn(register),
        }
    }

    pub(super) fn encode(self, out: &mut Vec<u8>) {
        let mut put = |opcode: u8, unsigned: &[i64], signed: Option<i64>| {
            out.push(opcode);
            out.extend(unsigned.iter().flat_map(|number| leb128(*number, false, 0)));
            out.extend(signed.into_iter().flat_map(|number| leb128(number.wrapping_neg(), true, 0)));
        };
        match self {
            Self::Address(register, offset @ 0..) => put(DW_CFA_def_cfa.0, &[register.into(), offset], None),
            Self::Address(register, offset) => put(DW_CFA_def_cfa_sf.0, &[register.into()], Some(offset)),
            Self::AddressOffset(offset @ 0..) => put(DW_CFA_def_cfa_offset.0, &[offset], None),
            Self::AddressOffset(offset) => put(DW_CFA_def_cfa_offset_sf.0, &[], Some(offset)),
            Self::AddressRegister(register) => put(DW_CFA_def_cfa_register.0, &[register.into()], None),
            Self::Offset(register @ ..64, offset @ ..=0) => {
                put(DW_CFA_offset.0 | register as u8, &[offset.wrapping_neg()], None)
            }
            Self::Offset(register, offset) => {
                put(DW_CFA_offset_extended_sf.0, &[register.into()], Some(offset))
            }
            Self::ValueOffset(register, offset) => {
                put(DW_CFA_val_offset_sf.0, &[register.into()], Some(offset))
            }
            Self::Register(register, holder) => {
                put(DW_CFA_register.0, &[register.into(), holder.into()], None)
            }
            Self::Restore(register @ ..64) => put(DW_CFA_restore.0 | register as u8, &[], None),
            Self::Restore(register) => put(DW_CFA_restore_extended.0, &[register.into()], None),
            Self::Undefined(register) => put(DW_CFA_undefined.0, &[register.into()], None),
            Self::SameValue(register) => put(DW_CFA_same_value.0, &[register.into()], None),
            Self::RememberState => put(DW_CFA_remember_state.0, &[], None),
            Self::RestoreState => put(DW_CFA_restore_state.0, &[], None),
            Self::Escape(byte) => put(byte, &[], None),
            Self::ReturnColumn(_) | Self::SignalFrame => {}
        }
    }
}
