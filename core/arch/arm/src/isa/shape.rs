//! Most rows of a mnemonic fail on the mere kinds of its operands, and trying them costs more than encoding.
//!
//! So each of an instruction's first four operands has one bit that says roughly what it is, each row has the
//! bits that it might take, and one comparison passes over the rest.

use super::slot::{Kind, ONLY_PC, ONLY_SP, Slot};
use super::{Instruction, Operand, Register};

const PLACES: usize = 4;

// The first four describe a register, and the next four the base of an address.
const LOW: u64 = 1;
const HIGH: u64 = 1 << 1;
const SP: u64 = 1 << 2;
const PC: u64 = 1 << 3;
const AS_BASE: u32 = 4;
const NOTHING: u64 = 1 << 8;
const NUMBER: u64 = 1 << 9;
const INDEXED: u64 = 1 << 10;
const OTHER: u64 = 1 << 11;

#[inline]
pub(super) fn of_instruction(instruction: &Instruction) -> u64 {
    let register = |number| match number {
        0..8 => LOW,
        13 => SP,
        15 => PC,
        _ => HIGH,
    };
    instruction.operands[..PLACES].iter().fold(0, |shape, operand| {
        shape << 16
            | match *operand {
                Operand::None => NOTHING,
                Operand::Register(Register::General(number)) => register(number),
                Operand::Memory(base, ..) => register(base) << AS_BASE,
                Operand::Immediate(_) => NUMBER,
                Operand::Indexed(..) => INDEXED,
                _ => OTHER,
            }
    })
}

pub(super) const fn of_row(slots: &[Slot]) -> u64 {
    let (mut shape, mut index) = (0, 0);
    while index < PLACES {
        shape = shape << 16 | if index < slots.len() { of_slot(&slots[index]) } else { NOTHING };
        index += 1;
    }
    shape
}

const fn of_slot(slot: &Slot) -> u64 {
    const fn registers(set: u16, mask: u32) -> u64 {
        match set {
            ONLY_SP => SP,
            ONLY_PC => PC,
            _ if mask.count_ones() < 4 => LOW,
            _ => LOW | HIGH | SP | PC,
        }
    }
    match slot.kind {
        Kind::General(set) => registers(set, slot.masks[0]),
        Kind::SumDestination | Kind::Repeated => LOW | HIGH | SP,
        Kind::Memory { bases, .. } => registers(bases, slot.masks[0]) << AS_BASE,
        Kind::Indexed { .. } => INDEXED,
        Kind::AnyShift | Kind::OneShift(..) | Kind::Rotation => NOTHING | OTHER,
        _ => NOTHING | NUMBER | OTHER,
    }
}
