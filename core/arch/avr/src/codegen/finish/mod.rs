//! The last work on a function, done on its instructions as [`Step`]s.
//!
//! An integer is several registers, of which only some may matter, and an instruction takes its constant or its
//! address only in some registers. Both are best seen here: [`liveness`] drops what nothing reads, [`values`]
//! drops what is there already and finds registers for constants, and [`reach`] gives each branch its form.
//! [`drift`] tells a debugger what the first two have done.

mod drift;
mod liveness;
mod reach;
mod values;

use alloc::vec;
use alloc::vec::Vec;

use embcc_asm::{Stream, Symbol};
use embcc_codegen::{
    Bond, Code, Effects, Emitter, Flow, Frame, Line, Listed, Listing, RegisterSet, Transfers, Unwound,
};
use embcc_targets::avr::Features;

pub(super) use self::drift::Drift;
use self::liveness::Liveness;
pub(super) use self::liveness::{FLAGS, usage};
use super::op::Op;
use super::{Avr, emit};
use crate::isa::Mnemonic::{self, *};
use crate::isa::{Immediate, Instruction};
use crate::registers::STACK_POINTER;

/// How many registers the runtime's prologue can save.
pub(super) const SHARED_REGISTERS: u32 = 18;
/// How far `rcall` reaches, less a margin for what is only estimated.
const NEAR_REACH: u32 = 3900;

/// When a branch is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum When {
    Always,
    /// As this instruction would be.
    Flags(Mnemonic),
    /// If the bit of this number in a register is set, or if it is not.
    Bit(u8, u8, bool),
    /// Likewise in an I/O register.
    Port(u8, u8, bool),
    /// If two registers are equal, or if they are not. It may change the flags.
    Equal(u8, u8, bool),
    /// As the `asm goto` before it decides.
    Unknown,
}

/// The registers that code which is not ours reads and writes. It changes the flags as well.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Traffic {
    pub reads: u32,
    pub writes: u32,
}

/// An instruction, or a few that belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Plain(Instruction),
    /// A load that happens even if nothing reads its result.
    Kept(Instruction),
    /// An instruction whose second register is to hold this constant.
    Constant(Instruction, Immediate),
    /// Adds to Y.
    MoveFrame(i16),
    Branch(When, Symbol),
    Call {
        instruction: Instruction,
        traffic: Traffic,
        has_stack_arguments: bool,
    },
    /// A return or a last call, with the registers that it reads.
    Leave(Instruction, u32),
    /// A jump to the runtime's prologue, which comes back through Z.
    Enter(Instruction),
    /// A jump to the address in Z.
    Computed,
    /// A jump through the table of its line, which Z indexes.
    Dispatch,
    /// No code, but nothing is known of any register afterwards.
    Opaque(Traffic),
    /// No code, and only a debugger cares.
    Drift(Drift),
    /// What is left of a step that has been dropped without a trace.
    Nothing,
}

impl Step {
    fn when(&self) -> When {
        if let Self::Branch(when, _) = *self { when } else { When::Always }
    }

    fn has_code(&self) -> bool {
        !matches!(self, Self::Nothing | Self::Drift(_) | Self::Opaque(_) | Self::Branch(When::Unknown, _))
    }

    /// Whether the next line may run after it.
    pub(super) fn may_go_on(&self) -> bool {
        !matches!(self, Self::Branch(When::Always, _) | Self::Leave(..) | Self::Computed | Self::Dispatch)
    }
}

impl When {
    fn opposite(self) -> Self {
        match self {
            Self::Flags(branch) => Self::Flags(branch.opposite()),
            Self::Bit(register, bit, is_set) => Self::Bit(register, bit, !is_set),
            Self::Port(port, bit, is_set) => Self::Port(port, bit, !is_set),
            Self::Equal(first, second, are_equal) => Self::Equal(first, second, !are_equal),
            Self::Always | Self::Unknown => self,
        }
    }
}

/// The labels that a line may jump to.
pub(super) fn targets(line: &Line<Step>) -> &[Symbol] {
    match line {
        Line::Instruction(Step::Branch(_, target)) => core::slice::from_ref(target),
        Line::Table(table) => &table.1,
        _ => &[],
    }
}

/// Each label, with the index of its line.
pub(super) fn labels(lines: &[Line<Step>]) -> impl Iterator<Item = (Symbol, usize)> {
    lines
        .iter()
        .zip(0..)
        .filter_map(|(line, at)| if let Line::Label(label) = line { Some((*label, at)) } else { None })
}

/// Leaves only steps that have code, and no constant without its register.
pub(super) fn tidy(lines: &mut Vec<Line<Step>>, frame: &Frame, emitter: &mut Emitter<'_>) {
    let (mut liveness, notes_drift) = (Liveness::new(frame.reserved), emitter.shows_registers());
    liveness.drop_dead_code(lines);
    *lines = values::run_walk(core::mem::take(lines), &liveness, frame, notes_drift);
    liveness.drop_dead_code(lines);
    if notes_drift {
        emitter.doubt(drift::doubts(lines));
    }
    lines.retain(|line| !matches!(line, Line::Instruction(step) if !step.has_code()));
}

impl Listed for Avr {
    type Instruction = Step;

    fn list(&self, emitter: &mut Emitter<'_>, code: &Code<Op>) -> Listing<Step> {
        emit::list(*self, emitter, code)
    }

    fn write(&self, stream: &mut Stream, lines: impl Iterator<Item = Line<Step>>) {
        reach::write(*self, stream, lines);
    }

    /// A call changes no register and no flag, but it does move the stack pointer.
    fn effects(&self, step: &Step) -> Effects {
        let (bytes, flow, bond) = match *step {
            Step::Plain(instruction) | Step::Kept(instruction) => {
                let is_of_device = |port| (1..STACK_POINTER.into()).contains(&port);
                let is_of_stack = matches!(instruction.mnemonic, In | Out | Cli)
                    && !instruction.immediate.as_number().is_some_and(is_of_device);
                let bond = if is_of_stack || matches!(instruction.mnemonic, Push | Pop | Rcall) {
                    Bond::Frame
                } else if matches!(instruction.mnemonic, Out | Sts | Sbi | Cbi)
                    && instruction.immediate.as_number().is_some()
                {
                    // A device may want its next write within four cycles, which a return would use up.
                    Bond::Place
                } else {
                    Bond::None
                };
                (instruction.mnemonic.size(), Flow::Next, bond)
            }
            Step::MoveFrame(step) => (if step.unsigned_abs() < 64 { 2 } else { 4 }, Flow::Next, Bond::None),
            Step::Call { instruction, has_stack_arguments, .. } => (
                instruction.mnemonic.size(),
                Flow::Call,
                if has_stack_arguments { Bond::Stack } else { Bond::None },
            ),
            Step::Leave(instruction, _) => (instruction.mnemonic.size(), Flow::Leave, Bond::None),
            Step::Branch(When::Always, target) => (2, Flow::Jump(target), Bond::Place),
            Step::Branch(_, target) => (2, Flow::Branch(target), Bond::Place),
            Step::Computed => (2, Flow::Computed, Bond::Place),
            _ => (8, Flow::Next, Bond::Place),
        };
        Effects { bytes, flow, bond, ..Effects::default() }
    }

    fn transfers(&self) -> Transfers {
        let near_reach = if self.has(Features::RELAX) { NEAR_REACH } else { 0 };
        Transfers { has_far_jump: true, near_reach, companions: RegisterSet::only(0), frame_bytes: 2 }
    }

    fn call(&self, routine: Symbol) -> Step {
        Step::Call {
            instruction: Instruction::bare(Call).with(routine),
            traffic: Traffic::default(),
            has_stack_arguments: false,
        }
    }

    fn jump_for(&self, call: Step) -> Step {
        let Step::Call { instruction, .. } = call else { unreachable!("no other step is a call") };
        Step::Leave(
            Instruction { mnemonic: if instruction.mnemonic == Call { Jmp } else { Ijmp }, ..instruction },
            0,
        )
    }

    fn jump(&self, label: Symbol) -> Step {
        Step::Branch(When::Always, label)
    }

    fn retargeted(&self, branch: Step, label: Symbol) -> Step {
        Step::Branch(branch.when(), label)
    }

    fn opposite(&self, branch: Step, label: Symbol) -> Step {
        Step::Branch(branch.when().opposite(), label)
    }

    fn branch_bytes(&self, branch: &Step, distance: i32) -> u32 {
        reach::branch_bytes(branch.when(), distance)
    }

    /// A pin may change between two looks.
    fn can_repeat(&self, branch: &Step) -> bool {
        !matches!(branch.when(), When::Port(..))
    }

    fn plain_return(&self) -> Step {
        Step::Leave(Instruction::bare(Ret), 0)
    }

    fn routine_frame(&self, _companion: u8) -> [Unwound<Step>; 2] {
        [vec![], vec![(self.plain_return(), vec![])]]
    }
}
