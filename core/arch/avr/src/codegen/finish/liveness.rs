//! Which registers and flags may still be read after each line, by backward sweeps until nothing changes.

use alloc::vec::Vec;

use embcc_asm::Symbol;
use embcc_base::HashMap;
use embcc_codegen::{Line, RegisterSet};

use super::{Drift, Step, Traffic, When, labels};
use crate::isa::Instruction;
use crate::isa::Mnemonic::*;
use crate::registers::{STATUS, X, Y, Z, ZERO, run};

/// The flags stand beside the registers: carry, those that describe a result, and the one that holds a bit.
const CARRY: RegisterSet = run(32, 1);
const RESULT: RegisterSet = run(33, 1);
const TRANSFER: RegisterSet = run(34, 1);
pub const FLAGS: RegisterSet = run(32, 3);
const EVERYTHING: RegisterSet = run(0, 35);
const NONE: RegisterSet = RegisterSet::EMPTY;

/// Liveness that has not settled after so many sweeps is taken to be total.
const MOST_SWEEPS: usize = 12;

/// What a step does to registers and flags.
pub struct Usage {
    pub reads: RegisterSet,
    pub writes: RegisterSet,
    /// Whether that is all that it does.
    pub is_pure: bool,
}

fn usage_of(instruction: &Instruction, second: RegisterSet) -> Usage {
    let (first, pointer, both) = (run(instruction.first, 1), run(instruction.pointer, 2), CARRY | RESULT);
    let (reads, writes) = match instruction.mnemonic {
        Sbc if instruction.first == instruction.second && second != run(ZERO, 1) => (both, first | both),
        Add | Sub => (first | second, first | both),
        Adc => (first | second | CARRY, first | both),
        Sbc => (first | second | both, first | both),
        And | Or | Eor => (first | second, first | RESULT),
        Cp => (first | second, both),
        Cpc => (first | second | both, both),
        Cpi => (first, both),
        Subi | Lsl | Lsr | Asr | Com | Neg => (first, first | both),
        Sbci => (first | both, first | both),
        Rol | Ror => (first | CARRY, first | both),
        Andi | Ori | Inc | Dec => (first, first | RESULT),
        Clr => (NONE, first | RESULT),
        Swap => (first, first),
        Bst => (first, TRANSFER),
        Mov => (second, first),
        Movw => (run(instruction.second, 2), run(instruction.first, 2)),
        Adiw | Sbiw => (run(instruction.first, 2), run(instruction.first, 2) | both),
        Mul => (first | second, run(0, 2) | both),
        Ldi | Lds | In | Pop => (NONE, first),
        Ld | Ldd | Lpm => (pointer, first),
        LdUp | LdDown | LpmUp => (pointer, first | pointer),
        St | Std => (pointer | second, NONE),
        StUp | StDown => (pointer | second, pointer),
        Out if instruction.immediate.as_number() == Some(STATUS.into()) => (second, FLAGS),
        Sts | Out | Push => (second, NONE),
        _ => (NONE, NONE),
    };
    Usage {
        reads,
        writes,
        is_pure: !writes.is_empty() && !matches!(instruction.mnemonic, Pop | StUp | StDown | Out),
    }
}

pub fn usage(step: &Step) -> Usage {
    let (reads, writes) = match *step {
        Step::Plain(ref instruction) => return usage_of(instruction, run(instruction.second, 1)),
        Step::Kept(ref instruction) => return Usage { is_pure: false, ..usage_of(instruction, NONE) },
        Step::Constant(ref instruction, _) => return usage_of(instruction, run(ZERO, 1)),
        Step::MoveFrame(_) => (run(Y, 2), run(Y, 2) | CARRY | RESULT),
        Step::Branch(When::Flags(Brlo | Brsh), _) => (CARRY, NONE),
        Step::Branch(When::Flags(Brts | Brtc), _) => (TRANSFER, NONE),
        Step::Branch(When::Flags(_), _) => (RESULT, NONE),
        Step::Branch(When::Bit(register, ..), _) => (run(register, 1), NONE),
        Step::Branch(When::Equal(first, second, _), _) => (run(first, 1) | run(second, 1), CARRY | RESULT),
        Step::Call { traffic: Traffic { reads, writes }, .. } | Step::Opaque(Traffic { reads, writes }) => {
            (RegisterSet(reads.into()), RegisterSet(writes.into()) | FLAGS)
        }
        Step::Leave(_, reads) => (RegisterSet(reads.into()), NONE),
        Step::Enter(_) => (run(X, 2), run(0, 1) | run(Y, 4) | FLAGS),
        Step::Computed => (run(1, 31), NONE),
        Step::Dispatch => (run(Z, 2), run(Z, 2) | FLAGS),
        Step::Branch(..) | Step::Drift(_) | Step::Nothing => (NONE, NONE),
    };
    Usage { reads, writes, is_pure: false }
}

pub(super) struct Liveness {
    /// What is live everywhere.
    reserved: RegisterSet,
    /// The line of each label.
    labels: HashMap<Symbol, usize>,
    /// Before each line, and after the last.
    before: Vec<RegisterSet>,
}

impl Liveness {
    pub fn new(reserved: RegisterSet) -> Self {
        Self { reserved, labels: HashMap::default(), before: Vec::new() }
    }

    #[inline]
    pub fn before(&self, line: usize) -> RegisterSet {
        self.before[line]
    }

    pub fn at(&self, label: Symbol) -> RegisterSet {
        self.labels.get(&label).map_or(EVERYTHING, |line| self.before[*line])
    }

    /// Leaves what is known of the lines that remain.
    pub fn drop_dead_code(&mut self, lines: &mut [Line<Step>]) {
        self.labels.clear();
        self.labels.extend(labels(lines));
        self.before.clear();
        self.before.resize(lines.len(), NONE);
        // A naked function may run into the code after it.
        self.before.push(self.reserved | run(ZERO, 1));
        if (0..MOST_SWEEPS).all(|_| self.sweep(lines)) {
            return self.before.fill(EVERYTHING);
        }
        for (line, after) in lines.iter_mut().zip(&self.before[1..]) {
            let Line::Instruction(step) = line else { continue };
            let usage = usage(step);
            if is_dead(&usage, *after) {
                *step = Step::Drift(Drift::Lost(usage.writes.0 as u32));
            }
        }
    }

    /// Says whether a branch may have seen less than is live at its target.
    fn sweep(&mut self, lines: &[Line<Step>]) -> bool {
        let (mut live, mut earliest_target, mut is_stale) = (self.before[lines.len()], usize::MAX, false);
        for (index, line) in lines.iter().enumerate().rev() {
            let mut at = |label: Symbol| {
                let line = self.labels.get(&label).copied();
                earliest_target = line
                    .filter(|line| *line < index)
                    .map_or(earliest_target, |line| line.min(earliest_target));
                line.map_or(EVERYTHING, |line| self.before[line])
            };
            let step = match line {
                Line::Instruction(step) => {
                    live = match *step {
                        Step::Branch(When::Always, target) => at(target),
                        Step::Branch(_, target) => live | at(target),
                        Step::Leave(..) | Step::Computed => NONE,
                        _ => live,
                    };
                    step
                }
                Line::Table(table) => {
                    live = table.1.iter().fold(NONE, |all, target| all | at(*target));
                    &table.0
                }
                Line::Label(_) => {
                    is_stale |= earliest_target <= index && self.before[index] != live;
                    &Step::Nothing
                }
                Line::Mark(_) | Line::Assembly(_) => &Step::Nothing,
            };
            let usage = usage(step);
            if !is_dead(&usage, live | self.reserved) {
                live = live & !usage.writes | usage.reads | self.reserved;
            }
            self.before[index] = live;
        }
        is_stale
    }
}

fn is_dead(usage: &Usage, live: RegisterSet) -> bool {
    usage.is_pure && !usage.writes.meets(live)
}
