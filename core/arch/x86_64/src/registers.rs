//! The numbers by which the calling convention and the allocator know the registers: the general ones
//! as they are encoded, then the SSE registers, then the top of the x87 stack.

pub(crate) const RAX: u8 = 0;
pub(crate) const RCX: u8 = 1;
pub(crate) const RDX: u8 = 2;
pub(crate) const RBX: u8 = 3;
pub(crate) const RSI: u8 = 6;
pub(crate) const RDI: u8 = 7;
pub(crate) const XMM0: u8 = 16;
pub(crate) const ST0: u8 = 32;
pub(crate) const ST1: u8 = 33;
