//! Calls, returns, and the instructions that work on the stack itself.

use embcc_codegen::{Anchor, Constraint, RegisterSet, Role};
use embcc_ir::{BinaryOp, FrameArea, Inst, Place, Signature, Type, Value};

use super::Selection;
use super::bytes::Reads;
use crate::codegen::op::{Address, Base, Byte, Bytes, Manner, Op};
use crate::registers::{ALL, CALLEE_SAVED, CALLER_SAVED, X, Y, Z, run};

/// All the data that there can be.
const MOST_ARGUMENT_BYTES: u32 = 0x7fff;

fn incoming(offset: i32) -> Address {
    Address { base: Base::Anchor(Anchor::Frame(FrameArea::IncomingArguments)), offset: offset as i16 }
}

impl Selection<'_, '_> {
    pub(super) fn call(&mut self, call: Value, signature: &Signature) {
        if signature.stack_bytes > MOST_ARGUMENT_BYTES {
            return self.refuse(alloc::format!("the arguments take more than {MOST_ARGUMENT_BYTES} bytes"));
        }
        let arguments = signature.parameters.iter().zip(&self.function.operands(call)[1..]);
        for (parameter, &argument) in arguments.rev().filter(|(it, _)| matches!(it.place, Place::Stack(_))) {
            let op = match parameter.copy {
                Some((size, _)) => {
                    self.read_fixed(argument, Z);
                    self.clobber(RegisterSet::EMPTY, run(X, 2) | run(Z, 2));
                    Op::PushCopy(size as u16)
                }
                None => {
                    let view = self.view(argument);
                    Op::Push(self.read(&view, &mut Reads::new(), Constraint::Register))
                }
            };
            self.complete(op);
        }
        let callee = self.read_call(call, signature, Constraint::Fixed(Z));
        self.receive_results(call, signature);
        self.clobber_by_call(call, CALLER_SAVED, run(Z, 2));
        self.op(Op::Call(callee, signature.stack_bytes as u16));
    }

    /// An epilogue would overwrite the arguments that go in saved registers.
    fn may_jump_to_last_call(&self) -> bool {
        let function = self.function;
        let mut earlier =
            core::iter::successors(function.previous(self.root()), |value| function.previous(*value));
        let last = earlier.find(|value| !matches!(function.inst(*value), Inst::ExtraResult(..)));
        let Some(&Inst::Call { signature, .. }) = last.map(|value| function.inst(value)) else {
            return false;
        };
        let is_saved = |place| matches!(place, Place::Register(register) if CALLEE_SAVED.contains(register));
        !function.signatures[signature].parameters.iter().any(|parameter| is_saved(parameter.place))
    }

    pub(super) fn return_values(&mut self, value: Value) {
        if let Some((call, signature)) = self.may_jump_to_last_call().then(|| self.take_tail_call()).flatten()
        {
            let callee = self.read_call(call, signature, Constraint::Fixed(Z));
            return self.op(Op::TailCall(callee));
        }
        self.read_results(value);
        self.op(Op::Return);
    }

    pub(super) fn stack_instruction(&mut self, value: Value, inst: Inst) {
        match inst {
            Inst::Parameter(index) => {
                let (result, address) = (self.output(value), incoming(self.parameter_offset(index)));
                self.in_register(result, Role::Def);
                let is_copy = self.function.signature.parameters[index as usize].copy.is_some();
                self.op(if is_copy { Op::Constant(address) } else { Op::Load(address, Manner::Plain) });
            }
            Inst::StackSave => {
                let result = self.output(value);
                self.in_register(result, Role::Def);
                self.op(Op::ReadStackPointer);
            }
            Inst::StackRestore(saved) => {
                let saved = self.input(saved);
                let saved = self.in_register(saved, Role::Use);
                self.op(Op::WriteStackPointer(saved));
            }
            Inst::StackAllocate(align, bytes) => self.allocate(value, align.bytes().into(), bytes),
            Inst::ReturnAddress(0) if self.frame().interrupt.is_none() => self.return_address(value),
            // GCC's manual allows zero where a caller cannot be found.
            Inst::ReturnAddress(_) => {
                let result = self.output(value);
                self.gather(result, Bytes::number(0, 2));
            }
            Inst::FrameAddress(_) => self.refuse("the frame of a caller cannot be found on this machine"),
            Inst::SaveContext(buffer) => {
                self.write_fixed(value, 22);
                self.read_fixed(buffer, Z);
                self.clobber(RegisterSet::EMPTY, ALL & !run(Y, 2));
                self.op(Op::SaveContext);
            }
            Inst::ResumeContext(buffer) => {
                self.read_fixed(buffer, Z);
                self.op(Op::ResumeContext);
            }
            _ => self.refuse_unknown(value),
        }
    }

    /// The stack pointer rests on the first byte that is free.
    fn allocate(&mut self, value: Value, align: i64, bytes: Value) {
        let (result, view) = (self.output(value), self.view(bytes));
        self.in_register(result, Role::EarlyDef);
        let size = self.read(&view, &mut Reads::new(), Constraint::Register);
        self.op(Op::ReadStackPointer);
        self.op(Op::Arithmetic(BinaryOp::Subtract, size));
        if align > 1 {
            self.op(Op::Arithmetic(BinaryOp::And, Bytes::number(-align, 2)));
            self.op(Op::Arithmetic(BinaryOp::Add, Bytes::number(-1, 2)));
        }
        self.op(Op::WriteStackPointer(0));
        self.op(Op::Arithmetic(BinaryOp::Add, Bytes::number(1, 2)));
    }

    /// A call pushes its low byte first.
    fn return_address(&mut self, value: Value) {
        let (result, reversed) = (self.output(value), self.temporary(Type::I16));
        self.in_register(reversed, Role::Def);
        self.complete(Op::Load(incoming(-2), Manner::Plain));
        self.in_register(result, Role::Def);
        let source = self.in_register(reversed, Role::ReusableUse);
        self.op(Op::Gather([1, 0].map(|index| Byte::Of(source, index)).into_iter().collect()));
    }
}
