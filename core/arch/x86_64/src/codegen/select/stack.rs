//! Instructions that work on the stack and frame pointers themselves.

use embcc_codegen::{Constraint, RegisterSet, Role};
use embcc_ir::{Align, FrameArea, Inst, Type, Value};

use super::Selection;
use crate::codegen::STACK_ALIGN;
use crate::codegen::op::{Address, Anchor, Argument, Op};
use crate::isa::Mnemonic::*;
use crate::isa::Register;
use crate::isa::Size::Qword;
use crate::registers::{GENERAL, RAX, RBP, RCX, SSE};

const STACK_POINTER: Argument = Argument::Register(Register::RSP);
const FRAME_POINTER: Argument = Argument::Register(Register::RBP);

impl Selection<'_, '_> {
    pub(super) fn stack_instruction(&mut self, value: Value, inst: Inst) {
        match inst {
            Inst::Parameter(index) => self.stack_parameter(value, index),
            Inst::StackAllocate(align, size) => self.allocate(value, align, size),
            Inst::StackSave => {
                let result = self.write(value, Qword);
                self.binary(Mov, Qword, result, STACK_POINTER);
            }
            Inst::StackRestore(saved) => {
                let saved = self.read_or_load(saved, Qword);
                self.binary(Mov, Qword, STACK_POINTER, saved);
            }
            Inst::ReturnAddress(0) => {
                self.load_from(value, Address::at(Anchor::Frame(FrameArea::IncomingArguments), -8))
            }
            Inst::FrameAddress(FrameArea::FramePointer(1..)) | Inst::ReturnAddress(_)
                if self.is_for_windows() =>
            {
                self.refuse("frames form no chain on Windows, so only level 0 can be asked for")
            }
            Inst::FrameAddress(FrameArea::FramePointer(depth)) | Inst::ReturnAddress(depth)
                if !self.may_walk_frames(depth) => {}
            Inst::FrameAddress(FrameArea::FramePointer(depth)) => {
                _ = self.walk_frames(value, depth);
            }
            Inst::ReturnAddress(depth) => {
                let frame = self.walk_frames(value, depth);
                self.binary(Mov, Qword, frame, Argument::Memory(Address::based(0, 8)));
            }
            Inst::SaveContext(buffer) => {
                self.write_fixed(value, RAX);
                self.read_fixed(buffer, RCX);
                self.op(Op::SaveContext);
                self.clobber(RegisterSet::EMPTY, GENERAL & !RegisterSet::only(RBP) | SSE);
            }
            Inst::ResumeContext(buffer) => {
                let buffer = self.read_fixed(buffer, RAX);
                let word = |index: i32| Argument::Memory(Address::based(buffer, 8 * index));
                self.binary(Mov, Qword, FRAME_POINTER, word(0));
                self.binary(Mov, Qword, STACK_POINTER, word(2));
                self.unary(Jmp, Qword, word(1));
            }
            _ => self.refuse_unknown(value),
        }
    }

    fn walk_frames(&mut self, value: Value, depth: u32) -> Argument {
        let frame = self.write(value, Qword);
        self.binary(Mov, Qword, frame, FRAME_POINTER);
        (0..depth).for_each(|_| self.binary(Mov, Qword, frame, Argument::Memory(Address::based(0, 0))));
        frame
    }

    fn allocate(&mut self, value: Value, align: Align, size: Value) {
        self.leave_room_for_callees();
        let outgoing = self.outgoing_area();
        let result = self.output(value);
        let result = Argument::Operand(self.in_register(result, Role::EarlyDef), Qword);
        let size = self.immediate(size).unwrap_or_else(|| self.read_or_load(size, Qword));
        let mask = |align: Align| Argument::Number(-i64::from(align.bytes().max(STACK_ALIGN)));
        self.binary(
            Lea,
            Qword,
            result,
            Argument::Memory(Address::at(Anchor::Frame(FrameArea::OutgoingArguments), outgoing)),
        );
        self.binary(Sub, Qword, result, size);
        self.binary(And, Qword, result, mask(align));
        if self.is_for_windows() {
            let growth = self.temporary(Type::I64);
            let growth =
                Argument::Operand(self.operand(growth, Role::EarlyDef, Constraint::Fixed(RAX)), Qword);
            let start = Address::at(Anchor::Frame(FrameArea::OutgoingArguments), outgoing);
            self.binary(Lea, Qword, growth, Argument::Memory(start));
            self.binary(Sub, Qword, growth, result);
            self.op(Op::ProbeStack);
        }
        self.binary(Lea, Qword, STACK_POINTER, Argument::Memory(Address::based(0, outgoing.wrapping_neg())));
        let outgoing_align = self.frame().outgoing_align;
        if outgoing_align.bytes() > STACK_ALIGN {
            self.binary(And, Qword, STACK_POINTER, mask(outgoing_align));
        }
    }
}
