//! Loads, stores and their addresses.

use embcc_codegen::{Anchor, Recipe, Role, VirtualRegister};
use embcc_ir::{Access, AccessKind, BinaryOp, Inst, MemoryOrder, SymbolId, Type, UnaryOp, Value};

use super::{Argument, FARTHEST_FROM_ANCHOR, Selection};
use crate::codegen::op::{Op, Place, transfers};
use crate::isa::field::Field;
use crate::isa::{Mnemonic, Shift, View};

/// An address whose registers are not yet operands.
#[derive(Clone, Copy)]
pub(super) enum Address {
    Based(VirtualRegister, i32),
    /// A base, an index, and the extension or the shift of that.
    Indexed(VirtualRegister, [Argument; 2]),
    InFrame(Anchor, i32),
    OnPage(VirtualRegister, SymbolId, i32),
}

#[inline]
fn is_in_reach(ty: Type, offset: i64) -> bool {
    (-256..256).contains(&offset) || Field::offset(ty.bytes().ilog2()).encode(offset).is_some()
}

impl Selection<'_, '_> {
    /// The address `value + offset`, for an access of `ty`.
    #[inline]
    pub(super) fn address(&mut self, ty: Type, value: Value, offset: i32) -> Address {
        let fixed = Anchor::of(self.function, value, FARTHEST_FROM_ANCHOR);
        match (fixed.filter(|_| offset.unsigned_abs() < FARTHEST_FROM_ANCHOR), *self.function.inst(value)) {
            (Some((Anchor::Symbol(symbol), start)), _) => {
                if let Some(address) = self.on_page(ty, value, symbol, start + offset) {
                    return address;
                }
            }
            (Some((anchor, start)), _) => return Address::InFrame(anchor, start + offset),
            (None, Inst::Binary(BinaryOp::Add, [left, right])) if self.is_only_an_address(value) => {
                match self.function.as_integer(right).map(|step| step.saturating_add(offset.into())) {
                    Some(total) if is_in_reach(ty, total) => {
                        return Address::Based(self.input(left), total as i32);
                    }
                    None if offset == 0 && self.is_local(value) => return self.indexed(ty, [left, right]),
                    _ => {}
                }
            }
            _ => {}
        }
        Address::Based(self.input(value), offset)
    }

    /// The page of a symbol serves every access that its alignment keeps on that page, and is quicker to make than
    /// its address. The linker can fill in only an offset that is aligned.
    fn on_page(&mut self, ty: Type, address: Value, symbol: SymbolId, offset: i32) -> Option<Address> {
        let align = self.module.symbols.get(symbol)?.align.bytes().min(1 << 12) as i32;
        let is_possible = align >= ty.bytes() as i32
            && offset % ty.bytes() as i32 == 0
            && !self.options.addressing.needs_slot(self.module, symbol);
        let pays = (0..align).contains(&offset) || self.has_one_use(address) || !self.options.optimizes();
        (is_possible && pays && self.is_only_an_address(address)).then(|| {
            let page = Recipe { op: Op::Page(symbol, offset & -align), is_storable: false, cost: 2 };
            Address::OnPage(self.shared_constant(Type::I64, page), symbol, offset)
        })
    }

    fn indexed(&mut self, ty: Type, [left, right]: [Value; 2]) -> Address {
        let scale = ty.bytes().ilog2();
        let as_index = |value: Value| {
            let extended = self.as_extended(value).filter(|it| matches!(it.1, Shift::Uxtw | Shift::Sxtw));
            let shifted = || self.as_shifted(value, false).filter(|it| it.1 == Shift::Lsl);
            let suits = |(_, _, by): &(Value, Shift, u32)| *by == scale || *by == 0;
            extended.filter(suits).or_else(|| shifted().filter(suits))
        };
        let (base, (index, how, by)) = match (as_index(right), as_index(left)) {
            (Some(index), _) => (left, index),
            (_, Some(index)) => (right, index),
            _ => return Address::Indexed(self.input(left), [self.read(right), Argument::NONE]),
        };
        let index = self.read(index).viewed(if how == Shift::Lsl { View::X } else { View::W });
        Address::Indexed(self.input(base), [index, Argument::shift(how, by)])
    }

    /// Completes a load or a store.
    #[inline]
    pub(super) fn access(&mut self, mnemonic: Mnemonic, data: Argument, address: Address, is_plain: bool) {
        let data = self.add_register(data);
        let place = match address {
            Address::Indexed(base, [index, how]) => {
                self.compute(mnemonic, &[Argument::Exact(data.into()), Argument::Base(base), index, how]);
                return;
            }
            Address::Based(base, offset) => Place::Based(self.open(base, Role::Use), offset),
            Address::InFrame(anchor, offset) => Place::InFrame(anchor, offset),
            Address::OnPage(page, symbol, offset) => {
                Place::OnPage(self.open(page, Role::Use), symbol, offset)
            }
        };
        self.complete(Op::Access { mnemonic, data, place, is_plain });
    }

    #[inline]
    pub(super) fn load(&mut self, value: Value, address: Value, offset: i32, access: Access) {
        let (ty, result) = (self.ty(value), self.write(value));
        if matches!(access.kind, AccessKind::Atomic(order) if order != MemoryOrder::Relaxed) {
            return self.ordered_access(Mnemonic::Ldar, ty, result, address, offset);
        }
        let address = self.address(ty, address, offset);
        self.access(transfers(ty)[0], result, address, access.is_plain());
    }

    #[inline]
    pub(super) fn store(&mut self, [address, stored]: [Value; 2], offset: i32, access: Access) {
        let ty = self.ty(stored);
        if matches!(access.kind, AccessKind::Atomic(order) if order != MemoryOrder::Relaxed) {
            let source = self.read_or_zero(stored);
            return self.ordered_access(Mnemonic::Stlr, ty, source, address, offset);
        }
        let address = self.address(ty, address, offset);
        self.store_to(address, stored, access.is_plain());
    }

    #[inline]
    pub(super) fn store_to(&mut self, address: Address, stored: Value, is_plain: bool) {
        let ty = self.ty(stored);
        let source = match *self.function.inst(stored) {
            Inst::Float(0) => Argument::zero(if ty == Type::F32 { View::W } else { View::X }),
            Inst::Float(bits) if ty == Type::F32 => self.number(View::W, bits),
            // A narrow store drops the upper bits by itself.
            Inst::Unary(UnaryOp::Truncate, whole)
                if let Some((unmasked, mask)) = self.folded_with(BinaryOp::And, whole)
                    && mask.trailing_ones() >= ty.bits() =>
            {
                self.read(unmasked).viewed(View::W)
            }
            _ => self.read_or_zero(stored),
        };
        self.access(transfers(ty)[1], source, address, is_plain);
    }
}
