//! Listed instructions: what the outliner may know of them, and their way into a stream.

use alloc::vec;

use embcc_asm::{Stream, Symbol, Value};
use embcc_codegen::{
    Bond, Code, Effects, Emitter, Flow, Line, Linkage, Listed, Listing, Machine, RegisterSet, Transfers,
    Unwind, Unwound,
};
use embcc_targets::riscv::Features;

use super::op::{Op, transfers};
use super::{RiscV, emit};
use crate::isa::Mnemonic::*;
use crate::isa::{self, Instruction};
use crate::registers::{RA, SCRATCH, SP, ZERO};

/// How far a compressed jump reaches, less a margin for what is only estimated.
const NEAR_REACH: u32 = 1900;

/// One instruction, or a pair that the linker may shorten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Plain(Instruction),
    /// With the register for the way back.
    Call(u8, Symbol),
    /// A jump to the routine that takes down the frame and returns.
    Restore(Symbol),
    /// A return or a tail call through this register.
    Leave(u8),
    /// An instruction whose immediate is a whole address, and whose base takes the upper part first.
    AtSymbol(Instruction),
}

impl Step {
    fn as_branch(self) -> Instruction {
        let Self::Plain(instruction) = self else { unreachable!("no other step leads to a label") };
        instruction
    }
}

/// Whether any distance in a function fits 16 bits.
pub(super) fn is_short(listing: &Listing<Step>) -> bool {
    let most_bytes = |line: &Line<Step>| match line {
        Line::Instruction(Step::Plain(instruction)) if instruction.immediate.symbol.is_none() => 4,
        Line::Instruction(_) | Line::Table(_) => 8,
        Line::Label(_) | Line::Mark(_) => 0,
        Line::Assembly(_) => u64::from(u16::MAX),
    };
    listing.lines.iter().map(most_bytes).sum::<u64>() <= i16::MAX as u64
}

#[inline]
fn write_step(stream: &mut Stream, step: Step) {
    match step {
        Step::Plain(instruction) => isa::emit(stream, &instruction),
        Step::Call(link, target) => isa::call(stream, link, target.into()),
        Step::Restore(target) => isa::call(stream, ZERO, target.into()),
        Step::Leave(register) => isa::emit(stream, &Instruction::new(Jalr, ZERO, register, ZERO)),
        Step::AtSymbol(user) => {
            isa::emit_with_address(stream, user.with_value(Value::default()), user.immediate)
        }
    }
}

fn linkage_among(registers: &[u8]) -> Linkage {
    [(RA, Linkage::LINK), (SCRATCH, Linkage::SCRATCH)]
        .into_iter()
        .filter_map(|(register, linkage)| registers.contains(&register).then_some(linkage))
        .collect()
}

/// Floating-point registers share the numbers of the others, so any but a result known to be an integer is
/// taken for a source.
fn register_effects(instruction: &Instruction, bytes: u8) -> Effects {
    let registers = &instruction.registers;
    let has_integer_result = matches!(instruction.mnemonic, Lui | Auipc | Addi | Add | Lw | Ld);
    let (results, sources) = registers.split_at(has_integer_result.into());
    let bond = Bond::of(registers.contains(&RA) || registers[0] == SP, registers.contains(&SP));
    Effects {
        bytes,
        bond,
        reads: linkage_among(sources),
        destroys: linkage_among(results),
        ..Effects::default()
    }
}

impl RiscV {
    fn plain_effects(&self, instruction: &Instruction) -> Effects {
        let bytes = isa::encode(instruction, self.features.bits()).map_or(4, |(row, _)| row.size());
        let (usual, [result, base, ..]) = (register_effects(instruction, bytes), instruction.registers);
        match (instruction.mnemonic, instruction.immediate.symbol.expand()) {
            (Jal, Some(target)) => Effects { flow: Flow::Jump(target), ..usual },
            (Beq | Bne | Blt | Bge | Bltu | Bgeu, Some(target)) => {
                Effects { flow: Flow::Branch(target), ..usual }
            }
            (Jalr, _) if result == RA => Effects {
                bytes,
                flow: Flow::Call,
                reads: linkage_among(&[base]),
                destroys: Linkage::all(),
                ..Effects::default()
            },
            (Jalr, _) => Effects { flow: Flow::Computed, ..usual },
            // The linker rewrites the parts of an address together.
            (_, Some(_)) | (Auipc | Ebreak | Csrrs | Csrrw, _) => Effects { bond: Bond::Place, ..usual },
            // No call may come between a reservation and its store.
            (LrW | LrD | ScW | ScD, _) => Effects { bond: Bond::Place, reads: Linkage::all(), ..usual },
            _ => usual,
        }
    }
}

impl Listed for RiscV {
    type Instruction = Step;

    fn list(&self, emitter: &mut Emitter<'_>, code: &Code<Op>) -> Listing<Step> {
        emit::list(*self, emitter, code)
    }

    fn write(&self, stream: &mut Stream, lines: impl Iterator<Item = Line<Step>>) {
        lines.for_each(|line| line.write(stream, |stream, step| write_step(stream, *step)));
    }

    fn effects(&self, step: &Step) -> Effects {
        let far = Effects { bytes: if self.has(Features::RELAX) { 4 } else { 8 }, ..Effects::default() };
        match *step {
            Step::Plain(ref instruction) => self.plain_effects(instruction),
            Step::Call(RA, _) => Effects { flow: Flow::Call, destroys: Linkage::all(), ..far },
            Step::Call(ZERO, _) => Effects { flow: Flow::Leave, reads: Linkage::LINK, ..far },
            Step::Call(..) => Effects { bond: Bond::Place, reads: Linkage::LINK, ..far },
            Step::Restore(_) => Effects { flow: Flow::Leave, ..far },
            Step::Leave(register) => Effects {
                bytes: if self.has(Features::C) { 2 } else { 4 },
                flow: Flow::Leave,
                reads: linkage_among(&[RA, register]),
                ..far
            },
            Step::AtSymbol(mut user) => {
                let base = core::mem::replace(&mut user.registers[1], ZERO);
                // A variable may turn out to be near the global pointer.
                let usual = register_effects(&user, if user.mnemonic == Addi { 8 } else { 6 });
                Effects { destroys: usual.destroys | linkage_among(&[base]), ..usual }
            }
        }
    }

    fn transfers(&self) -> Transfers {
        let has_near_call = self.has(Features::C | Features::RELAX) && !self.has(Features::RV64);
        Transfers {
            has_far_jump: true,
            near_reach: if has_near_call { NEAR_REACH } else { 0 },
            companions: RegisterSet::only(ZERO),
            frame_bytes: if self.has(Features::C) { 10 } else { 20 },
        }
    }

    fn call(&self, routine: Symbol) -> Step {
        Step::Call(RA, routine)
    }

    fn jump_for(&self, call: Step) -> Step {
        match call {
            Step::Call(_, target) => Step::Call(ZERO, target),
            Step::Plain(instruction) => Step::Leave(instruction.registers[1]),
            _ => unreachable!("no other step is a call"),
        }
    }

    fn jump(&self, label: Symbol) -> Step {
        Step::Plain(Instruction::new(Jal, ZERO, ZERO, ZERO).with_value(label.into()))
    }

    fn retargeted(&self, branch: Step, label: Symbol) -> Step {
        Step::Plain(branch.as_branch().with_value(label.into()))
    }

    fn opposite(&self, branch: Step, label: Symbol) -> Step {
        let branch = branch.as_branch();
        Step::Plain(Instruction { mnemonic: branch.mnemonic.opposite(), ..branch }.with_value(label.into()))
    }

    fn branch_bytes(&self, branch: &Step, distance: i32) -> u32 {
        let size = |step: Step, distance: i32| {
            let instruction = step.as_branch().with_value(Value::number((distance & !1).into()));
            isa::encode(&instruction, self.features.bits()).map(|(row, _)| u32::from(row.size()))
        };
        // Out of its reach, the opposite branch skips a jump.
        size(*branch, distance).unwrap_or_else(|| size(*branch, 4).unwrap_or(4) + 4)
    }

    fn plain_return(&self) -> Step {
        Step::Leave(RA)
    }

    fn routine_frame(&self, _companion: u8) -> [Unwound<Step>; 2] {
        let (size, [load, store]) = (self.stack_align(), transfers(self.word()));
        let step = |by: i64| Step::Plain(Instruction::new(Addi, SP, SP, ZERO).with(by));
        let depth = |bytes| vec![Unwind::FrameAddress(SP.into(), bytes)];
        [
            vec![
                (step(-i64::from(size)), depth(size)),
                (Step::Plain(Instruction::new(store, ZERO, SP, RA)), vec![Unwind::Saved(RA.into(), size)]),
            ],
            vec![
                (Step::Plain(Instruction::new(load, RA, SP, ZERO)), vec![]),
                (step(size.into()), depth(0)),
                (Step::Leave(RA), vec![]),
            ],
        ]
    }
}
