//! Instructions that work on the stack and frame pointers themselves.

use embcc_codegen::{RegisterSet, Role, VirtualRegister};
use embcc_ir::{Align, FrameArea, Inst, Value};
use embcc_targets::arm::Features;

use super::memory::Site;
use super::{Selection, Source, fixed_address};
use crate::codegen::STACK_ALIGN;
use crate::codegen::op::{Anchor, Argument, Constant, Op};
use crate::isa::Mnemonic::*;
use crate::isa::{Operand, Register};
use crate::registers::{FRAME_POINTER, GENERAL, SINGLES};

const STACK_POINTER: Argument = Argument::Exact(Operand::Register(Register::SP));

impl Selection<'_, '_> {
    pub(super) fn stack_instruction(&mut self, value: Value, inst: Inst) {
        match inst {
            Inst::StackAllocate(align, size) => self.allocate(value, align, size),
            Inst::StackSave => {
                let result = self.write_value(value);
                self.instruction_of(Mov, [result, STACK_POINTER]);
            }
            Inst::StackRestore(saved) => {
                let saved = self.read_value(saved);
                self.instruction_of(Mov, [STACK_POINTER, saved]);
            }
            Inst::ReturnAddress(0) => {
                self.frame().makes_calls = true;
                let result = self.output(value);
                self.access(Ldr, (result, Role::Def), Site::Frame(Anchor::ReturnAddress, 0), false);
            }
            // Frames are not chained, so as with GCC those further up are unknown.
            Inst::ReturnAddress(_) => {
                let result = self.output(value);
                self.make(result, Constant::Bits(0));
            }
            Inst::SaveContext(buffer) => self.save_context(value, buffer),
            Inst::ResumeContext(buffer) => self.resume_context(buffer),
            _ => match fixed_address(self.function, value) {
                Some(address) => {
                    let result = self.output(value);
                    self.make(result, address);
                }
                None => self.refuse_unknown(value),
            },
        }
    }

    /// Makes a constant at just this point.
    pub(super) fn make(&mut self, result: VirtualRegister, constant: Constant) {
        self.write(result);
        self.op(Op::Constant(constant));
        self.finish();
    }

    fn allocate(&mut self, value: Value, align: Align, size: Value) {
        let outgoing = self.outgoing_area();
        let [top, lowered, units, bottom] = [(); 4].map(|()| self.new_word());
        let (result, size) = (self.output(value), self.input(size));
        let shift = Source::Number(align.bytes().max(STACK_ALIGN).ilog2() as i32);
        self.make(top, Constant::Frame(Anchor::Area(FrameArea::OutgoingArguments), outgoing));
        self.compute(Sub, lowered, top, Source::Register(size));
        self.compute(Lsr, units, lowered, shift);
        self.compute(Lsl, result, units, shift);
        self.add_number(bottom, result, outgoing.wrapping_neg());
        let bottom = self.read(bottom);
        self.instruction_of(Mov, [STACK_POINTER, bottom]);
    }

    fn save_context(&mut self, value: Value, buffer: Value) {
        self.write_fixed(value, 0);
        self.read_fixed(buffer, 0);
        self.op(Op::SaveContext);
        let floats =
            if self.machine.features.contains(Features::SINGLE) { SINGLES } else { RegisterSet::EMPTY };
        self.clobber(RegisterSet::EMPTY, GENERAL & !RegisterSet::only(FRAME_POINTER) | floats);
        self.finish();
    }

    fn resume_context(&mut self, buffer: Value) {
        self.read_fixed(buffer, 0);
        let exact = |number: u8| Argument::Exact(Register::General(number).into());
        for (register, offset) in [(FRAME_POINTER, 0), (1, 8), (0, 4)] {
            self.step(Ldr, [exact(register), Argument::Exact(Operand::memory(Register::General(0), offset))]);
        }
        self.step(Mov, [STACK_POINTER, exact(1)]);
        self.instruction_of(Mov, [exact(Register::PC.number()), exact(0)]);
    }
}
