//! Tells a debugger where the caller's frame is, by following the stack pointer and Y through finished code.
//!
//! The frame is counted from the stack pointer, since Y steps to far slots and back. A pair stands in where the
//! stack pointer moves by an unknown amount, and while only one of its halves is set.

use alloc::vec::Vec;

use embcc_asm::{Symbol, Unwind};
use embcc_base::HashMap;
use embcc_codegen::Line;

use super::Writer;
use super::frame::Layout;
use crate::codegen::finish::{Step, targets};
use crate::isa::Instruction;
use crate::isa::Mnemonic::*;
use crate::registers::{DWARF_STACK_POINTER, STACK_POINTER, Y, Z};

/// How far two registers are below the canonical frame address.
#[derive(Clone, Copy)]
struct Depths {
    stack: u32,
    /// While Y points into the frame.
    frame: Option<u32>,
    /// Whether the stack pointer has its new high byte and its old low one.
    is_torn: bool,
    /// Within the loop that pushes a structure, its size.
    copied: Option<u16>,
}

impl Writer<'_, '_> {
    pub(super) fn describe_frame(&mut self) {
        let (all_depths, places) = (self.depths(), self.places_of_saved());
        let (mut stated, mut saved) = ((DWARF_STACK_POINTER, self.machine.return_address_bytes()), 0);
        for (line, depths) in core::mem::take(&mut self.listing.lines).into_iter().zip(all_depths) {
            if let Some(depths) = depths.filter(|_| !matches!(line, Line::Label(_) | Line::Mark(_))) {
                let address = self.frame_address(depths, &line);
                let count = places.partition_point(|(_, depth)| *depth < depths.stack);
                let popped = places[count.min(saved)..saved].iter().map(|it| Unwind::Restored(it.0));
                let pushed = places[saved.min(count)..count].iter().map(|it| Unwind::Saved(it.0, it.1));
                let moved = (address != stated).then_some(Unwind::FrameAddress(address.0, address.1));
                self.state(&Vec::from_iter(popped.chain(moved).chain(pushed)));
                (stated, saved) = (address, count);
            }
            self.listing.lines.push(line);
        }
    }

    /// A register and its depth, which hold throughout a line.
    fn frame_address(&self, depths: Depths, line: &Line<Step>) -> (u16, u32) {
        let is_unsteady = self.function.frame.is_dynamic
            || depths.is_torn
            || depths.copied.is_some()
            || matches!(line, Line::Table(_));
        // An outlined epilogue serves frames of several sizes, so its rules must not count the locals.
        let Layout { depth: whole, locals, is_shared, .. } = self.layout;
        let is_at_rest = !matches!(line, Line::Instruction(Step::MoveFrame(_)));
        let has_left_locals = |depth| depth + locals == whole && (locals > 0 || is_shared) && is_at_rest;
        let pops_pointer =
            matches!(line, Line::Instruction(Step::Plain(it)) if (it.mnemonic, it.first) == (Pop, Y + 1));
        match depths.frame.filter(|_| !pops_pointer) {
            Some(depth) if is_unsteady || has_left_locals(depth) => (Y.into(), depth),
            None if depths.is_torn => (Z.into(), self.layout.depth),
            _ => (DWARF_STACK_POINTER, depths.stack),
        }
    }

    /// Each register that the prologue saves, with its depth, in that order.
    fn places_of_saved(&self) -> Vec<(u16, u32)> {
        self.layout.saved.map(u16::from).zip(self.machine.return_address_bytes()..).collect()
    }

    /// Those before each line that is reached. Shared tails put pushes and their call in different blocks.
    fn depths(&self) -> Vec<Option<Depths>> {
        let lines = &self.listing.lines;
        let labels: HashMap<Symbol, usize> = super::finish::labels(lines).collect();
        let entry =
            Depths { stack: self.machine.return_address_bytes(), frame: None, is_torn: false, copied: None };
        // A label that no known jump leads to has its address taken.
        let others = lines.iter().enumerate().rev().filter(|(_, line)| matches!(line, Line::Label(_)));
        let mut waiting =
            Vec::from_iter(others.map(|(index, _)| (index, self.in_body())).chain([(0, entry)]));
        let mut all = alloc::vec![None; lines.len()];
        while let Some((index, before)) = waiting.pop() {
            let Some(unseen @ None) = all.get_mut(index) else { continue };
            *unseen = Some(before);
            let (line, after) = (&lines[index], self.after(&lines[index], before));
            waiting.extend(targets(line).iter().filter_map(|target| Some((*labels.get(target)?, after))));
            if !matches!(line, Line::Table(_))
                && !matches!(line, Line::Instruction(step) if !step.may_go_on())
            {
                waiting.push((index + 1, after));
            }
        }
        all
    }

    fn in_body(&self) -> Depths {
        let stack = self.layout.depth;
        Depths {
            stack,
            frame: self.function.frame.has_frame_pointer.then_some(stack),
            is_torn: false,
            copied: None,
        }
    }

    fn after(&self, line: &Line<Step>, now: Depths) -> Depths {
        match (line, now.copied) {
            (&Line::Instruction(Step::Plain(instruction)), None) => self.after_instruction(instruction, now),
            (&Line::Instruction(Step::MoveFrame(step)), _) => {
                Depths { frame: now.frame.map(|depth| depth.saturating_add_signed(-i32::from(step))), ..now }
            }
            (Line::Instruction(Step::Enter(_)), _) => self.in_body(),
            (Line::Label(label), _) => Depths { copied: self.layout.copies.get(label).copied(), ..now },
            (Line::Instruction(Step::Branch(..)), Some(size)) => {
                Depths { stack: now.stack + u32::from(size), copied: None, ..now }
            }
            _ => now,
        }
    }

    fn after_instruction(&self, instruction: Instruction, now: Depths) -> Depths {
        let half = instruction.immediate.as_number().map(|port| port - i64::from(STACK_POINTER));
        match (instruction.mnemonic, half) {
            (Push, _) => Depths { stack: now.stack + 1, ..now },
            (Rcall, _) => Depths { stack: now.stack + self.machine.return_address_bytes(), ..now },
            (Pop, _) => {
                let frame = now.frame.filter(|_| instruction.first & !1 != Y);
                Depths { stack: now.stack.saturating_sub(1), frame, ..now }
            }
            (In, Some(1)) if instruction.first == Y + 1 => Depths { frame: Some(now.stack), ..now },
            (Out, Some(1)) => Depths { is_torn: true, ..now },
            (Out, Some(0)) => Depths { stack: now.frame.unwrap_or(self.layout.depth), is_torn: false, ..now },
            _ => now,
        }
    }

    fn state(&mut self, rules: &[Unwind]) {
        if !rules.is_empty() {
            self.emitter.unwind_with(rules, self.listing.marker());
        }
    }
}
