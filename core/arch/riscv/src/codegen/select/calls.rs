//! Calls, returns and the parameters that arrive on the stack. The signature says where everything goes.

use embcc_codegen::{Constraint, Machine, RegisterSet, Role};
use embcc_ir::{FrameArea, Inst, Place, Signature, Value};

use super::Selection;
use super::memory::Address;
use crate::codegen::op::{self, Anchor, Callee, Op, transfers};
use crate::registers::{DESTROYED_ON_THE_WAY, S0, TAIL_CALL_SUBSET};

impl Selection<'_, '_> {
    pub(super) fn call(&mut self, call: Value, signature: &Signature) {
        let operands = self.function.operands(call);
        for (parameter, argument) in signature.parameters.iter().zip(&operands[1..]) {
            if let Place::Stack(offset) = parameter.place {
                let (area, source) = (Anchor::Frame(FrameArea::OutgoingArguments), self.source(*argument));
                self.store_to(Address::Anchored(area, offset as i32), self.machine.word(), source);
            }
        }
        let callee = self.callee(call, signature, Constraint::Register);
        self.receive_results(call, signature);
        if self.machine.has_routines(self.options.shares_code()) {
            self.frame().free_to_save = RegisterSet::of(&[S0, S0 + 1]);
        }
        let changed = self.machine.caller_saved();
        self.clobber_by_call(call, changed, DESTROYED_ON_THE_WAY);
        self.complete(Op::Call(callee));
    }

    /// Adds the operands that a call reads.
    fn callee(&mut self, call: Value, signature: &Signature, constraint: Constraint) -> Callee {
        let operands = self.function.operands(call);
        self.read_in_registers(&signature.parameters, &operands[1..]);
        if let Inst::SymbolAddress(symbol) = *self.function.inst(operands[0]) {
            return Callee::Symbol(symbol);
        }
        let address = self.input(operands[0]);
        Callee::Register(op::Place::Operand(self.operand(address, Role::Use, constraint)))
    }

    pub(super) fn return_values(&mut self, value: Value) {
        if let Some((call, signature)) = self.take_tail_call() {
            let callee = self.callee(call, signature, Constraint::Subset(TAIL_CALL_SUBSET));
            return self.complete(Op::TailCall(callee));
        }
        let function = self.function;
        self.read_in_registers(&function.signature.results, function.operands(value));
        self.complete(Op::Return);
    }

    pub(super) fn stack_parameter(&mut self, value: Value, index: u32) {
        if let Place::Stack(offset) = self.function.signature.parameters[index as usize].place {
            let (area, target) = (Anchor::Frame(FrameArea::IncomingArguments), self.target(value));
            self.load_from(target, transfers(self.ty(value))[0], Address::Anchored(area, offset as i32));
        }
    }
}
