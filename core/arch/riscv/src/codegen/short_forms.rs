//! Which registers give an op its compressed encoding.

use embcc_codegen::Anchor;
use embcc_codegen::ShortForm::{self, *};

use super::op::{Op, Place, Test};
use crate::isa::Mnemonic::*;
use crate::registers::ZERO;

pub(super) fn of(ops: &[Op]) -> ShortForm {
    use Place::{Fixed, Operand};
    match *ops {
        [Op::Plain(mnemonic, places, number)] => match (mnemonic, places, number) {
            (Add, [Operand(_), Operand(_), Operand(_)], _)
            | (Addi | Addiw, [Operand(_), Operand(_), _], -32..32)
            | (Slli, [Operand(_), Operand(_), _], _) => Tied,
            (Sub | And | Or | Xor | Addw | Subw, [Operand(_), Operand(_), Operand(_)], _)
            | (Andi, [Operand(_), Operand(_), _], -32..32)
            | (Srli | Srai, [Operand(_), Operand(_), _], _) => PreferredAndTied,
            (Lw, [Operand(_), Operand(_), _], 0..128)
            | (Sw, [_, Operand(_), Operand(_)], 0..128)
            | (Ld, [Operand(_), Operand(_), _], 0..256)
            | (Sd, [_, Operand(_), Operand(_)], 0..256) => Preferred,
            _ => Indifferent,
        },
        [Op::Branch(Test(Beq | Bne, [Operand(_), Fixed(ZERO)]), _) | Op::Address(Anchor::Slot(_), _)] => {
            Preferred
        }
        _ => Indifferent,
    }
}
