//! Listed instructions: what later steps may know of them, and their way into a stream.

use alloc::vec;

use embcc_asm::{Stream, Symbol};
use embcc_codegen::{
    Bond, Code, Effects, Emitter, Flow, Line, Linkage, Listed, Listing, RegisterSet, Transfers, Unwind,
    Unwound,
};

use super::emit::{self, x};
use super::op::Op;
use super::{AArch64, STACK_ALIGN};
use crate::isa::Mnemonic::{self, *};
use crate::isa::{self, Indexing, Instruction, Operand, Register, View, modifier};
use crate::registers::{LINK, SCRATCH, SECOND_SCRATCH, STACK_POINTER};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub instruction: Instruction,
    pub note: Note,
}

impl From<Instruction> for Step {
    fn from(instruction: Instruction) -> Self {
        Self { instruction, note: Note::None }
    }
}

/// What an instruction does not say of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Note {
    None,
    /// It is an access that may be moved and merged.
    Plain,
    /// It returns, or jumps to another function.
    Leaves,
    /// It calls for the address of the thread-local variable that is its value.
    DescriptorCall,
}

/// The logarithm of the size of a load or a store.
#[inline]
pub(super) fn access_scale(mnemonic: Mnemonic, data: Register) -> u32 {
    match mnemonic {
        Ldrb | Ldrsb | Strb => 0,
        Ldrh | Ldrsh | Strh => 1,
        Ldrsw => 2,
        _ => data.view.scale(),
    }
}

/// The registers that an instruction names, as bases too.
#[inline]
pub(super) fn named_registers(instruction: &Instruction) -> impl Iterator<Item = Register> + '_ {
    instruction.operands.iter().filter_map(|operand| match *operand {
        Operand::Register(register) => Some(register),
        Operand::Base(base, _) => Some(View::X.of(base)),
        _ => None,
    })
}

#[inline]
fn write_step(stream: &mut Stream, step: &Step) {
    if step.note == Note::DescriptorCall {
        isa::mark_descriptor_call(stream, step.instruction.value);
    }
    isa::emit(stream, &step.instruction);
}

impl Listed for AArch64 {
    type Instruction = Step;

    fn list(&self, emitter: &mut Emitter<'_>, code: &Code<Op>) -> Listing<Step> {
        emit::list(*self, emitter, code)
    }

    fn write(&self, stream: &mut Stream, lines: impl Iterator<Item = Line<Step>>) {
        lines.for_each(|line| line.write(stream, write_step));
    }

    /// No call or veneer changes the flags. Two registers are scratch, so writing one does not free them.
    fn effects(&self, Step { instruction, note }: &Step) -> Effects {
        let names = |number| named_registers(instruction).any(|named| named.overlaps(View::X.of(number)));
        let mut reads = Linkage::empty();
        reads.set(Linkage::SCRATCH, names(SCRATCH) || names(SECOND_SCRATCH));
        reads.set(Linkage::LINK, names(LINK) || *note == Note::Leaves);
        let moves_stack = instruction.operands[0] == x(Register::STACK)
            || instruction
                .operands
                .iter()
                .any(|it| matches!(it, Operand::Base(Register::STACK, Indexing::Before | Indexing::After)));
        let bond = Bond::of(names(LINK) || moves_stack, names(Register::STACK));
        let usual = Effects { bytes: 4, bond, reads, ..Effects::default() };
        let is_thread_local = instruction.value.modifier.0 >= modifier::THREAD_HIGH.0;
        match (instruction.mnemonic, instruction.value.symbol.expand()) {
            _ if *note == Note::Leaves => Effects { flow: Flow::Leave, ..usual },
            // The linker rewrites the parts of such an address together.
            _ if is_thread_local || *note == Note::DescriptorCall => Effects { bond: Bond::Place, ..usual },
            (Bl | Blr, _) => Effects { flow: Flow::Call, destroys: Linkage::all(), ..usual },
            (B, Some(target)) => Effects { flow: Flow::Jump(target), ..usual },
            (Bcond | Cbz | Cbnz | Tbz | Tbnz, Some(target)) => {
                Effects { flow: Flow::Branch(target), ..usual }
            }
            (Br, _) => Effects { flow: Flow::Computed, ..usual },
            (Ldr | Ldp, _) if names(LINK) => {
                Effects { reads: Linkage::empty(), destroys: Linkage::LINK, ..usual }
            }
            (Adr | Brk, _) => Effects { bond: Bond::Place, ..usual },
            // No call may come between an exclusive load and its store.
            (Ldxr | Ldaxr | Stxr | Stlxr, _) => Effects { bond: Bond::Place, reads: Linkage::all(), ..usual },
            _ => usual,
        }
    }

    fn transfers(&self) -> Transfers {
        Transfers {
            has_far_jump: true,
            near_reach: 0,
            companions: RegisterSet::only(STACK_POINTER),
            frame_bytes: 12,
        }
    }

    fn call(&self, routine: Symbol) -> Step {
        Instruction::new(Bl, [Operand::Value]).with_value(routine).into()
    }

    fn jump_for(&self, Step { instruction, .. }: Step) -> Step {
        let mnemonic = if instruction.mnemonic == Bl { B } else { Br };
        Step { instruction: Instruction { mnemonic, ..instruction }, note: Note::Leaves }
    }

    fn jump(&self, label: Symbol) -> Step {
        Instruction::new(B, [Operand::Value]).with_value(label).into()
    }

    fn retargeted(&self, branch: Step, label: Symbol) -> Step {
        branch.instruction.with_value(label).into()
    }

    fn opposite(&self, branch: Step, label: Symbol) -> Step {
        super::reach::opposite(branch.instruction).with_value(label).into()
    }

    fn branch_bytes(&self, _branch: &Step, _distance: i32) -> u32 {
        4
    }

    fn plain_return(&self) -> Step {
        Step { instruction: Instruction::new(Ret, []), note: Note::Leaves }
    }

    fn routine_frame(&self, _companion: u8) -> [Unwound<Step>; 2] {
        let step = |mnemonic, indexing, by| {
            let operands = [x(LINK), Operand::Base(Register::STACK, indexing), Operand::Number(by)];
            Step::from(Instruction::new(mnemonic, operands))
        };
        let (size, depth) = (STACK_ALIGN as i32, |bytes| Unwind::FrameAddress(STACK_POINTER.into(), bytes));
        [
            vec![(
                step(Str, Indexing::Before, -size),
                vec![depth(STACK_ALIGN), Unwind::Saved(LINK.into(), STACK_ALIGN)],
            )],
            vec![(step(Ldr, Indexing::After, size), vec![depth(0)]), (self.plain_return(), vec![])],
        ]
    }
}
