//! Atomic accesses and fences: single instructions where the processor has them, and else exclusive loops.

use embcc_codegen::Role;
use embcc_ir::{AtomicOp, Extension, MemoryOrder, Type, Value};
use embcc_targets::aarch64::Features;

use super::{Argument, Selection};
use crate::codegen::op::{OPEN, Op};
use crate::isa::Mnemonic::{self, *};
use crate::isa::names::{FULL_BARRIER, Family, LOAD_BARRIER};
use crate::isa::{Operand, suffix};

fn suffix_for(ty: Type, order: MemoryOrder) -> u8 {
    let size = match ty {
        Type::I8 => suffix::BYTE,
        Type::I16 => suffix::HALFWORD,
        _ => 0,
    };
    size | match order {
        MemoryOrder::Relaxed => 0,
        MemoryOrder::Acquire => suffix::ACQUIRE,
        MemoryOrder::Release => suffix::RELEASE,
        MemoryOrder::AcquireRelease | MemoryOrder::SequentiallyConsistent => {
            suffix::ACQUIRE | suffix::RELEASE
        }
    }
}

impl Selection<'_, '_> {
    /// `ldar` or `stlr`, which take no offset.
    pub(super) fn ordered_access(
        &mut self,
        mnemonic: Mnemonic,
        ty: Type,
        data: Argument,
        address: Value,
        offset: i32,
    ) {
        let mut base = self.input(address);
        if offset != 0 {
            let (start, sum) = (self.read(address), self.temporary(Type::I64));
            self.add_number(Argument::Written(sum, crate::isa::View::X), start, offset.into());
            base = sum;
        }
        self.suffixed_step(mnemonic, suffix_for(ty, MemoryOrder::Relaxed), &[data, Argument::Base(base)]);
    }

    pub(super) fn fence(&mut self, order: MemoryOrder) {
        let barrier = if order == MemoryOrder::Acquire { LOAD_BARRIER } else { FULL_BARRIER };
        if order != MemoryOrder::Relaxed {
            self.step(Dmb, &[Argument::Exact(Operand::Name(Family::Barrier, barrier))]);
        }
    }

    /// Adds the operands of a loop, whose result is written while it still needs the others.
    fn begin_loop(&mut self, value: Value, sources: &[Argument]) {
        let old = self.output(value);
        self.in_register(old, Role::EarlyDef);
        sources.iter().for_each(|source| _ = self.add_argument(*source));
    }

    pub(super) fn atomic_update(
        &mut self,
        value: Value,
        op: AtomicOp,
        order: MemoryOrder,
        [address, operand]: [Value; 2],
    ) {
        let (ty, view) = (self.ty(value), self.view(value));
        let (base, mut source, suffix) =
            (Argument::Base(self.input(address)), self.read(operand), suffix_for(ty, order));
        let (mnemonic, first) = match op {
            _ if op == AtomicOp::Nand || !self.machine.has(Features::LSE) => {
                self.begin_loop(value, &[base, source]);
                return self.op(Op::Update(op, view, suffix));
            }
            AtomicOp::Exchange => (Swp, None),
            AtomicOp::Add => (Ldadd, None),
            AtomicOp::Subtract => (Ldadd, Some(Neg)),
            AtomicOp::Or => (Ldset, None),
            AtomicOp::Xor => (Ldeor, None),
            _ => (Ldclr, Some(Mvn)),
        };
        if let Some(first) = first {
            let changed = self.fresh(ty);
            source = self.compute(first, &[changed, source]);
        }
        let old = self.write(value);
        self.suffixed_step(mnemonic, suffix, &[source, old, base]);
    }

    pub(super) fn compare_exchange(
        &mut self,
        value: Value,
        order: MemoryOrder,
        [address, expected, desired]: [Value; 3],
    ) {
        let (view, suffix) = (self.view(value), suffix_for(self.ty(value), order));
        let (base, desired) = (Argument::Base(self.input(address)), self.read(desired));
        if self.machine.has(Features::LSE) {
            let (old, expected) = (self.output(value), self.input(expected));
            let old = Argument::exact(view, OPEN + self.in_place_of(old, expected));
            return self.suffixed_step(Cas, suffix, &[old, desired, base]);
        }
        let expected = self.extended(expected, Extension::Zero);
        self.begin_loop(value, &[base, expected, desired]);
        self.op(Op::CompareExchange(view, suffix));
    }
}
