//! Chooses ops for the IR. An operand is read through its [`bytes`], wherever those are.

mod bytes;
mod calls;
mod conditions;
mod integer;
mod memory;

use embcc_codegen::{Anchor, Recipe};
use embcc_ir::{AtomicOp, BinaryOp, Function, Inst, MemoryOrder, SymbolId, UnaryOp, Value};

use super::Avr;
use super::op::{Address, Base, Op};

embcc_codegen::define_selection!(Avr);

/// Addresses wrap, so any offset will do.
fn anchored(function: &Function, value: Value) -> Option<(Anchor, i16)> {
    Anchor::of(function, value, u32::MAX).map(|(anchor, offset)| (anchor, offset as i16))
}

/// No constant is worth a register that would have to be saved.
#[inline]
pub(super) fn recipe(function: &Function, value: Value) -> Option<Recipe<Op>> {
    let op = match *function.inst(value) {
        Inst::Undefined => Op::Undefined,
        Inst::Integer(number) => Op::Integer(number as i32),
        _ => anchored(function, value)
            .map(|(anchor, offset)| Op::Constant(Address { base: Base::Anchor(anchor), offset }))?,
    };
    Some(Recipe { is_storable: !matches!(op, Op::Constant(_)), op, cost: 0 })
}

impl Selection<'_, '_> {
    fn size(&self, value: Value) -> usize {
        self.ty(value).bytes() as usize
    }

    fn float_binary(&mut self, value: Value, _op: BinaryOp, _operands: [Value; 2]) {
        self.refuse_unknown(value);
    }

    fn float_unary(&mut self, value: Value, _op: UnaryOp, _operand: Value) {
        self.refuse_unknown(value);
    }

    fn atomic_update(&mut self, value: Value, _op: AtomicOp, _order: MemoryOrder, _operands: [Value; 2]) {
        self.refuse_unknown(value);
    }

    fn compare_exchange(&mut self, value: Value, _order: MemoryOrder, _operands: [Value; 3]) {
        self.refuse_unknown(value);
    }

    /// There is one processor, and it keeps its order.
    fn fence(&mut self, _order: MemoryOrder) {}

    fn trap(&mut self) {
        self.frame().makes_calls = true;
        self.op(Op::Routine("abort"));
    }

    fn thread_local_address(&mut self, _value: Value, _symbol: SymbolId) {
        self.refuse("thread-local variables are not supported on this machine");
    }
}
