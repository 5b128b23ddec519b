//! Has an interrupt handler save just what its finished body changes.
//!
//! A port such as `SREG` waits in a register that the body leaves alone. That takes no more code than pushing it,
//! and leaves a prologue of pushes alone, which is the kind that gdb can read.

use alloc::vec::Vec;

use embcc_codegen::{Line, RegisterSet};
use embcc_ir::SymbolFlags;
use embcc_targets::avr::Features;

use super::Writer;
use super::frame::{read_port, write_port};
use crate::codegen::finish::{self, FLAGS, Step};
use crate::isa::Instruction;
use crate::isa::Mnemonic::*;
use crate::registers::{ALL, RAMPZ, STATUS, TEMPORARY, Y, Z, ZERO, run};

/// Calls keep these, and no global variable can have them.
const KEEPERS: RegisterSet = run(8, 10);

/// What a body does to registers and flags.
#[derive(Default)]
struct Touched {
    reads: RegisterSet,
    writes: RegisterSet,
    has_foreign_code: bool,
}

/// Ports, each with the register that keeps it. Those without one go to the stack through `r0`.
type Ports = Vec<(u8, Option<u8>)>;

fn push(register: u8) -> Instruction {
    Instruction::new(Push, 0, register)
}

fn pop(register: u8) -> Instruction {
    Instruction::new(Pop, register, 0)
}

impl Writer<'_, '_> {
    pub(super) fn guard_handler(&mut self) {
        let (frame, Touched { reads, writes, has_foreign_code }) = (&self.function.frame, self.touched());
        // What it has interrupted may be multiplying, and so have a product in `r1`.
        let needs_zero = has_foreign_code || (reads | writes).contains(ZERO);
        let mut free = KEEPERS & !(reads | writes | frame.written | frame.reserved);
        let ports = [
            (STATUS, needs_zero || writes.meets(FLAGS)),
            (RAMPZ, has_foreign_code && self.machine.has(Features::FAR_CONSTANTS)),
        ];
        let ports: Ports =
            ports.iter().filter(|it| it.1).map(|(port, _)| (*port, free.next_back())).collect();
        let mut saved = writes & (ALL | run(TEMPORARY, 1)) & !frame.reserved;
        for (is_saved, registers) in [
            (frame.has_frame_pointer, run(Y, 2)),
            (needs_zero, run(ZERO, 1)),
            (has_foreign_code, run(TEMPORARY, 1)),
        ] {
            saved |= if is_saved { registers } else { RegisterSet::EMPTY };
        }
        ports.iter().for_each(|(_, keeper)| saved |= run(keeper.unwrap_or(TEMPORARY), 1));
        self.layout.saved = saved;
        self.layout.depth +=
            saved.count() + ports.iter().filter(|(_, keeper)| keeper.is_none()).count() as u32;
        self.surround(&ports, needs_zero);
    }

    fn touched(&self) -> Touched {
        let mut all = Touched::default();
        for line in &self.listing.lines {
            match line {
                Line::Instruction(Step::Leave(..)) | Line::Label(_) | Line::Mark(_) => {}
                Line::Instruction(step) => {
                    let usage = finish::usage(step);
                    all.reads |= usage.reads;
                    all.writes |= usage.writes;
                    all.has_foreign_code |= matches!(step, Step::Call { .. });
                }
                Line::Assembly(_) => {
                    all.writes |= self.function.frame.written;
                    all.has_foreign_code = true;
                }
                Line::Table(_) => all.writes |= run(Z, 2) | FLAGS,
            }
        }
        all
    }

    fn surround(&mut self, ports: &Ports, needs_zero: bool) {
        let is_masked = self.emitter.module.symbols[self.function.symbol].flags.contains(SymbolFlags::MASKED);
        let kept = ports.iter().filter_map(|(port, keeper)| Some((*port, (*keeper)?)));
        let stacked = ports.iter().filter_map(|(port, keeper)| keeper.is_none().then_some(*port));
        let saving = (!is_masked).then_some(Instruction::bare(Sei)).into_iter();
        let saving = saving.chain(self.layout.saved.map(push));
        let saving =
            saving.chain(stacked.clone().flat_map(|port| [read_port(TEMPORARY, port), push(TEMPORARY)]));
        let keeping = kept.clone().map(|(port, keeper)| read_port(keeper, port));
        let keeping = keeping.chain(needs_zero.then_some(Instruction::new(Clr, ZERO, 0)));
        let restoring = kept.map(|(port, keeper)| write_port(port, keeper));
        let restoring =
            restoring.chain(stacked.rev().flat_map(|port| [pop(TEMPORARY), write_port(port, TEMPORARY)]));
        let restoring = restoring.chain(self.layout.saved.rev().map(pop));

        let as_line = |instruction| Line::Instruction(Step::Plain(instruction));
        let mut body = core::mem::take(&mut self.listing.lines).into_iter();
        let lines = &mut self.listing.lines;
        lines.extend(saving.map(as_line));
        // Pushing the locals changes no flag.
        lines.extend(body.by_ref().take(self.layout.pushes_of_locals));
        lines.extend(keeping.map(as_line));
        for line in body {
            if matches!(line, Line::Instruction(Step::Leave(..))) {
                lines.extend(restoring.clone().map(as_line));
            }
            lines.push(line);
        }
    }
}
