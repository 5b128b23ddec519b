//! Calls and returns. The signature says where everything goes.

use embcc_codegen::{Constraint, RegisterSet, Role};
use embcc_ir::{FrameArea, Place, Signature, SymbolId, Type, Value};

use super::memory::Site;
use super::{Selection, Source, recipe};
use crate::codegen::op::{Anchor, Constant, Op};
use crate::codegen::secure;
use crate::isa::Mnemonic;
use crate::registers::{DESTROYED_BY_CALLS, IP, LR, S0, SCRATCH_SUBSET};

impl Selection<'_, '_> {
    pub(super) fn call(&mut self, call: Value, signature: &Signature) {
        for (offset, argument) in self.stack_arguments(call, signature) {
            self.store_word(Site::Frame(Anchor::Area(FrameArea::OutgoingArguments), offset), argument);
        }
        if !signature.guard.is_empty() {
            return self.non_secure_call(call, signature);
        }
        let callee = self.read_call(call, signature, Constraint::Register);
        self.op(Op::Call(callee));
        self.receive_results(call, signature);
        // A linker's veneer may use `ip`.
        self.clobber_by_call(call, DESTROYED_BY_CALLS, RegisterSet::of(&[IP, LR]));
        self.finish();
    }

    fn non_secure_call(&mut self, call: Value, signature: &Signature) {
        let operands = self.function.operands(call);
        self.read_in_registers(&signature.parameters, &operands[1..]);
        self.read_fixed(operands[0], secure::CALLEE);
        self.op(Op::NonSecureCall(secure::units_of(&signature.parameters)));
        self.receive_results(call, signature);
        self.finish_call(DESTROYED_BY_CALLS | RegisterSet::only(secure::CALLEE));
    }

    fn finish_call(&mut self, destroyed: RegisterSet) {
        self.clobber(RegisterSet::EMPTY, destroyed);
        self.frame().makes_calls = true;
        self.finish();
    }

    /// Without Thumb-2 there are no tail calls: `pop` cannot restore `lr`, and `b` may not reach.
    pub(super) fn return_values(&mut self, value: Value) {
        let function = self.function;
        let results = &function.signature.results;
        let in_core =
            results.iter().filter(|result| matches!(result.place, Place::Register(..S0))).count() as u8;
        if self.has_thumb2()
            && let Some((call, signature)) = self.take_tail_call()
        {
            let callee = self.read_call(call, signature, Constraint::Subset(SCRATCH_SUBSET));
            self.op(Op::TailCall(callee, in_core));
        } else if self.frame().is_secure_entry {
            self.read_results(value);
            self.op(Op::SecureReturn(secure::units_of(results)));
        } else {
            self.read_results(value);
            self.op(Op::Return(in_core));
        }
        self.finish();
    }

    /// `__aeabi_read_tp` promises to keep the other argument registers.
    pub(super) fn thread_local_address(&mut self, value: Value, symbol: SymbolId) {
        let pointer = self.new_word();
        self.operand(pointer, Role::Def, Constraint::Fixed(0));
        self.op(Op::ReadThreadPointer);
        self.finish_call(RegisterSet::of(&[0, IP, LR]));
        let (result, offset) =
            (self.output(value), self.constant(Type::I32, recipe(Constant::ThreadOffset(symbol))));
        self.compute(Mnemonic::Add, result, pointer, Source::Register(offset));
    }
}
