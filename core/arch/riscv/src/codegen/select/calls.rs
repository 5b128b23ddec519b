//! Calls, returns and the parameters that arrive on the stack. The signature says where everything goes.

use embcc_codegen::{Anchor, Constraint, Machine, RegisterSet};
use embcc_ir::{FrameArea, Signature, Value};

use super::Selection;
use super::memory::Address;
use crate::codegen::op::{Op, transfers};
use crate::registers::{DESTROYED_ON_THE_WAY, RA, S0, TAIL_CALL_SUBSET};

/// In IR instructions.
const LARGE_FUNCTION: usize = 50;

impl Selection<'_, '_> {
    pub(super) fn call(&mut self, call: Value, signature: &Signature) {
        for (offset, argument) in self.stack_arguments(call, signature) {
            let (area, source) = (Anchor::Frame(FrameArea::OutgoingArguments), self.source(argument));
            self.store_to(Address::Anchored(area, offset), self.machine.word(), source);
        }
        let callee = self.read_call(call, signature, Constraint::Register);
        self.receive_results(call, signature);
        self.expect_saving_routine();
        let changed = self.machine.caller_saved();
        self.clobber_by_call(call, changed, DESTROYED_ON_THE_WAY);
        self.complete(Op::Call(callee));
    }

    /// The routine that saves `ra` saves two compressible registers as well.
    fn expect_saving_routine(&mut self) {
        if self.machine.has_routines(self.options.shares_code()) {
            self.frame().free_to_save = RegisterSet::of(&[S0, S0 + 1]);
        }
    }

    pub(super) fn return_values(&mut self, value: Value) {
        let function = self.function;
        let is_large =
            || function.order.iter().flat_map(|block| function.insts(*block)).nth(LARGE_FUNCTION).is_some();
        // A large function gains more by calling shared code than it costs to save the way back.
        if self.options.shares_code() && is_large() && self.frame().is_ordinary() {
            self.frame().written |= RegisterSet::only(RA);
            self.frame().makes_calls = true;
            self.expect_saving_routine();
        }
        if let Some((call, signature)) = self.take_tail_call() {
            let callee = self.read_call(call, signature, Constraint::Subset(TAIL_CALL_SUBSET));
            return self.complete(Op::TailCall(callee));
        }
        self.read_results(value);
        self.complete(Op::Return);
    }

    pub(super) fn stack_parameter(&mut self, value: Value, index: u32) {
        let (area, target) = (Anchor::Frame(FrameArea::IncomingArguments), self.target(value));
        self.load_from(
            target,
            transfers(self.ty(value))[0],
            Address::Anchored(area, self.parameter_offset(index)),
        );
    }
}
