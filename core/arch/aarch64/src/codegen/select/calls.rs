//! Calls and returns. The signature says where everything goes.

use embcc_codegen::{Anchor, Constraint, RegisterSet};
use embcc_ir::{FrameArea, Signature, SymbolId, ThreadModel, Value};

use super::Selection;
use super::memory::Address;
use crate::codegen::op::Op;
use crate::registers::{CALLER_SAVED, DESTROYED_ON_THE_WAY, TAIL_CALL_SUBSET};

impl Selection<'_, '_> {
    pub(super) fn call(&mut self, call: Value, signature: &Signature) {
        for (offset, argument) in self.stack_arguments(call, signature) {
            self.store_to(
                Address::InFrame(Anchor::Frame(FrameArea::OutgoingArguments), offset),
                argument,
                true,
            );
        }
        let callee = self.read_call(call, signature, Constraint::Register);
        self.receive_results(call, signature);
        self.clobber_by_call(call, CALLER_SAVED, DESTROYED_ON_THE_WAY);
        self.op(Op::Call(callee));
    }

    pub(super) fn return_values(&mut self, value: Value) {
        if let Some((call, signature)) = self.take_tail_call() {
            let callee = self.read_call(call, signature, Constraint::Subset(TAIL_CALL_SUBSET));
            return self.op(Op::TailCall(callee));
        }
        self.read_results(value);
        self.op(Op::Return);
    }

    /// The function that a descriptor names keeps every register but `x0` and those that any call destroys.
    pub(super) fn thread_local_address(&mut self, value: Value, symbol: SymbolId) {
        if self.options.addressing.thread_model(self.module, symbol) == ThreadModel::Dynamic {
            self.write_fixed(value, 0);
            self.clobber(RegisterSet::EMPTY, DESTROYED_ON_THE_WAY | RegisterSet::of(&[0, 1]));
            self.frame().makes_calls = true;
        } else {
            let result = self.write(value);
            self.add_argument(result);
        }
        self.op(Op::ThreadAddress(symbol));
    }
}
