//! Which registers give an op its 16-bit encoding.

use embcc_codegen::ShortForm::{self, *};

use super::op::{Address, Argument, Constant, Op, Step};
use crate::isa::Mnemonic::*;
use crate::isa::{Operand, is_modified_immediate};

/// An instruction is judged by its first op; the others are branches, or too rare to matter.
pub(super) fn of(ops: &[Op]) -> ShortForm {
    match ops.first() {
        Some(Op::Plain(step)) => of_step(step),
        Some(Op::AddNumber(_, _, -7..8) | Op::TestZero(_) | Op::BranchIfZero(..)) => Preferred,
        Some(Op::AddNumber(_, _, -255..256)) => PreferredAndTied,
        Some(&Op::Access { mnemonic, address, .. }) => {
            let size = match mnemonic {
                Ldrb | Strb => 1,
                Ldrh | Strh => 2,
                Ldr | Str => 4,
                _ => 0,
            };
            match address {
                Address::Offset(_, offset) if (0..32 * size).contains(&offset) => Preferred,
                Address::Frame(..) if size == 4 => Preferred,
                Address::Indexed(_, _, 0) => Preferred,
                _ => Indifferent,
            }
        }
        Some(&Op::Constant(Constant::Bits(bits @ 256..)))
            if bits <= 0xffff || [bits, !bits].iter().any(|bits| is_modified_immediate(*bits as u32)) =>
        {
            Indifferent
        }
        Some(Op::Constant(constant)) if *constant != Constant::Undefined => Preferred,
        _ => Indifferent,
    }
}

fn of_step(step: &Step) -> ShortForm {
    use Argument::{Exact, Operand as Register};
    match (step.mnemonic, step.arguments) {
        (Add, [_, _, Register(_), Argument::NONE]) => PreferredOrTied,
        (Sub, [_, _, Register(_), Argument::NONE]) => Preferred,
        (And | Orr | Eor | Bic | Mul | Lsl | Lsr | Asr | Ror, [_, _, Register(_), Argument::NONE]) => {
            PreferredAndTied
        }
        (Lsl | Lsr | Asr | Add | Sub, [_, _, Exact(Operand::Immediate(0..32)), _])
        | (Rsb, [_, _, Exact(Operand::Immediate(0)), _])
        | (Cmp, [_, Exact(Operand::Immediate(0..256)), ..])
        | (Tst | Mvn | Uxtb | Uxth | Sxtb | Sxth | Rev | Rev16, [_, Register(_), Argument::NONE, _]) => {
            Preferred
        }
        _ => Indifferent,
    }
}
