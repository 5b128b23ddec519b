//! Loads, stores and atomic operations.

use embcc_ir::{
    Access, AccessKind, AtomicOp, BinaryOp, Inst, MemoryOrder, SymbolId, ThreadModel, Type, Value,
};

use super::Selection;
use crate::codegen::op::{Address, Anchor, Argument, Op, size_of, transfer};
use crate::isa::{Mnemonic, Size};
use crate::registers::RAX;

impl Selection<'_, '_> {
    #[inline]
    pub(super) fn load(&mut self, value: Value, address: Value, offset: i32, _: Access) {
        let address = self.address(address, offset);
        self.load_from(value, address);
    }

    #[inline]
    pub(super) fn load_from(&mut self, value: Value, address: Address) {
        if self.ty(value) == Type::F80 {
            self.unary(Mnemonic::Fld, Size::Tbyte, Argument::Memory(address));
            return self.pop_x87(value);
        }
        let (mnemonic, size) = transfer(self.ty(value), true);
        let result = self.write(value, size);
        self.binary(mnemonic, size, result, Argument::Memory(address));
    }

    #[inline]
    pub(super) fn store(&mut self, [address, stored]: [Value; 2], offset: i32, access: Access) {
        let (ty, place) = (self.ty(stored), self.address(address, offset));
        if access.kind == AccessKind::Atomic(MemoryOrder::SequentiallyConsistent) {
            let old = self.temporary(ty);
            let old = self.overwrite_register(old, stored, size_of(ty));
            self.binary(Mnemonic::Xchg, size_of(ty), Argument::Memory(place), old);
        } else if let Some((mnemonic, operand)) =
            self.update_in_place(address, offset, stored).filter(|_| access.is_plain())
        {
            let operand = self.immediate_or_read(operand, size_of(ty));
            self.binary(mnemonic, size_of(ty), Argument::Memory(place), operand);
        } else {
            self.store_to(place, stored);
        }
    }

    /// If `stored` only combines what is at the address with another value: how, and that value.
    #[inline]
    fn update_in_place(&self, address: Value, offset: i32, stored: Value) -> Option<(Mnemonic, Value)> {
        let Inst::Binary(op, [left, right]) = self.foldable(stored)? else { return None };
        let mnemonic = match op {
            BinaryOp::Add => Mnemonic::Add,
            BinaryOp::Subtract => Mnemonic::Sub,
            BinaryOp::And => Mnemonic::And,
            BinaryOp::Or => Mnemonic::Or,
            BinaryOp::Xor => Mnemonic::Xor,
            _ => return None,
        };
        let is_old_value = |value: Value| {
            self.can_fold_load(value)
                && matches!(*self.function.inst(value), Inst::Load { address: from, offset: at, .. } if (from, at) == (address, offset))
        };
        match is_old_value(left) {
            true => Some((mnemonic, right)),
            false => (op.is_commutative() && is_old_value(right)).then_some((mnemonic, left)),
        }
    }

    #[inline]
    pub(super) fn store_to(&mut self, place: Address, stored: Value) {
        let (ty, place) = (self.ty(stored), Argument::Memory(place));
        if ty == Type::F80 {
            self.push_x87(stored);
            return self.unary(Mnemonic::Fstp, Size::Tbyte, place);
        }
        if let Inst::Float(bits) = *self.function.inst(stored)
            && (ty == Type::F32 || bits == 0)
        {
            return self.binary(Mnemonic::Mov, size_of(ty), place, Argument::Number((bits as i32).into()));
        }
        let (mnemonic, size) = transfer(ty, false);
        let stored = self.immediate_or_read(stored, size);
        self.binary(mnemonic, size, place, stored);
    }

    pub(super) fn atomic_update(
        &mut self,
        value: Value,
        op: AtomicOp,
        _: MemoryOrder,
        [address, operand]: [Value; 2],
    ) {
        let size = size_of(self.ty(value));
        let (old, place) = (self.overwrite(value, operand, size), Argument::Memory(self.address(address, 0)));
        if op == AtomicOp::Subtract {
            self.unary(Mnemonic::Neg, size, old);
        }
        self.op(match op {
            AtomicOp::Exchange => Op::Plain(Mnemonic::Xchg, size, [place, old]),
            _ => Op::Locked(Mnemonic::Xadd, size, [place, old]),
        });
    }

    pub(super) fn compare_exchange(
        &mut self,
        value: Value,
        _: MemoryOrder,
        [address, expected, desired]: [Value; 3],
    ) {
        let size = size_of(self.ty(value));
        self.write_fixed(value, RAX);
        self.read_fixed(expected, RAX);
        let arguments =
            [Argument::Memory(self.address(address, 0)), Argument::Operand(self.read(desired), size)];
        self.op(Op::Locked(Mnemonic::Cmpxchg, size, arguments));
    }

    pub(super) fn thread_model(&self, symbol: SymbolId) -> ThreadModel {
        self.options.addressing.thread_model(self.module, symbol)
    }

    pub(super) fn thread_local_address(&mut self, value: Value, symbol: SymbolId) {
        let (size, model) = (Size::Qword, self.thread_model(symbol));
        if model == ThreadModel::Dynamic {
            self.write_fixed(value, RAX);
            self.op(Op::FindThreadLocal(symbol));
            return self.note_call(Default::default(), Default::default());
        }
        let result = self.write(value, size);
        self.binary(Mnemonic::Mov, size, result, Argument::Memory(Address::at(Anchor::Thread, 0)));
        if model == ThreadModel::InitialExec {
            let distance = Address::at(Anchor::ThreadOffsetSlot(symbol), 0);
            return self.binary(Mnemonic::Add, size, result, Argument::Memory(distance));
        }
        let copy = Address { base: Some(0), ..Address::at(Anchor::ThreadOffset(symbol), 0) };
        self.binary(Mnemonic::Lea, size, result, Argument::Memory(copy));
    }
}
