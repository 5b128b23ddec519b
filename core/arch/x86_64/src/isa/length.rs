//! The length of an instruction that the table lacks, so that a listing stays in step after it.
//!
//! It follows from the shape of the opcode maps alone: which opcodes have a ModR/M byte, and which an immediate.

use super::encode::{ESCAPE, NO_BASE, SEGMENT_PREFIXES};

/// How many bytes of prefixes start `bytes`.
pub(super) fn prefix_count(bytes: &[u8]) -> usize {
    let is_prefix = |byte: &&u8| {
        matches!(**byte, 0x40..=0x4f | 0x66 | 0x67 | 0xf0 | 0xf2 | 0xf3) || SEGMENT_PREFIXES.contains(byte)
    };
    bytes.iter().take_while(is_prefix).count()
}

/// `None` if the bytes end too soon to tell.
pub(super) fn length_of(bytes: &[u8]) -> Option<usize> {
    let (prefixes, rest) = bytes.split_at(prefix_count(bytes));
    // An escape, VEX or EVEX names the map.
    let (map, opcode_place) = match *rest {
        [0x0f, 0x38, ..] => (2, 2),
        [0x0f, 0x3a, ..] => (3, 2),
        [0x0f, ..] => (1, 1),
        [0xc5, ..] => (1, 2),
        [0xc4, map, ..] if map & 31 != 0 => (map & 31, 3),
        [0x62, map, ..] if map & 7 != 0 => (map & 7, 4),
        _ => (0, 0),
    };
    let (&opcode, operands) = rest.get(opcode_place..)?.split_first()?;
    let is_wide = matches!(prefixes.last(), Some(0x48..=0x4f));
    let word = if prefixes.contains(&0x66) && !is_wide { 2 } else { 4 };
    let is_test = operands.first().is_some_and(|byte| byte >> 3 & 7 < 2);
    let (has_mod_rm, immediate) = match (map, opcode) {
        (0, ..0x40) => (opcode & 7 < 4, [0, 0, 0, 0, 1, word, 0, 0][usize::from(opcode & 7)]),
        (0, 0x6b | 0x80 | 0x83 | 0xc0 | 0xc1 | 0xc6) => (true, 1),
        (0, 0x69 | 0x81 | 0xc7) => (true, word),
        (0, 0xf6 | 0xf7) if is_test => (true, if opcode == 0xf6 { 1 } else { word }),
        (0, 0x63 | 0x84..=0x8f | 0xd0..=0xd3 | 0xd8..=0xdf | 0xf6 | 0xf7 | 0xfe | 0xff) => (true, 0),
        (0, 0x6a | 0x70..=0x7f | 0xa8 | 0xb0..=0xb7 | 0xcd | 0xe0..=0xe7 | 0xeb) => (false, 1),
        (0, 0xb8..=0xbf) if is_wide => (false, 8),
        (0, 0x68 | 0xa9 | 0xb8..=0xbf) => (false, word),
        (0, 0xa0..=0xa3) => (false, if prefixes.contains(&0x67) { 4 } else { 8 }),
        (0, 0xc2 | 0xca) => (false, 2),
        (0, 0xc8) => (false, 3),
        (0, 0xe8 | 0xe9) | (1, 0x80..=0x8f) => (false, 4),
        (0, _) | (1, 0x04..=0x0c | 0x0e | 0x30..=0x37 | 0x77 | 0xa0..=0xa2 | 0xa8..=0xaa | 0xc8..=0xcf) => {
            (false, 0)
        }
        (1, 0x0f | 0x70..=0x73 | 0xa4 | 0xac | 0xba | 0xc2 | 0xc4..=0xc6) | (3, _) => (true, 1),
        _ => (true, 0),
    };
    let address = if has_mod_rm { address_length(operands)? } else { 0 };
    Some(prefixes.len() + opcode_place + 1 + address + immediate)
}

/// ModR/M, and the SIB byte and the displacement that it calls for.
fn address_length(bytes: &[u8]) -> Option<usize> {
    let (mode, rm) = (bytes.first()? >> 6, bytes[0] & 7);
    let has_sib = mode != 3 && rm == ESCAPE;
    let base = if has_sib { bytes.get(1)? & 7 } else { rm };
    Some(1 + usize::from(has_sib) + [if base == NO_BASE { 4 } else { 0 }, 1, 4, 0][usize::from(mode)])
}
