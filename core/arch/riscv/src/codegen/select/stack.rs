//! Instructions that work on the stack and frame pointers themselves.

use embcc_codegen::{Machine, RegisterSet, Role};
use embcc_ir::{Align, FrameArea, Inst, Value};

use super::{NOWHERE, Selection, Source};
use crate::codegen::op::{Op, Place, transfers};
use crate::isa::Mnemonic::*;
use crate::registers::{self, A0, S0, SCRATCH, SP};

impl Selection<'_, '_> {
    pub(super) fn stack_instruction(&mut self, value: Value, inst: Inst) {
        let word = self.machine.word();
        let (load, size) = (transfers(word)[0], word.bytes() as i32);
        match inst {
            Inst::Parameter(index) => self.stack_parameter(value, index),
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
            Inst::FrameAddress(FrameArea::FramePointer(depth)) | Inst::ReturnAddress(depth)
                if !self.may_walk_frames(depth) => {}
            Inst::FrameAddress(FrameArea::FramePointer(depth)) | Inst::ReturnAddress(depth) => {
                let below = |selection: &mut Self, frame| {
                    selection.with_number(None, load, frame, (-2 * size).into())
                };
                let frame = (0..depth).fold(Source::Fixed(S0), |frame, _| below(self, frame));
                let (last, offset) =
                    if let Inst::ReturnAddress(_) = inst { (load, -size) } else { (Addi, 0) };
                let target = self.target(value);
                self.with_number(target, last, frame, offset.into());
            }
            Inst::SaveContext(buffer) => {
                self.write_fixed(value, A0);
                let buffer = Source::Virtual(self.input(buffer));
                self.read(buffer, Role::Use);
                let everything = registers::present(self.machine.features) & !RegisterSet::only(S0);
                self.clobber(RegisterSet::EMPTY, everything);
                self.complete(Op::SaveContext);
            }
            Inst::ResumeContext(buffer) => {
                let buffer = Place::Operand(self.read_fixed(buffer, A0));
                for (index, register) in (0..).zip([S0, SCRATCH, SP]) {
                    self.op(Op::Plain(load, [Place::Fixed(register), buffer, NOWHERE], index * size));
                }
                self.complete(Op::Plain(Jalr, [NOWHERE, Place::Fixed(SCRATCH), NOWHERE], 0));
            }
            _ => self.refuse_unknown(value),
        }
    }

    fn set_stack_pointer(&mut self, source: Source) {
        let source = self.read(source, Role::Use);
        self.complete(Op::Plain(Addi, [Place::Fixed(SP), source, NOWHERE], 0));
    }

    fn allocate(&mut self, value: Value, align: Align, bytes: Value) {
        let stack_align = self.machine.stack_align();
        let outgoing = i64::from(self.outgoing_area());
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
