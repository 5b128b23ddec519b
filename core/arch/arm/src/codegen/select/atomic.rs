//! Atomic operations: loops around an exclusive load and store, between barriers.

use embcc_codegen::Role;
use embcc_ir::{AtomicOp, Extension, MemoryOrder, Type, Value};

use super::Selection;
use crate::codegen::op::{Argument, Op};
use crate::isa::Mnemonic::*;
use crate::isa::{Condition, Mnemonic, Operand, Vocabulary};

const AGAIN: u8 = 0;
const DONE: u8 = 1;
/// `sy`, the only kind of barrier that the M profile defines.
const WHOLE_SYSTEM: Operand = Operand::Word(Vocabulary::Barrier, 15);

/// The exclusive load and store for a type.
fn exclusives(ty: Type) -> [Mnemonic; 2] {
    match ty {
        Type::I8 => [Ldrexb, Strexb],
        Type::I16 => [Ldrexh, Strexh],
        _ => [Ldrex, Strex],
    }
}

impl Selection<'_, '_> {
    pub(super) fn fence(&mut self, order: MemoryOrder) {
        if order != MemoryOrder::Relaxed {
            self.instruction_of(Dmb, [Argument::Exact(WHOLE_SYSTEM)]);
        }
    }

    pub(super) fn atomic_update(
        &mut self,
        value: Value,
        op: AtomicOp,
        order: MemoryOrder,
        [address, operand]: [Value; 2],
    ) {
        let operand = self.input(operand);
        self.exclusive_loop(value, order, address, |selection, old| {
            let operand = selection.read(operand);
            let mnemonic = match op {
                AtomicOp::Exchange => return operand,
                AtomicOp::Add => Add,
                AtomicOp::Subtract => Sub,
                AtomicOp::And | AtomicOp::Nand => And,
                AtomicOp::Or => Orr,
                AtomicOp::Xor => Eor,
            };
            let new = selection.new_word();
            let new = selection.write_early(new);
            selection.short_step(mnemonic, [new, old, operand]);
            if op == AtomicOp::Nand {
                selection.short_step(Mvn, [new, new]);
            }
            new
        });
    }

    pub(super) fn compare_exchange(
        &mut self,
        value: Value,
        order: MemoryOrder,
        [address, expected, desired]: [Value; 3],
    ) {
        let expected = self.extended(expected, Extension::Zero);
        self.exclusive_loop(value, order, address, |selection, old| {
            let expected = selection.read(expected);
            selection.step(Cmp, [old, expected]);
            selection.op(Op::GoTo(Condition::Ne, DONE));
            selection.read_value(desired)
        });
    }

    /// `change` is given the old value, and gives the one to store.
    fn exclusive_loop(
        &mut self,
        value: Value,
        order: MemoryOrder,
        address: Value,
        change: impl FnOnce(&mut Self, Argument) -> Argument,
    ) {
        let [load, store] = exclusives(self.ty(value));
        if order != MemoryOrder::Acquire {
            self.fence(order);
        }
        let (old, failed, address) = (self.output(value), self.new_word(), self.input(address));
        let (old, failed) = (self.write_early(old), self.write_early(failed));
        let memory = Argument::At(self.in_register(address, Role::Use));
        self.op(Op::Label(AGAIN));
        self.step(load, [old, memory]);
        let new = change(self, old);
        self.step(store, [failed, new, memory]);
        self.step(Cmp, [failed, Argument::number(0)]);
        self.op(Op::GoTo(Condition::Ne, AGAIN));
        self.op(Op::Label(DONE));
        self.finish();
        if order != MemoryOrder::Release {
            self.fence(order);
        }
    }
}
