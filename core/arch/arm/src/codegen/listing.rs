//! Listed instructions: what the outliner may know of them, and their way into a [`Body`], which makes the IT
//! blocks, the literal pools and the far branches.

use alloc::vec;
use core::borrow::Borrow;

use embcc_asm::{Stream, Symbol};
use embcc_codegen::{
    Bond, Code, Effects, Emitter, Flow, Line, Linkage, Listed, Listing, RegisterSet, Transfers, Unwind,
    Unwound,
};
use embcc_targets::arm::Features;

use super::op::Op;
use super::{Thumb, emit};
use crate::isa::Mnemonic::*;
use crate::isa::{self, Body, Condition, Flags, Indexing, Instruction, Operand, Register, Shift};
use crate::registers::{IP, LR, PC};

const SP: u8 = 13;
/// So few instructions span less than a short branch does, even with their literals and a neighbour's.
const FEW_INSTRUCTIONS: usize = 96;

fn body_of(stream: &mut Stream, lines: impl IntoIterator<Item: Borrow<Line<Instruction>>>) -> Body {
    let mut body = Body::default();
    for line in lines {
        match line.borrow() {
            Line::Instruction(instruction) => body.push(*instruction),
            Line::Label(label) => body.label(*label),
            Line::Mark(label) => body.mark(*label),
            Line::Assembly(assembly) => body.assembly(assembly.0.clone(), assembly.1),
            Line::Table(table) => body.table_branch(stream, table.0.operands[0], &table.1),
        }
    }
    body
}

pub(super) fn write(stream: &mut Stream, lines: impl IntoIterator<Item = Line<Instruction>>) {
    body_of(stream, lines).write(stream);
}

/// Whether no branch in a function can be far.
pub(super) fn is_small(listing: &Listing<Instruction>) -> bool {
    let count = |line: &Line<Instruction>| match line {
        Line::Instruction(_) => 1,
        Line::Label(_) | Line::Mark(_) => 0,
        Line::Assembly(_) | Line::Table(_) => FEW_INSTRUCTIONS,
    };
    listing.lines.iter().map(count).sum::<usize>() < FEW_INSTRUCTIONS
}

/// Whether a branch is so far that it must be a `bl`.
pub(super) fn has_far_branch(stream: &mut Stream, listing: &Listing<Instruction>) -> bool {
    body_of(stream, &listing.lines).has_far_branch(stream)
}

fn named_by(operand: &Operand) -> RegisterSet {
    match *operand {
        Operand::Register(Register::General(number))
        | Operand::Writeback(Register::General(number))
        | Operand::Memory(number, ..) => RegisterSet::only(number),
        Operand::Indexed(base, index, _) => RegisterSet::of(&[base, index]),
        Operand::List(list) => RegisterSet(list.into()),
        _ => RegisterSet::EMPTY,
    }
}

fn named_by_any(operands: &[Operand]) -> RegisterSet {
    operands.iter().fold(RegisterSet::EMPTY, |all, operand| all | named_by(operand))
}

fn linkage_among(registers: RegisterSet) -> Linkage {
    [(LR, Linkage::LINK), (IP, Linkage::SCRATCH)]
        .into_iter()
        .filter_map(|(register, linkage)| registers.contains(register).then_some(linkage))
        .collect()
}

/// How many of its first operands an instruction writes, and how many of those it does not read. None for one
/// that is not known to do just that.
fn results(instruction: &Instruction) -> Option<(usize, usize)> {
    Some(match instruction.mnemonic {
        Str | Strb | Strh | Strd | Push | Cmp | Cmn | Tst | B | Bl | Bx | Blx | Cbz | Cbnz | Tbb => (0, 0),
        Vldr | Vstr | Vpush | Vpop | Vadd | Vsub | Vmul | Vdiv | Vneg | Vabs | Vsqrt | Vcvt | Vcmp | Vmrs => {
            (0, 0)
        }
        Mov | Movw | Mvn | Ldr | Ldrb | Ldrh | Ldrsb | Ldrsh | Pop | Sxtb | Sxth | Uxtb | Uxth => (1, 1),
        Ubfx | Sbfx | Rev | Rev16 | Rbit | Clz | Mla | Mls | Uxtab | Uxtah | Sxtab | Sxtah => (1, 1),
        Add | Adc | Sub | Sbc | Rsb | And | Bic | Orr | Orn | Eor | Lsl | Lsr | Asr | Ror | Mul | Sdiv
        | Udiv => (1, usize::from(instruction.operands[2] != Operand::None)),
        Bfi => (1, 0),
        Ldrd | Smull | Umull => (2, 2),
        Ldm | Stm | Vmov => (2, 0),
        _ => return None,
    })
}

fn flow(instruction: &Instruction) -> Flow {
    let (target, is_certain) =
        (instruction.value.symbol.expand(), instruction.condition == Condition::Always);
    match (instruction.mnemonic, target) {
        (Bl | Blx, _) => Flow::Call,
        (B, Some(target)) if is_certain => Flow::Jump(target),
        (B | Cbz | Cbnz, Some(target)) => Flow::Branch(target),
        (Bx | Pop, _) if instruction.is_jump() => Flow::Leave,
        _ if instruction.is_jump() => Flow::Computed,
        _ => Flow::Next,
    }
}

/// The flags that an instruction reads, and those that it destroys if it runs.
fn flag_effects(instruction: &Instruction) -> [Linkage; 2] {
    use Condition::{Always, Eq, Mi, Ne, Pl};
    let has_rrx = instruction.operands.contains(&Operand::Shift(Shift::Rrx, 0));
    let reads = match instruction.condition {
        _ if has_rrx || matches!(instruction.mnemonic, Adc | Sbc) => Linkage::FLAGS,
        Always => Linkage::empty(),
        Eq | Ne | Mi | Pl => Linkage::RESULT_FLAGS,
        _ => Linkage::FLAGS,
    };
    let destroys = match (instruction.mnemonic, instruction.flags) {
        (_, Flags::Either) | (Cmp | Cmn, _) | (Add | Adc | Sub | Sbc | Rsb, Flags::Set) => Linkage::FLAGS,
        (Vmrs, _) if instruction.operands[0] == Operand::CONDITION_FLAGS => Linkage::FLAGS,
        (Tst, _) | (_, Flags::Set) => Linkage::RESULT_FLAGS,
        _ => Linkage::empty(),
    };
    [reads, destroys]
}

impl Listed for Thumb {
    type Instruction = Instruction;

    fn list(&self, emitter: &mut Emitter<'_>, code: &Code<Op>) -> Listing<Instruction> {
        emit::list(self.features, emitter, code)
    }

    fn write(&self, stream: &mut Stream, lines: impl Iterator<Item = Line<Instruction>>) {
        write(stream, lines);
    }

    fn effects(&self, instruction: &Instruction) -> Effects {
        let (operands, flow) = (&instruction.operands, flow(instruction));
        let (bytes, is_certain) =
            (isa::size(instruction, self.features).unwrap_or(4), instruction.condition == Condition::Always);
        let is_understood = is_certain || matches!(flow, Flow::Next | Flow::Branch(_));
        let Some((written, unread)) = results(instruction).filter(|_| is_understood) else {
            return Effects { bytes, bond: Bond::Place, reads: Linkage::all(), ..Effects::default() };
        };
        let stepped =
            |operand: &&Operand| matches!(operand, Operand::Memory(_, _, Indexing::Before | Indexing::After));
        let writes = named_by_any(&operands[..written])
            | operands.iter().find(stepped).map(named_by).unwrap_or_default();
        let (named, [flags_read, flags_destroyed]) = (named_by_any(operands), flag_effects(instruction));
        let moves_stack = writes.contains(SP) || matches!(instruction.mnemonic, Push | Pop | Vpush | Vpop);
        Effects {
            // A jump to another function is seldom a short one.
            bytes: if matches!(flow, Flow::Jump(_)) { 4 } else { bytes },
            literal_bytes: match operands[..2] {
                [Operand::Register(Register::Double(_)), Operand::Literal] => 8,
                [_, Operand::Literal] => 4,
                _ => 0,
            },
            flow,
            bond: match named.contains(PC) && flow != Flow::Leave {
                true => Bond::Place,
                false => Bond::of(moves_stack || named.contains(LR), named.contains(SP)),
            },
            reads: linkage_among(named_by_any(&operands[unread..]))
                | flags_read
                | if instruction.mnemonic == Bx { Linkage::LINK } else { Linkage::empty() },
            destroys: match flow {
                Flow::Call => Linkage::all(),
                _ if is_certain => linkage_among(named_by_any(&operands[..unread])) | flags_destroyed,
                _ => Linkage::empty(),
            },
            writes,
        }
    }

    /// The companion of `lr` keeps the stack aligned.
    fn transfers(&self) -> Transfers {
        let has_far_jump = self.has(Features::BASELINE);
        Transfers { has_far_jump, near_reach: 0, companions: RegisterSet(0xf0), frame_bytes: 4 }
    }

    fn call(&self, routine: Symbol) -> Instruction {
        Instruction::new(Bl, [Operand::Target]).with_value(routine)
    }

    fn jump_for(&self, call: Instruction) -> Instruction {
        Instruction { mnemonic: if call.mnemonic == Bl { B } else { Bx }, ..call }
    }

    fn jump(&self, label: Symbol) -> Instruction {
        Instruction::branch(Condition::Always, label)
    }

    fn retargeted(&self, branch: Instruction, label: Symbol) -> Instruction {
        branch.with_value(label)
    }

    fn opposite(&self, branch: Instruction, label: Symbol) -> Instruction {
        branch.opposite().with_value(label)
    }

    fn branch_bytes(&self, branch: &Instruction, distance: i32) -> u32 {
        Body::branch_size(branch, distance.into(), self.features)
    }

    fn plain_return(&self) -> Instruction {
        Instruction::new(Bx, [Register::LR.into()])
    }

    fn routine_frame(&self, companion: u8) -> [Unwound<Instruction>; 2] {
        let with =
            |mnemonic, link: u8| Instruction::new(mnemonic, [Operand::List(1 << companion | 1 << link)]);
        let rules = vec![Unwind::FrameAddress(SP.into(), 8), Unwind::Saved(LR.into(), 4)];
        [vec![(with(Push, LR), rules)], vec![(with(Pop, PC), vec![])]]
    }
}
