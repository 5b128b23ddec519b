//! The three-byte VEX prefix, which packs a mandatory prefix, an escape, REX and one more register.
//!
//! A row keeps it as the start of an opcode of four bytes, with zeros where the operands' bits go. Those are inverted.

/// With the opcode's own byte. No other opcode is as long.
pub(super) const LENGTH: u8 = 4;
/// The bits that depend on the operands.
pub(super) const OPERAND_BITS: u32 = 7 << REX_SHIFT | 15 << REGISTER_SHIFT;

const REX_SHIFT: u32 = 13;
const REGISTER_SHIFT: u32 = 19;

/// What takes the place of `prefix`, REX.W and an opcode of three bytes. The first byte is lowest in both.
pub(super) const fn opcode(prefix: u8, is_wide: bool, escaped: u32) -> u32 {
    let [_, escape, last, _] = escaped.to_le_bytes();
    let prefix = match prefix {
        0x66 => 1,
        0xf3 => 2,
        0xf2 => 3,
        _ => 0,
    };
    u32::from_le_bytes([0xc4, if escape == 0x38 { 2 } else { 3 }, (is_wide as u8) << 7 | prefix, last])
}

pub(super) fn pack(rex: u8, register: u8) -> u32 {
    !(u32::from(rex & 7) << REX_SHIFT | u32::from(register) << REGISTER_SHIFT) & OPERAND_BITS
}

/// The low bits of REX, and the register.
pub(super) fn unpack(opcode: u32) -> (u8, u8) {
    ((!opcode >> REX_SHIFT & 7) as u8, (!opcode >> REGISTER_SHIFT & 15) as u8)
}
