//! Instructions that work on the stack and frame pointers themselves.

use embcc_codegen::{Anchor, RegisterSet};
use embcc_ir::{Align, FrameArea, Inst, Type, Value};

use super::memory::Address;
use super::{Argument, Selection};
use crate::codegen::STACK_ALIGN;
use crate::codegen::op::{Op, transfers};
use crate::isa::Mnemonic::*;
use crate::isa::{Indexing, Operand, Register, View};
use crate::registers::{CALLER_SAVED, FLOATS, FRAME_POINTER, INTEGERS, SCRATCH, SECOND_SCRATCH};

const STACK_POINTER: Argument = Argument::Exact(Operand::Register(View::X.of(Register::STACK)));

impl Selection<'_, '_> {
    pub(super) fn stack_instruction(&mut self, value: Value, inst: Inst) {
        match inst {
            Inst::Parameter(index) => {
                let place = Address::InFrame(
                    Anchor::Frame(FrameArea::IncomingArguments),
                    self.parameter_offset(index),
                );
                let (load, result) = (transfers(self.ty(value))[0], self.write(value));
                self.access(load, result, place, true);
            }
            Inst::StackAllocate(align, bytes) => self.allocate(value, align, bytes),
            Inst::StackSave => {
                let result = self.write(value);
                self.step(Mov, &[result, STACK_POINTER]);
            }
            Inst::StackRestore(saved) => {
                let saved = self.read(saved);
                self.step(Mov, &[STACK_POINTER, saved]);
            }
            Inst::ReturnAddress(0) => {
                let result = self.write(value);
                self.add_argument(result);
                self.op(Op::ReturnAddress);
            }
            Inst::FrameAddress(FrameArea::FramePointer(depth)) | Inst::ReturnAddress(depth) => {
                if self.may_walk_frames(depth) {
                    self.walk_frames(value, depth, matches!(inst, Inst::ReturnAddress(_)));
                }
            }
            Inst::SaveContext(buffer) => {
                self.write_fixed(value, 0);
                self.read_fixed(buffer, 0);
                let floats = if self.machine.has_float_registers() { RegisterSet::EMPTY } else { FLOATS };
                self.clobber(RegisterSet::EMPTY, (CALLER_SAVED | INTEGERS | FLOATS) & !floats);
                self.op(Op::SaveContext);
            }
            Inst::ResumeContext(buffer) => {
                let [frame, target, stack] =
                    [FRAME_POINTER, SCRATCH, SECOND_SCRATCH].map(|it| Argument::exact(View::X, it));
                let buffer = Argument::Base(self.input(buffer));
                self.step(Ldp, &[target, stack, buffer, Argument::Number(8)]);
                self.step(Ldr, &[frame, buffer]);
                self.step(Mov, &[STACK_POINTER, stack]);
                self.step(Br, &[target]);
            }
            _ => self.refuse_unknown(value),
        }
    }

    /// A frame record holds the address of the one before it, and then the return address.
    fn walk_frames(&mut self, value: Value, depth: u32, wants_return_address: bool) {
        let (result, record) = (self.write(value), Argument::exact(View::X, SCRATCH));
        let inside = Argument::Exact(Operand::Base(SCRATCH, Indexing::Offset));
        self.step(Mov, &[record, Argument::exact(View::X, FRAME_POINTER)]);
        (0..depth).for_each(|_| self.step(Ldr, &[record, inside]));
        if wants_return_address {
            self.step(Ldr, &[result, inside, Argument::Number(8)]);
        } else {
            self.step(Mov, &[result, record]);
        }
    }

    fn allocate(&mut self, value: Value, align: Align, bytes: Value) {
        let (outgoing, bytes, result) =
            (i64::from(self.outgoing_area()), self.read(bytes), self.write(value));
        let moved = |selection: &mut Self, address, by| {
            let sum = selection.fresh(Type::I64);
            if by == 0 { address } else { selection.add_number(sum, address, by) }
        };
        let (top, unaligned) = (moved(self, STACK_POINTER, outgoing), self.fresh(Type::I64));
        let unaligned = self.compute(Sub, &[unaligned, top, bytes]);
        let start = self
            .compute(And, &[result, unaligned, Argument::Number(-i64::from(align.bytes().max(STACK_ALIGN)))]);
        let bottom = moved(self, start, -outgoing);
        self.step(Mov, &[STACK_POINTER, bottom]);
    }
}
