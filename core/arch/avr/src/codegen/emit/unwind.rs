//! Tells a debugger where the caller's frame is, by following the stack pointer and Y through finished code.

use alloc::vec::Vec;

use embcc_asm::Unwind;
use embcc_codegen::Line;

use super::Writer;
use super::frame::STACK_POINTER;
use crate::codegen::finish::Step;
use crate::isa::Mnemonic::*;
use crate::registers::{DWARF_RETURN_ADDRESS, DWARF_STACK_POINTER, Y};

/// How far two registers are below the canonical frame address.
#[derive(Clone, Copy, PartialEq)]
struct Depths {
    stack: u32,
    /// While Y is the frame pointer.
    frame: Option<u32>,
}

impl Depths {
    fn rule(self) -> Unwind {
        match self.frame {
            Some(depth) => Unwind::FrameAddress(Y.into(), depth),
            None => Unwind::FrameAddress(DWARF_STACK_POINTER, self.stack),
        }
    }
}

impl Writer<'_, '_> {
    pub(super) fn describe_frame(&mut self) {
        let (has_pointer, return_bytes) =
            (self.function.frame.has_frame_pointer, self.machine.return_address_bytes());
        let (depth, saved_depth) = (self.layout.depth, self.layout.depth - self.layout.locals);
        let body = Depths { stack: depth, frame: has_pointer.then_some(depth) };
        let mut now = Depths { stack: return_bytes, frame: None };
        let lines = core::mem::take(&mut self.listing.lines);
        self.state(&[now.rule(), Unwind::Saved(DWARF_RETURN_ADDRESS.into(), return_bytes - 1)]);
        for line in lines {
            let (before, mut rules) = (now, Vec::new());
            match line {
                Line::Instruction(Step::Plain(instruction)) => {
                    let is_of_stack = instruction.immediate.as_number() == Some((STACK_POINTER + 1).into());
                    match instruction.mnemonic {
                        Push if now.stack < saved_depth => {
                            rules.push(Unwind::Saved(instruction.second.into(), now.stack));
                            now.stack += 1;
                        }
                        Push => now.stack += 1,
                        Rcall => now.stack += return_bytes,
                        Pop => {
                            now.stack = now.stack.saturating_sub(1);
                            now.frame = now.frame.filter(|_| instruction.first & !1 != Y);
                        }
                        In if is_of_stack && has_pointer && instruction.first == Y + 1 => {
                            now.frame = Some(now.stack)
                        }
                        Out if is_of_stack => now.stack = now.frame.unwrap_or(depth),
                        _ => {}
                    }
                }
                Line::Instruction(Step::MoveFrame(step)) => {
                    now.frame = now.frame.map(|depth| depth.saturating_add_signed(-i32::from(step)));
                }
                Line::Instruction(Step::Enter(_)) => {
                    let places = self.layout.saved.zip(return_bytes..);
                    rules.extend(places.map(|(register, depth)| Unwind::Saved(register.into(), depth)));
                    now = body;
                }
                Line::Instruction(Step::Leave(..)) => now = body,
                _ => {}
            }
            self.listing.lines.push(line);
            if now != before && (now.frame.is_none() || now.frame != before.frame) {
                rules.insert(0, now.rule());
                self.state(&rules);
            }
        }
    }

    fn state(&mut self, rules: &[Unwind]) {
        let listing = &mut self.listing;
        self.emitter.unwind_with(rules, |stream| {
            let label = stream.new_label();
            listing.mark(label);
            label
        });
    }
}
