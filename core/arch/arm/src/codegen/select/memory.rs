//! Loads, stores and their addresses.

use embcc_codegen::{Role, VirtualRegister};
use embcc_ir::{Access, AccessKind, BinaryOp, Inst, MemoryOrder, Type, UnaryOp, Value};

use super::{Selection, fixed_address, recipe};
use crate::codegen::op::{Address, Anchor, Constant, Op};
use crate::isa::Mnemonic;
use crate::isa::Mnemonic::*;

/// An address whose registers are not yet operands.
#[derive(Clone, Copy)]
pub(super) enum Site {
    Frame(Anchor, i32),
    Offset(VirtualRegister, i32),
    Indexed(VirtualRegister, VirtualRegister, u8),
}

/// The load and the store for a type.
fn transfers(ty: Type) -> [Mnemonic; 2] {
    match ty {
        Type::I8 => [Ldrb, Strb],
        Type::I16 => [Ldrh, Strh],
        Type::I32 => [Ldr, Str],
        _ => [Vldr, Vstr],
    }
}

fn may_pair(ty: Type, access: Access) -> bool {
    ty == Type::I32 && access.is_plain() && access.align.bytes() >= 4
}

impl Selection<'_, '_> {
    pub(super) fn load(&mut self, value: Value, address: Value, offset: i32, access: Access) {
        let (ty, result) = (self.ty(value), self.output(value));
        let site = self.site(ty, address, offset);
        self.access(transfers(ty)[0], (result, Role::Def), site, may_pair(ty, access));
        if let AccessKind::Atomic(order) = access.kind {
            self.fence(order);
        }
    }

    /// Loads a narrow value with its sign, if it comes from memory and that saves an instruction.
    pub(super) fn load_signed(&mut self, result: VirtualRegister, narrow: Value) -> bool {
        let Inst::Load { address, offset, .. } = *self.function.inst(narrow) else { return false };
        let ty = self.ty(narrow);
        let is_possible =
            self.can_fold_load(narrow) && (self.has_thumb2() || self.as_sum(ty, address, offset).is_some());
        if is_possible {
            let site = self.site(ty, address, offset);
            self.access(if ty == Type::I8 { Ldrsb } else { Ldrsh }, (result, Role::Def), site, false);
        }
        is_possible
    }

    pub(super) fn store(&mut self, [address, stored]: [Value; 2], offset: i32, access: Access) {
        let order = if let AccessKind::Atomic(order) = access.kind { order } else { MemoryOrder::Relaxed };
        self.fence(order);
        let (ty, register) = match *self.function.inst(stored) {
            Inst::Float(bits) if self.ty(stored) == Type::F32 => (Type::I32, self.number(bits as u32)),
            _ => {
                let bits = self.without_needless_mask(stored);
                (self.ty(stored), self.input(bits))
            }
        };
        let site = self.site(ty, address, offset);
        self.access(transfers(ty)[1], (register, Role::Use), site, may_pair(ty, access));
        if order == MemoryOrder::SequentiallyConsistent {
            self.fence(order);
        }
    }

    /// A narrow store drops the upper bits by itself.
    fn without_needless_mask(&self, stored: Value) -> Value {
        let Inst::Unary(UnaryOp::Truncate, whole) = *self.function.inst(stored) else { return stored };
        let masked = self.folded_with(BinaryOp::And, whole);
        masked
            .filter(|(_, mask)| mask.trailing_ones() >= self.ty(stored).bits())
            .map_or(stored, |(bits, _)| bits)
    }

    #[inline]
    pub(super) fn access(
        &mut self,
        mnemonic: Mnemonic,
        (value, role): (VirtualRegister, Role),
        site: Site,
        may_pair: bool,
    ) {
        let value = self.in_register(value, role);
        let address = match site {
            Site::Frame(anchor, offset) => Address::Frame(anchor, offset),
            Site::Offset(base, offset) => Address::Offset(self.in_register(base, Role::Use), offset),
            Site::Indexed(base, index, amount) => Address::Indexed(
                self.in_register(base, Role::Use),
                self.in_register(index, Role::Use),
                amount,
            ),
        };
        self.op(Op::Access { mnemonic, value, address, may_pair });
        self.finish();
    }

    #[inline]
    fn fits(&self, ty: Type, offset: i32) -> bool {
        let size = ty.bytes() as i32;
        match () {
            () if ty.is_float() => offset % 4 == 0 && (-1020..=1020).contains(&offset),
            () if self.has_thumb2() => (-255..4096).contains(&offset),
            () => offset % size == 0 && (0..32 * size).contains(&offset),
        }
    }

    /// The base, the index and its shift, if the address is a sum that the access should compute.
    #[inline]
    fn as_sum(&self, ty: Type, address: Value, offset: i32) -> Option<(Value, Value, u8)> {
        let Inst::Binary(BinaryOp::Add, [left, right]) = *self.function.inst(address) else { return None };
        let applies =
            offset == 0 && ty.is_integer() && self.is_only_an_address(address) && self.is_local(address);
        if !applies || self.word(right).is_some() {
            return None;
        }
        let scaled = [[left, right], [right, left]].into_iter().find_map(|[base, scaled]| {
            let (index, count) = self.folded_with(BinaryOp::ShiftLeft, scaled)?;
            (self.has_thumb2() && count <= 3).then_some((base, index, count as u8))
        });
        scaled.or(Some((left, right, 0)))
    }

    #[inline]
    fn site(&mut self, ty: Type, mut address: Value, mut offset: i32) -> Site {
        if let Some((base, index, amount)) = self.as_sum(ty, address, offset) {
            return Site::Indexed(self.input(base), self.input(index), amount);
        }
        match fixed_address(self.function, address) {
            // Only whole words can be reached from the stack pointer in 16 bits.
            Some(Constant::Frame(anchor, start)) if self.has_thumb2() || ty == Type::I32 => {
                return Site::Frame(anchor, start.wrapping_add(offset));
            }
            Some(Constant::Frame(anchor @ Anchor::Slot(_), start)) if !self.fits(ty, offset) => {
                let total = start.wrapping_add(offset);
                let base = self.constant(Type::I32, recipe(Constant::Frame(anchor, total & !31)));
                if self.fits(ty, total & 31) {
                    return Site::Offset(base, total & 31);
                }
            }
            _ => {}
        }
        if let Inst::Binary(BinaryOp::Add, [base, step]) = *self.function.inst(address)
            && let Some(total) = self.word(step).map(|step| offset.wrapping_add(step as i32))
            && self.is_only_an_address(address)
            && self.fits(ty, total)
        {
            (address, offset) = (base, total);
        }
        if self.fits(ty, offset) {
            return Site::Offset(self.input(address), offset);
        }
        // Neighbours share a literal if it is rounded down to where they all reach.
        let rest = offset & (32 * ty.bytes() as i32 - 1);
        let rest = if self.fits(ty, rest) { rest } else { 0 };
        let whole = match (fixed_address(self.function, address), self.word(address)) {
            (Some(Constant::Symbol(symbol, start)), _) => {
                Some(Constant::Symbol(symbol, start.wrapping_add(offset - rest)))
            }
            (_, Some(word)) => Some(Constant::Bits(word.wrapping_add((offset - rest) as u32).into())),
            _ => None,
        };
        if let Some(whole) = whole {
            return Site::Offset(self.constant(Type::I32, recipe(whole)), rest);
        }
        let base = self.input(address);
        if ty.is_integer() && (offset >= 0 || !self.can_add(offset)) {
            return Site::Indexed(base, self.number(offset as u32), 0);
        }
        let moved = self.new_word();
        self.add_number(moved, base, offset);
        Site::Offset(moved, 0)
    }

    /// Stores an argument of a call.
    pub(super) fn store_word(&mut self, site: Site, stored: Value) {
        let register = self.input(stored);
        self.access(Str, (register, Role::Use), site, true);
    }
}
