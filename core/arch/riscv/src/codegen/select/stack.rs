//! Instructions that work on the stack and frame pointers themselves.

use alloc::format;

use embcc_codegen::{Constraint, Machine, RegisterSet, Role};
use embcc_ir::{Align, FrameArea, Inst, Value};

use super::{NOWHERE, Selection, Source};
use crate::codegen::op::{Op, Place, transfers};
use crate::isa::Mnemonic::*;
use crate::registers::{self, A0, S0, SCRATCH, SP};

/// How many frames `__builtin_frame_address` may walk.
const DEEPEST_FRAME: u32 = 1000;

impl Selection<'_, '_> {
    pub(super) fn stack_instruction(&mut self, value: Value, inst: Inst) {
        let word = self.machine.word();
        let (load, size) = (transfers(word)[0], word.bytes() as i32);
        match inst {
            Inst::StackAllocate(align, bytes) => self.allocate(value, align, bytes),
            Inst::StackSave => {
                let target = self.target(value);
                self.with_number(target, Addi, Source::Fixed(SP), 0);
            }
            Inst::StackRestore(saved) => {
                let saved = self.source(saved);
                self.set_stack_pointer(saved);
            }
            Inst::ReturnAddress(0) => {
                self.define(value);
                self.complete(Op::ReturnAddress);
            }
            Inst::FrameAddress(FrameArea::FramePointer(depth @ ..=DEEPEST_FRAME))
            | Inst::ReturnAddress(depth @ ..=DEEPEST_FRAME) => {
                let below = |selection: &mut Self, frame| {
                    selection.with_number(None, load, frame, (-2 * size).into())
                };
                let frame = (0..depth).fold(Source::Fixed(S0), |frame, _| below(self, frame));
                let (last, offset) =
                    if let Inst::ReturnAddress(_) = inst { (load, -size) } else { (Addi, 0) };
                let target = self.target(value);
                self.with_number(target, last, frame, offset.into());
            }
            Inst::FrameAddress(_) | Inst::ReturnAddress(_) => {
                self.refuse(format!("at most {DEEPEST_FRAME} frames can be walked"))
            }
            Inst::SaveContext(buffer) => {
                let (result, buffer) = (self.output(value), Source::Virtual(self.input(buffer)));
                self.operand(result, Role::Def, Constraint::Fixed(A0));
                self.read(buffer, Role::Use);
                let everything = registers::present(self.machine.features) & !RegisterSet::only(S0);
                self.clobber(RegisterSet::EMPTY, everything);
                self.complete(Op::SaveContext);
            }
            Inst::ResumeContext(buffer) => {
                let buffer = self.input(buffer);
                let buffer = Place::Operand(self.operand(buffer, Role::Use, Constraint::Fixed(A0)));
                for (index, register) in (0..).zip([S0, SCRATCH, SP]) {
                    self.op(Op::Plain(load, [Place::Fixed(register), buffer, NOWHERE], index * size));
                }
                self.complete(Op::Plain(Jalr, [NOWHERE, Place::Fixed(SCRATCH), NOWHERE], 0));
            }
            _ => self.refuse(format!("internal compiler error: RISC-V cannot select {inst:?}")),
        }
    }

    fn set_stack_pointer(&mut self, source: Source) {
        let source = self.read(source, Role::Use);
        self.complete(Op::Plain(Addi, [Place::Fixed(SP), source, NOWHERE], 0));
    }

    /// The area for outgoing arguments stays at the bottom, so the new memory goes just above it.
    fn allocate(&mut self, value: Value, align: Align, bytes: Value) {
        let stack_align = self.machine.stack_align();
        let outgoing = i64::from(self.frame().outgoing_bytes.next_multiple_of(stack_align));
        let moved = |selection: &mut Self, address, by| {
            if by == 0 { address } else { selection.add_number(None, address, by) }
        };
        let (top, bytes) = (moved(self, Source::Fixed(SP), outgoing), self.source(bytes));
        let unaligned = self.compute(None, Sub, [top, bytes], 0);
        let (mask, target) = (self.number(-i64::from(align.bytes().max(stack_align))), self.target(value));
        let start = self.compute(target, And, [unaligned, mask], 0);
        let bottom = moved(self, start, -outgoing);
        self.set_stack_pointer(bottom);
    }
}
