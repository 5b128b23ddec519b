//! Tells a debugger which registers do not hold what the allocation says.
//!
//! Variables are found from the allocation, but finishing drops writes, borrows dead registers and joins
//! instructions. Each such change leaves a [`Drift`] in its place, and forward sweeps carry those along every path.
//! An instruction that remains reads only live registers, which never drift, so what it writes is right again.

use alloc::vec::Vec;

use embcc_asm::Symbol;
use embcc_base::HashMap;
use embcc_codegen::{Doubt, Line, RegisterSet};

use super::{Step, targets, usage};
use crate::registers::ALL;

/// If the sweeps have not settled by then, no register is trusted at a label.
const MOST_SWEEPS: usize = 12;

/// How the code departs from the allocation at some point, with a bit for each register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Drift {
    /// These are wrong until they are written.
    Lost(u32),
    /// These are wrong, even if they are written, up to the matching `Back`.
    Away(u32),
    Back(u32),
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Wrong {
    lost: u32,
    away: u32,
}

impl Wrong {
    fn or(self, other: Self) -> Self {
        Self { lost: self.lost | other.lost, away: self.away | other.away }
    }

    fn after(self, step: &Step) -> Self {
        match *step {
            Step::Drift(Drift::Lost(bits)) => Self { lost: self.lost | bits, ..self },
            Step::Drift(Drift::Away(bits)) => Self { away: self.away | bits, ..self },
            Step::Drift(Drift::Back(bits)) => Self { away: self.away & !bits, ..self },
            _ if !step.may_go_on() => Self::default(),
            _ => Self { lost: self.lost & !(usage(step).writes.0 as u32), ..self },
        }
    }

    fn registers(self) -> RegisterSet {
        RegisterSet((self.lost | self.away).into())
    }
}

#[derive(Default)]
struct Sweeps {
    /// What is wrong after any of the jumps to a label.
    arrivals: HashMap<Symbol, Wrong>,
    doubts: Vec<(Symbol, Doubt)>,
}

/// For each mark, what cannot be trusted from there to the next.
pub(super) fn doubts(lines: &[Line<Step>]) -> Vec<(Symbol, Doubt)> {
    let mut sweeps = Sweeps::default();
    if (0..MOST_SWEEPS).all(|_| sweeps.run(lines)) {
        sweeps.arrivals.values_mut().for_each(|wrong| wrong.lost = ALL.0 as u32);
        sweeps.run(lines);
    }
    sweeps.doubts
}

impl Sweeps {
    /// Says whether any label has learned more.
    fn run(&mut self, lines: &[Line<Step>]) -> bool {
        let (mut wrong, mut has_grown, mut is_at_mark) = (Wrong::default(), false, false);
        self.doubts.clear();
        for line in lines {
            for target in targets(line) {
                let known = self.arrivals.entry(*target).or_default();
                has_grown |= known.or(wrong) != *known;
                *known = known.or(wrong);
            }
            let mut at_start = Wrong::default();
            match line {
                Line::Mark(mark) => {
                    self.doubts.push((*mark, Doubt::default()));
                    (at_start, is_at_mark) = (wrong, true);
                }
                Line::Label(label) => {
                    let arrived = self.arrivals.get(label).copied().unwrap_or_default();
                    wrong = wrong.or(arrived);
                    at_start = if is_at_mark { arrived } else { at_start };
                }
                Line::Instruction(step) => {
                    is_at_mark &= !step.has_code();
                    wrong = wrong.after(step);
                }
                Line::Table(_) => (wrong, is_at_mark) = Default::default(),
                Line::Assembly(_) => is_at_mark = false,
            }
            if let Some((_, doubt)) = self.doubts.last_mut() {
                doubt.at_start |= at_start.registers();
                doubt.later |= wrong.registers();
            }
        }
        has_grown
    }
}
