//! Addresses, loads, stores and atomic operations.

use embcc_codegen::{Anchor, Machine, Role};
use embcc_ir::{Access, AccessKind, AtomicOp, BinaryOp, Extension, Inst, MemoryOrder, Type, Value};

use super::{Selection, Source, Target, ZERO};
use crate::codegen::op::{Exchange, Op, transfers};
use crate::isa::Mnemonic::{self, *};
use crate::isa::form::{LOW, split};

/// An offset beyond this might take an address out of the code model's range.
pub(super) const FARTHEST_FROM_ANCHOR: u32 = 1 << 15;
/// The sets of a fence.
const READS: i64 = 2;
const WRITES: i64 = 1;
const BOTH: i64 = READS | WRITES;

#[derive(Clone, Copy)]
pub(super) enum Address {
    /// The offset has twelve bits.
    Based(Source, i64),
    Anchored(Anchor, i32),
}

/// The `aq` and `rl` bits.
fn ordering(order: MemoryOrder) -> u8 {
    match order {
        MemoryOrder::Relaxed => 0,
        MemoryOrder::Release => 1,
        MemoryOrder::Acquire => 2,
        MemoryOrder::AcquireRelease | MemoryOrder::SequentiallyConsistent => 3,
    }
}

impl Selection<'_, '_> {
    /// The address `value + offset`.
    #[inline]
    pub(super) fn address(&mut self, mut value: Value, offset: i32) -> Address {
        let (function, mut offset) = (self.function, i64::from(offset));
        let is_worth_a_register = self.options.optimizes()
            && LOW.fits(offset)
            && if self.options.for_size() { !self.has_one_use(value) } else { self.runs_repeatedly() };
        match (Anchor::of(function, value, FARTHEST_FROM_ANCHOR), *function.inst(value)) {
            // Several accesses are shorter from one register than each from its own upper part.
            (Some((Anchor::Symbol(_), _)), _) | (_, Inst::Integer(_)) if is_worth_a_register => {}
            (Some((anchor, start)), _) if offset.unsigned_abs() < FARTHEST_FROM_ANCHOR.into() => {
                return Address::Anchored(anchor, start + offset as i32);
            }
            (_, Inst::Integer(number)) => {
                let (_, low) = split(number.wrapping_add(offset));
                return Address::Based(self.number(number.wrapping_add(offset).wrapping_sub(low)), low);
            }
            (None, Inst::Binary(BinaryOp::Add, [base, step])) if self.is_only_an_address(value) => {
                if let Some(step) = self.immediate(step).filter(|step| LOW.fits(step + offset)) {
                    (value, offset) = (base, offset + step);
                }
            }
            _ => {}
        }
        let (base, (_, low)) = (self.source(value), split(offset));
        Address::Based(if low == offset { base } else { self.add_number(None, base, offset - low) }, low)
    }

    #[inline]
    pub(super) fn load_from(&mut self, target: Target, mnemonic: Mnemonic, address: Address) -> Source {
        match address {
            Address::Based(base, offset) => self.with_number(target, mnemonic, base, offset),
            Address::Anchored(anchor, offset) => {
                let (result, place) = self.write(target);
                self.complete(Op::Anchored(mnemonic, place, anchor, offset));
                result
            }
        }
    }

    #[inline]
    pub(super) fn store_to(&mut self, address: Address, ty: Type, source: Source) {
        let [_, mnemonic] = transfers(ty);
        match address {
            Address::Based(base, offset) => self.act(mnemonic, [base, source], offset),
            Address::Anchored(anchor, offset) => {
                let place = self.read(source, Role::Use);
                self.complete(Op::Anchored(mnemonic, place, anchor, offset));
            }
        }
    }

    #[inline]
    pub(super) fn load(&mut self, value: Value, address: Value, offset: i32, access: Access) {
        let (address, target) = (self.address(address, offset), self.target(value));
        if access.kind == AccessKind::Atomic(MemoryOrder::SequentiallyConsistent) {
            self.fence(MemoryOrder::SequentiallyConsistent);
        }
        self.load_from(target, transfers(self.ty(value))[0], address);
        if matches!(access.kind, AccessKind::Atomic(order) if order != MemoryOrder::Relaxed) {
            self.fence(MemoryOrder::Acquire);
        }
    }

    #[inline]
    pub(super) fn store(&mut self, [address, stored]: [Value; 2], offset: i32, access: Access) {
        let (address, ty) = (self.address(address, offset), self.ty(stored));
        let (ty, source) = match *self.function.inst(stored) {
            Inst::Float(0) if ty.bytes() <= self.machine.word().bytes() => (ty.as_integer(), ZERO),
            _ => (ty, self.low_bits(stored)),
        };
        if matches!(access.kind, AccessKind::Atomic(order) if order != MemoryOrder::Relaxed) {
            self.fence(MemoryOrder::Release);
        }
        self.store_to(address, ty, source);
        if access.kind == AccessKind::Atomic(MemoryOrder::SequentiallyConsistent) {
            self.fence(MemoryOrder::SequentiallyConsistent);
        }
    }

    pub(super) fn fence(&mut self, order: MemoryOrder) {
        let (before, after) = match order {
            MemoryOrder::Relaxed => return,
            MemoryOrder::Acquire => (READS, BOTH),
            MemoryOrder::Release => (BOTH, WRITES),
            MemoryOrder::AcquireRelease | MemoryOrder::SequentiallyConsistent => (BOTH, BOTH),
        };
        self.act(Fence, [ZERO; 2], before << 4 | after);
    }

    pub(super) fn atomic_update(
        &mut self,
        value: Value,
        op: AtomicOp,
        order: MemoryOrder,
        operands: [Value; 2],
    ) {
        let [address, mut operand] = operands.map(|operand| self.source(operand));
        let mnemonics = match op {
            AtomicOp::Exchange => [AmoswapW, AmoswapD],
            AtomicOp::Add | AtomicOp::Subtract => [AmoaddW, AmoaddD],
            AtomicOp::And | AtomicOp::Nand => [AmoandW, AmoandD],
            AtomicOp::Or => [AmoorW, AmoorD],
            AtomicOp::Xor => [AmoxorW, AmoxorD],
        };
        if op == AtomicOp::Subtract {
            operand = self.compute(None, Sub, [ZERO, operand], 0);
        }
        let places = [self.define(value), self.read(address, Role::Use), self.read(operand, Role::Use)];
        let mnemonic = mnemonics[usize::from(self.ty(value) == Type::I64)];
        self.complete(Op::Moded(mnemonic, places, ordering(order)));
    }

    /// A byte or a halfword is exchanged inside the word that holds it.
    pub(super) fn compare_exchange(
        &mut self,
        value: Value,
        order: MemoryOrder,
        [address, expected, desired]: [Value; 3],
    ) {
        let (ty, address, result) = (self.ty(value), self.source(address), self.output(value));
        if ty >= Type::I32 {
            let sources = [address, self.source(expected), self.source(desired)];
            return self.exchange_word(ty, order, Source::Virtual(result), sources, None);
        }
        let (aligned, shift) =
            (self.with_number(None, Andi, address, -4), self.with_number(None, Slli, address, 3));
        let ones = self.number((1 << ty.bits()) - 1);
        let narrow =
            [ones, self.extended(expected, Extension::Zero), self.extended(desired, Extension::Zero)];
        let [mask, expected, desired] =
            narrow.map(|bits| self.compute(None, self.sized(Type::I32, [Sll, Sllw]), [bits, shift], 0));
        let (flipped, old) =
            (self.compute(None, Xor, [expected, desired], 0), Source::Virtual(self.temporary(Type::I32)));
        self.exchange_word(Type::I32, order, old, [aligned, expected, flipped], Some(mask));
        self.compute(Some(result), self.sized(Type::I32, [Srl, Srlw]), [old, shift], 0);
    }

    fn exchange_word(
        &mut self,
        ty: Type,
        order: MemoryOrder,
        old: Source,
        sources: [Source; 3],
        mask: Option<Source>,
    ) {
        self.read(old, Role::EarlyDef);
        let [address, expected, desired] = sources.map(|source| self.read(source, Role::Use));
        let mask = mask.map(|mask| self.read(mask, Role::Use));
        let is_ordered = order != MemoryOrder::Relaxed;
        self.complete(Op::CompareExchange(Exchange { ty, is_ordered, address, expected, desired, mask }));
    }
}
